"""PostgreSQL goes back in time, or only seems to, under replicas on machines of their own."""

import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from cluster import ClusterCase, run, until
from postgres import Postgres, program


class SetbackCase(ClusterCase):
    def setUp(self):
        super().setUp()
        self.primary = self.own_postgres()
        self.url = self.primary.new_database()

    def own_postgres(self, **options):
        server = Postgres(**options)
        self.addCleanup(server.close)
        return server

    def settings(self, name, url=None):
        return [*super().settings(name, url), "--state", self.folder / f"state-{name}"]

    def begin(self):
        self.first = self.replica("a")
        self.ask(self.first, "key", "create", "t", "--purpose", "token")
        self.token, self.spare = self.tokens(self.first, 2)

    def dump(self, *flags):
        argv = [program("pg_dump"), *flags, self.url]
        return subprocess.run(argv, capture_output=True, text=True, check=True).stdout

    def info(self, replica):
        flags = ["--profile", self.profile, "--server", replica.address]
        return run("pairgate", *flags, "info").stdout.decode()

    def setbacks(self):
        rows = self.primary.sql(self.url, "SELECT cause FROM pairgate.setbacks")
        return [cause for (cause,) in rows]

    def assert_setback(self, replica, cause):
        self.redeem(replica, self.token, "suspended")
        (found,) = self.setbacks()
        self.assertIn(cause, found)

    def assert_no_setback(self, replica):
        self.redeem(replica, self.token, "already_spent")
        self.redeem(replica, self.spare, "accepted")
        self.assertEqual(self.setbacks(), [])


class FailoverTest(SetbackCase):
    def setUp(self):
        super().setUp()
        self.standby = self.own_postgres(standby_of=self.primary)
        self.url = self.url.replace("/test_", f",127.0.0.1:{self.standby.port}/test_")
        self.begin()

    def catch_up(self):
        query = "SELECT 1 FROM pg_stat_replication WHERE flush_lsn >= pg_current_wal_lsn()"
        until(lambda: self.primary.sql(self.primary.url, query))

    def lag(self):
        self.catch_up()
        self.standby.stop()

    def fail_over(self):
        self.primary.stop("immediate")
        if self.standby.process.poll() is not None:
            self.standby.start()
        self.standby.promote()

    def replicate_synchronously(self):
        self.primary.configure("synchronous_standby_names", "standby")
        query = "SELECT is_synchronous FROM pairgate.progress_host"
        until(lambda: self.primary.sql(self.url, query) == [["1"]])

    def test_a_standby_that_lagged_revives_neither_a_token_nor_a_caller(self):
        former = self.folder / "former.toml"
        self.ask(self.first, "key", "create", "k", "--purpose", "sign")
        self.ask(self.first, "caller", "create", "former", "--grant", "sign:*")
        self.ask(self.first, "caller", "credential", "former", "--out", former)
        sign = ["sign", "k", "--message", "00"]
        self.ask(self.first, *sign, profile=former)
        self.lag()
        self.redeem(self.first, self.token, "accepted")
        self.ask(self.first, "caller", "delete", "former")
        self.fail_over()

        self.ask(self.first, *sign, profile=former, status=3)
        self.assert_setback(self.first, "timeline 2")
        until(lambda: "timeline 2" in self.info(self.first))
        self.ask(self.first, "token", "resume", "--all", "--yes")
        self.redeem(self.first, self.spare, "accepted")

    def test_a_new_timeline_is_a_setback_though_the_replica_that_lost_commits_is_gone(self):
        second = self.replica("b")
        self.lag()
        self.redeem(second, self.token, "accepted")
        second.kill()
        self.fail_over()
        self.assert_setback(self.first, "timeline 2")

    def test_a_synchronous_standby_takes_over_with_no_alarm(self):
        second = self.replica("b")
        self.replicate_synchronously()
        self.redeem(second, self.token, "accepted")
        second.kill()  # so a call must outlast the wait for it
        self.fail_over()
        self.assert_no_setback(self.first)

    def test_replication_that_was_only_once_synchronous_is_not_trusted(self):
        self.replicate_synchronously()
        self.lag()
        self.primary.configure("synchronous_standby_names", "")
        self.redeem(self.first, self.token, "accepted")
        self.fail_over()
        self.assert_setback(self.first, "gone back in time")


