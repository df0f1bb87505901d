"""The toll, pairgated or both go back to a backup, and every honest bill still comes out true."""

import shutil
import subprocess
from datetime import datetime, timedelta, timezone

from restores import DEADLINE, PRICE, RING, SETTLEMENT, RestoreCase, sqlite_only
from toll_site import DAWN, DAY, PROGRAMS, SAMPLE_TARIFF

NEXT = ("next", "--tariff", SAMPLE_TARIFF, "--end", "2033-05-21")


class Settlements(RestoreCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 30)
        self.spend(2)
        self.backup = self.back_up()
        self.settle()

    def test_settle_presents_a_period_that_the_unit_believes_settled(self):
        for words in ([], ["--period", "first"]):
            self.restore(self.backup, keys=True)
            self.assert_has(self.bills()[0], state="open")
            for _ in range(2):
                self.vehicle("settle", *words)
                self.assert_has(self.bills()[0], state="settled", issued=30, refunded=28)
                self.assert_owes(2)
        self.assertEqual([row["count"] for row in self.findings("settlement")], [28])

    @sqlite_only
    def test_a_settlement_keeps_no_newer_backup_of_pairgated_from_being_restored(self):
        def maintain(command):
            words = [command, self.folder / "newer.db", "--data", self.folder / "keys"]
            result = subprocess.run([PROGRAMS / "pairgated", *words], capture_output=True)
            self.assertEqual(result.returncode, 0, result.stderr)

        maintain("backup")
        self.restore(self.backup, keys=True)
        self.settle(unit=self.restored())
        maintain("restore")

    def test_a_receipt_reverses_a_deadline_charge(self):
        self.restore(self.backup, keys=True)
        self.set_time(DEADLINE)
        self.end_recovery()
        self.assert_owes(30)
        self.vehicle("statement")
        self.assert_owes(2)

    def test_a_receipt_is_good_even_once_the_period_is_closed(self):
        self.restore(self.backup, keys=True)
        self.set_time(DEADLINE)
        self.end_recovery()
        self.cli("period", "close", "first", "--yes")
        for _ in range(2):
            self.vehicle("head")
            self.assert_owes(2)

    def test_pairgateds_record_settles_a_unit_that_has_no_receipt(self):
        self.restore(self.backup)
        self.set_time(DEADLINE)
        self.end_recovery()
        self.assert_owes(2)
        self.assert_has(self.settle(unit=self.restored(), status=1), billed=2 * PRICE)

    def test_a_unit_with_no_receipts_gets_them_at_its_next_contact(self):
        self.withhold_receipts()
        self.vehicle("head")
        self.restore(self.backup, keys=True)
        self.vehicle("head")
        self.assert_owes(2)

    def test_a_settlement_that_nothing_shows_is_left_to_the_operator(self):
        self.withhold_receipts()
        self.restore(self.backup, keys=True)
        self.vehicle("head")
        details = [row["detail"] for row in self.findings("for_operator")]
        self.assertTrue(any("says that it has settled" in each for each in details), details)

    def test_the_first_settlement_beats_one_made_from_the_seed(self):
        self.restore(self.backup, keys=True)
        self.assert_has(self.settle(unit=self.restored()), billed=30 * PRICE)
        self.assertEqual(len(self.findings("second_try")), 1)
        self.vehicle("head")
        self.assert_owes(2)


