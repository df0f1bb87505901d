"""An SQLite database that goes back in time is noticed, and nothing else is taken for that."""

import os
import shutil
import signal

from harness import RESUME, Case


class GoingBack(Case):
    def assert_setback(self, tokens, cause="gone back in time"):
        self.assertNotIn("accepted", self.redeem(tokens))
        self.await_problem(cause, RESUME)

    def spend_after_snapshot(self):
        tokens = self.tokens(20)
        self.stop()
        snapshot = self.snapshot()
        self.start()
        self.assertEqual(self.redeem(tokens), {"accepted": 20})
        return snapshot, tokens

    def test_a_folder_put_back_is_suspended_until_the_operator_resumes(self):
        snapshot, tokens = self.spend_after_snapshot()
        self.stop(signal.SIGKILL)
        self.put_back(snapshot)
        for _ in range(2):
            self.start()
            self.assertEqual(self.redeem(tokens), {"suspended": 20})
            self.assert_setback(tokens)
            self.assertEqual(self.gauge("suspended_token_keys"), 1)
            self.assertEqual(self.redeem(self.tokens(1)), {"suspended": 1})
            self.stop()
        (cause,) = self.audited("Setback")
        self.assertIn("gone back in time", cause)

        self.start()
        self.assertEqual(self.attempt("token", "resume", "--all").returncode, 2)
        self.assertEqual(self.attempt("token", "resume", "--yes").returncode, 2)
        self.assertEqual([self.resume(), self.resume()], [1, 0])
        self.assert_sound()
        # The same copy is as old the second time.
        self.stop()
        self.put_back(snapshot)
        self.start()
        self.assert_setback(tokens)

    def test_a_log_that_is_deleted_or_cut_after_a_crash(self):
        _, tokens = self.spend_after_snapshot()
        self.stop(signal.SIGKILL)
        crashed, size = self.snapshot(), self.wal.stat().st_size
        marks = shutil.copytree(self.state, self.folder / "marks")
        for kept in None, 0, self.random.randrange(size), size - 1:
            with self.subTest(kept=kept):
                self.put_back(crashed)
                shutil.copytree(marks, self.state, dirs_exist_ok=True)
                self.wal.unlink() if kept is None else os.truncate(self.wal, kept)
                self.start()
                self.assert_setback(tokens)
                self.stop(signal.SIGKILL)

    def put_an_old_file_under_a_newer_log(self):
        snapshot, tokens = self.spend_after_snapshot()
        self.stop()
        self.start()
        self.cli("key", "create", "k", "--purpose", "sign")
        self.stop(signal.SIGKILL)
        shutil.copy(snapshot / self.file.name, self.file)
        return tokens

    def test_an_old_file_under_a_newer_log(self):
        tokens = self.put_an_old_file_under_a_newer_log()
        self.start()
        self.assert_setback(tokens, "older than its -wal file")

    def test_a_move_to_postgres_does_not_hide_that(self):
        tokens = self.put_an_old_file_under_a_newer_log()
        self.move_to_postgres()
        self.start()
        self.assert_setback(tokens, "older than its -wal file")

    def test_a_file_copied_over_that_of_a_running_server(self):
        snapshot, tokens = self.spend_after_snapshot()
        self.stop()
        self.start()
        self.assertEqual(self.redeem(tokens), {"already_spent": 20})
        with self.file.open("r+b") as file:
            file.write((snapshot / self.file.name).read_bytes())
        self.assert_setback(tokens, "redemption is suspended")

    def test_a_folder_replaced_under_a_running_server(self):
        snapshot, tokens = self.spend_after_snapshot()
        self.put_back(snapshot)
        self.await_problem("deleted or replaced: restart the server")
        self.stop()
        self.start()
        self.assert_setback(tokens)

    def test_a_command_that_writes_first_does_not_hide_it(self):
        snapshot, tokens = self.spend_after_snapshot()
        self.stop()
        self.put_back(snapshot)
        self.maintain("rewrap", "--new-key-file", self.folder / "new.key")
        self.settings = ["--wrapping-key-file", self.folder / "new.key"]
        self.start()
        self.assert_setback(tokens)
        self.assertEqual(len(self.audited("Setback")), 1)


class Credentials(Case):
    tls = True

    def prepare(self):
        super().prepare()
        self.cli("key", "create", "k", "--purpose", "sign")
        self.cli("caller", "create", "clerk", "--grant", "sign:*")
        self.cli("caller", "credential", "clerk", "--out", self.folder / "clerk.toml")
        self.assertTrue(self.clerk_signs())

    def clerk_signs(self):
        result = self.attempt("sign", "k", "--message", "00", profile=self.folder / "clerk.toml")
        return result.returncode == 0

    def test_a_deleted_caller_does_not_come_back_with_the_folder(self):
        self.stop()
        snapshot = self.snapshot()
        self.start()
        self.cli("caller", "delete", "clerk")
        self.stop()
        self.put_back(snapshot)
        self.start()
        self.assertFalse(self.clerk_signs())
        self.cli("sign", "k", "--message", "00")

    def test_suspend_is_a_setback(self):
        self.maintain("suspend")
        self.await_problem("pairgated suspend", RESUME)
        self.assertFalse(self.clerk_signs())
        self.assertEqual(self.redeem(self.tokens(1)), {"suspended": 1})
        self.resume()
        self.cli("caller", "confirm", "--all")
        self.assertEqual(self.problems(), "")
        self.assertTrue(self.clerk_signs())
        self.assert_sound()


class NoAlarm(Case):
    def assert_as_it_was(self, tokens):
        self.start()
        self.assertEqual(self.problems(), "")
        self.assertEqual(self.redeem(tokens), {"already_spent": len(tokens)})
        self.assert_sound()
        self.assertEqual(self.audited("Setback") + self.audited("Damage"), [])

    def test_kill_9(self):
        for _ in range(3):
            tokens = self.spent_tokens(5)
            self.stop(signal.SIGKILL)
            self.assert_as_it_was(tokens)

    def test_a_power_cut_that_loses_what_the_mark_had_not_synced(self):
        older = shutil.copytree(self.state / "marks", self.folder / "older")
        for loss in "writes", "contents", "file":
            tokens = self.spent_tokens(5)
            self.stop(signal.SIGKILL)
            (mark,) = (self.state / "marks").iterdir()
            if loss == "writes":
                shutil.copy(older / mark.name, mark)
            elif loss == "contents":
                mark.write_bytes(bytes(mark.stat().st_size))
            else:
                mark.unlink()
            self.assert_as_it_was(tokens)

    def test_a_move_to_a_new_machine_and_back(self):
        home = self.data, self.state
        for data, state in (self.folder / "there", self.folder / "its-state"), home:
            tokens = self.spent_tokens(5)
            self.stop()
            shutil.move(self.data, data)
            self.data, self.state = data, state
            self.assert_as_it_was(tokens)

    def test_a_touched_file_and_a_backup_cost_only_a_check(self):
        tokens = self.spent_tokens(5)
        self.file.touch()
        self.maintain("backup", self.folder / "backup")
        self.assertEqual(self.redeem(tokens), {"already_spent": 5})
        self.stop()
        self.assert_as_it_was(tokens)
