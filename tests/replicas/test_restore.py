"""Backups and restores beside running servers, on both kinds of database."""

import json
import random
import resource
import sqlite3
import subprocess
import time
from contextlib import closing

from cluster import ClusterCase, postgres, run, until
from postgres import sql
from toll_site import PROGRAMS


class RestoreChecks:
    def setUp(self):
        super().setUp()
        self.choose_database()
        self.server = self.replica("a")
        self.backup, self.ann = self.folder / "backup", self.folder / "ann.toml"
        self.admin("key", "create", "k", "--purpose", "sign")
        self.admin("key", "create", "t", "--purpose", "token")
        self.admin("caller", "create", "ann", "--grant", "sign:*")
        self.admin("caller", "credential", "ann", "--out", self.ann)
        self.early, self.late, self.unspent = self.tokens(self.server, 3)
        self.redeem(self.server, self.early, "accepted")
        self.maintain("backup", self.backup)
        self.redeem(self.server, self.late, "accepted")

    def admin(self, *words, **options):
        return self.ask(self.server, *words, **options)

    def maintain(self, *words):
        return self.succeed("pairgated", *self.settings("a"), *words).stdout.decode()

    def destroy(self, name):
        self.admin("key", "disable", name, "--version", 1)
        self.admin("key", "destroy", name, "--version", 1, "--yes")

    def problems(self):
        return self.admin("info")[0].get("problems", [])

    def ann_signs(self):
        words = ["--profile", self.ann, "--server", self.server.address]
        return run("pairgate", *words, "sign", "k", "--message", "00").returncode == 0

    def start_from_backup(self):
        self.server.kill()
        self.lose_database()
        said = self.maintain("restore", self.backup)
        self.server = self.replica("a")
        return said

    def audited(self):
        lines = map(json.loads, (self.folder / "a/audit.jsonl").read_text().splitlines())
        return [line["outcome"] for line in lines if line["method"] == "Restore"]

    def test_an_older_backup_undoes_nothing_and_stops_nothing(self):
        self.admin("caller", "delete", "ann")
        self.admin("key", "rotate", "k")
        self.destroy("k")
        self.admin("key", "create", "mail", "--purpose", "ibe")
        views = ["key list", "caller list", "token keys", "token usage t"]
        before = [self.admin(*view.split()) for view in views]
        self.assertIn("holds nothing", self.maintain("restore", self.backup))
        self.server.kill()
        self.server.start()
        self.assertEqual([self.admin(*view.split()) for view in views], before)
        self.assertFalse(self.ann_signs())
        self.redeem(self.server, self.late, "already_spent")
        self.redeem(self.server, self.unspent, "accepted")
        self.assertEqual(self.audited(), ["started", "ok"])

    def test_with_the_database_lost_credentials_and_rotations_wait(self):
        self.assertIn("caller confirm", self.start_from_backup())
        self.assertFalse(self.ann_signs())
        self.redeem(self.server, self.early, "already_spent")
        self.redeem(self.server, self.late, "suspended")
        flags = ["--profile", self.profile, "--server", self.server.address]
        rotate = ["pairgate", *flags, "key", "rotate", "k"]
        self.refuse("token resume", *rotate, status=3)
        self.admin("token", "resume", "t", "--yes")
        self.refuse("caller confirm", *rotate, status=3)
        self.admin("caller", "confirm", "--all")
        self.assertTrue(self.ann_signs())
        self.succeed(*rotate)

    def test_a_newer_backup_merges_into_a_database_that_has_gone_its_own_way(self):
        self.admin("caller", "delete", "ann")
        self.admin("key", "create", "mail", "--purpose", "ibe")
        self.tokens(self.server, 2)
        self.maintain("backup", self.folder / "newer")
        self.start_from_backup()
        self.admin("token", "resume", "t", "--yes")
        self.admin("caller", "confirm", "--all")
        self.redeem(self.server, self.unspent, "accepted")
        self.admin("token", "issue", "t", "--count", 4, "--wallet", self.folder / "other")

        said = self.maintain("restore", self.folder / "newer")
        self.assertIn("added 1 key version, added 1 spend, added 1 issuance", said)
        until(lambda: len(self.admin("key", "list")) == 3)
        self.admin("token", "resume", "t", "--yes")
        self.admin("caller", "confirm", "--all")
        self.assertFalse(self.ann_signs())
        for token in self.early, self.late, self.unspent:
            self.redeem(self.server, token, "already_spent")
        self.assertEqual(sum(row["issued"] for row in self.admin("token", "usage", "t")), 9)
        until(lambda: not self.problems())

    def test_a_key_that_the_backup_has_purged_is_closed_and_keeps_its_meter(self):
        self.tokens(self.server, 2)
        self.server.kill()
        clock = self.folder / "clock"
        clock.write_text(str(int(time.time()) + 100 * 86400))
        later = ["--insecure", "--clock-file", clock]
        self.server = self.daemon("pairgated", *self.settings("a"), *later)
        until(lambda: "deleted an expired token key" in self.server.log.read_text())
        self.maintain("backup", self.folder / "newer")
        self.start_from_backup()
        self.assertIn("closed 1 token key version", self.maintain("restore", self.folder / "newer"))
        self.admin("token", "resume", "t", "--yes")
        (row,) = self.admin("token", "redeem", "t", "-", stdin=self.late, status=1)
        self.assertEqual(row["outcome"], "expired_key")
        usage = self.admin("token", "usage", "t")
        self.assertEqual([row["issued"] for row in usage], [5])

    def test_a_backup_tells_the_server_of_damage_and_a_restore_mends_it(self):
        self.maintain("backup", self.folder / "newer")
        self.damage_a_spend()
        failed = self.folder / "failed"
        self.refuse("is damaged", "pairgated", *self.settings("a"), "backup", failed, status=1)
        self.assertEqual(list(self.folder.glob("failed*")), [])
        until(self.problems)
        self.redeem(self.server, self.unspent, "suspended")

        self.assertIn("damaged", self.maintain("restore", self.folder / "newer"))
        self.admin("token", "resume", "t", "--yes")
        self.admin("caller", "confirm", "--all")
        until(lambda: not self.problems())
        for token in self.early, self.late:
            self.redeem(self.server, token, "already_spent")
        self.redeem(self.server, self.unspent, "accepted")
        self.maintain("backup", failed)

    def test_a_new_server_takes_the_backup_while_it_runs(self):
        before = self.admin("key", "list")
        self.server.kill()
        self.lose_database()
        (self.folder / "a/has-database").unlink()
        self.server = self.replica("a")
        self.maintain("restore", self.backup)
        until(lambda: self.admin("key", "list") == before)
        self.server.kill()
        self.server.start()
        self.redeem(self.server, self.early, "already_spent")

    def test_a_drill_elsewhere_raises_no_alarm_here(self):
        self.succeed("pairgated", *self.settings("drill", ""), "restore", self.backup)
        self.replica("drill", "").kill()
        self.server.kill()
        self.server.start()
        self.assertEqual(self.problems(), [])