class Issuances(RestoreCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 4)
        self.backup = self.back_up()
        self.vehicle("top-up", "--count", 14)

    def test_tokens_are_charged_once_whichever_server_goes_back(self):
        self.spend(9)
        for toll, keys in ((True, False), (False, True), (True, True), (True, True)):
            self.restore(self.backup, toll, keys)
            self.vehicle("register", "--count", 14)
            self.assert_has(self.bills()[0], issued=14)
        self.assert_has(self.settle(), billed=9 * PRICE)
        self.assert_owes(9)

    @sqlite_only
    def test_a_receipt_shows_a_setback_that_the_toll_could_not_see(self):
        self.copy_folder(self.server, "toll", self.folder / "snapshot/toll")
        self.vehicle("top-up", "--count", 20)
        self.restore(self.folder / "snapshot", new_machine=True)
        self.assertFalse(self.rows("recovery", "report")[0]["recovering"])
        self.vehicle("head")
        self.assertTrue(self.rows("recovery", "report")[0]["recovering"])
        self.assert_has(self.bills()[0], issued=20)

    def test_a_lost_payment_takes_no_tokens_away(self):
        unit = self.enrolled(self.import_plate("B-PG 2", "ahead", prepaid="yes"), "ahead.db")
        backup = self.back_up()
        self.cli("payment", "ahead", "0.40", "--reference", "one")
        self.vehicle("register", "--count", 10, unit=unit)
        self.spend(3, unit=unit)
        for keys in (False, True):
            self.restore(backup, keys=keys)
            self.vehicle("register", "--count", 10, unit=unit)
            self.assert_owes(10, "ahead")
        self.cli("payment", "ahead", "0.40", "--reference", "one")
        self.assert_has(self.settle(unit=unit), billed=3 * PRICE)
        self.assert_owes(3 - 10, "ahead")

    def never_got_them(self):
        """Leaves the file as if the toll had not charged the top-up that pairgated signed."""
        request = "(SELECT first_index FROM requests WHERE count = 10)"
        self.sql(f"DELETE FROM tokens WHERE number - {request} BETWEEN 0 AND 9")
        self.sql(f"DELETE FROM receipts WHERE slot = {request}")
        self.sql("UPDATE requests SET state = 0 WHERE count = 10")

    def test_nobody_pays_for_tokens_that_a_crash_kept_from_them(self):
        self.never_got_them()
        self.spend(1)
        self.restore(self.backup)
        self.assert_has(self.settle(), issued=14, doubtful=0, billed=PRICE)

    def test_nobody_pays_for_tokens_that_were_signed_and_then_refused(self):
        self.never_got_them()
        self.sql(
            "INSERT INTO refusals SELECT period, first_index, 10 FROM requests WHERE state = 0"
        )
        self.sql("DELETE FROM requests WHERE state = 0")
        self.spend(1)
        self.restore(self.backup)
        self.assert_has(self.settle(), issued=14, doubtful=0, billed=PRICE)

    def test_a_lost_reply_is_repeated_by_a_pairgated_that_was_restored(self):
        self.never_got_them()
        self.restore(self.backup, toll=False, keys=True)
        self.assert_has(self.settle(), issued=14, doubtful=0, billed=0)

    def test_an_honest_unit_with_no_receipts_says_what_it_has(self):
        self.spend(9)
        self.withhold_receipts()
        self.restore(self.backup, keys=True)
        self.assert_has(self.settle(), billed=9 * PRICE)

    def test_nothing_is_settled_while_the_record_cannot_be_read(self):
        self.signer.kill()
        self.restore(self.backup)
        self.cli("recovery", "end", "--yes", status=3)
        self.assert_has(self.bills()[0], issued=4)
        self.signer.start()
        self.assert_has(self.settle(), issued=14, billed=0)


class TimeBound(RestoreCase):
    terms = ("--scheme", "time-bound")

    def test_the_same_indices_are_not_charged_again(self):
        late = 23 * 3600
        backup = self.back_up()
        self.set_time(DAWN + late)
        self.vehicle("register")
        self.drive((late, RING), (late + 300, RING))
        for keys in (False, True):
            self.restore(backup, keys=keys)
            self.vehicle("register")
            self.assert_has(self.bills()[0], issued=36)
        self.assert_has(self.settle(), billed=2 * PRICE)

    def be_refused_and_ask_later(self):
        """The second request lacks the first's earliest interval."""
        late = 23 * 3600
        backup = self.back_up()
        self.set_time(DAWN + late - 300)
        with self.signed_only() as racer:
            self.vehicle("register", unit=racer)
        ((first, count),) = self.sql("SELECT first_index, count FROM requests", racer)
        self.sql(f"INSERT INTO refusals VALUES (1, {first}, {count})")
        self.set_time(DAWN + late)
        self.vehicle("register")
        self.restore(backup)
        return late

    @sqlite_only
    def test_a_refused_request_for_the_same_intervals_costs_nothing(self):
        late = self.be_refused_and_ask_later()
        self.vehicle("register")
        self.drive((late, RING))
        self.assert_has(self.settle(), issued=36, doubtful=0, billed=PRICE)

    @sqlite_only
    def test_a_unit_with_only_its_seed_drives_on_after_such_a_refusal(self):
        late = self.be_refused_and_ask_later()
        unit = self.restored("--old-unit-destroyed")
        self.assertTrue(self.drive((late + 900, RING), unit=unit))
        self.assertIn("B-PG 1", [row["subject"] for row in self.findings("for_operator")])


