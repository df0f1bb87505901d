"""Runs `pairgate-toll simulate`."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toll_site import PROGRAMS

SCHEMES = ["no-record", "time-bound", "spot-record"]
PATIENCE = 800  # seconds; it only turns a hang into a failure


def command(*flags, programs=PROGRAMS):
    return [*map(str, [programs / "pairgate-toll", "simulate", *flags])]


def side_by_side(run, arguments):
    """A run spends much of its time waiting for the disk, or for a server to come back."""
    with ThreadPoolExecutor(3) as pool:
        return list(pool.map(run, arguments))


def by_kind(report):
    return {tally["kind"]: tally for tally in report["kinds"]}


class SimulationCase(unittest.TestCase):
    maxDiff = None

    def scratch(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def lone_program(self):
        """A folder with pairgate-toll, but no pairgated."""
        folder = self.scratch()
        try:
            os.link(PROGRAMS / "pairgate-toll", folder / "pairgate-toll")
        except OSError:
            shutil.copy(PROGRAMS / "pairgate-toll", folder)
        return folder

    def run_it(self, *flags, status=0, programs=PROGRAMS, **options):
        argv = command(*flags, programs=programs)
        result = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE, **options)
        self.assertEqual(result.returncode, status, f"{argv}\n{result.stdout}{result.stderr}")
        return result

    def simulate(self, *flags):
        """The report of a run in which the servers got everything right."""
        report = json.loads(self.run_it("--json", *flags).stdout)
        self.assertEqual(report["disagreements"], [])
        for count in ["honest_bills_wrong", "honest_accused", "ledger_imbalance"]:
            self.assertEqual(report[count], 0, count)
        self.assertEqual(report["cheats_caught"], report["cheats_observed"])
        self.assertEqual(
            report["cheats_caught"], report["cheats_proven"] + report["cheats_flagged"]
        )
        return report
