"""A unit's file checks itself."""

import os
import random
import shutil
import subprocess

from garage import RING, GarageCase
from toll_site import PATIENCE


class FlippedBits(GarageCase):
    def outcome(self, unit):
        """What each command that needs no server says, and what is broadcast."""
        drive = self.drive_words(self.trip((120, RING)), "--at-once")
        results = []
        for words in (["seed"], ["usage"], drive):
            argv = self.command("--json", *self.words(*words, unit=unit))
            run = subprocess.run(argv, capture_output=True, timeout=PATIENCE)
            if run.returncode != 0:
                return run.stderr.decode()
            results.append(run.stdout)
        return results, {each.key for each in self.air.take()}

    def test_any_bit_gives_the_remedy_or_the_right_result(self):
        self.vehicle("register", "--count", 6)
        self.drive((0, RING))
        whole, copy = self.unit.read_bytes(), self.folder / "copy.db"
        right = self.outcome(shutil.copy(self.unit, copy))
        self.assertIsInstance(right, tuple)
        ((seed,),) = self.sql("SELECT seed FROM unit")

        dice = random.Random(os.environ.get("PAIRGATE_TEST_SEED", "1"))
        in_each_page = [page + dice.randrange(4096) for page in range(0, len(whole), 4096)]
        refusals = 0
        for place in [*range(100), whole.index(seed), *in_each_page]:
            damaged = bytearray(whole)
            damaged[place] ^= 1 << dice.randrange(8)
            copy.write_bytes(damaged)
            with self.subTest(place=place, byte=damaged[place]):
                if isinstance(got := self.outcome(copy), str):
                    self.assertIn("vehicle restore", got)
                    refusals += 1
                else:
                    self.assertEqual(got, right)
        self.assertGreater(refusals, 100)