class SpotRecord(RestoreCase):
    terms = ("--scheme", "spot-record", "--suite", "rsa")

    def test_a_vehicle_comes_back_with_the_secret_that_its_tokens_are_bound_to(self):
        backup = self.back_up()
        self.unit = self.enrolled(self.import_plate("B-PG 2", "fleet-1"), "new.db")
        self.vehicle("register", "--count", 5)
        self.spend(2)
        self.restore(backup, keys=True)
        self.assert_has(self.settle(), billed=2 * PRICE)


class Enrolments(RestoreCase):
    def setUp(self):
        super().setUp()
        self.code = self.import_plate("B-PG 2", "fleet-1")
        self.backup = self.back_up()

    def plates(self):
        rows = self.rows("vehicles", "list")
        return sorted(row["plate"] for row in rows if not row["end_time"] and not row["lost_time"])

    def test_a_receipt_brings_back_a_vehicle_and_its_account(self):
        code = self.import_plate("B-PG 3", "newcomer", holder="N. Comer")
        unit = self.enrolled(code, "new.db")
        self.vehicle("register", "--count", 5, unit=unit)
        self.spend(2, unit=unit)
        self.sql("DELETE FROM receipts WHERE period = 1", unit)
        self.restore(self.backup, new_machine=True)
        self.end_recovery()
        self.assertEqual([row["count"] for row in self.findings("unaccounted")], [5])
        self.enrolled(code, "new.db")
        self.assertFalse(any(row["count"] for row in self.findings("unaccounted")))
        self.assert_has(self.statement("newcomer")[0], holder="N. Comer", credit_limit=100_000)
        self.assert_has(self.settle(unit=unit), issued=5, billed=2 * PRICE)

    def test_a_receipt_takes_the_place_of_the_same_vehicle_imported_again(self):
        unit = self.enrolled(self.import_plate("B-PG 3", "fleet-1"), "new.db")
        self.restore(self.backup)
        self.set_time(DAWN + 60)
        code = self.import_plate("B-PG 3", "fleet-1")
        self.vehicle("register", "--count", 1, unit=unit)
        self.assertEqual(self.plates(), ["B-PG 1", "B-PG 2", "B-PG 3"])
        self.enrolled(code, "other.db", status=3)

    def test_pairgateds_record_enrols_a_unit_that_has_only_its_seed(self):
        self.unit = self.enrolled(self.code, "two.db")
        self.vehicle("register", "--count", 5)
        self.restore(self.backup, new_machine=True)
        self.assert_usage(self.restored(), issued=5)
        self.end_recovery()
        self.enrolled(self.code, "thief.db", status=3)

    def test_a_receipt_wins_over_a_later_use_of_its_code(self):
        unit = self.enrolled(self.code, "two.db")
        self.restore(self.backup, new_machine=True)
        thief = self.folder / "thief.db"
        words = ["enrol", "--code-file", "-"]
        self.refused("recovery end", *words, stdin=self.code, unit=thief, status=3)
        self.end_recovery()
        self.enrolled(self.code, "thief.db")
        self.vehicle("register", "--count", 50, unit=thief)
        for again in (False, True):
            if again:
                self.restore(self.backup, new_machine=True)
            self.vehicle("register", "--count", 5, unit=unit)
            self.vehicle("top-up", "--count", 51, unit=thief, status=3)
        self.spend(2, unit=unit)
        self.assert_has(self.settle(unit=unit), issued=5, billed=2 * PRICE)
        self.assert_owes(2)
        self.assertEqual(self.plates(), ["B-PG 1", "B-PG 2"])

    def test_the_journal_keeps_a_receipt_from_reviving_a_lost_unit(self):
        unit = self.enrolled(self.import_plate("B-PG 3", "fleet-1"), "new.db")
        self.cli("vehicles", "lost", "B-PG 3")
        self.restore(self.backup)
        self.refused("is lost", "register", unit=unit, status=3)

    def test_a_replacements_receipt_ends_the_unit_before_it(self):
        self.set_time(DAWN + 60)
        (row,) = self.rows("vehicles", "lost", "B-PG 1", "--replace")
        successor = self.enrolled(row["code"].encode(), "successor.db")
        self.restore(self.backup, new_machine=True)
        self.vehicle("register", "--count", 1, unit=successor)
        self.refused("is lost", "register", status=3)
        self.assertEqual(self.plates(), ["B-PG 1", "B-PG 2"])

    def test_a_receipt_is_no_good_to_another_unit_or_when_it_is_changed(self):
        unit = self.enrolled(self.import_plate("B-PG 3", "fleet-1"), "new.db")
        ((receipt,),) = self.sql("SELECT receipt FROM receipts", unit)
        other = self.enrolled(self.import_plate("B-PG 4", "fleet-1"), "other.db")
        self.restore(self.backup, new_machine=True)
        for file, given in ((other, receipt), (unit, receipt.replace(b"B-PG 3", b"B-PG 9"))):
            self.sql(f"UPDATE receipts SET receipt = x'{given.hex()}'", file)
            self.refused("not enrolled", "register", unit=file, status=3)
        self.assertEqual(self.plates(), ["B-PG 1", "B-PG 2"])


