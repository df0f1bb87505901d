"""What was lost comes back out of order: after a close, after a sale, or after a second setback."""

import shutil

from restores import DEADLINE, PRICE, RestoreCase
from toll_site import DAWN, SAMPLE_TARIFF


class ClosedPeriods(RestoreCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 10)
        self.spend(3)
        self.other = self.enrolled(self.import_plate("B-PG 2", "fleet-1"), "other.db")
        self.backup = self.back_up()

    def restore_and_close(self, **options):
        self.restore(self.backup, **options)
        self.set_time(DEADLINE)
        self.end_recovery()
        self.cli("period", "close", "first", "--yes")

    def test_a_lower_tariff_is_taken_back_and_so_is_what_follows_it(self):
        self.cli("tariff", "lower", "first", self.cheaper_tariff("0.01"))
        self.cli("period", "announce", "next", "--tariff", SAMPLE_TARIFF, "--end", "2033-07-01")
        head = self.vehicle("head")[0]["head"]
        self.restore_and_close()
        tolls = self.rows("period", "show", "first")[0]["tolls"]
        self.assert_owes(10)
        self.vehicle("register", "--count", 3, "--period", "next")
        self.assertEqual((self.head(), self.balance()), (head, 10))
        self.assertEqual(self.rows("period", "show", "first")[0]["tolls"], tolls)

    def test_lower_tariffs_reach_a_settlement_that_came_back_before_them(self):
        for price in "0.03", "0.01":
            self.cli("tariff", "lower", "first", self.cheaper_tariff(price))
        self.vehicle("head", unit=self.other)
        self.restore(self.backup, keys=True)
        self.assert_has(self.settle(), billed=3 * PRICE)
        self.restore_and_close(keys=True)
        self.vehicle("head")
        self.assert_owes(3)
        for unit in self.other, self.unit:
            self.vehicle("head", unit=unit)
            self.assertEqual(self.balance(), 3)


class Owners(RestoreCase):
    def setUp(self):
        super().setUp()
        self.backup = self.back_up()
        self.first = self.enrolled(self.import_plate("B-PG 2", "seller"), "first.db")
        self.vehicle("register", "--count", 5, unit=self.first)
        self.set_time(DAWN + 60)

    def states(self):
        rows = self.rows("vehicles", "list", "--plate", "B-PG 2")
        return sorted((row["account"], row["state"]) for row in rows)

    def test_a_duplicate_that_the_journal_voids_is_no_later_owner(self):
        self.restore(self.backup)
        self.import_plate("B-PG 2", "seller")
        self.end_recovery()
        with_duplicate = self.back_up()
        self.vehicle("head", unit=self.first)
        self.restore(with_duplicate)
        self.vehicle("register", "--count", 6, unit=self.first)
        self.assertEqual(self.states(), [("seller", "ended"), ("seller", "enrolled")])

        words = "vehicles", "lost", "B-PG 2", "--replace"
        self.set_time(DAWN + 120)
        (row,) = self.rows(*words)
        self.assertEqual(self.rows(*words), [row])
        self.refused("is lost", "register", unit=self.first, status=3)

    def sell_and_call_in_reverse(self):
        self.cli("vehicles", "end", "B-PG 2")
        buyer = self.enrolled(self.import_plate("B-PG 2", "buyer"), "buyer.db")
        self.restore(self.backup)
        for unit in buyer, self.first:
            self.vehicle("head", unit=unit)
        self.set_time(DAWN + 120)

    def test_a_sale_ends_the_last_owner_whoever_called_last(self):
        self.sell_and_call_in_reverse()
        self.cli("vehicles", "end", "B-PG 2")
        self.assertEqual(self.states(), [("buyer", "ended"), ("seller", "ended")])

    def test_a_replacement_is_the_last_owners_whoever_called_last(self):
        self.sell_and_call_in_reverse()
        for _ in range(2):
            self.cli("vehicles", "lost", "B-PG 2", "--replace")
            self.assertEqual(
                self.states(), [("buyer", "lost"), ("buyer", "waiting"), ("seller", "ended")]
            )

    def test_tokens_stay_unaccounted_through_later_recoveries_until_their_unit_calls(self):
        def unaccounted():
            self.end_recovery()
            return [row["count"] or 0 for row in self.findings("unaccounted")]

        self.restore(self.backup)
        self.assertEqual(unaccounted(), [5])
        self.restore(self.back_up())
        self.cli("recovery", "begin")
        self.assertEqual(unaccounted(), [5])
        self.vehicle("head", unit=self.first)
        self.assertEqual(unaccounted(), [0])
        self.cli("recovery", "begin")
        self.assertEqual(unaccounted(), [])


class Evidence(RestoreCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 10)
        stale = shutil.copy(self.unit, self.folder / "stale.db")
        self.drive_past_a_reader(3)
        self.backup = self.back_up()
        self.unit = stale
        self.settle(status=1)
        (self.case,) = self.rows("case", "list")

    def keeps_evidence(self):
        self.vehicle("head")
        return any(b"gate-1" in each for (each,) in self.sql("SELECT receipt FROM receipts"))

    def test_a_receipt_loses_it_when_the_case_is_dismissed_and_still_settles(self):
        self.assertTrue(self.keeps_evidence())
        self.cli("case", "dismiss", self.case["id"], "--reason", "a fault of the unit")
        self.assertFalse(self.keeps_evidence())
        self.restore(self.backup, keys=True)
        self.vehicle("head")
        self.assert_owes(1)

    def test_a_receipt_loses_it_when_the_period_was_closed_without_the_case(self):
        self.restore(self.backup, keys=True)
        self.set_time(DEADLINE)
        self.end_recovery()
        self.cli("period", "close", "first", "--yes")
        self.assertFalse(self.keeps_evidence())
        self.assert_owes(1)

    def test_a_changed_receipt_is_not_signed_anew(self):
        self.cli("case", "dismiss", self.case["id"], "--reason", "a fault of the unit")
        for slot, receipt in self.sql("SELECT slot, receipt FROM receipts WHERE period = 1"):
            changed = receipt.replace(b"gate-1", b"gate-2").hex()
            self.sql(f"UPDATE receipts SET receipt = x'{changed}' WHERE period AND slot = {slot}")
        before = self.sql("SELECT receipt FROM receipts")
        self.vehicle("head")
        self.assertEqual(self.sql("SELECT receipt FROM receipts"), before)


class Status(RestoreCase):
    def test_it_follows_a_recovery_at_once(self):
        for _ in range(3):
            self.cli("recovery", "begin")
            self.assertEqual(self.cli("status", status=1).stdout.count(b"is recovering"), 1)
            self.end_recovery()
            self.cli("status")
        self.restore(self.back_up())
        self.end_recovery()
        self.cli("status")
