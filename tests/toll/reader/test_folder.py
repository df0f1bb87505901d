"""A reader's folder is copied, put back, moved or damaged, or its clock leaps."""

import json
import shutil
import time
from pathlib import Path

from roadside import ReaderCase, eventually
from toll_site import DAY


class FolderTest(ReaderCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.car = self.vehicle("HONEST1", "--count", 20)

    def pass_by(self, times=1):
        for _ in range(times):
            self.drive_past("HONEST1", self.broadcasts(self.car))
            self.advance()

    def assert_counted(self, passages):
        health, (period,) = self.health(), self.rows("period", "show", "may")
        self.assertEqual((health["records"], health["missing"]), (passages, 0))
        self.assertEqual(period["sightings"], 2 * passages)

    def queue_a_suspect(self):
        self.start()
        self.line.is_up = False
        self.drive_past("SUSPECT1", self.broadcasts(self.car)[:1])
        self.finish(suspicions=1, backlog=1)

    def test_an_old_copy_loses_nothing_though_it_has_passed_the_servers_number(self):
        self.start()
        self.line.is_up = False
        self.pass_by()
        self.finish(backlog=1)
        old = shutil.copytree(self.home, self.folder / "old")
        self.line.is_up = True
        self.start()
        self.pass_by(2)
        self.finish(backlog=0)
        self.assertNotIn("old copy", self.reader.log.read_text())

        self.home, self.line.is_up = old, False
        self.start()
        self.pass_by(3)
        self.advance()
        self.reader.wait_for(backlog=4)
        self.line.is_up = True
        self.reader.wait_for_note("is an old copy")
        self.finish(backlog=0)
        self.assert_counted(6)

        self.reader.log.unlink()
        self.start()
        self.pass_by()
        self.finish(backlog=0)
        self.assertNotIn("old copy", self.reader.log.read_text())
        self.assert_counted(7)

    def test_two_copies_at_once(self):
        self.start().stop()
        twin = shutil.copytree(self.home, self.folder / "twin")
        first = self.start()
        self.pass_by()
        eventually(lambda: self.health()["records"], self.health)
        self.home, self.camera = twin, self.folder / "other-camera"
        self.start()
        self.pass_by(2)
        self.finish(backlog=0)
        self.assertEqual(first.stop()["backlog"], 0)
        self.assertEqual(first.log.read_text().count("another reader runs on a copy"), 2)
        self.assert_counted(3)

    def test_on_another_machine_it_shows_no_plate_and_still_uploads(self):
        self.queue_a_suspect()
        (key,) = self.plate_keys()
        content = b"".join(file.read_bytes() for file in self.home.iterdir())
        self.assertEqual([each for each in (b"SUSPECT1", key.read_bytes()) if each in content], [])

        self.state, self.line.is_up = self.folder / "other-state", True
        self.launch().wait_for(backlog=0)
        self.reader.wait_for_note("1 waiting records go without their plates")
        self.assertNotIn(b"SUSPECT1", self.line.sent)
        self.assertEqual(self.rows("period", "show", "may")[0]["sightings"], 1)

    def test_the_keys_of_a_folder_that_is_gone_expire(self):
        self.queue_a_suspect()
        shutil.rmtree(self.home)
        self.advance(3 * DAY - 3600)
        self.launch().stop()
        self.assertEqual(len(self.plate_keys()), 1)
        self.launch()
        self.advance(3600)
        eventually(lambda: not self.plate_keys(), self.plate_keys)

    def test_the_keys_may_not_lie_in_the_folder(self):
        refused = self.cli(*self.words(), "--state", self.home / "state", status=2)
        self.assertIn(b"would lie beside the plates", refused.stderr)

    def test_the_first_releases_keys_are_moved_out(self):
        sample = Path(__file__).resolve().parents[2] / "compat/samples/toll/1"
        shutil.copytree(sample / "reader", self.home)
        secrets = [key.read_bytes() for key in self.plate_keys()]
        self.set_time(json.loads((sample / "record.json").read_text())["time"])
        self.line.is_up = False
        self.launch().stop()
        self.assertEqual([file.name for file in self.home.iterdir()], ["queue.db"])
        self.assertEqual([key.read_bytes() for key in self.plate_keys()], secrets)
        self.assertEqual(len(secrets), 1)

    def test_a_damaged_broadcast_is_not_sent_and_the_reader_goes_on(self):
        self.start()
        self.line.is_up = False
        own = self.broadcasts(self.car)
        self.drive_past("HONEST1", own)
        self.finish(backlog=1)
        file = self.home / "queue.db"
        spoiled = own[0][:-1] + bytes([own[0][-1] ^ 1])
        file.write_bytes(file.read_bytes().replace(own[0], spoiled))

        self.line.is_up = True
        self.start().wait_for_note("was damaged")
        self.pass_by()
        self.finish(backlog=0)
        self.assertNotIn(spoiled, self.line.sent)
        self.assertEqual(self.rows("period", "show", "may")[0]["sightings"], 2)


class RealClockTest(ReaderCase):
    tls = True

    def test_a_clock_that_has_leapt_erases_nothing_until_the_server_agrees(self):
        self.announce(end=(self.now // DAY + 2) * DAY)
        profile = self.folder / "gate-1.toml"
        self.cli("readers", "add", "gate-1", "--out", profile)
        self.launch(via=["--profile", profile]).wait_for(periods=1)
        self.reader.stop()
        # As if it had last run ten days ago, by this clock, with no restart of the machine since.
        memory = json.loads((self.home / "clock.json").read_text())
        for name in "least", "most", "latest":
            memory[name] -= 10 * DAY
        (self.home / "clock.json").write_text(json.dumps(memory))
        keys = self.state / "pairgate/readers"
        keys.mkdir(parents=True)
        for days in 11, 5:
            (keys / f"{int(time.time()) - days * DAY}-00.key").write_bytes(bytes(32))

        self.line.is_up = False
        self.launch().stop()
        self.assertEqual(len(self.plate_keys()), 1)
        self.launch(via=["--profile", profile])
        eventually(lambda: not self.plate_keys(), self.plate_keys)
