"""What holds on average. PAIRGATE_LONG=1 runs the long form, and prints its figures."""

import math
import os

from simulation import SCHEMES, SimulationCase, by_kind, side_by_side

IS_LONG = os.environ.get("PAIRGATE_LONG") == "1"
SAMPLE_TARIFFS_SHARE = 0.1


def show(*words):
    if IS_LONG:
        print(*words, flush=True)


def margin(share, tokens):
    """Four standard deviations at most, as up to three tokens are heard or missed together."""
    return 4 * math.sqrt(3 * share * (1 - share) / tokens)


class Statistics(SimulationCase):
    def test_one_percent_loss_flags_under_a_thousandth_of_honest_drivers(self):
        drivers = 4000 if IS_LONG else 60
        report = self.simulate("--vehicles", drivers, "--cheats", 0, "--heard", 1, "--loss", 0.01)
        show(f"1% loss: {report['honest_flagged']} of {drivers} flagged")
        self.assertAlmostEqual(report["datagrams_lost"] / report["datagrams"], 0.01, delta=0.003)
        self.assertLess(report["honest_flagged"], drivers / 1000)

    def test_heavy_loss_flags_just_those_that_the_rules_name(self):
        drivers = 300 if IS_LONG else 20
        for loss in [0.1, 0.2, 0.4] if IS_LONG else [0.4]:
            report = self.simulate(
                "--vehicles", drivers, "--cheats", 0, "--heard", 1, "--loss", loss
            )
            show(f"{loss:.0%} loss: {report['honest_flagged']} of {drivers} flagged")
        self.assertGreater(report["honest_flagged"], 0)
        self.assertLess(report["honest_flagged"], drivers)

    def test_false_returns_are_caught_as_nu_and_reuse_as_its_square(self):
        runs = [(0.5, "no-record")]
        if IS_LONG:
            runs += [
                (0.1, "no-record"),
                (0.3, "no-record"),
                (0.8, "no-record"),
                (0.5, "spot-record"),
            ]

        def run(each):
            heard, scheme = each
            vehicles = 600 if IS_LONG else 120
            flags = [
                "--cheats",
                1,
                "--kinds",
                "false-return,reuse,reuse",
                "--seed",
                runs.index(each),
            ]
            return self.simulate(
                "--vehicles", vehicles, "--heard", heard, "--scheme", scheme, *flags
            )

        for (nu, scheme), report in zip(runs, side_by_side(run, runs), strict=True):
            for kind, right, wrong in [("false-return", nu, nu**2), ("reuse", nu**2, nu)]:
                with self.subTest(nu=nu, scheme=scheme, kind=kind):
                    tokens = by_kind(report)[kind]["tokens_evaded"]
                    caught = by_kind(report)[kind]["tokens_proven"] / tokens
                    bound = margin(right, tokens)
                    show(
                        f"{scheme} {kind}: {caught:.3f} of {tokens}, for {right:.3f} ± {bound:.3f}"
                    )
                    self.assertAlmostEqual(caught, right, delta=bound)
                    self.assertGreater(abs(right - wrong), 2 * bound, "too few tokens to tell")

    def test_no_cheat_gains_on_average(self):
        def run(scheme):
            # So few cheats would often all go unheard at the tariff's own share.
            vehicles, heard = (3000, SAMPLE_TARIFFS_SHARE) if IS_LONG else (90, 0.3)
            return self.simulate("--scheme", scheme, "--vehicles", vehicles, "--heard", heard)

        for report in side_by_side(run, SCHEMES if IS_LONG else ["no-record"]):
            self.assertEqual(len(report["kinds"]), 13)
            for kind, tally in by_kind(report).items():
                with self.subTest(scheme=report["scheme"], kind=kind):
                    saved, gain = (
                        tally[key] / tally["vehicles"] / 100 for key in ["saved", "gain"]
                    )
                    show(
                        f"{report['scheme']} {kind}: saves {saved:.2f}, gains {gain:.2f} a vehicle"
                    )
                    self.assertLessEqual(tally["gain"], 0)
                    self.assertEqual(tally["saved"] > 0, kind != "foreign-return")
