"""Enrolling, getting tokens, and settling."""

import os
import shutil
import subprocess
import time

from garage import CENTRE, PRICE, RING, SETTLEMENT, GarageCase, keys
from toll_site import DAWN, DAY, PATIENCE, SAMPLE_TARIFF


class Enrolling(GarageCase):
    def test_a_code_works_for_one_unit_however_often_it_is_given(self):
        code, unit = self.code_for("B-PG 2"), self.folder / "second.db"
        self.refused("mistyped", "enrol", "--code-file", "-", stdin=b"AAAA", unit=unit, status=3)
        self.refused("not finished enrolling", "usage", unit=unit)
        saved = self.file("code.txt", f" {code.decode().lower()}\r\n".encode("utf-16"))
        for _ in range(2):
            (row,) = self.vehicle("enrol", "--code-file", saved, unit=unit)
            self.assertEqual(row, {"plate": "B-PG 2", "vehicle_class": "car", "account": "fleet-1"})
            self.sql("UPDATE unit SET vehicle = x''", unit)  # as if the reply was lost
        third = self.folder / "third.db"
        self.refused("another unit", "enrol", "--code-file", saved, unit=third, status=3)
        self.assertEqual(unit.stat().st_mode & 0o777, 0o600)

    def test_other_files_are_refused_by_name_and_left_alone(self):
        self.refused("enrol or restore", "usage", unit=self.folder / "missing.db")
        self.assertFalse((self.folder / "missing.db").exists())
        letter = self.file("letter.txt", "Dear driver, " * 100)
        self.refused("not a unit's", "enrol", "--code-file", "-", stdin=b"A", unit=letter)
        self.assertEqual(letter.read_text(), "Dear driver, " * 100)
        self.refused("only with --insecure", "usage", via=[])
        self.sql("PRAGMA user_version = 3")
        self.refused("newer release", "usage")

    def test_another_tolls_schedule_is_refused(self):
        head = self.vehicle("head")
        self.data = self.folder / "other"
        self.signer = self.daemon("pairgated", "--data", self.folder / "other-keys", *self.mode)
        other = ["--server", self.serve().address, "--insecure"]
        terms = ["--tariff", SAMPLE_TARIFF, "--end", "2033-05-20"]
        self.cli("period", "announce", "first", *terms, via=other)
        self.refused("another signer", "register", via=other, status=1)
        self.assertEqual(self.vehicle("head", via=["--insecure"]), head)


class Registering(GarageCase):
    credit_limit = "10.00"

    def test_register_counts_all_tokens_and_top_up_the_ready_ones(self):
        self.vehicle("register", "--count", 10)
        self.drive((0, CENTRE))
        self.assert_has(self.vehicle("register", "--count", 10)[0], issued=10, unspent=8)
        for _ in range(2):
            self.assert_has(self.vehicle("top-up", "--count", 10)[0], issued=12, unspent=10)
        self.assertEqual(self.bills()[0]["issued"], 12)

    def test_a_refusal_for_credit_loses_nothing(self):
        self.vehicle("register", "--count", 200)
        self.refused("keeps the 200", "top-up", "--count", 251, status=3)
        self.refused("at most 1,000,000", "top-up", "--count", 10**12)
        self.vehicle("top-up", "--count", 250)
        self.assertEqual(self.bills()[0]["issued"], 250)
        self.assert_has(self.settle(), issued=250, billed=0)

    def test_a_lost_reply_is_not_charged_again(self):
        self.vehicle("register", "--count", 250)
        self.lose_the_reply()
        self.assert_has(self.vehicle("register", "--count", 250)[0], issued=250, unspent=250)
        # Tokens that arrive only after the period are still returned.
        self.lose_the_reply()
        self.assert_has(self.settle(), issued=250, expected=0, billed=0)

    def test_the_next_period_is_fetched_ahead_and_starts_on_its_second(self):
        self.announce("next", "--start", "2033-05-20", "--end", "2033-05-21", "--suite", "rsa")
        self.vehicle("register", "--count", 5)
        self.vehicle("register", "--count", 5, "--period", "next")
        self.refused('no period named "third"', "register", "--period", "third")
        heard = self.drive((DAY - 1, RING), (DAY, CENTRE), (2 * DAY, CENTRE))
        self.assertEqual({(h.period, h.time - DAWN) for h in heard}, {(1, DAY - 1), (2, DAY)})
        self.assert_has(self.summary, spent=3, unlisted=1)
        self.set_time(SETTLEMENT + DAY)
        billed = [(row["period"], row["billed"]) for row in self.vehicle("settle")]
        self.assertEqual(billed, [("first", PRICE), ("next", 2 * PRICE)])

    def test_a_lowered_tariff_applies_once_it_is_fetched(self):
        self.vehicle("register", "--count", 10)
        before = self.vehicle("head")
        lower = SAMPLE_TARIFF.read_text().replace('"0.04"', '"0.03"')
        lower = self.file("lower.toml", lower.replace("tokens = 2", "tokens = 1"))
        self.cli("tariff", "lower", "first", lower)
        self.assertEqual(len(keys(self.drive((0, CENTRE)))), 2)
        self.assertNotEqual(self.vehicle("head"), before)
        self.assertEqual(len(keys(self.drive((60, CENTRE)))), 1)
        self.assert_has(self.settle(), expected=9, billed=9)


