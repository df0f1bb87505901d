"""The simulator notices servers that go wrong. Triggers in their database make them do so."""

import json
import shlex
import shutil

from databases import editing
from simulation import SimulationCase
from toll_site import PROGRAMS, SiteCase


class Sabotage(SimulationCase, SiteCase):
    def run_with(self, trigger):
        """pairgated starts first, so a wrapper round it can put the rigged books in place."""
        self.server.kill()
        rigged = self.scratch() / "toll"
        shutil.copytree(self.data, rigged)
        with editing(rigged / "books.db") as books:
            books.executescript(f"CREATE TRIGGER sabotage {trigger}; END")
        programs = self.lone_program()
        wrapper = programs / "pairgated"
        wrapper.write_text(
            f'#!/bin/sh\ncp -a {shlex.quote(str(rigged))} "$(dirname "$2")"\n'
            f'exec {shlex.quote(str(PROGRAMS / "pairgated"))} "$@"\n'
        )
        wrapper.chmod(0o700)
        flags = ["--json", "--vehicles", 6, "--heard", 1]
        return json.loads(self.run_it(*flags, programs=programs, status=1).stdout)

    def test_one_token_too_many_on_a_bill(self):
        report = self.run_with(
            "AFTER UPDATE OF good ON bills WHEN new.vehicle = 2"
            " BEGIN UPDATE bills SET good = good - 1, fingerprint = NULL WHERE id = new.id"
        )
        self.assertEqual(report["honest_bills_wrong"], 1)
        self.assertRegex(report["disagreements"][0], r"SIM-00002 \(honest\): the bill is \d+, and")

    def test_a_missed_cheat(self):
        report = self.run_with(
            "BEFORE INSERT ON cases WHEN new.kind = 4 BEGIN SELECT raise(IGNORE)"
        )
        self.assertEqual((report["cheats_observed"], report["cheats_caught"]), (3, 2))

    def test_an_honest_driver_who_is_accused(self):
        report = self.run_with(
            "AFTER INSERT ON cases WHEN new.kind IN (2, 4)"
            " BEGIN UPDATE cases SET plate = 'SIM00001' WHERE id = new.id"
        )
        self.assertEqual((report["honest_accused"], report["honest_flagged"]), (1, 1))

    def test_an_entry_with_one_side(self):
        """Any sooner, and the server's own check of its books would stop the run."""
        report = self.run_with(
            "AFTER INSERT ON closed BEGIN INSERT INTO postings VALUES (1, 'unenrolled', 1)"
        )
        self.assertEqual(report["honest_bills_wrong"], 0)
        self.assertGreater(report["ledger_imbalance"], 0)
