"""Nothing irreversible is done by a clock that has not earned trust."""

import os
import shutil
import time
import zoneinfo
from pathlib import Path
from unittest import mock

from bad_day import PRICE, BadDayCase, postgres_only, utc
from toll_site import DAY, SAMPLE_TARIFF

LONG_AGO = 1_700_006_400


def days_from_now(days):
    return (int(time.time()) // DAY + days) * DAY


def sixty_days_ahead():
    """For the programs that start meanwhile."""
    wrong = {
        "LD_PRELOAD": str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))),
        "FAKETIME": "+60d",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }
    return mock.patch.dict(os.environ, wrong)


class WrongClockTest(BadDayCase):
    tls = True

    def setUp(self):
        super().setUp()
        self.announce(end=days_from_now(20))
        self.unit = self.vehicle("B 1")

    def assert_unharmed(self):
        self.stop()
        self.server.start()
        self.assertEqual(self.problems(), "")
        self.assertEqual(self.balance(), 0)
        self.cli("vehicle", "top-up", "--unit", self.unit, "--count", 20)

    def test_an_upgrade_trusts_a_clock_that_agrees_with_the_folder_and_no_other(self):
        self.stop()
        (self.data / "clock.json").unlink()
        self.server.start()
        self.cli(
            "period", "announce", "next", "--tariff", SAMPLE_TARIFF, "--end", utc(days_from_now(40))
        )
        self.stop()
        (self.data / "clock.json").unlink()
        with sixty_days_ahead():
            self.server.start()
        self.assertIn(b"trust-clock", self.cli("status", status=int(bool(self.url))).stdout)
        self.assert_unharmed()

    def test_one_start_60_days_ahead_does_no_harm_even_from_a_backup(self):
        if not self.url:
            self.put_back(self.back_up())
            self.cli("recovery", "end", "--yes")
        self.stop()
        with sixty_days_ahead():
            self.server.start()
        self.assertIn("the clock has jumped", self.problems())
        self.assert_unharmed()

    @postgres_only
    def test_the_database_s_clock_must_agree_with_one_that_is_trusted(self):
        self.stop()
        memory = (self.data / "clock.json").read_bytes()
        with sixty_days_ahead():
            self.cli("trust-clock", "--data", self.data, via=[])
            self.server.start()
        self.wait_for_problem("the database's differ")
        self.assertEqual(self.balance(), 0)
        self.refused("trust-clock", "period", "close", "may", "--yes")
        self.stop()
        (self.data / "clock.json").write_bytes(memory)
        self.server.start()
        self.assert_unharmed()


class UnknownClockTest(BadDayCase):
    def test_a_clock_with_no_memory_waits_for_the_operator_s_word(self):
        self.set_time(LONG_AGO)
        self.announce(end=LONG_AGO + DAY)
        self.vehicle("B 1", "--count", 12, "--period", "may")
        other = self.vehicle("B 2", "--count", 12, "--period", "may")
        self.stop()
        place = self.server.argv.index("--clock-file")
        del self.server.argv[place : place + 2]
        for path in self.data, *self.data.iterdir():
            os.utime(path, (LONG_AGO, LONG_AGO))
        self.server.start()
        self.assertEqual(self.problems(), "")
        self.assertIn(b"trust-clock", self.cli("status").stdout)
        self.assertEqual(self.balance(), 0)
        self.refused("sure of its clock", "vehicle", "settle", "--unit", other)
        self.refused("trust-clock", "period", "close", "may", "--yes")
        words = ["next", "--tariff", SAMPLE_TARIFF, "--end", utc(days_from_now(20))]
        self.refused("trust-clock", "period", "announce", *words)

        self.cli("trust-clock", "--data", self.data, via=[])
        self.cli("period", "announce", *words)
        self.until(lambda: self.balance() == 2 * 12 * PRICE)
        self.cli("vehicle", "settle", "--unit", other)
        self.assertEqual(self.balance(), 12 * PRICE)


class LocalTimeTest(BadDayCase):
    def test_a_change_of_the_law_after_an_announcement_is_warned_of(self):
        self.announce()
        self.assertNotIn(b"local time", self.cli("status").stdout)
        zones = self.folder / "zones/Europe"
        zones.mkdir(parents=True)
        system = next(Path(each) for each in zoneinfo.TZPATH if Path(each).is_dir())
        shutil.copy(system / "Africa/Algiers", zones / "Berlin")  # which has no summer time
        self.stop()
        with mock.patch.dict(os.environ, TZDIR=str(zones.parent)):
            self.server.start()
        self.assertIn(b'local time has changed since the period "may"', self.cli("status").stdout)