class Schedules(RestoreCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 10)
        self.backup = self.back_up()

    def test_a_unit_gives_back_an_announcement_with_its_keys_and_prices(self):
        self.cli("period", "announce", *NEXT)
        self.vehicle("register", "--count", 3, "--period", "next")
        head = self.head()
        self.restore(self.backup)
        self.assertIn(b"recovering", self.cli("period", "announce", *NEXT, status=3).stderr)
        self.vehicle("register", "--count", 5, "--period", "next")
        self.cli("period", "announce", *NEXT)
        self.assertEqual(self.head(), head)
        self.drive((DAY, RING))
        self.set_time(SETTLEMENT + DAY)
        self.assertEqual([row["billed"] for row in self.vehicle("settle")], [0, PRICE])

    def test_an_announcement_that_is_repeated_first_is_the_same_entry(self):
        self.cli("period", "announce", *NEXT)
        head = self.vehicle("head")[0]["head"]
        self.restore(self.backup)
        self.set_time(DAWN + 2 * 3600)
        self.end_recovery()
        other = self.cli("period", "announce", *NEXT, "--scheme", "time-bound", status=3)
        self.assertIn(b"--abandon-lost", other.stderr)
        self.cli("period", "announce", *NEXT)
        self.assertEqual(self.head(), head)
        self.vehicle("register", "--count", 1, "--period", "next")

    def test_a_unit_refuses_a_fork(self):
        self.cli("period", "announce", *NEXT)
        self.cli("tariff", "lower", "next", self.cheaper_tariff("0.01"))
        self.vehicle("head")
        self.restore(self.backup)
        self.end_recovery()
        self.cli("period", "announce", *NEXT, "--scheme", "time-bound", "--abandon-lost")
        self.refused("rewritten", "head", status=1)

    def test_a_lower_tariff_comes_back_for_bills_that_were_made_without_it(self):
        other = self.enrolled(self.import_plate("B-PG 2", "fleet-1"), "other.db")
        self.spend(3)
        self.cli("tariff", "lower", "first", self.cheaper_tariff("0.01"))
        self.vehicle("head", unit=other)
        self.restore(self.backup)
        self.end_recovery()
        self.assertIn(b"--abandon-lost", self.cli("period", "announce", *NEXT, status=3).stderr)
        self.settle()
        self.assert_owes(3)
        self.vehicle("head", unit=other)
        self.assertEqual(self.balance(), 3)
        self.cli("period", "announce", *NEXT[:-1], "2033-06-01")

    def test_a_unit_carries_on_where_the_toll_takes_nothing_back(self):
        self.cli("tariff", "lower", "first", self.cheaper_tariff("0.01"))
        head = self.vehicle("head")[0]["head"]
        self.bar_more_entries(self.backup)
        self.restore(self.backup)
        self.assertEqual(self.vehicle("head")[0]["head"], head)
        self.assertNotEqual(self.head(), head)

    def test_a_unit_carries_on_with_a_period_whose_keys_are_lost(self):
        self.cli("period", "announce", *NEXT)
        head = self.vehicle("head")[0]["head"]
        self.restore(self.backup, keys=True)
        self.assert_has(self.settle(), billed=0)
        self.assertEqual(self.head(), head)