class Settling(GarageCase):
    def test_a_return_of_several_chunks_gives_the_expected_bill(self):
        self.vehicle("register", "--count", 4200)
        heard = self.drive((0, CENTRE), (60, RING))
        self.assert_has(self.settle(), spent=3, expected=3 * PRICE, billed=3 * PRICE)
        self.assert_has(self.bills()[0], issued=4200, refunded=4197, invalid=0, seen=0)
        self.assert_has(self.vehicle("settle", "--period", "first")[0], billed=3 * PRICE)
        self.assertEqual(self.vehicle("settle"), [])
        self.assertEqual(self.vehicle("statement")[0]["balance"], 3 * PRICE)

        # The file no longer tells where it went, and no clock brings the tokens back.
        self.assertNotIn(heard[0].key, self.unit.read_bytes())
        self.assertEqual(self.sql("SELECT * FROM spends"), [])
        self.set_time(DAWN)
        self.assertEqual(self.drive((0, CENTRE), (120, RING), status=1), [])

    def test_settling_early_costs_nothing_even_with_a_wrong_clock(self):
        self.vehicle("register", "--count", 10)
        self.assertEqual(self.vehicle("settle"), [])
        self.refused("has not opened", "settle", "--period", "first")
        ahead = self.file("ahead", str(SETTLEMENT))
        self.cli("vehicle", "settle", "--unit", self.unit, "--clock-file", ahead, status=3)
        self.assertEqual(len(keys(self.drive((0, CENTRE)))), 2)

    def test_a_settlement_that_has_begun_stops_all_broadcasts(self):
        self.vehicle("register", "--count", 10)
        self.drive((0, RING))
        self.sql("CREATE TRIGGER crash BEFORE DELETE ON tokens BEGIN SELECT raise(FAIL, 'x'); END")
        self.set_time(SETTLEMENT)
        self.vehicle("settle", status=2)
        self.set_time(DAWN)
        self.assertEqual(self.drive((1, RING), (60, RING), status=1), [])
        self.sql("DROP TRIGGER crash")
        self.assert_has(self.settle(), expected=PRICE, billed=PRICE)

    def test_a_late_return_is_refunded_until_the_period_closes(self):
        other = self.folder / "other.db"
        self.vehicle("enrol", "--code-file", "-", stdin=self.code_for("B-PG 2"), unit=other)
        for unit in self.unit, other:
            self.vehicle("register", "--count", 10, unit=unit)
        self.set_time(SETTLEMENT + 8 * DAY)
        self.assert_has(self.vehicle("settle")[0], billed=0)
        self.cli("period", "close", "first", "--yes")
        (row,) = self.vehicle("settle", unit=other, status=1)
        self.assert_has(row, expected=0, billed=10 * PRICE)

    def test_the_payment_server_may_be_another(self):
        unit, code = self.folder / "split.db", self.code_for("B-PG 2")
        first, second = self.serve("--roles", "registration"), self.serve("--roles", "payment")
        where = ["--server", first.address, "--payment-server", second.address]
        self.vehicle("enrol", "--code-file", "-", *where, stdin=code, unit=unit, via=["--insecure"])
        self.vehicle("register", "--count", 3, unit=unit, via=["--insecure"])
        self.assert_has(self.settle(unit=unit, via=["--insecure"]), issued=3, billed=0)


class OverTls(GarageCase):
    tls = True

    def announce(self, name, *_):
        super().announce(name, "--end", time.strftime("%F", time.gmtime(time.time() + 3 * DAY)))

    def test_a_unit_remembers_its_server_but_no_credential(self):
        unit, route = self.folder / "second.db", self.folder / "route.toml"
        shutil.copy(self.data / "tls/route.toml", route)
        code = self.code_for("B-PG 2")
        self.vehicle("enrol", "--code-file", "-", stdin=code, unit=unit, via=["--profile", route])
        route.unlink()
        self.assert_has(self.vehicle("register", "--count", 3, unit=unit, via=[])[0], issued=3)
        self.assertNotIn(b"PRIVATE KEY", self.unit.read_bytes())  # the operator's profile made it

    def test_an_outside_program_uses_the_shared_library(self):
        def example(unit):
            argv = [os.environ["TOLL_VEHICLE_EXAMPLE"], unit, *map(str, RING)]
            return subprocess.run(argv, capture_output=True, timeout=PATIENCE)

        self.assertEqual(example(self.unit).stdout, b"datagrams for the radio: 1\n")
        self.assert_usage(issued=100, spent=1)
        self.assertEqual(example(self.folder / "missing.db").returncode, 1)
