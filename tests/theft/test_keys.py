"""pairgated's folder and backup are of no use to a thief, and still of use to their owner."""

import os
import shutil
import subprocess
import tempfile

from machine import MachineCase, secrets_in
from toll_site import make_clear_ca


class NewFolder(MachineCase):
    def setUp(self):
        super().setUp()
        self.server = self.serve_keys()
        self.signed = self.make_key()
        self.backup = self.folder / "backup.db"
        self.said = self.maintain("backup", self.backup)
        self.key = self.key_of(self.keys)
        self.server.kill()

    def test_a_copy_opens_nothing_and_says_what_is_missing(self):
        self.assertIn(str(self.key), self.said)
        self.assertIn(str(self.key), self.logged(self.server, "Keep a copy"))
        stolen = self.copy(self.keys)
        self.assert_worthless(stolen, self.backup)

        self.state.rename(self.folder / "out of reach")
        self.new_machine()
        self.assertIn("reset-admin", self.ask("info", data=stolen, status=2))
        for said in self.refusal(data=stolen), self.maintain("reset-admin", data=stolen, status=2):
            self.assertIn(f'It was in "{self.key}"', said)
        said = self.maintain("restore", self.backup, data=self.folder / "new", status=2)
        self.assertIn(f"keys/{self.key.name}", said)

        # Nor does the CA open for a server of the thief's own.
        own = self.folder / "own"
        shutil.copytree(stolen / "tls", own / "tls")
        self.assertIn("sealed under another wrapping key", self.refusal(data=own))

    def test_the_same_machine_finds_the_key_for_a_copy_and_for_a_backup(self):
        moved = self.keys.rename(self.folder / "moved")
        self.maintain("restore", self.backup)
        for data in moved, self.keys:
            self.serve_keys(data=data)
            self.assertEqual(self.sign(data=data), self.signed)

    def test_a_backup_goes_into_a_folder_that_has_got_a_key_of_its_own(self):
        shutil.rmtree(self.keys)
        self.serve_keys().kill()
        self.assertNotEqual(self.key_of(self.keys), self.key)
        self.maintain("restore", self.backup)
        self.maintain("reset-admin")
        self.serve_keys()
        self.assertEqual(self.sign(), self.signed)

    def test_a_new_machine_needs_only_the_state_folder(self):
        old = self.state
        self.new_machine()
        shutil.move(old, self.state)
        self.serve_keys()
        self.assertEqual(self.sign(), self.signed)

    def test_a_new_machine_needs_only_the_key(self):
        key = shutil.copy(self.key, self.folder / "saved.key")
        shutil.rmtree(self.state)
        self.new_machine()
        self.logged(self.serve_keys("--wrapping-key-file", key), "run reset-admin")
        self.maintain("reset-admin")
        self.serve_keys("--wrapping-key-file", key, data=self.copy(self.keys)).kill()
        self.until(self.is_served)
        self.assertEqual(self.sign(), self.signed)

    def is_served(self):
        try:
            return self.ask("info")
        except AssertionError:
            return False

    def test_an_older_backup_and_a_saved_ca_outlast_a_rewrap(self):
        saved, root = self.copy(self.keys / "tls"), (self.keys / "tls/ca.pem").read_text()
        self.maintain("rewrap", "--make-key")
        self.assertNotEqual(self.key_of(self.keys), self.key)
        self.maintain("restore", self.backup)
        server = self.serve_keys()
        self.assertEqual(self.sign(), self.signed)
        later = self.folder / "later.db"
        self.maintain("backup", later)
        server.kill()

        given = "--wrapping-key-file", self.key_of(self.keys)
        shutil.rmtree(self.keys)
        self.new_machine()
        shutil.copytree(saved, self.keys / "tls")
        self.maintain("restore", later, *given)
        self.maintain("reset-admin", *given)
        self.serve_keys(*given)
        self.assertEqual(self.sign(), self.signed)
        self.assertEqual((self.keys / "tls/ca.pem").read_text(), root)

    def test_a_key_that_others_can_write_is_refused_and_one_that_they_can_read_is_closed(self):
        for words in (), ("--wrapping-key-file", self.key):
            self.key.chmod(0o666)
            self.assertIn("chmod o=", self.refusal(*words))
            self.key.chmod(0o644)
            server = self.serve_keys(*words)
            self.logged(server, "other users could read")
            server.kill()
            self.assertEqual(self.key.stat().st_mode & 0o777, 0o640)

    def test_a_file_that_is_named_by_mistake_keeps_its_mode(self):
        notes = self.folder / "notes"
        notes.write_text("one\ntwo\n")
        notes.chmod(0o644)
        for flag in "--wrapping-key-file", "--passphrase-file":
            self.refusal(flag, notes)
            self.assertEqual(notes.stat().st_mode & 0o777, 0o644)