class CopyTest(SetbackCase):
    def setUp(self):
        super().setUp()
        self.begin()

    def move(self, dump):
        self.first.kill()
        self.url = self.own_postgres().new_database()
        self.primary.sql(self.url, dump)
        return self.replica("a")

    def test_a_crash_is_no_setback_even_after_a_reload_has_turned_off_synchronous_commit(self):
        self.primary.configure("wal_writer_delay", "10s")
        self.primary.configure("synchronous_commit", "off")
        self.redeem(self.first, self.token, "accepted")
        self.primary.stop("immediate")
        self.primary.start()
        self.assert_no_setback(self.first)

    def test_a_snapshot_whose_log_has_grown_is_noticed_before_another_replica_spends(self):
        second = self.replica("b")
        data, snapshot = self.primary.folder / "data", self.primary.folder / "snapshot"
        self.primary.stop()
        subprocess.run(["cp", "-a", data, snapshot], check=True)
        self.primary.start()
        self.redeem(second, self.token, "accepted")

        second.process.send_signal(signal.SIGSTOP)
        self.primary.stop("immediate")
        shutil.rmtree(data)
        snapshot.rename(data)
        self.primary.start()
        self.primary.sql(self.primary.url, "CREATE TABLE filler (); SELECT pg_switch_wal()")
        with ThreadPoolExecutor(1) as pool:
            again = pool.submit(self.assert_setback, self.first, "gone back in time")
            query = "SELECT is_waiting FROM pairgate.progress_host"
            until(lambda: again.done() or self.primary.sql(self.url, query) == [["1"]])
            time.sleep(0.5)  # long enough for a replica that did not wait to accept the token
            second.process.send_signal(signal.SIGCONT)
            again.result()

    def test_an_old_dump_restored_under_a_running_replica_is_noticed(self):
        dump = self.dump()
        self.redeem(self.first, self.token, "accepted")
        self.primary.sql(self.url, "DROP SCHEMA pairgate CASCADE")
        self.primary.sql(self.url, dump)
        self.assert_setback(self.first, "gone back in time")

    def test_an_old_dump_in_a_new_cluster_is_noticed_at_the_start(self):
        dump = self.dump()
        self.redeem(self.first, self.token, "accepted")
        self.assert_setback(self.move(dump), "gone back in time")

    def test_a_complete_dump_moves_to_a_new_cluster_with_no_alarm(self):
        self.redeem(self.first, self.token, "accepted")
        dump = self.dump()
        time.sleep(1.5)  # a replica that is idle commits nothing
        self.assert_no_setback(self.move(dump))


class SettingsTest(SetbackCase):
    def test_fsync_must_be_on_at_the_start_and_stay_on(self):
        self.begin()
        self.primary.configure("fsync", "off")
        self.refuse_start("fsync=off", *self.settings("b"))
        until(lambda: "fsync=off" in self.first.log.read_text())
        until(lambda: "cannot be kept safe" in self.info(self.first))
        with ThreadPoolExecutor(1) as pool:
            spend = pool.submit(self.redeem, self.first, self.token, "accepted")
            time.sleep(1)
            self.assertFalse(spend.done())
            self.assertEqual(self.primary.sql(self.url, "SELECT 1 FROM pairgate.spent"), [])
            self.primary.configure("fsync", "on")
            spend.result()

    def test_full_page_writes_may_be_off_only_on_storage_that_tears_no_page(self):
        self.primary.configure("full_page_writes", "off")
        self.refuse_start("full_page_writes=off", *self.settings("a"))
        self.primary.stop()
        self.primary.settings = ["pairgate.atomic_pages=on"]
        self.primary.start()
        self.begin()

    def test_functions_that_an_administrator_may_revoke_are_not_needed(self):
        as_postgres = self.url.replace("pairgate@", "postgres@")
        query = "SELECT oid::regprocedure FROM pg_proc WHERE proname IN"
        query += " ('pg_control_system', 'pg_logical_emit_message')"
        for (function,) in self.primary.sql(as_postgres, query):
            self.primary.sql(as_postgres, f"REVOKE EXECUTE ON FUNCTION {function} FROM PUBLIC")
        self.begin()
        self.redeem(self.first, self.token, "accepted")
        self.assert_no_setback(self.first)


class TollDumpTest(SetbackCase):
    def toll(self):
        words = ["--data", self.folder / "x", "--pairgated-profile", self.profile]
        return self.daemon("pairgate-toll", "serve", *words, "--database", self.url)

    def test_a_complete_dump_raises_no_alarm_and_an_old_one_begins_a_recovery(self):
        def operate(*words):
            flags = ["--profile", self.folder / "x/admin.toml", "--server", toll.address]
            return run("pairgate-toll", *flags, *words).stdout.decode()

        def restore():
            toll.kill()
            self.primary.sql(self.url, "DROP SCHEMA pairgate_toll CASCADE")
            self.primary.sql(self.url, dump)
            toll.start()

        self.replica("a")
        toll = self.toll()
        dump = self.dump("--schema=pairgate_toll")
        time.sleep(1.5)  # a toll that is idle commits nothing
        restore()
        self.assertRegex(operate("status"), "ready: +yes")
        operate("operators", "add", "desk", "--out", self.folder / "desk.toml")
        restore()
        until(lambda: "recovering" in operate("status"))
