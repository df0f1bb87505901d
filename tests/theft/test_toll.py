"""The toll's folder and backup are of no use to a thief, and its books outlast its key."""

import json
import shutil
import time

from machine import MachineCase, secrets_in
from toll_site import DAY, SAMPLE_TARIFF, make_clear_ca


class TollCase(MachineCase):
    def start(self):
        self.serve_keys()
        self.server = self.serve_toll()
        self.password = self.toll / "console.password"
        self.backup = self.folder / "backup"

    def back_up(self, target=None):
        return self.run_program(
            "pairgate-toll", "backup", target or self.backup, "--data", self.toll
        )

    def unused_code(self):
        end = time.strftime("%Y-%m-%d", time.gmtime(time.time() + 3 * DAY))
        self.operate("period", "announce", "first", "--tariff", SAMPLE_TARIFF, "--end", end)
        sheet = "plate,account,class,credit_limit\nB 1,fleet-1,car,500\n"
        said = self.operate("--json", "vehicles", "import", "-", stdin=sheet)
        return json.loads(said.splitlines()[0])["code"].encode()

    def restart(self):
        self.server.kill()
        self.server = self.serve_toll()

    def toll_refusal(self, *words, data=None):
        words = [*self.toll_words(data), "--listen", "127.0.0.1:0", *words]
        return self.run_program("pairgate-toll", *words, status=2)


class NewFolder(TollCase):
    def setUp(self):
        super().setUp()
        self.start()

    def test_a_copy_opens_nothing_and_a_backup_is_restored_by_serving_it(self):
        key, password = self.key_of(self.toll), self.password.read_text()
        self.assertNotEqual(key, self.key_of(self.keys))
        code = self.unused_code()
        self.assertIn(str(key), self.back_up())
        self.assertIn(str(key), self.logged(self.server, "Keep a copy"))
        self.assert_worthless(self.toll, self.backup, more=[code, code.replace(b"-", b"")])
        self.assertFalse([file for file in self.backup.rglob("*") if file.is_symlink()])

        self.server.kill()
        root = (self.toll / "tls/ca.pem").read_text()
        shutil.rmtree(self.toll)
        copy = self.copy(self.backup)
        self.serve_toll(data=copy)
        self.operate("account", "list", data=copy)
        self.assertEqual((copy / "tls/ca.pem").read_text(), root)
        self.assertEqual((copy / "console.password").read_text(), password)

    def test_the_books_outlast_a_lost_key(self):
        self.operate("operators", "add", "desk", "--out", self.folder / "desk.toml")
        self.server.kill()
        key = self.key_of(self.toll)
        saved = key.rename(self.folder / "saved.key")
        said = self.toll_refusal()
        self.assertIn(f'It was in "{key}"', said)
        self.assertIn(f'remove "{self.toll}/tls"', said)
        wrong = "--wrapping-key-file", self.key_of(self.keys)
        self.assertIn("does not open", self.toll_refusal(*wrong))

        self.serve_toll("--wrapping-key-file", saved, data=self.copy(self.toll)).kill()
        self.serve_toll("--insecure", data=self.copy(self.toll)).kill()
        shutil.rmtree(self.toll / "tls")
        self.serve_toll()
        self.assertIn("desk", self.operate("operators", "list"))

    def test_the_password_is_read_deleted_and_written_in_the_data_folder(self):
        first = self.password.read_text()
        self.restart()
        self.assertEqual(self.password.read_text(), first)
        self.password.unlink()
        self.restart()
        self.assertNotEqual(self.password.read_text(), first)

        self.password.write_text("through the link")
        self.restart()
        self.assertEqual(self.password.read_text(), "through the link")
        self.password.unlink()
        self.password.write_text("in place of the link")
        self.restart()
        self.assertEqual(self.password.read_text(), "in place of the link")
        self.assert_worthless(self.toll)


class OldFolder(TollCase):
    def test_it_opens_and_says_what_it_exposes_until_that_is_moved(self):
        make_clear_ca(self.toll)
        self.start()
        self.logged(self.server, "pairgate-toll move-secrets")
        exposed = [self.password, self.toll / "tls/ca-key.pem", self.toll / "admin.toml"]
        secrets, password = [*secrets_in(exposed)], self.password.read_text()
        self.assertEqual(len(secrets), 3)
        self.assertIn("holds secrets in the clear", self.back_up(self.folder / "earlier"))

        move = "pairgate-toll", "move-secrets", "--data", self.toll
        self.assertIn("stop it first", self.run_program(*move, status=2))
        self.server.kill()
        self.assertIn("Earlier copies", self.run_program(*move))
        self.assertIn("exposed no secret", self.run_program(*move))
        self.restart()
        self.operate("account", "list")
        self.assertEqual(self.password.read_text(), password)
        self.assertNotIn("in the clear", self.back_up())
        self.assert_worthless(self.toll, self.backup, more=secrets)