class Places(MachineCase):
    def test_no_key_is_made_inside_the_data_folder(self):
        self.keys.mkdir()
        (self.folder / "link").symlink_to(self.keys)
        for state in self.keys, self.keys / "state", self.folder / "link/state":
            self.assertIn("inside the data folder", self.refusal("--state", state))
        self.assertEqual([*self.keys.rglob("*.key")], [])

    def test_a_key_that_a_setting_names_in_the_data_folder_is_warned_of(self):
        self.keys.mkdir()
        key = self.keys / "own.key"
        key.touch(0o600)
        key.write_text("1" * 64)
        server = self.serve_keys("--wrapping-key-file", key)
        self.logged(server, "the wrapping key is in the data folder")
        server.kill()
        said = self.maintain("move-secrets", "--wrapping-key-file", key, status=2)
        self.assertIn("move that file elsewhere", said)

    def test_no_key_is_made_in_memory_for_data_that_would_outlast_it(self):
        memory = tempfile.TemporaryDirectory(dir="/dev/shm")
        self.addCleanup(memory.cleanup)
        kind = subprocess.check_output(["stat", "-f", "-c", "%T", self.folder], text=True)
        if kind.strip() in ("tmpfs", "ramfs"):
            self.skipTest("the temporary folder is in memory too")
        state = "--state", f"{memory.name}/state"
        self.assertIn("mount a volume", self.refusal(*state))
        toll = [*self.toll_words(), "--listen", "127.0.0.1:0", *state]
        self.assertIn("mount a volume", self.run_program("pairgate-toll", *toll, status=2))
        self.serve_keys(*state, data=f"{memory.name}/data")


class Mounts(MachineCase):
    def serve_after(self, script, *words):
        """With an empty /run and /var/lib, which only that process sees."""
        alone = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
        mounts = "mount -t tmpfs none /run; mount -t tmpfs none /var/lib"
        if subprocess.run([*alone, mounts], capture_output=True).returncode != 0:
            self.skipTest("this user cannot have mounts of its own")
        before = [*alone, f'{mounts}; {script}; exec "$0" "$@"']
        self.serve_keys(*words, before=before).kill()

    def test_a_container_may_read_a_key_that_its_engine_has_opened_to_all(self):
        key = "/run/secrets/key"
        script = f"mkdir /run/secrets; printf %064d 1 >{key}; chmod "
        given = "--wrapping-key-file", key
        self.serve_after(f"{script} 644 {key}", *given)
        self.assertRaisesRegex(
            RuntimeError, "chmod o=", self.serve_after, f"{script} 666 {key}", *given
        )

    def test_a_service_finds_the_state_folder_beside_its_home(self):
        key = self.folder / "own.key"
        key.touch(0o600)
        key.write_text("1" * 64)
        script = "unset XDG_STATE_HOME; export HOME=/var/lib/pairgate; mkdir $HOME $HOME-state"
        self.serve_after(script, "--wrapping-key-file", key)
        self.assertIn('"/var/lib/pairgate-state/servers/', (self.keys / "admin.toml").read_text())


class OldFolder(MachineCase):
    def setUp(self):
        super().setUp()
        make_clear_ca(self.keys)
        (self.keys / "wrapping.key").touch(0o600)
        (self.keys / "wrapping.key").write_text(os.urandom(32).hex())
        self.server = self.serve_keys()
        self.signed = self.make_key()
        self.exposed = [self.keys / n for n in ("wrapping.key", "tls/ca-key.pem", "admin.toml")]

    def test_it_opens_unchanged_until_its_secrets_are_moved(self):
        self.logged(self.server, "pairgated move-secrets")
        self.assertFalse((self.state / "keys").exists() or (self.state / "servers").exists())
        backup = self.folder / "backup.db"
        self.maintain("backup", backup)
        self.assertIn("stop it first", self.maintain("move-secrets", status=1))
        self.server.kill()

        secrets = [*secrets_in(self.exposed)]
        old_bytes = [self.enter(file.open("rb")) for file in self.exposed]
        self.assertIn("Earlier copies", self.maintain("move-secrets"))
        self.assertEqual({byte for file in old_bytes for byte in file.read()}, {0})
        self.assertIn("exposed no secret", self.maintain("move-secrets"))

        server = self.serve_keys()
        self.assertEqual(self.sign(), self.signed)
        self.assertNotIn("move-secrets", self.logged(server, '"ready"'))
        self.assert_worthless(self.keys, more=secrets)
        self.maintain("restore", backup, data=self.folder / "new")

    def enter(self, file):
        self.addCleanup(file.close)
        return file

    def test_a_move_that_stopped_before_any_file_was_replaced_is_finished(self):
        self.server.kill()
        before = {file: file.read_bytes() for file in self.exposed}
        for stopped in range(len(before)):
            self.maintain("move-secrets")
            for file in [*before][stopped:]:
                file.touch(0o600)
                file.write_bytes(before[file])
            server = self.serve_keys()
            self.assertEqual(self.sign(), self.signed)
            server.kill()
        self.maintain("move-secrets")
        self.assert_worthless(self.keys)
        self.assertEqual(len([*(self.state / "keys").iterdir()]), 1)
