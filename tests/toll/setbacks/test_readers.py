"""The toll goes back in time, and its readers give it back what it has lost."""

import os
import shutil
import subprocess
import time
import unittest.mock

from bad_day import DEADLINE, END, ON_POSTGRES, SETTLEMENT, BadDayCase, sqlite_only, utc
from toll_site import DAWN, DAY, PATIENCE, SAMPLE_TARIFF


class SetbackCase(BadDayCase):
    def back_up(self):
        self.backup = super().back_up()

    def restore(self, file=None):
        """By default all of it."""
        if not file:
            self.put_back(self.backup)
            return
        self.server.kill()
        for each in self.data.glob(file + "*"):
            each.unlink()
        shutil.copy(self.backup / file, self.data / file)
        self.server.start()

    def leap_to(self, seconds):
        self.advance(seconds - self.now)

    def pass_by(self, plate, unit, **wanted):
        """It leaves the reader stopped."""
        self.advance(300)
        self.start()
        self.drive_past(plate, self.broadcasts(unit))
        self.finish(backlog=0, **wanted)

    def catch_up(self, resent):
        self.launch().wait_for(resent=resent)
        self.reader.stop()

    def counts(self):
        health, (period,) = self.health(), self.rows("period", "show", "may")
        names = "records", "missing", "discarded", "quarantine"
        return {name: health[name] for name in names}, period["sightings"]

    def settling(self, unit):
        return "vehicle", "settle", "--unit", unit, "--clock-file", self.clock

    def false_returns(self):
        return [plate for kind, plate in self.cases() if kind == "false_return"]


class NoRecordTest(SetbackCase):
    scheme = "no-record"

    def setUp(self):
        super().setUp()
        self.leap_to(END - 3600)
        self.announce("--scheme", self.scheme, "--start", utc(self.now))
        words = [] if self.scheme == "time-bound" else ["--count", 12]
        self.honest, self.cheat = (
            self.vehicle(plate, *(words or ["--period", "may"])) for plate in ["HONEST1", "CHEAT1"]
        )
        self.unspent = self.clone(self.cheat)

    def test_whatever_goes_back_each_record_counts_once_and_a_false_return_is_caught(self):
        self.pass_by("HONEST1", self.honest)
        self.back_up()
        self.pass_by("CHEAT1", self.cheat)
        self.pass_by("HONEST1", self.honest)
        before = self.counts()
        self.assertNotRegex(self.on_disk(), rb"HONEST1|CHEAT1")
        for file in [None] if ON_POSTGRES else ["books.db", None, "road/1.db"]:
            self.restore(file)
            self.catch_up(resent=3)
            self.assertEqual(self.counts(), before, file)

        self.leap_to(SETTLEMENT)
        self.cli(*self.settling(self.honest))
        self.cli(*self.settling(self.unspent), status=1)
        self.assertEqual(self.cases(), [("false_return", "CHEAT1")])


class TimeBoundTest(NoRecordTest):
    scheme = "time-bound"


class SpotRecordTest(NoRecordTest):
    scheme = "spot-record"

    def test_reuse_is_caught_though_its_first_use_came_back_with_no_plate(self):
        self.back_up()
        self.pass_by("CHEAT1", self.cheat)
        self.restore()
        self.pass_by("CHEAT1", self.unspent, resent=1, conflicts=2)
        self.assertEqual(set(self.cases()), {("conflict", "CHEAT1")})

    def test_a_vehicle_that_the_books_have_lost_is_not_suspected_and_not_excused(self):
        self.back_up()
        late = self.vehicle("LATE1")
        unspent = self.clone(late)
        self.restore()
        for _ in range(3):
            self.advance(60)
            self.start()
            self.drive_past("LATE1", self.broadcasts(late))
            self.see("SILENT1", sources=[])
            self.finish(backlog=0)
        self.assertEqual(self.cases(), [("no_token", "SILENT1")])

        self.leap_to(SETTLEMENT)
        self.cli(*self.settling(unspent), status=1)
        self.assertEqual(self.false_returns(), ["LATE1"])
        self.assertEqual(self.rows("period", "show", "may")[0]["sightings"], 6)

    def test_nor_after_a_lower_tariff_and_its_plate_leaves_the_report_at_the_close(self):
        self.back_up()
        late = self.vehicle("LATE1")
        self.restore()
        self.cli("recovery", "end", "--yes")
        self.advance(60)
        cheaper = self.folder / "cheaper.toml"
        cheaper.write_text(SAMPLE_TARIFF.read_text().replace('car = "0.04"', 'car = "0.03"'))
        self.cli("tariff", "lower", "may", cheaper)
        for _ in range(3):
            self.pass_by("LATE1", late)
        self.assertEqual(self.cases(), [])
        self.assertIn("passages of LATE1", self.subjects("for_operator"))

        self.leap_to(DEADLINE)
        self.cli("period", "close", "may", "--yes")
        self.assertNotIn(b"LATE1", self.cli("recovery", "report").stdout)


