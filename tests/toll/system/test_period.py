"""Every honest bill is exact, every observed cheat is caught, and the ledger balances."""

from simulation import SCHEMES, SimulationCase, by_kind, side_by_side

EVERY_KIND = ["--vehicles", 20, "--cheats", 0.75]
PROOF = {
    "no-record": {"false-return", "reuse", "hold", "apart"},
    "time-bound": {"false-return", "apart"},
    "spot-record": {"false-return", "reuse", "hold"},
}


class Period(SimulationCase):
    def check(self, report):
        self.assertEqual(len(report["kinds"]), 13)
        self.assertEqual(report["honest_flagged"], 0)
        self.assertGreater(report["cheats_proven"], 0)
        self.assertGreater(report["cheats_flagged"], 0)
        self.assertGreater(report["datagrams_lost"], 0)
        self.assertGreater(report["tokens_issued"], report["tokens_billed"])

    def test_every_scheme_gives_the_same_results_through_kill_9(self):
        def run(scheme):
            flags = ["--vehicles", 30, "--scheme", scheme, "--seed", SCHEMES.index(scheme)]
            separate = [] if scheme == "time-bound" else ["--separate"]
            return self.simulate(*flags), self.simulate(*flags, "--crashes", 8, *separate)

        for calm, crashed in side_by_side(run, SCHEMES):
            with self.subTest(scheme=calm["scheme"]):
                self.check(calm)
                self.assertEqual((calm["vehicles"], calm["honest"]), (30, 15))
                self.assertEqual(crashed, {**calm, "crashes": 8})

    def test_every_scheme_with_rsa(self):
        def run(scheme):
            return self.simulate(*EVERY_KIND, "--scheme", scheme, "--suite", "rsa")

        for report in side_by_side(run, SCHEMES):
            with self.subTest(scheme=report["scheme"]):
                self.check(report)

    def test_each_cheat_meets_its_fate_if_all_is_heard(self):
        def run(scheme):
            return self.simulate(*EVERY_KIND, "--scheme", scheme, "--heard", 1, "--loss", 0)

        for report in side_by_side(run, SCHEMES):
            kinds = by_kind(report)
            fruitless = kinds.pop("foreign-return")
            self.assertEqual((fruitless["saved"], fruitless["observed"]), (0, 0))
            for kind, tally in kinds.items():
                with self.subTest(scheme=report["scheme"], kind=kind):
                    self.assertGreater(
                        tally["proven" if kind in PROOF[report["scheme"]] else "flagged"], 0
                    )
                    self.assertEqual(tally["proven"] > 0, kind in PROOF[report["scheme"]])
                    self.assertLess(tally["gain"], 0)

    def test_late_and_faulty_readers_accuse_nobody(self):
        report = self.simulate(*EVERY_KIND, "--heard", 0)
        self.assertGreater(report["passages"], 30)
        self.assertEqual(report["cheats_caught"], 0)
        self.assertGreater(by_kind(report)["false-return"]["gain"], 0)

    def test_a_passage_just_before_midnight_counts_two_days_later(self):
        def run(scheme):
            return self.simulate("--vehicles", 2, "--scheme", scheme, "--heard", 1e-9)

        for report in side_by_side(run, SCHEMES):
            self.assertEqual(by_kind(report)["false-return"]["tokens_proven"], 2)

    def test_extremes(self):
        runs = [["--vehicles", 1], ["--vehicles", 3, "--cheats", 1], ["--cheats", 1, "--heard", 1]]
        lone, few, all_cheats = side_by_side(lambda flags: self.simulate(*flags), runs)
        self.assertEqual((lone["honest"], lone["cheats"]), (1, 0))
        self.assertEqual((few["honest"], few["cheats"]), (0, 3))
        self.assertGreater(all_cheats["cheats_caught"], 20)