class BeforeTheFirstAnnouncement(RestoreCase):
    def open_site(self):
        super().open_site()
        self.backup = self.back_up()

    def test_one_unit_brings_back_the_whole_toll(self):
        self.vehicle("register", "--count", 10)
        self.spend(4)
        self.withhold_receipts()
        self.vehicle("head")
        self.restore(self.backup, new_machine=True)
        self.assert_has(self.settle(), issued=10, billed=4 * PRICE)

    @sqlite_only
    def test_another_toll_of_the_same_pairgated_takes_nothing(self):
        self.data = self.folder / "other"
        other = ["--server", self.serve().address, "--insecure"]
        self.refused("another toll's", "head", via=other, status=1)
        self.assertEqual(self.rows("period", "list", via=other), [])


class DocumentedGrants(RestoreCase):
    tls = True

    def serve(self, *words):
        profile = self.folder / "signer.toml"
        admin = [PROGRAMS / "pairgate", "--profile", self.folder / "keys/admin.toml", "caller"]
        grant = ["--grant", "keys.create,sign,tokens.issue,verify:toll/*"]
        for more in (["create", "toll", *grant], ["credential", "toll", "--out", profile]):
            subprocess.run([*admin, *more], check=True, capture_output=True)
        options = ["--data", self.data, "--state", self.state, "--pairgated-profile", profile]
        return self.daemon("pairgate-toll", "serve", *options, *self.mode)

    def open_site(self):
        super().open_site()
        self.backup = self.back_up()

    def announce(self, name, *_):
        end = datetime.now(timezone.utc) + timedelta(days=2)
        super().announce(name, "--end", f"{end:%Y-%m-%d}")

    def test_they_are_enough_for_the_record_and_for_the_whole_schedule(self):
        self.vehicle("register", "--count", 4)
        self.cli("tariff", "lower", "first", self.cheaper_tariff("0.01"))
        self.vehicle("head")
        self.sql("DELETE FROM requests")
        self.restore(self.backup)
        self.vehicle("statement")
        self.assert_has(self.bills()[0], issued=4, price=1)
        self.end_recovery()


