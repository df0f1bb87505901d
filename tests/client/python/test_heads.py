import shutil

from harness import Case, Server

import pairgate


class Heads(Case):
    """Two copies of one server, with one list key and one first entry."""

    def serve(self, name):
        server = Server(self.folder / name)
        self.addCleanup(server.stop)
        return server

    def setUp(self):
        first = self.serve("one")
        first.client.create_key("tickets", "token")
        self.start_head = first.client.token_keys().head
        first.stop()
        shutil.copytree(self.folder / "one", self.folder / "other")
        self.one = self.serve("one")

    def wallet_at(self, server, name):
        pairgate.Wallet(self.folder / name).refresh(server.client)
        return "--wallet", self.folder / name

    def test_a_fork_shows_however_the_lists_are_padded(self):
        self.one.client.create_key("for-ann", "token")
        ann, anns = self.wallet_at(self.one, "ann"), self.one.client.token_keys()
        self.one.stop()
        other = self.serve("other")
        for name in "for-bob", "padding":
            other.client.create_key(name, "token")
        bob, bobs = self.wallet_at(other, "bob"), other.client.token_keys()

        check, via = ("token", "head", "--check"), {"via": other.flags}
        for holder in ann, bob, ():
            self.assertEqual(
                self.rows(*check, self.start_head, *holder, **via)[0]["extends"], self.start_head
            )
        for holder in bob, ():
            self.refused(*check, anns.head, *holder, status=1, saying="has forked", **via)
        self.refused(*check, bobs.head, *ann, status=1, saying="rewritten", **via)
        other.stop()
        one = self.serve("one")
        for holder in ann, ():
            self.refused(*check, bobs.head, *holder, status=1, saying="cannot tell", via=one.flags)

        bobs.check_head(self.start_head)
        self.assertRaisesRegex(pairgate.KeyListError, "has forked", bobs.check_head, anns.head)
        self.assertRaisesRegex(pairgate.KeyListError, "cannot tell", anns.check_head, bobs.head)

    def test_a_wallet_asks_for_a_longer_list_and_keeps_it(self):
        check = "token", "head", *self.wallet_at(self.one, "ann"), "--check"
        self.one.client.create_key("later", "token")
        head = self.cli("token", "head", via=self.one.flags).stdout.decode()
        self.assertIn(b"the same", self.cli(*check, head, via=self.one.flags).stdout)
        self.one.stop()
        offline = {"via": ["--server", self.one.address]}
        self.assertIn(b"the same", self.cli(*check, head, **offline).stdout)
        said = self.cli(*check, self.start_head, **offline).stdout.decode()
        self.assertIn(
            f"1 of its 2 entries. To confirm the rest, have its holder check {head}", said
        )
        self.refused(*check, "3" + head[1:], status=3, saying="reached", via=self.one.flags)

    def test_what_is_no_head_is_refused(self):
        for text in "", "1", self.start_head[:-2], self.start_head[2:]:
            self.refused("token", "head", "--check", text, saying="--check")
            self.assertRaises(ValueError, self.client.token_keys().check_head, text)

    def test_an_empty_list_is_no_fork(self):
        new, empty = pairgate.Wallet(self.folder / "new").token_keys(), self.client.token_keys()
        new.check_head(empty.head)
        self.refused("token", "head", "--check", self.start_head, status=1, saying="cannot tell")
        self.new_key("token")
        for earlier in new, empty:
            self.cli("token", "head", "--check", earlier.head)
