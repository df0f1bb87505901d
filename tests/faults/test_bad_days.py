"""One fault of each kind on each database, and proof that the checker can fail."""

import copy
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from bad_days import checker
from bad_days.__main__ import run_day
from bad_days.day import Day, kinds_of

SEED = int(os.environ.get("PAIRGATE_TEST_SEED", 1))


def events_of(database, count, day=Day):
    with tempfile.TemporaryDirectory() as folder:
        return run_day(Path(folder, "day"), database, SEED, count, day)


def first(events, **wanted):
    return next(each for each in events if wanted.items() <= each.items())


class OnSqlite(unittest.TestCase):
    database = "sqlite"

    @classmethod
    def setUpClass(cls):
        cls.history = events_of(cls.database, len(kinds_of(cls.database)))

    def test_the_history_is_sound(self):
        self.assertEqual(checker.violations(self.history), [], f"the seed is {SEED}")
        struck = {each["kind"] for each in checker.of_kind(self.history, "fault")}
        self.assertEqual(struck, set(kinds_of(self.database)))
        self.assertTrue(checker.of_kind(self.history, "risk"))
        self.assertTrue(first(self.history, event="books")["bills"])

    def test_a_spoiled_history_is_caught(self):
        for kind, wanted, change in [
            ("double spend", {"event": "risk"}, None),
            ("wrong answer", {"fresh": True}, {"outcomes": {"invalid": ["token"]}}),
            ("revoked caller", {"served": False}, {"served": True}),
            ("locked out", {"served": True}, {"served": False}),
            ("locked out", {"event": "driven"}, {"short": 1}),
            ("wrong bill", {"event": "settled"}, {"billed": 12_000}),
            ("wrong bill", {"event": "books"}, {"bills": []}),
            ("wrong bill", {"event": "books"}, {"owed": 0}),
            ("accused", {"event": "books"}, {"cases": [{"id": 1}]}),
            ("false alarm", {"event": "calm"}, {"problems": ["it has gone back"]}),
        ]:
            with self.subTest(kind, change=change):
                events = copy.deepcopy(self.history)
                if change:
                    first(events, **wanted).update(change)
                else:
                    events = [each for each in events if not wanted.items() <= each.items()]
                self.assertIn(kind, dict(checker.violations(events)))


class OnPostgresql(OnSqlite):
    database = "postgresql"


class DayWithoutMarks(Day):
    """A snapshot that includes the marks, which no server can see."""

    def run(self, _count):
        gate = self.site.gate
        self.work()
        self.work()
        self.save()
        for _ in range(3):
            self.work()
        gate.kill()
        shutil.rmtree(gate.state / "marks")
        self.storage.snapshot([gate], self.copies[0].folder)
        self.gatekeeping.try_everything_again()


class Planted(unittest.TestCase):
    def test_a_setback_that_goes_unseen_is_caught(self):
        found = dict(checker.violations(events_of("sqlite", 1, DayWithoutMarks)))
        self.assertEqual(found.keys(), {"double spend", "revoked caller"}, found)
