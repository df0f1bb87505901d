"""Crashes, restores, old copies and lost units."""

import os
import random
import shutil
import subprocess
import time

from garage import CENTRE, PRICE, RING, SETTLEMENT, GarageCase, keys
from toll_site import DAWN, DAY, PATIENCE


class Kills(GarageCase):
    def kill_until_done(self, *words):
        """Kills it at later and later random moments, until one run ends by itself."""
        for attempt in range(1000):
            argv = self.command(*self.words(*words))
            with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
                time.sleep(self.dice.uniform(0.5, 1) * 0.01 * 1.15**attempt)
                run.kill()
                status, errors = run.wait(PATIENCE), run.stderr.read()
            if status != -9:
                self.assertEqual(status, 0, errors)
                return
            self.kills += 1

    def test_nothing_is_lost_and_nothing_is_charged_twice(self):
        self.dice, self.kills = random.Random(os.environ.get("PAIRGATE_TEST_SEED", "1")), 0
        self.unit = self.folder / "killed.db"
        self.kill_until_done("enrol", "--code-file", self.file("code", self.code_for("B-PG 2")))
        self.kill_until_done("register", "--count", 600)
        self.kill_until_done("top-up", "--count", 1000)
        self.assertEqual(self.bills()[0]["issued"], 1000)

        trip = self.trip(*[(second, CENTRE) for second in range(0, 9000, 30)])
        self.kill_until_done(*self.drive_words(trip, "--at-once"))
        spent = {key for (key,) in self.sql("SELECT key FROM tokens WHERE standing = 1")}
        self.assertEqual(len(spent), 300)
        self.assertEqual(keys(self.air.take()), spent)

        self.set_time(SETTLEMENT)
        self.kill_until_done("settle")
        self.assert_usage(issued=1000, spent=300, doubtful=0, billed=300 * PRICE)
        self.assert_has(self.bills()[0], refunded=700, invalid=0, amount=300 * PRICE)
        self.assertGreater(self.kills, 5)


class Restoring(GarageCase):
    def setUp(self):
        super().setUp()
        self.vehicle("register", "--count", 10)
        self.copy = shutil.copy(self.unit, self.folder / "copy.db")
        self.spent = keys(self.drive((0, CENTRE)))

    def test_old_tokens_are_neither_broadcast_nor_returned(self):
        unit = self.restored("--old-unit-destroyed")
        self.assert_usage(unit, issued=10, doubtful=10, unspent=0)
        self.assertEqual(self.drive((60, RING), unit=unit, status=1), [])
        self.vehicle("register", "--count", 5, unit=unit)
        self.restored()  # again, which must not cost the new tokens
        self.assertFalse(self.spent & keys(self.drive((60, RING), unit=unit)))
        self.assert_has(self.settle(unit=unit), issued=15, spent=1, billed=11 * PRICE)

    def test_a_later_periods_tokens_survive_a_destroyed_unit(self):
        self.announce("next", "--start", "2033-05-20", "--end", "2033-05-21")
        self.vehicle("register", "--count", 4, "--period", "next")
        unit = self.restored()
        self.assertEqual(self.drive((DAY, RING), unit=unit, status=1), [])
        self.restored("--old-unit-destroyed")
        self.assertEqual([row["unspent"] for row in self.vehicle("usage", unit=unit)], [0, 4])

    def test_a_slow_clock_trusts_no_token_that_the_old_unit_could_have_spent(self):
        self.announce("next", "--start", "2033-05-20", "--end", "2033-05-21")
        self.vehicle("register", "--count", 4, "--period", "next")
        seed = self.file("seed", self.vehicle("seed")[0]["seed"])
        slow = self.file("slow-clock", self.clock.read_text())
        self.set_time(DAWN + DAY + 900)
        unit = self.folder / "new.db"
        words = ["--unit", unit, "--seed-file", seed, "--old-unit-destroyed", "--clock-file", slow]
        self.cli("vehicle", "restore", *words)
        self.assertEqual([row["unspent"] for row in self.vehicle("usage", unit=unit)], [0, 0])

    def test_a_wrong_seed_is_refused(self):
        (row,) = self.vehicle("seed")
        wrong = row["seed"][:-1] + ("1" if row["seed"][-1] == "0" else "0")
        unit = self.folder / "new.db"
        self.refused("mistyped", "restore", "--seed-file", self.file("seed", wrong), unit=unit)
        self.assertFalse(unit.exists())
        self.vehicle("enrol", "--code-file", "-", stdin=self.code_for("B-PG 2"), unit=unit)
        right = self.file("seed", row["seed"])
        self.refused("another seed", "restore", "--seed-file", right, unit=unit)

    def test_an_old_copy_is_found_out_by_a_request_that_it_never_made(self):
        self.announce("next", "--start", "2033-05-20", "--end", "2033-05-21")
        self.vehicle("register", "--count", 1, "--period", "next")
        self.assert_has(self.settle(unit=self.copy), doubtful=10, billed=10 * PRICE)
        self.assertEqual(self.bills()[0]["refunded"], 0)

    def test_an_old_copy_that_is_not_found_out_has_a_case_to_contest(self):
        self.drive_past_a_reader(6)
        self.assertEqual(self.vehicle("cases"), [])
        self.assert_has(self.settle(unit=self.copy, status=1), expected=0, billed=2 * PRICE)
        (case,) = self.vehicle("cases")
        self.assert_has(case, kind="false_return", count=2)
        self.assertEqual([item["reader"] for item in case["evidence"]], ["gate-1"] * 2)
        self.cli("case", "uphold", case["id"])
        (case,) = self.vehicle("contest", case["id"], "--objection", "It was an old backup.")
        self.assert_has(case, state="contested", objection="It was an old backup.")

    def test_a_lost_units_seed_surrenders_every_token(self):
        self.cli("vehicles", "lost", "B-PG 1")
        unit = self.restored()
        self.refused("--yes", "surrender", unit=unit)
        for _ in range(2):
            self.assertEqual(self.vehicle("surrender", "--yes", unit=unit), [{"surrendered": 10}])

    def test_a_unit_at_hand_keeps_its_spent_tokens_private(self):
        self.assertEqual(self.vehicle("surrender", "--yes"), [{"surrendered": 8}])
        self.assertEqual(self.drive((1, CENTRE), (60, RING), status=1), [])
        self.refused("surrendered", "top-up", "--count", 1)

    def test_a_settled_period_is_not_surrendered(self):
        self.settle()
        unit = self.restored()
        self.assertEqual(self.vehicle("surrender", "--yes", unit=unit), [{"surrendered": 0}])
        self.assertEqual(self.sql("SELECT * FROM tokens", unit), [])


class RestoringTimeBound(GarageCase):
    terms = ("--scheme", "time-bound")

    def test_intervals_to_come_are_trusted_only_on_the_owners_word(self):
        late = 23 * 3600
        self.set_time(DAWN + late)
        self.vehicle("register")
        self.drive((late, RING), (late + 300, RING))
        # By the old unit's clock, the second interval may have begun.
        self.set_time(DAWN + late + 295)
        unit = self.restored()
        self.assert_has(self.vehicle("register", unit=unit)[0], issued=36, doubtful=36)
        self.assertEqual(self.drive((late + 600, RING), unit=unit, status=1), [])

        self.restored("--old-unit-destroyed")
        self.assertEqual(self.drive((late + 301, RING), unit=unit, status=1), [])
        self.assertEqual(len(keys(self.drive((late + 600, RING), unit=unit))), 1)
        self.assert_has(self.settle(unit=unit), doubtful=6, spent=1, billed=7 * PRICE)
