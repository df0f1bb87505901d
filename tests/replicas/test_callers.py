"""Altered and held callers, through the real programs, on SQLite and on PostgreSQL."""

from cluster import ClusterCase, postgres, run, until
from databases import editing

SIGN = ["sign", "k", "--message", "00"]


class SqliteTest(ClusterCase):
    def setUp(self):
        super().setUp()
        self.url = self.new_database()
        self.server = self.replica("a")
        self.ask(self.server, "key", "create", "k", "--purpose", "sign")
        self.ann = self.admit("ann", "sign,verify:k")
        self.bob = self.admit("bob", "verify:k")

    def new_database(self):
        return ""

    def edit(self, statement):
        self.server.kill()
        with editing(self.folder / "a/pairgate.db") as database:
            database.execute(statement)
        self.server.start()

    def lose_database(self):
        for file in self.folder.glob("a/pairgate.db*"):
            file.unlink()

    def flags(self, profile=None):
        return ["--profile", profile or self.profile, "--server", self.server.address]

    def admit(self, name, grant):
        profile = self.folder / f"{name}-{next(self.numbers)}.toml"
        self.ask(self.server, "caller", "create", name, "--grant", grant)
        self.ask(self.server, "caller", "credential", name, "--out", profile)
        return profile

    def problems(self):
        return run("pairgate", *self.flags(), "info").stdout.decode()

    def is_refused(self, cause, profile, *words):
        self.refuse(cause, "pairgate", *self.flags(profile), *words, status=3)

    def back_up(self):
        self.succeed("pairgated", *self.settings("a"), "backup", self.folder / "backup")

    def restore_alone(self):
        self.server.kill()
        self.lose_database()
        self.succeed("pairgated", *self.settings("a"), "restore", self.folder / "backup")
        self.server = self.replica("a")

    def test_an_altered_caller_is_refused_until_it_is_made_again(self):
        self.edit("UPDATE grants SET value = '*' WHERE caller = 'bob'")
        self.is_refused("pairgate caller create bob", self.bob, *SIGN)
        self.ask(self.server, *SIGN, profile=self.ann)
        until(lambda: "1 corrupt caller" in self.problems())
        self.assertTrue(self.ask(self.server, "caller", "get", "bob")[0]["corrupt"])

        self.ask(self.server, *SIGN, profile=self.admit("bob", "sign:k"))
        self.is_refused("not registered", self.bob, *SIGN)
        until(lambda: "corrupt" not in self.problems())

    def test_reset_admin_mends_the_administrator_with_or_without_the_wrapping_key(self):
        database = ["--database", self.url] if self.url else []
        for settings in self.settings("a"), ["--data", self.folder / "a", *database]:
            self.edit("UPDATE callers SET rate_limit = 1 WHERE name = 'admin'")
            self.is_refused("pairgated reset-admin", None, "caller", "list")
            self.succeed("pairgated", *settings, "reset-admin")
            until(lambda: run("pairgate", *self.flags(), "caller", "list").returncode == 0)
            until(lambda: "corrupt" not in self.problems())
            self.ask(self.server, *SIGN, profile=self.ann)

    def test_restored_credentials_wait_for_the_administrator(self):
        self.back_up()
        self.ask(self.server, "caller", "delete", "bob")
        self.succeed("pairgated", *self.settings("a"), "reset-admin")
        self.restore_alone()

        self.is_refused("pairgate caller confirm ann", self.ann, *SIGN)
        self.is_refused("pairgate caller confirm bob", self.bob, "info")
        self.assertIn("2 credentials held", self.problems())
        callers = self.ask(self.server, "caller", "list")
        held = [[each.get("held") for each in caller["credentials"]] for caller in callers]
        self.assertEqual(held, [[None], [True], [True]])

        new = self.folder / "new.toml"
        made = self.succeed("pairgate", *self.flags(), "caller", "credential", "ann", "--out", new)
        self.assertIn(b"may have been narrowed", made.stderr)
        self.ask(self.server, *SIGN, profile=new)

        self.refuse("or give --all", "pairgate", *self.flags(), "caller", "confirm")
        self.is_refused("no caller named", None, "caller", "confirm", "ann", "nobody")
        self.is_refused("is held", self.ann, *SIGN)
        self.ask(self.server, "caller", "delete", "bob")
        self.assertEqual(self.ask(self.server, "caller", "confirm", "ann"), [{"confirmed": 1}])
        self.ask(self.server, *SIGN, profile=self.ann)
        until(lambda: "held" not in self.problems())
        self.assertEqual(self.ask(self.server, "caller", "confirm", "--all"), [{"confirmed": 0}])
        self.assertIn('"ConfirmCallers"', (self.folder / "a/audit.jsonl").read_text())


class PostgresTest(SqliteTest):
    def new_database(self):
        return postgres().new_database()

    def edit(self, statement):
        change = "INSERT INTO changes SELECT max(number) + 1, 0, '' FROM changes"
        postgres().sql(self.url, f"SET search_path = pairgate; {statement}; {change}")

    def lose_database(self):
        self.url = self.new_database()

    def test_a_confirmation_holds_at_every_replica_at_once(self):
        self.back_up()
        self.restore_alone()
        first, self.server = self.server, self.replica("b")
        self.is_refused("is held", self.ann, *SIGN)
        self.ask(self.server, "caller", "confirm", "ann")
        self.ask(first, *SIGN, profile=self.ann)
