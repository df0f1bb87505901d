"""Replicas behind a real PgBouncer, and one that has to wait for its turn to start."""

import shutil
import socket
import subprocess

from cluster import ClusterCase, postgres, until
from postgres import program
from toll_site import PROGRAMS

LOCKS = """SELECT classid FROM pg_locks WHERE locktype = 'advisory'
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


class PoolerTest(ClusterCase):
    def pooler(self, *settings):
        """The URL of this test's database, through it."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        users, file = postgres().folder / "users", postgres().folder / f"{port}.ini"
        users.write_text('"pairgate" ""\n')
        lines = ["[databases]", f"* = host=127.0.0.1 port={postgres().port}", "[pgbouncer]"]
        lines += ["listen_addr = 127.0.0.1", f"listen_port = {port}", "unix_socket_dir ="]
        lines += ["auth_type = trust", f"auth_file = {users}", *settings]
        file.write_text("\n".join(lines) + "\n")
        argv = [*postgres().launcher, shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", file]
        process = subprocess.Popen(argv, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        url = self.url.replace(f":{postgres().port}/", f":{port}/")
        until(lambda: subprocess.run([program("pg_isready"), "-qd", url]).returncode == 0)
        return url

    def test_a_pooler_that_shares_sessions_is_refused_by_name_and_holds_no_lock(self):
        for settings in (
            ["pool_mode = transaction"],
            ["pool_mode = transaction", "server_round_robin = 1", "min_pool_size = 2"],
            ["pool_mode = statement"],
        ):
            with self.subTest(settings):
                url = self.pooler(*settings)
                self.refuse_start("pool_mode = session", *self.settings("a", url), status=1)
                self.assertEqual(postgres().sql(self.url, LOCKS), [])

    def test_session_mode_works(self):
        url = self.pooler("pool_mode = session")
        first, second = self.replica("a", url), self.replica("b", url)
        self.ask(first, "key", "create", "t", "--purpose", "token")
        (token,) = self.tokens(first, 1)
        self.redeem(second, token, "accepted")
        self.redeem(first, token, "already_spent")

    def test_a_replica_that_waits_for_its_turn_says_so(self):
        self.replica("a")
        until(lambda: postgres().sql(self.url, LOCKS))
        application = postgres().sql(self.url, LOCKS)[0][0]
        argv, pipe = [program("psql"), "-XAtq", self.url], subprocess.PIPE
        with subprocess.Popen(argv, stdin=pipe, stdout=pipe, text=True) as holder:
            holder.stdin.write(f"SELECT pg_backend_pid(), pg_advisory_lock({application}, 1);\n")
            holder.stdin.flush()
            pid = holder.stdout.readline().split("|")[0]
            log = self.folder / "waiting.log"
            argv = [PROGRAMS / "pairgated", *self.settings("b"), "--listen", "127.0.0.1:0"]
            with log.open("wb") as errors:
                second = subprocess.Popen(argv, stdout=pipe, stderr=errors, text=True)
            self.addCleanup(second.communicate)
            self.addCleanup(second.kill)
            until(lambda: "waiting for another replica" in log.read_text())
            self.assertIn(pid, log.read_text())
        self.assertIn("listening on", second.stdout.readline())
