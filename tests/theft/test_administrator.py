"""The data folder alone makes no administrator, and losing it locks nobody out."""

import shutil
import sqlite3

from machine import MachineCase, files_of
from toll_site import make_clear_ca


def contents(folder):
    return {f: f.read_bytes() for f in files_of(folder) if not f.name.endswith(("-wal", "-shm"))}


class Resets(MachineCase):
    def check_resets(self):
        for program, data in ("pairgated", self.keys), ("pairgate-toll", self.toll):
            reset, before = (program, "reset-admin", "--data", data), contents(data)
            said = self.run_program(*reset, "--state", self.folder / "wrong", status=2)
            self.assertIn("the wrapping key is missing", said)
            self.assertEqual(contents(data), before)
            said = self.run_program(*reset)
            self.assertIn(str(data / "admin.toml"), said)
            self.assertIn("revoked", said)
        self.serve_keys()
        self.serve_toll()
        self.operate("account", "list")

    def run_both(self):
        for server in reversed([self.serve_keys(), self.serve_toll()]):
            server.process.terminate()
            server.process.wait()

    def test_another_state_folder_makes_no_administrator(self):
        self.run_both()
        self.check_resets()

    def test_nor_does_it_once_an_old_folder_has_given_up_its_secrets(self):
        for data in self.keys, self.toll:
            make_clear_ca(data)
        self.run_both()
        self.maintain("move-secrets")
        self.run_program("pairgate-toll", "move-secrets", "--data", self.toll)
        self.assertNotIn("rotate", self.maintain("move-secrets"))
        self.check_resets()

    def test_an_old_folder_needs_no_key(self):
        make_clear_ca(self.keys)
        self.serve_keys().kill()
        wrong = self.folder / "wrong"
        self.maintain("reset-admin", "--state", wrong)
        self.assertNotIn(str(wrong), self.maintain("backup", self.folder / "b", "--state", wrong))
        self.serve_keys()
        self.ask("caller", "list")


class Folder(MachineCase):
    def setUp(self):
        super().setUp()
        server = self.serve_keys()
        self.shop, self.backup = self.folder / "shop.toml", self.folder / "backup.db"
        self.ask("caller", "create", "shop", "--grant", "sign:k")
        self.ask("caller", "credential", "shop", "--out", self.shop)
        self.maintain("backup", self.backup)
        server.kill()

    def test_a_ca_that_is_planted_is_refused(self):
        shutil.rmtree(self.keys / "tls")
        (self.keys / "vault.toml").unlink()
        make_clear_ca(self.folder / "other")
        shutil.copytree(self.folder / "other/tls", self.keys / "tls")
        self.assertIn("not this database's", self.refusal())

    def test_a_profile_in_the_folder_does_not_name_the_administrator(self):
        self.maintain("suspend")
        database = sqlite3.connect(self.keys / "pairgate.db")
        self.addCleanup(database.close)
        with database:
            database.execute("DELETE FROM credentials WHERE caller = 'shop'")
        (self.keys / "vault.toml").unlink()
        shutil.copy(self.shop, self.keys / "admin.toml")
        self.serve_keys()
        self.ask("caller", "list", status=3)

    def test_a_lost_folder_gets_its_ca_and_an_administrator_back(self):
        self.maintain("rewrap", "--make-key")
        shutil.rmtree(self.keys)
        self.assertIn("Put the CA back", self.maintain("restore", self.backup))
        server = self.serve_keys()
        self.ask("caller", "confirm", "shop")
        self.run_program("pairgate", "--profile", self.shop, "--server", server.address, "info")

    def test_without_a_copy_of_the_ca_each_step_says_what_to_do(self):
        lost = self.keys.rename(self.folder / "lost")
        shutil.rmtree(self.state / "authorities")
        self.assertIn("before the first start", self.maintain("restore", self.backup))
        server = self.serve_keys()
        self.logged(server, "the CA is new")
        server.kill()

        shutil.rmtree(self.keys / "tls")
        shutil.copytree(lost / "tls", self.keys / "tls")
        for hint in "is not from the CA in tls/: reset-admin", "no admin.toml":
            server = self.serve_keys()
            self.logged(server, hint)
            server.kill()
            (self.keys / "admin.toml").unlink(missing_ok=True)
        self.maintain("reset-admin")
        self.serve_keys()
        self.ask("caller", "confirm", "shop")
