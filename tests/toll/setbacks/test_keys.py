"""pairgated alone is restored, to before a period was announced."""

import re
import subprocess

from bad_day import END, BadDayCase, sqlite_only
from toll_site import DAY, PATIENCE, PROGRAMS, SAMPLE_TARIFF


@sqlite_only
class KeysTest(BadDayCase):
    def setUp(self):
        super().setUp()
        self.announce()
        self.unit = self.vehicle("B 1")
        self.older = self.back_up_keys()
        self.announce(name="june", end=END + 30 * DAY)
        self.newer = self.back_up_keys()

    def run_program(self, name, *words):
        result = subprocess.run([PROGRAMS / name, *words], capture_output=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)

    def back_up_keys(self):
        copy = self.new_place()
        self.run_program("pairgated", "backup", copy, "--data", self.folder / "keys")
        return copy

    def restore_keys(self, copy, loses_disk=True):
        self.stop(self.signer)
        for file in (self.folder / "keys").glob("pairgate.db*") if loses_disk else ():
            file.unlink()
        self.run_program("pairgated", "restore", copy, "--data", self.folder / "keys")
        self.signer.start()

    def register(self, **options):
        words = ["register", "--unit", self.unit, "--period", "june", "--count", 5]
        return self.cli("vehicle", *words, **options)

    def test_missing_keys_are_named_and_a_newer_backup_brings_them_back(self):
        self.restore_keys(self.older)
        self.wait_for_problem("toll/june/car/")
        self.assertIn("pairgated restore", self.problems())
        self.assertNotIn("toll/may", self.problems())
        told = self.register(status=3).stderr.decode()
        self.assertIn("lost this period's keys", told)
        self.assertNotIn("try again", told)
        self.restore_keys(self.newer, loses_disk=False)
        self.wait_for_no_problem()  # though pairgated's redemption is suspended
        self.register()

    def test_another_key_of_the_same_name_signs_nothing(self):
        self.restore_keys(self.older)
        self.wait_for_problem("toll/june/car/")
        name = re.search("toll/june/car/[0-9a-f]+", self.problems())[0]
        signer = ["--insecure", "--server", self.signer.address]
        self.run_program("pairgate", *signer, "key", "create", name, "--purpose", "token")
        self.wait_for_problem(f"{name} is another key")
        self.register(status=3)
        self.assertEqual(self.rows("period", "show", "june")[0]["issued"], 0)

    def test_a_period_whose_keys_are_gone_for_good_can_be_made_free(self):
        self.restore_keys(self.older)
        self.wait_for_problem("tariff lower june")
        free = self.folder / "free.toml"
        free.write_text(re.sub(r"tokens = \d", "tokens = 0", SAMPLE_TARIFF.read_text()))
        self.cli("tariff", "lower", "june", free)
        self.wait_for_no_problem()
        self.announce(name="july", end=END + 60 * DAY)
