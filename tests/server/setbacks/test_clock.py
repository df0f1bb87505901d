"""A wrong clock leaves nothing permanent."""

import time
from pathlib import Path

from harness import Case


class WrongClock(Case):
    def set_clock_ahead(self, days):
        library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
        self.assertTrue(library, "faketime is not installed: ./dev test installs it")
        self.environment |= {
            "LD_PRELOAD": str(library),
            "FAKETIME": f"+{days}d",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }

    def test_it_renews_closes_and_starts_nothing_and_gives_no_final_verdict(self):
        spent, unspent = self.spent_tokens(1), self.tokens(1)
        head = self.cli("token", "head")
        self.stop()
        self.set_clock_ahead(400)
        self.start()
        self.await_problem("the clock has jumped")
        for words in ("create", "u", "--purpose", "token"), ("rotate", "t"):
            self.assertIn("trust-clock", self.attempt("key", *words).stderr)
        self.cli("key", "create", "k", "--purpose", "sign")
        self.assertEqual(self.redeem(unspent), {"suspended": 1})
        time.sleep(2.5)  # two rounds of upkeep
        self.stop()

        self.set_clock_ahead(0)
        self.start()
        self.assertEqual(self.problems(), "")
        self.assertEqual(self.cli("token", "head"), head)
        self.assertEqual(self.redeem(spent + unspent), {"already_spent": 1, "accepted": 1})

    def test_the_operator_can_vouch_for_it(self):
        unspent = self.tokens(1)
        self.stop()
        self.set_clock_ahead(400)
        self.start()
        self.await_problem("the clock has jumped")
        self.maintain("trust-clock")
        self.until(lambda: self.cli("token", "head")[0]["size"] == 2)
        self.assertEqual(self.redeem(unspent), {"expired_key": 1})
