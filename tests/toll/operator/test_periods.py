"""`period`, `tariff lower`, `tariff show` and `status`."""

import subprocess

from operator_site import OperatorCase
from reader.roadside import eventually
from toll_site import DAWN, DAY, PATIENCE, SAMPLE_TARIFF

SAMPLE = SAMPLE_TARIFF.read_text()


class PeriodTest(OperatorCase):
    def test_periods_are_announced_and_named_freely(self):
        head = self.rows("period", "head")
        terms = ["--start", "2033-06-01T00:00+02:00", "--end", "2033-07-01", "--scheme"]
        self.announce("June", *terms, "time-bound")
        self.announce("june", *terms, "time-bound")
        self.announce("june", *terms, "spot-record", status=3)
        self.announce("july", *terms, "secret", status=2)
        self.announce("july", "--end", "2033-08-01T00:00", status=2)
        self.assertNotEqual(self.rows("period", "head"), head)

        may, june = self.rows("period", "list")
        self.assertEqual((may["state"], may["scheme"]), ("running", "no-record"))
        self.assertEqual((june["state"], june["scheme"]), ("announced", "time-bound"))
        self.assertEqual(june["start_time"], "2033-05-31T22:00:00Z")
        self.assertEqual(june["settlement_deadline"], "2033-07-11T00:00:00Z")
        for name in ["JUNE", "2"]:
            self.assertEqual(self.rows("period", "show", name)[0]["name"], "june")
        self.refused('no period "july"; the newest is june', "period", "show", "july")
        self.assertEqual(self.rows("tariff", "show")[0]["period"], "may")
        self.assertEqual(self.rows("status")[0]["period"], "may")

    def test_a_shown_tariff_reads_back_the_same(self):
        odd = SAMPLE.replace('"ring"', r'"\"ring\" \\ é"').replace('"sun"', '"wed,fri-mon"')
        odd = self.file("odd.toml", odd.replace("13.20", "13.2000001").replace("7d", "90m"))
        self.announce("june", "--start", "2033-06-01", "--end", "2033-07-01", tariff=odd)
        shown = self.file("shown.toml", self.cli("tariff", "show", "june").stdout)
        self.assertEqual(self.rows("tariff", "check", shown), self.rows("tariff", "check", odd))

    def test_a_tariff_is_only_lowered_and_weak_fines_are_warned_of(self):
        weak = self.file("weak.toml", SAMPLE.replace("5.00", "0.50").replace("0.04", "0.03"))
        warning = b"warning: the fine for false_return must exceed"
        self.assertIn(warning, self.cli("tariff", "lower", "may", weak).stderr)
        self.assertEqual(self.rows("tariff", "show", "may")[0]["classes"][0]["price"], 3)
        self.refused("raises the price", "tariff", "lower", "may", SAMPLE_TARIFF, status=3)
        self.assertIn(warning, self.announce("june", "--end", "2033-07-01", tariff=weak).stderr)

    def test_status_fails_while_the_signer_is_down(self):
        self.signer.kill()
        argv = self.command("status")
        eventually(
            lambda: subprocess.run(argv, capture_output=True, timeout=PATIENCE).returncode,
            lambda: "the server still says that it is ready",
        )
        self.assertIn(b"problem: pairgated", self.cli("status", status=1).stdout)

    def test_an_unknown_time_zone_is_noticed(self):
        tariff = self.file("typo.toml", SAMPLE.replace("Berlin", "Berln"))
        self.assertIn(b'no time zone "Europe/Berln"', self.cli("tariff", "check", tariff).stderr)
        self.announce("june", "--end", "2033-07-01", tariff=tariff, status=3)

    def test_closing_must_be_confirmed(self):
        self.cli("period", "close", "may", "--yes", status=3)
        self.refused("before its deadline, 2033-05-30", "period", "close", "may")
        self.set_time(DAWN + 12 * DAY)
        self.refused("Add --yes", "period", "close", "may")
        self.assertEqual(self.rows("period", "show", "may")[0]["state"], "overdue")
        for _ in range(2):
            self.assertEqual(self.rows("period", "close", "may", "--yes")[0]["state"], "closed")