class ReaderTest(SetbackCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.cheat = self.vehicle("CHEAT1")
        self.unspent = self.clone(self.cheat)

    def test_an_idle_reader_notices_each_setback_and_reuse_is_still_caught(self):
        self.back_up()
        self.pass_by("CHEAT1", self.cheat)
        self.start()
        for resent in 1, 2:
            self.restore()
            self.reader.wait_for(resent=resent)
        self.reader.stop()
        self.pass_by("CHEAT1", self.unspent, resent=0, conflicts=2)
        self.assertEqual(set(self.cases()), {("conflict", "CHEAT1")})
        self.assertEqual(self.health()["missing"], 0)

    def test_one_silent_vehicle_that_is_sent_again_quarantines_nobody(self):
        self.back_up()
        self.start()
        for _ in range(14):
            self.see("SILENT1", sources=[])
        self.finish(suspicions=14, backlog=0)
        before = self.counts()
        self.restore()
        self.catch_up(resent=14)
        self.assertEqual((self.counts(), self.cases()), (before, []))
        self.assertIn(b"whose plates were lost", self.cli("recovery", "report").stdout)

    def test_what_was_discarded_stays_so(self):
        self.back_up()
        self.start().stop()
        self.cli("readers", "void", "gate-1", "--start", utc(DAWN), "--end", utc(END))
        self.pass_by("CHEAT1", self.cheat)
        self.restore()
        self.catch_up(resent=1)
        self.assertEqual((self.health()["missing"], self.counts()[1]), (0, 0))

    @sqlite_only
    def test_a_setback_that_the_toll_cannot_see(self):
        snapshot = self.snapshot()
        self.pass_by("CHEAT1", self.cheat)
        before = self.counts()
        self.put_back(snapshot, new_machine=True)
        self.assertEqual(self.problems(), "")
        self.catch_up(resent=1)
        self.assertEqual(self.counts(), before)

    def test_records_go_after_the_upload_allowance_by_the_servers_word(self):
        self.advance(60)
        self.start()
        own = self.broadcasts(self.cheat)
        self.drive_past("CHEAT1", own)
        self.finish(backlog=0)
        for seconds, is_up, is_kept in (
            (3 * DAY - 1, True, True),
            (1, False, True),
            (0, True, False),
        ):
            self.advance(seconds)
            self.line.is_up = is_up
            self.launch().stop()
            self.assertEqual(own[0] in self.on_disk(), is_kept)

    def lose_a_sighting_in_the_settlement_week(self):
        self.start().stop()
        self.leap_to(END - DAY)
        self.back_up()
        self.pass_by("CHEAT1", self.cheat)
        self.leap_to(SETTLEMENT + 2 * DAY)
        self.launch().stop()
        self.restore()

    def test_settlement_waits_for_a_reader_whose_records_were_in_time(self):
        self.lose_a_sighting_in_the_settlement_week()
        argv = self.command(*self.settling(self.unspent))
        with subprocess.Popen(
            argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as settling:
            time.sleep(8)  # longer than it waits for a reader that it does not know
            self.assertIsNone(settling.poll(), self.server.log.read_text())
            self.catch_up(resent=1)
            self.assertEqual(settling.wait(PATIENCE), 1)
        self.assertEqual((self.false_returns(), self.health()["discarded"]), (["CHEAT1"], 0))

    def test_a_look_at_a_loss_waits_too_as_it_would_end_the_wait_for_everyone(self):
        self.cli("vehicle", "surrender", "--unit", self.vehicle("LOST1"), "--yes")
        self.lose_a_sighting_in_the_settlement_week()
        self.refused("sending their records again", "vehicles", "loss", "LOST1")
        self.advance(3600)
        self.cli("vehicles", "loss", "LOST1")

    def test_settlement_waits_an_hour_at_most_and_later_records_still_count(self):
        honest = self.vehicle("HONEST1")
        self.lose_a_sighting_in_the_settlement_week()
        self.advance(3600)
        started = time.monotonic()
        self.cli(*self.settling(honest))
        self.assertLess(time.monotonic() - started, 19)
        self.catch_up(resent=1)
        self.cli(*self.settling(self.unspent), status=1)
        self.assertEqual(self.cases(), [("false_return", "CHEAT1")])

    def test_it_gives_back_a_lost_period_with_its_sightings(self):
        self.back_up()
        self.announce(name="june", end=END + 7 * DAY)
        self.cli("vehicle", "register", "--unit", self.cheat, "--period", "june", "--count", 4)
        self.leap_to(END + 60)
        self.launch().wait_for(periods=2)
        self.advance(6)
        self.drive_past("CHEAT1", self.broadcasts(self.cheat))
        self.advance()
        self.until(lambda: self.health()["records"])
        self.restore()
        self.reader.wait_for(resent=1)
        self.assertEqual(self.rows("period", "show", "june")[0]["sightings"], 2)


class UntrustedClockTest(SetbackCase):
    """The toll is started on the real clock, of which it remembers nothing."""

    def serve_on_the_real_clock(self):
        self.server.kill()
        at = self.server.argv.index("--clock-file")
        del self.server.argv[at : at + 2]
        for path in self.data, *self.data.iterdir():  # else it would trust a clock that agrees
            os.utime(path, (0, 0))
        self.server.start()

    def trust_the_clock(self):
        self.cli("trust-clock", "--data", self.data, via=[])

    def test_a_reader_is_not_quarantined(self):
        self.announce()
        self.serve_on_the_real_clock()
        self.launch().wait_for_note("does not trust its clock")
        self.assertEqual(self.rows("readers", "list"), [])
        self.trust_the_clock()
        self.reader.wait_for_note("quarantined")

    def test_a_record_is_not_discarded_as_early(self):
        self.check_a_record_waits(made_at=(int(time.time()) // DAY + 30) * DAY)

    def test_a_record_is_not_discarded_as_late(self):
        self.check_a_record_waits(made_at=(int(time.time()) // DAY - 30) * DAY)

    def check_a_record_waits(self, made_at):
        self.leap_to(made_at + 60)
        self.announce(end=made_at + DAY)
        car = self.vehicle("HONEST1", "--period", "may", "--count", 2)
        self.start()
        self.line.is_up = False
        self.drive_past("HONEST1", self.broadcasts(car))
        self.finish(backlog=1)
        self.serve_on_the_real_clock()
        self.line.is_up = True
        self.tls = True  # so the reader has the real clock too
        self.launch().wait_for_note("does not trust its clock")
        self.assertEqual((self.reader.counts()["backlog"], self.health()["discarded"]), (1, 0))
        self.trust_the_clock()
        self.reader.wait_for(backlog=0)
        self.assertEqual(self.health()["discarded"], 1)


class AdmissionTest(SetbackCase):
    tls = True

    def open_site(self):
        state = unittest.mock.patch.dict("os.environ", XDG_STATE_HOME=str(self.folder / "state"))
        state.start()
        self.addCleanup(state.stop)
        super().open_site()

    def admit(self, *words):
        profile = self.folder / f"{len(list(self.folder.glob('*.toml')))}.toml"
        self.cli("readers", "add", "gate-1", "--out", profile, *words)
        return profile

    def restore_without_journal(self):
        shutil.rmtree(self.folder / "state/pairgate/journals")
        self.restore()

    def run_as(self, profile):
        """Returns what the reader says of one upload."""
        self.camera.touch()
        (self.folder / "reader.log").unlink(missing_ok=True)
        self.launch(via=["--profile", profile]).wait_for(periods=1)
        self.reader.stop()
        return self.reader.log.read_text()

    def announce(self):
        super().announce(end=(self.now // DAY + 2) * DAY)

    def test_one_that_has_never_called_gets_back_in(self):
        self.announce()
        self.back_up()
        profile = self.admit()
        self.restore_without_journal()
        self.assertIn("has taken it back", self.run_as(profile))
        self.assertEqual(self.run_as(profile), "")

    def test_one_that_was_admitted_before_the_first_period_gets_its_receipt_later(self):
        self.back_up()
        profile = self.admit()
        self.announce()
        self.assertEqual(self.run_as(profile), "")
        self.restore_without_journal()
        self.assertIn("has taken it back", self.run_as(profile))

    def test_a_new_key_replaces_the_old_one_again(self):
        self.announce()
        old = self.admit()
        self.back_up()
        new = self.admit("--replace")
        self.restore_without_journal()
        self.assertIn("has taken it back", self.run_as(new))
        self.assertIn("working offline", self.run_as(old))
        self.assertEqual(self.run_as(new), "")

    def test_no_receipt_undoes_a_removal_that_the_books_or_the_journal_know(self):
        self.announce()
        self.back_up()
        profile = self.admit()
        self.cli("readers", "remove", "gate-1")
        self.assertIn("working offline", self.run_as(profile))
        self.restore()
        self.assertIn("working offline", self.run_as(profile))

    def test_nor_what_the_operator_has_done_since(self):
        self.announce()
        self.back_up()
        lost = self.admit()
        self.restore_without_journal()
        self.admit()
        self.assertIn("working offline", self.run_as(lost))

    def test_a_receipt_is_good_only_as_it_was_signed_and_for_its_own_key(self):
        self.announce()
        self.back_up()
        profile, other = self.admit(), self.admit("--replace")
        self.restore_without_journal()
        mark = "# admission: "
        start, receipt = profile.read_text().split(mark)
        for text in (
            receipt.replace(b"gate-1".hex(), b"gate-2".hex()),
            other.read_text().split(mark)[1],
        ):
            profile.write_text(start + mark + text)
            self.assertIn("working offline", self.run_as(profile))
            self.assertEqual(self.rows("readers", "list"), [])