class Cheats(RestoreCase):
    """What a dishonest driver can gain, and no more."""

    def forget_the_top_up(self):
        self.sql("DELETE FROM requests WHERE count = 10")
        self.withhold_receipts()

    def top_up_and_spend(self):
        self.vehicle("register", "--count", 4)
        backup = self.back_up()
        self.vehicle("top-up", "--count", 14)
        self.spend(9)
        self.forget_the_top_up()
        return backup

    def test_tokens_that_only_the_toll_has_lost_are_charged_all_the_same(self):
        self.restore(self.top_up_and_spend())
        self.set_time(DEADLINE)
        self.end_recovery()
        self.assert_owes(14)

    def test_tokens_that_both_have_lost_are_free_but_refund_no_more_than_was_charged(self):
        self.restore(self.top_up_and_spend(), keys=True)
        self.settle(status=1)
        self.assert_has(self.bills()[0], issued=4, refunded=4, amount=0)
        self.assert_owes(0)

    def race(self, charged, refused):
        """Returns the backup from before, to which the toll has been restored."""
        backup = self.back_up()
        with self.signed_only() as racer:
            self.fetch(racer, *refused)
        self.assertEqual(self.fetch(self.unit, *charged), sum(b - a for a, b in charged))
        self.restore(backup)
        return backup

    def issued(self, unit=None):
        self.vehicle("head", unit=unit)
        return self.bills()[0]["issued"]

    @sqlite_only
    def test_a_refused_request_does_not_stand_in_for_the_one_that_it_overlaps(self):
        cheat = self.twin("cheat.db")
        backup = self.race(charged=[(0, 9)], refused=[(1, 11)])
        self.assertEqual(self.fetch(cheat, (1, 11)), 10)
        self.assertEqual(self.issued(cheat), 19)
        self.assertIn("B-PG 1", [row["subject"] for row in self.findings("for_operator")])
        # Neither receipt drops the other request, even in books that never saw it fetched.
        for units in ((self.unit, cheat), (cheat, self.unit), (self.unit, cheat)):
            self.assertEqual([self.issued(unit) for unit in units], [19, 19])
            self.restore(backup)

    @sqlite_only
    def test_a_chain_of_overlaps_hides_no_request(self):
        cheat = self.twin("cheat.db")
        self.race(charged=[(0, 10), (19, 31), (42, 56)], refused=[(9, 20), (30, 43)])
        self.assertEqual(self.issued(cheat), 36 + 24)
        self.assertEqual(self.issued(), 36)
        self.assertEqual(self.fetch(cheat, (9, 20)), 0)
        self.assertEqual(self.issued(), 36)

    @sqlite_only
    def test_a_refused_request_cannot_be_fetched_once_a_settlement_has_left_it_out(self):
        cheat = self.twin("cheat.db")
        backup = self.race(charged=[(0, 9), (20, 25)], refused=[(0, 10), (21, 26)])
        self.spend(2)
        self.assert_has(self.settle(), issued=14, billed=2 * PRICE)
        self.restore(backup)
        self.assertEqual(self.fetch(cheat, (0, 10), (21, 26), status=3), 0)
        self.assertEqual(self.issued(cheat), 14)
        self.assert_owes(2)

    @sqlite_only
    def test_a_request_that_was_refused_for_credit_is_charged_before_it_can_be_fetched(self):
        cheat = self.twin("cheat.db")
        backup = self.race(charged=[(0, 9)], refused=[(20, 25)])
        self.assertEqual(self.issued(), 14)
        self.assertEqual(self.fetch(cheat, (0, 9), (20, 25)), 14)
        self.restore(backup)
        self.assertEqual(self.issued(), 14)

    def get_caught(self):
        """Returns a backup, and a file that returns all but the token that was heard."""
        self.vehicle("register", "--count", 10)
        stale = shutil.copy(self.unit, self.folder / "stale.db")
        self.drive_past_a_reader(3)
        wiser = shutil.copy(self.unit, self.folder / "wiser.db")
        self.spend(3, start=1)
        backup = self.back_up()
        self.unit = stale
        self.assert_has(self.settle(status=1), billed=PRICE)
        return backup, wiser

    def false_returns(self):
        return [(case["kind"], case["count"]) for case in self.rows("case", "list")]

    def test_there_is_no_second_try_while_pairgated_remembers_the_first(self):
        backup, wiser = self.get_caught()
        self.restore(backup, new_machine=True)
        self.assert_has(self.settle(unit=wiser), billed=PRICE)
        self.assert_has(self.bills()[0], seen=1)
        self.assertEqual(self.false_returns(), [("false_return", 1)])
        self.assertEqual(self.vehicle("cases", unit=wiser)[0]["evidence"], [])
        self.assertEqual(
            [item["reader"] for item in self.vehicle("cases")[0]["evidence"]], ["gate-1"]
        )

    def test_a_second_try_saves_only_the_fine_and_is_reported(self):
        backup, wiser = self.get_caught()
        self.restore(backup, keys=True)
        self.assert_has(self.settle(unit=wiser), billed=PRICE)
        self.assertEqual(self.false_returns(), [])
        self.assertEqual([row["subject"] for row in self.findings("second_try")], ["B-PG 1"])

    def test_a_receipt_restores_the_false_returns_with_their_evidence(self):
        backup, _ = self.get_caught()
        (before,) = self.vehicle("cases")
        self.restore(backup, keys=True)
        for _ in range(2):
            (case,) = self.vehicle("cases")
            self.assert_has(case, count=1, fine=before["fine"], evidence=before["evidence"])
