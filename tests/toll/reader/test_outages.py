"""An outage loses nothing that was queued, and accuses nobody."""

import contextlib
import shutil
import signal
import sqlite3
import time

from processes import freeze
from roadside import CENTRE, ReaderCase, eventually
from toll_site import DAY


class QueueTest(ReaderCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.car = self.vehicle("HONEST1")

    def queue_a_reuse(self):
        """Leaves an honest passage and one that reuses its tokens on disk, with the line down."""
        clone = self.clone(self.car)
        self.start().stop()
        self.line.is_up = False
        self.start().wait_for_note("working offline")
        self.drive_past("HONEST1", self.broadcasts(self.car))
        self.advance(60)
        self.drive_past("CLONE1", self.broadcasts(clone))
        self.advance()
        self.reader.wait_for(backlog=2)

    def test_an_owed_plate_survives_a_kill_and_is_then_forgotten(self):
        self.queue_a_reuse()
        self.assertNotRegex(self.on_disk(), rb"HONEST1|CLONE1")
        honest, owed = (row[0] for row in self.sql("SELECT plate FROM records ORDER BY sequence"))
        secrets = [key.read_bytes() for key in self.plate_keys()]
        self.assertEqual({file.stat().st_mode & 0o77 for file in self.home.rglob("*")}, {0})
        self.reader.kill()

        self.line.is_up, self.line.cut_at = True, b"CLONE1"
        self.launch()
        eventually(lambda: not self.line.is_up, self.reader.log.read_text)
        self.reader.kill()
        self.assertEqual([each in self.on_disk() for each in (honest, owed)], [False, True])
        self.assertEqual(self.cases(), [])

        self.line.is_up = True
        self.launch().wait_for(backlog=0)
        self.reader.stop()
        self.assertEqual(set(self.cases()), {("conflict", "CLONE1")})
        self.assertEqual([each for each in (owed, *secrets) if each in self.on_disk()], [])
        self.assertNotIn(b"HONEST1", self.line.sent)

    def test_a_backlog_that_is_uploaded_twice_changes_nothing(self):
        self.queue_a_reuse()
        self.reader.kill()
        copy = shutil.copytree(self.home, self.folder / "copy")
        self.line.is_up = True
        results = []
        for home in self.home, copy:
            self.home = home
            self.launch().wait_for(backlog=0, conflicts=2)
            self.reader.stop()
            results.append((self.rows("case", "list"), self.health()["records"]))
        self.assertEqual(results[0], results[1])
        self.assertEqual(results[0][1], 3)

    def test_plates_expire_while_it_is_offline(self):
        self.queue_a_reuse()
        self.advance(3 * DAY - 3600)
        self.see("UNTRACED1")
        self.advance()
        self.reader.wait_for(unjudged=1)
        self.assertTrue(self.plate_keys())
        self.advance(3600 - 22)
        eventually(lambda: not self.plate_keys(), self.plate_keys)
        self.line.is_up = True
        self.reader.wait_for(backlog=0, conflicts=2)
        self.assertNotIn(b"CLONE1", self.line.sent)

    def test_a_long_backlog_gets_past_a_record_that_the_server_refuses(self):
        self.start()
        self.send(self.broadcasts(self.car))
        self.line.is_up = False
        self.finish(backlog=1)
        [(small,)] = self.sql("SELECT record FROM records")
        large = small + (b"\x2a\x80\x08" + bytes(1024)) * 250  # more broadcasts, all junk
        no_kind = small + b"\x10\x00"
        records = [large] * 20 + [no_kind] + [small] * 2100
        self.sql("INSERT INTO records VALUES (NULL, 0, '', x'', ?)", *zip(records))
        self.line.is_up = True
        self.launch().wait_for(backlog=0, refused=1)
        self.assertEqual((self.health()["records"], self.health()["missing"]), (2121, 1))

    def test_a_flood_meets_the_bound_while_the_disk_is_stuck(self):
        [stale, _] = self.broadcasts(self.car, (self.now - 30, CENTRE))
        self.start()
        with contextlib.closing(sqlite3.connect(self.home / "queue.db")) as holder:
            holder.execute("BEGIN IMMEDIATE")
            self.see("SILENT1", sources=[])
            self.advance(6)
            self.reader.wait_for(suspicions=1)
            radio = self.socket()

            def overflows():
                for _ in range(20):
                    for _ in range(150):
                        radio.sendto(stale, self.reader.radio)
                    counts = self.reader.counts()
                return counts["junk"]

            eventually(overflows, self.reader.counts)
            self.see("EXCUSED1", sources=[])
        eventually(lambda: self.reader.counts()["ignored"], self.reader.counts)
        self.assertLess(self.reader.counts()["ignored"], 65_536 + 3000)
        self.finish(suspicions=1, unjudged=1, backlog=0)
        self.assertIn(b"SILENT1", self.line.sent)

    def test_a_refused_name_drops_no_record(self):
        self.queue_a_reuse()
        self.reader.kill()
        self.line.is_up = True
        self.name = "x" * 300
        self.launch()
        self.assertEqual(self.reader.stop()["backlog"], 2)


class ListeningTest(ReaderCase):
    def setUp(self):
        super().setUp()
        self.announce()

    def silent(self, plate, **fields):
        self.see(plate, sources=[], **fields)

    def finish_with_one_suspect(self, **wanted):
        self.advance(6)
        self.silent("SILENT1")
        self.finish(suspicions=1, **wanted)
        self.assertNotIn(b"EXCUSED", self.line.sent)

    def test_before_it_started_and_after_it_stopped(self):
        self.write(f"plate,time,sources\nEXCUSED1,{self.now - 20},\nEXCUSED2,,\n")
        self.launch().wait_for(periods=1, passages=2)
        self.passages = 2
        self.advance(4)
        self.silent("EXCUSED3")
        self.advance(6)
        self.silent("EXCUSED4", time=self.now + 30)
        self.silent("EXCUSED5", time=self.now - 3600)
        self.silent("SILENT1")
        self.advance(6)
        self.silent("EXCUSED6")
        counts = self.reader.stop(how=signal.SIGINT)
        self.assertEqual((counts["unjudged"], counts["suspicions"], counts["backlog"]), (6, 1, 0))
        self.assertNotIn(b"EXCUSED", self.line.sent)

    def test_a_closed_terminal_is_no_outage(self):
        self.start()
        self.reader.process.send_signal(signal.SIGHUP)
        self.finish_with_one_suspect(unjudged=0)

    def test_a_clock_that_steps_back(self):
        self.start()
        self.silent("EXCUSED1")
        self.advance(-3)
        self.reader.wait_for(unjudged=1)
        self.finish_with_one_suspect(unjudged=1)

    def test_a_socket_that_overflows(self):
        self.start()
        freeze(self.reader.process)
        radio = self.socket()
        for _ in range(400):  # 24 MB, which is past any buffer that it asks for
            radio.sendto(bytes(60_000), self.reader.radio)
        self.reader.process.send_signal(signal.SIGCONT)
        eventually(lambda: self.reader.counts()["dropped"], self.reader.counts)
        self.silent("EXCUSED1")
        self.finish_with_one_suspect(unjudged=1, junk=400 - self.reader.counts()["dropped"])

    def test_a_quarantine(self):
        self.clock = self.folder / "own-clock"
        self.advance(3 * 3600)
        self.launch().wait_for_note("quarantined")
        self.advance(6)
        self.silent("EXCUSED1")
        self.finish(unjudged=1, suspicions=0, quarantine=self.health()["quarantine"])

    def test_the_schedule_is_pinned(self):
        self.start().stop()
        self.data = self.folder / "another-toll"
        self.signer = self.daemon("pairgated", "--data", self.folder / "other-keys", *self.mode)
        self.flags = ["--server", self.serve().address, "--insecure"]
        self.announce()
        self.launch(via=self.flags).wait_for_note("another toll's server")
        self.reader.stop()
        self.assertEqual(self.rows("readers", "list"), [])


class RealClockTest(ReaderCase):
    tls = True

    def test_a_reader_that_is_held_up_accuses_nobody(self):
        self.announce(end=(self.now // DAY + 2) * DAY)
        profile = self.folder / "gate-1.toml"
        self.cli("readers", "add", "gate-1", "--out", profile)
        self.launch(via=["--profile", profile]).wait_for(periods=1)
        started = int(time.time())
        freeze(self.reader.process)
        time.sleep(2.5)
        self.reader.process.send_signal(signal.SIGCONT)
        self.see("EXCUSED1", sources=[], time=started + 5)
        self.reader.wait_for(unjudged=1)
        self.assertEqual(self.reader.stop()["suspicions"], 0)
        self.assertEqual(self.health()["name"], "gate-1")
