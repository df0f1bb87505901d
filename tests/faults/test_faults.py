"""A short run under faults, and proof that its checker can fail."""

import copy
import os
import tempfile
import unittest
from pathlib import Path

import checker
from cluster import wait_until
from run import run, storm

SEED = int(os.environ.get("PAIRGATE_TEST_SEED", 1))
WRITERS_LOCK = f"SELECT pg_advisory_xact_lock({int.from_bytes(b'PGsd', 'big')}, 0)"


def outcome_of(disturb):
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), SEED, disturb)
        return checker.load(Path(folder))


def first(rows, **wanted):
    return next(row for row in rows if wanted.items() <= row.items())


class ShortRun(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.outcome = outcome_of(storm(0, SEED))

    def setUp(self):
        self.events, self.state = copy.deepcopy(self.outcome)

    def assert_caught(self, kind, words):
        found = checker.violations(self.events, self.state)
        self.assertTrue(any(each[0] == kind and words in each[1] for each in found), found)

    def test_the_history_is_sound(self):
        self.assertEqual(checker.violations(self.events, self.state), [], f"the seed is {SEED}")

    def test_a_second_winner_is_caught(self):
        first(self.events, outcome="already_spent").update(outcome="accepted", repeat=True)
        self.assert_caught("double spend", "accepted 2 times")

    def test_a_repeat_that_passes_for_new_is_caught(self):
        self.events.append(first(self.events, outcome="accepted", repeat=False))
        self.assert_caught("double spend", "accepted 2 times")

    def test_a_token_that_nobody_won_is_caught(self):
        self.events.append(first(self.events, outcome="already_spent") | {"token": "burnt"})
        self.assert_caught("lost", "accepted from nobody")

    def test_a_winner_that_is_later_refused_is_caught(self):
        self.events.append(first(self.events, outcome="accepted") | {"outcome": "already_spent"})
        self.assert_caught("wrong answer", "both accepted and refused")

    def test_an_outage_that_reads_as_invalid_is_caught(self):
        first(self.events, outcome="already_spent")["outcome"] = "invalid"
        self.assert_caught("wrong answer", "was called invalid")

    def test_a_lost_spend_is_caught(self):
        self.state["spent"] -= 1
        self.assert_caught("lost", "the database has")

    def test_a_charge_for_tokens_that_never_came_is_caught(self):
        self.events.remove(first(self.events, event="issued"))
        self.assert_caught("lost", "its meter has")

    def test_a_refusal_within_the_quota_is_caught(self):
        first(self.events, event="key", key=first(self.events, event="refused")["key"])[
            "limit"
        ] *= 2
        self.assert_caught("wrong answer", "that it had left")

    def test_a_lost_payment_is_caught(self):
        self.state["postings"] = [p for p in self.state["postings"] if p["reference"] != "bank-2"]
        self.assert_caught("lost", "bank-2")
        self.assert_caught("unbalanced", "has a balance of")

    def test_a_payment_that_is_posted_twice_is_caught(self):
        postings = self.state["postings"]
        postings += [p | {"entry": -1} for p in postings if p["reference"] == "bank-2"]
        self.assert_caught("posted twice", "bank-2")

    def test_a_payment_from_nowhere_is_caught(self):
        self.events = [each for each in self.events if each.get("reference") != "bank-2"]
        self.assert_caught("unbalanced", "nobody made")

    def test_a_prepayment_that_is_posted_twice_is_caught(self):
        self.state["postings"].append(first(self.state["postings"], book="deposits"))
        self.assert_caught("unbalanced", "left over")

    def test_a_lost_settlement_is_caught(self):
        self.state["bills"][0]["state"] = "open"
        self.assert_caught("lost", "was settled")

    def test_a_vehicles_second_charge_is_caught(self):
        self.state["bills"][0]["issued"] *= 2
        self.assert_caught("lost", "is charged for")

    def test_a_lost_sighting_is_caught(self):
        bill = max(self.state["bills"], key=lambda each: each["seen"])
        bill.update(seen=bill["seen"] - 1, refunded=bill["refunded"] + 1)
        self.assert_caught("double spend", "a reader had heard")
        self.assert_caught("wrong bill", "false returns")

    def test_a_toll_that_is_posted_twice_is_caught(self):
        self.state["postings"].append(first(self.state["postings"], book="tolls"))
        self.assert_caught("wrong bill", "owes")

    def test_a_bill_from_nowhere_is_caught(self):
        self.state["bills"].append(self.state["bills"][0] | {"plate": "XX1"})
        self.assert_caught("wrong bill", "did not settle")

    def test_a_surprise_is_passed_on(self):
        self.events.append({"time": 0, "event": "surprise", "cause": "INTERNAL_ERROR"})
        self.assert_caught("surprise", "INTERNAL_ERROR")

    def test_work_that_was_done_only_after_the_faults_is_too_little(self):
        self.events.sort(key=lambda each: each["event"] == "settled")
        self.assert_caught("too little", "'settled'")

    def test_a_run_that_stalls_is_too_little(self):
        self.events[-1]["time"] += checker.LONGEST_STALL + 1
        self.assert_caught("too little", "no event 'paid'")


class PlantedRun(unittest.TestCase):
    def test_faults_that_are_planted_in_the_database_are_caught(self):
        def plant(work):
            def wait_for(what, **wanted):
                def is_there():
                    return any(wanted.items() <= each.items() for each in list(work.history.events))

                wait_until(is_there, what)

            # The servers would find any fault that left their records at odds with one another.
            def edit(statements):
                work.cluster.sql(
                    f"SET search_path = pairgate; BEGIN; {WRITERS_LOCK}; {statements}; COMMIT"
                )

            wait_for("the first key has issued", event="issued", key="key-1")
            its_position = "(SELECT position FROM token_keys WHERE position('key-1' IN entry) > 0)"
            edit(
                f"DELETE FROM issuances WHERE key IN {its_position};"
                f"DELETE FROM meters WHERE key IN {its_position};"
                f"UPDATE token_keys SET issued = 0 WHERE position IN {its_position}"
            )
            wait_for("a token is spent", outcome="accepted")
            edit("DELETE FROM spent; DELETE FROM spent_sums")
            work.toll("payment", "prepaid", "1.00", "--reference", "planted")
            wait_for("the first key is used up", event="key", key="key-2")

        found = checker.violations(*outcome_of(plant))
        kinds = {kind for kind, _ in found}
        self.assertLessEqual({"double spend", "quota exceeded", "lost", "unbalanced"}, kinds)
        self.assertIn(("too little", "the run had no fault 'postgres fast'"), found)
        self.assertNotIn("surprise", kinds, found)
