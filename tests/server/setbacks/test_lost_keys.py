"""Nothing takes the place of a key that a setback has lost, until the operator says so."""

import time

from harness import RESUME, Case

DAY = 86400


class LostKeys(Case):
    def more_settings(self):
        self.clock, self.began = self.folder / "clock", int(time.time())
        self.set_day(0)
        return []

    def start(self):
        super().start("--clock-file", self.clock)

    def prepare(self):
        self.start()
        self.cli("key", "create", "k", "--purpose", "sign")

    def set_day(self, day):
        """Wallets live in day 0."""
        draft = self.clock.with_suffix(".new")
        draft.write_text(str(self.began + day * DAY))
        draft.replace(self.clock)

    def list_size(self):
        return self.cli("token", "head")[0]["size"]

    def copy(self):
        self.stop()
        snapshot = self.snapshot()
        self.start()
        return snapshot

    def go_back(self, snapshot):
        self.stop()
        self.put_back(snapshot)
        self.start()

    def assert_held(self, *words):
        self.assertIn(RESUME, self.attempt(*words).stderr)

    def test_a_server_with_no_token_key_and_no_caller_reuses_no_number(self):
        snapshot = self.copy()
        self.cli("key", "rotate", "k")
        for word in RESUME.split()[1:], ("caller", "confirm", "--all"):
            self.go_back(snapshot)
            self.stop()
            self.start()
            self.assertIn("gone back in time", self.problems())
            self.assertIn(RESUME, self.problems())
            self.assert_held("key", "rotate", "k")
            self.cli("sign", "k", "--message", "00")
            self.cli(*word)
            self.cli("key", "rotate", "k")
            self.until(lambda: self.problems() == "")

    def test_a_lost_token_key_is_not_imported_with_no_spends(self):
        secret = self.folder / "secret"
        secret.write_text("01" * 32)
        words = "key", "import", "t", "--purpose", "token", "--secret-file", secret
        words += "--suite", self.cli("key", "get", "k")[0]["suite"]
        snapshot = self.copy()
        self.cli(*words)
        self.spent_tokens(1)
        self.go_back(snapshot)
        self.assert_held(*words)
        self.resume()
        self.cli(*words)

    def assert_not_renewed(self, tokens):
        time.sleep(3.5)  # three rounds of upkeep
        self.assertNotIn("accepted", self.redeem(tokens))
        self.assertEqual(self.list_size(), 1)
        self.assertIn(RESUME, self.problems())
        self.resume()
        self.until(lambda: self.list_size() > 1)

    def test_a_copy_so_old_that_its_keys_have_expired_renews_none(self):
        self.set_day(-31)
        self.cli("key", "create", "t", "--purpose", "token")
        snapshot = self.copy()
        self.set_day(-15)
        self.until(lambda: self.list_size() == 2)
        self.set_day(0)
        tokens = self.spent_tokens(3)
        self.set_day(39)
        self.go_back(snapshot)
        self.assert_not_renewed(tokens)

    def test_nor_does_one_whose_newest_version_was_purged(self):
        self.set_day(-71)
        self.cli("key", "create", "t", "--purpose", "token")
        self.cli("key", "disable", "t")
        self.set_day(-1)
        self.until(lambda: "deleted an expired token key" in self.log.read_text())
        snapshot = self.copy()
        self.cli("key", "enable", "t")
        self.until(lambda: self.list_size() == 2)
        self.set_day(0)
        tokens = self.spent_tokens(3)
        self.go_back(snapshot)
        self.cli("key", "enable", "t")
        self.assert_not_renewed(tokens)
