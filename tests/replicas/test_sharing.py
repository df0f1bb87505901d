"""What one replica does holds on the others."""

import os
import re
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from cluster import ClusterCase, postgres, run, until
from toll_site import SAMPLE_TARIFF, make_clear_ca


class KeysTest(ClusterCase):
    def test_a_change_holds_on_another_replica_from_its_next_call(self):
        first, second = self.replica("a"), self.replica("b")
        self.assertFalse((self.folder / "b/admin.toml").exists())
        self.ask(first, "key", "create", "k", "--purpose", "sign")
        self.ask(second, "caller", "create", "ann", "--grant", "sign:k")
        ann = self.folder / "ann.toml"
        self.ask(second, "caller", "credential", "ann", "--out", ann)
        for version in range(1, 6):
            reader, writer = (first, second) if version % 2 else (second, first)
            (signed,) = self.ask(reader, "sign", "k", "--message", "00", profile=ann)
            self.assertEqual(signed["key_version"], version)
            self.ask(reader, "key", "rotate", "k")
        self.ask(reader, "caller", "delete", "ann")
        self.ask(writer, "sign", "k", "--message", "00", profile=ann, status=3)

    def test_a_call_that_holds_back_its_request_sees_a_later_change(self):
        first, second = (self.daemon("pairgated", *self.settings(n), "--insecure") for n in "ab")
        flags = ["--insecure", "--server", first.address]
        self.succeed("pairgate", *flags, "key", "create", "k", "--purpose", "sign")
        curl = ["curl", "--disable", "--silent", "--noproxy", "*", "--http2-prior-knowledge"]
        curl += ["--max-time", "120", "-XPOST", "-T-", "-Hcontent-type: application/grpc"]
        curl += ["-Hte: trailers", f"http://{second.address}/pairgate.v1.SigningService/Sign"]
        for version in range(2, 6):
            with subprocess.Popen(curl, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as call:
                time.sleep(0.2)
                self.succeed("pairgate", *flags, "key", "rotate", "k")
                response, _ = call.communicate(b"\0\0\0\0\3\n\1k")
            self.assertEqual(response[-2:], bytes([2 << 3, version]))

    def test_replicas_that_start_and_write_at_once_agree(self):
        with ThreadPoolExecutor(9) as pool:
            replicas = list(pool.map(self.replica, "abc"))
            (self.profile,) = self.folder.glob("*/admin.toml")

            def create(number):
                self.ask(replicas[number % 3], "key", "create", f"k{number}", "--purpose", "token")

            list(pool.map(create, range(18)))
        lists = [self.ask(replica, "token", "keys") for replica in replicas]
        self.assertEqual(lists, [lists[0]] * 3)
        self.assertEqual(len(self.ask(replicas[0], "key", "list")), 18)

    def test_no_folder_is_needed_and_the_database_alone_gives_no_key(self):
        first = self.replica("a")
        self.ask(first, "key", "create", "t", "--purpose", "token")
        spent, unspent = self.tokens(first, 2)
        self.redeem(first, spent, "accepted")
        first.kill()
        self.profile = shutil.copy(self.profile, self.folder)
        root = (self.folder / "a/tls/ca.pem").read_text()
        shutil.rmtree(self.folder / "a")

        self.refuse_start(
            "wrapping key is missing", "--data", self.folder / "b", "--database", self.url
        )
        second = self.replica("b")
        self.redeem(second, spent, "already_spent")
        self.redeem(second, unspent, "accepted")
        self.assertEqual(root, (self.folder / "b/tls/ca.pem").read_text())
        self.assertNotIn("PRIVATE KEY", (self.folder / "b/tls/ca-key.pem").read_text())
        stored = str(postgres().sql(self.url, "SELECT * FROM pairgate.authority"))
        self.assertIn("ENCRYPTED PRIVATE KEY", stored)
        self.assertNotIn("BEGIN PRIVATE KEY", stored)

        self.succeed("pairgated", *self.settings("b"), "reset-admin")
        self.ask(second, "info", status=3)
        self.ask(second, "info", profile=self.folder / "b/admin.toml")

    def test_a_folder_with_another_ca_is_refused(self):
        self.replica("a")
        self.replica("other", postgres().new_database()).kill()
        self.refuse_start("another CA", *self.settings("other"))

    def test_a_ca_that_is_planted_in_the_database_is_refused(self):
        self.replica("a")
        make_clear_ca(self.folder / "other")
        self.replica("other", "").kill()
        root, key = ((self.folder / f"other/tls/{n}.pem").read_text() for n in ("ca", "ca-key"))
        plant = f"UPDATE pairgate.authority SET root = '{root}', sealed_key = '{key}'"
        postgres().sql(self.url, plant)
        self.refuse_start("CA is damaged", *self.settings("b"))

    def test_a_first_start_that_was_cut_short_replaces_no_administrator(self):
        self.replica("a").kill()
        (self.folder / "a/tls/ca-is-new").touch()
        self.profile = shutil.copy(self.profile, self.folder)
        self.ask(self.replica("a"), "info")

    def test_rewrap_waits_for_every_replica_to_stop(self):
        first = self.replica("a")
        (made,) = self.ask(first, "key", "create", "k", "--purpose", "sign")
        rewrap = [*self.settings("b"), "rewrap", "--new-key-file", self.folder / "new.key"]
        self.refuse("stop them all", "pairgated", *rewrap, status=1)
        first.kill()
        until(lambda: run("pairgated", *rewrap).returncode == 0)
        self.refuse_start("wrapping key", *self.settings("a"))
        self.key = self.folder / "new.key"
        for name in "ca":
            self.assertEqual(self.ask(self.replica(name), "key", "get", "k"), [made])


class OutageTest(ClusterCase):
    def setUp(self):
        super().setUp()
        self.first = self.replica("a")
        self.ask(self.first, "key", "create", "t", "--purpose", "token")

    def await_log(self, text):
        until(lambda: text in self.first.log.read_text())

    def test_a_call_waits_out_a_restart_and_is_never_answered_from_stale_records(self):
        (token,) = self.tokens(self.first, 1)
        postgres().stop("immediate")
        with ThreadPoolExecutor(1) as pool:
            try:
                listing = pool.submit(self.ask, self.first, "key", "list")
                self.await_log("not ready")
                self.refuse_start("cannot reach", *self.settings("b"), status=1)
                self.assertFalse(listing.done())
            finally:
                postgres().start()
            self.assertEqual(len(listing.result()), 1)
        self.redeem(self.first, token, "accepted")

    def test_neither_a_spend_nor_its_repeat_is_acknowledged_before_the_standby_has_it(self):
        def require_standby(name):
            change = f"ALTER SYSTEM SET synchronous_standby_names = '{name}'"
            postgres().sql(postgres().url, change + "; SELECT pg_reload_conf()")

        def waiting():
            query = "SELECT pid, query_start FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
            return postgres().sql(postgres().url, query)

        (token,) = self.tokens(self.first, 1)
        with ThreadPoolExecutor(1) as pool:
            try:
                require_standby("absent")
                time.sleep(0.5)  # the checkpointer passes the setting on
                spend = pool.submit(self.redeem, self.first, token, "accepted")
                until(waiting)
                (first,) = waiting()
                postgres().sql(postgres().url, f"SELECT pg_cancel_backend({first[0]})")
                until(lambda: spend.done() or waiting() not in ([], [first]))
                self.assertFalse(spend.done())
            finally:
                require_standby("")
            spend.result()

    def test_frozen_connections_time_out_and_are_replaced(self):
        (token,) = self.tokens(self.first, 1)
        query = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND database ="
        query += " (SELECT oid FROM pg_database WHERE datname = current_database())"
        checkers = [int(pid) for (pid,) in postgres().sql(self.url, query)]
        self.assertTrue(checkers)
        for pid in checkers:
            os.kill(pid, signal.SIGSTOP)
            self.addCleanup(os.kill, pid, signal.SIGCONT)
        self.redeem(self.first, token, "accepted")


class TollTest(ClusterCase):
    def toll(self, name):
        words = ["--data", self.folder / name, "--pairgated-profile", self.profile]
        return self.daemon("pairgate-toll", "serve", *words, "--database", self.url)

    def operate(self, replica, *words, profile="x/admin.toml", **options):
        profile = self.folder / profile
        return self.ask(replica, *words, profile=profile, program="pairgate-toll", **options)

    def test_a_replica_that_lost_its_wrapping_key_takes_the_ca_again(self):
        self.replica("a")
        self.toll("x")
        self.toll("y").kill()
        record = (self.folder / "y/vault.toml").read_text()
        os.remove(re.search('key_place = "(.*)"', record)[1])
        self.operate(self.toll("y"), "account", "list")

    def test_replicas_share_their_ca_callers_and_books(self):
        self.replica("a")
        first, second = self.toll("x"), self.toll("y")
        self.operate(first, "operators", "add", "desk", "--out", self.folder / "desk.toml")
        end = time.strftime("%Y-%m-%d", time.gmtime(time.time() + 3 * 86_400))
        announce = ["period", "announce", "one", "--tariff", SAMPLE_TARIFF, "--end", end]
        self.operate(second, *announce, profile="desk.toml")
        fleet = b"plate,account,class,credit_limit\nB 1,Fleet,car,500\n"
        self.operate(first, "vehicles", "import", "-", stdin=fleet)

        def pay(number):
            reference = ["--reference", f"bank-{number // 2}"]
            self.operate([first, second][number % 2], "payment", "FLEET", "1", *reference)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(pay, range(16)))
        self.assertEqual(self.operate(second, "account", "list")[0]["balance"], -800)

        self.operate(first, "operators", "remove", "desk")
        self.operate(second, "account", "list", profile="desk.toml", status=3)
        backup = ["backup", self.folder / "copy", "--data", self.folder / "y"]
        self.refuse("pg_dump", "pairgate-toll", *backup)