class PostgresTest(RestoreChecks, ClusterCase):
    def choose_database(self):
        pass

    def lose_database(self):
        self.url = postgres().new_database()

    def damage_a_spend(self):
        sql(self.url, "DELETE FROM pairgate.spent")

    def test_destroy_reaches_the_file_that_was_moved(self):
        self.server.kill()
        self.maintain("backup", self.folder / "newer")
        self.succeed("pairgated", *self.settings("a", ""), "restore", self.folder / "newer")
        self.lose_database()
        self.succeed("pairgated", *self.settings("a", ""), "move", "--to", self.url)
        with closing(sqlite3.connect(self.backup)) as backup:
            ((public,),) = backup.execute("SELECT public_key FROM versions WHERE name = 'k'")
        file = self.folder / "a/pairgate.db"
        with closing(sqlite3.connect(file)) as moved:
            ((sealed,),) = moved.execute("SELECT sealed FROM secrets WHERE name = 'k'")
        self.server = self.replica("a")
        self.destroy("k")
        self.assertIn(public, file.read_bytes())
        self.assertNotIn(sealed, file.read_bytes())


class SqliteTest(RestoreChecks, ClusterCase):
    def choose_database(self):
        self.url, self.file = "", self.folder / "a/pairgate.db"

    def lose_database(self):
        for file in self.folder.glob("a/pairgate.db*"):
            file.unlink()

    def damage_a_spend(self):
        # A destruction moves the log into the file.
        self.admin("key", "create", "spare", "--purpose", "sign")
        self.destroy("spare")
        with closing(sqlite3.connect(self.backup)) as backup:
            ((token,),) = backup.execute("SELECT token FROM spent")
        with self.file.open("r+b") as raw:
            raw.seek(raw.read().index(token))
            raw.write(bytes([token[0] ^ 1]))

    def test_a_restore_that_is_killed_or_has_no_room_loses_nothing(self):
        self.admin("key", "create", "mail", "--purpose", "ibe")
        self.damage_a_spend()
        self.admin("key", "create", "in-the-log", "--purpose", "sign")
        before = self.admin("key", "list")
        self.server.kill()
        files = {file: file.read_bytes() for file in self.folder.glob("a/pairgate.db*")}
        argv = [PROGRAMS / "pairgated", *self.settings("a"), "restore", self.backup]

        def start(**options):
            self.lose_database()
            for file, content in files.items():
                file.write_bytes(content)
            return subprocess.Popen(argv, stdout=subprocess.DEVNULL, **options)

        def check_the_next():
            self.maintain("restore", self.backup)
            self.server.start()
            self.assertEqual(self.admin("key", "list"), before)
            self.redeem(self.server, self.late, "already_spent")
            self.server.kill()

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

        # Python ignores SIGXFSZ, and so then does the program.
        full = start(preexec_fn=limit, restore_signals=False, stderr=subprocess.DEVNULL)
        self.assertEqual(full.wait(), 1)
        self.assertEqual(self.file.read_bytes(), files[self.file])
        check_the_next()

        began = time.monotonic()
        self.assertEqual(start().wait(), 0)
        length, chance = time.monotonic() - began, random.Random(1)
        for _ in range(8):
            with start() as process:
                time.sleep(chance.uniform(0.3, 1) * length)
                process.kill()
            check_the_next()
