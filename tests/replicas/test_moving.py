"""From SQLite to PostgreSQL, and backups there."""

from cluster import ClusterCase, postgres
from roadside import END, FAR, ReaderCase
from toll_site import DAY


class KeysTest(ClusterCase):
    def fill(self, server):
        self.ask(server, "key", "create", "k", "--purpose", "sign")
        self.ask(server, "key", "create", "t", "--purpose", "token")
        self.ask(server, "caller", "create", "ann", "--grant", "sign:k", "--rate", "5")
        self.spent, self.unspent = self.tokens(server, 2)
        self.redeem(server, self.spent, "accepted")
        return self.contents(server)

    def contents(self, server):
        views = ["key list", "caller list", "token keys", "token usage t", "sign k --message 00"]
        return [self.ask(server, *view.split()) for view in views]

    def test_a_move_keeps_everything_and_retires_the_file(self):
        old = self.replica("a", "")
        before = self.fill(old)
        move = [*self.settings("a", ""), "move", "--to"]
        self.refuse("stop it first", "pairgated", *move, self.url, status=1)
        old.kill()
        self.refuse_start("left behind", *self.settings("a"))

        taken = postgres().new_database()
        self.replica("other", taken)
        self.refuse("in use already", "pairgated", *move, taken)
        self.refuse("must be postgresql://", "pairgated", *move, "sqlite:x")
        self.replica("a", "").kill()

        self.assertIn(b"Copied and checked", self.succeed("pairgated", *move, self.url).stdout)
        self.refuse_start("was moved", *self.settings("a", ""))
        self.refuse("was moved", "pairgated", *self.settings("a", ""), "backup", self.folder / "x")
        empty = postgres().new_database()
        self.refuse("moved already", "pairgated", *move, empty)
        self.refuse_start("check the URL", *self.settings("a", empty))

        # As if the command had been killed, before its commit or after.
        (mark,) = self.folder.glob("a/*.moved")
        mark.write_text("")
        self.refuse_start("did not finish", *self.settings("a", empty))
        self.refuse("it is done", "pairgated", *move, self.url)

        self.refuse_start("first start a replica", *self.settings("b"))
        first, second = self.replica("a"), self.replica("b")
        self.assertEqual(self.contents(second), before)
        self.redeem(second, self.spent, "already_spent")
        self.redeem(second, self.unspent, "accepted")
        self.redeem(first, self.unspent, "already_spent")
        first.kill()
        self.refuse("moved already", "pairgated", *move, empty)

    def test_a_backup_is_restored_to_either_kind_with_redemption_suspended(self):
        first = self.replica("a")
        before = self.fill(first)
        backup = self.folder / "backup"
        self.succeed("pairgated", *self.settings("a"), "backup", backup)
        first.kill()
        for url in postgres().new_database(), "":
            self.succeed("pairgated", *self.settings("a", url), "restore", backup)
            restored = self.replica("a", url)
            self.ask(restored, "caller", "confirm", "--all")
            self.assertEqual(self.contents(restored), before)
            self.redeem(restored, self.spent, "already_spent")
            self.redeem(restored, self.unspent, "suspended")
            restored.kill()

    def test_suspend_holds_until_the_operator_resumes(self):
        self.refuse("no server has run", "pairgated", *self.settings("a"), "suspend")
        first = self.replica("a")
        self.fill(first)
        said = self.succeed("pairgated", *self.settings("b"), "suspend").stdout
        self.assertIn(b"suspended under 1 token key version", said)
        self.redeem(first, self.unspent, "suspended")
        self.ask(first, "token", "resume", "t", "--yes")
        self.redeem(first, self.unspent, "accepted")


class TollTest(ReaderCase):
    def views(self):
        views = ["period show may", "vehicles list", "account statement FLEET-1", "readers list"]
        views += ["ledger export", "case list", "case show 1"]
        return [self.rows(*view.split()) for view in views]

    def test_a_period_that_is_moved_halfway_ends_as_it_would_have(self):
        self.announce()
        car, twin = self.vehicle("CAR1"), self.vehicle("TWIN1")
        liar, copy = self.clone(car), self.clone(twin)
        self.start()
        self.drive_past("CAR1", self.broadcasts(car))
        self.drive_past("TWIN1", self.broadcasts(twin))
        self.finish(backlog=0)
        self.advance(300)
        self.start(position=FAR)
        self.drive_past("TWIN2", self.broadcasts(copy, (self.now, FAR)))
        self.finish(backlog=0)
        self.cli("case", "uphold", "1")
        self.cli("payment", "fleet-1", "5", "--reference", "bank-1")
        before = self.views()

        url = postgres().new_database()
        move = ["move", "--data", self.data, "--to", url]
        self.assertIn(b"stop it first", self.cli(*move, status=2, via=[]).stderr)
        self.server.kill()
        self.cli(*move, via=[])
        with self.assertRaisesRegex(RuntimeError, "was moved"):
            self.serve()
        self.data = self.folder / "fresh"
        self.flags = ["--server", self.serve("--database", url).address, "--insecure"]
        self.assertEqual(self.views(), before)

        self.set_time(END + 3 * DAY)
        settle = ["vehicle", "settle", "--unit", liar, "--clock-file", self.clock]
        self.rows(*settle, status=1)
        lines = self.rows("account", "statement", "fleet-1")
        (bill,) = (line for line in lines if line["type"] == "bill" and line["plate"] == "CAR1")
        self.assertEqual((bill["issued"], bill["refunded"]), (12, 10))
        self.assertIn(("false_return", "CAR1"), self.cases())
        self.set_time(END + 90 * DAY)
        self.cli("period", "close", "may", "--yes")
        self.assertEqual(sum(row["amount"] for row in self.rows("ledger", "export")), 0)
        self.assertEqual(
            postgres().sql(url, "SELECT count(*) FROM pairgate_toll.sightings"), [["0"]]
        )
