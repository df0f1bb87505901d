"""A private PostgreSQL, in a temporary folder and on a free loopback port.

As a program, it runs a command with the URL of one in PAIRGATE_TEST_POSTGRES. With
--durable before the command, it is set up as a real one would be, for measuring.
"""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PATIENCE = 120  # seconds; it only turns a hang into a failure
STOP_SIGNALS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}
DURABLE = ["shared_buffers=2GB", "max_wal_size=8GB"]
_numbers = itertools.count()


def program(name):
    """Debian keeps the server's programs off the path."""
    debian = Path("/usr/lib/postgresql").glob(f"*/bin/{name}")
    found = max(debian, key=lambda path: float(path.parts[-3]), default=shutil.which(name))
    if not found:
        raise RuntimeError(f"PostgreSQL's {name} is not installed: ./dev test installs it")
    return str(found)


def sql(url, text):
    """The rows, each as a list of text."""
    argv = [program("psql"), "-XAtq", "-F\t", "-vON_ERROR_STOP=1", url]
    result = subprocess.run(argv, input=text, capture_output=True, text=True, timeout=PATIENCE)
    if result.returncode != 0:
        raise RuntimeError(result.stderr)
    return [line.split("\t") for line in result.stdout.splitlines()]


def new_database(server_url):
    """Its URL. It belongs to a user with no special rights, as an operator's would."""
    name = f"test_{os.getpid()}_{next(_numbers)}"
    sql(server_url, f"CREATE DATABASE {name} OWNER pairgate")
    return f"postgresql://pairgate@{server_url.split('@')[1].split('/')[0]}/{name}"


class Postgres:
    sql = staticmethod(sql)

    def __init__(self, *settings, standby_of=None, is_durable=False):
        """Each setting is NAME=VALUE. A standby follows that other server, as "standby"."""
        self.folder = Path(tempfile.mkdtemp(prefix="pairgate-postgres-"))
        self.settings, self.process = settings, None
        # It ends with the thread that starts it, and it refuses to run as root.
        self.launcher = ["setpriv", "--pdeathsig", "QUIT"]
        if os.geteuid() == 0:
            user = pwd.getpwnam("nobody")
            os.chown(self.folder, user.pw_uid, user.pw_gid)
            self.launcher += [f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
        # Replicas refuse fsync=off. But only the machine's own crash would need the syncs, no test
        # causes one, and recovery would sync every file of every test's database.
        self.unsynced = [] if is_durable or not shutil.which("eatmydata") else ["eatmydata"]
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        try:
            if standby_of:
                source = standby_of.url + "?application_name=standby"
                self._run("pg_basebackup", "-d", source, "-Ddata", "-R", "-cfast", "--no-sync")
                self.start()
            else:
                self._initialise()
                self.start()
                sql(self.url, "CREATE ROLE pairgate LOGIN")
        except BaseException:
            self.close()
            raise

    def _initialise(self):
        # A real language's collation, so that a query which needs byte order must ask for it.
        language = ["--locale=C", "--locale-provider=icu", "--icu-locale=en", "--encoding=UTF8"]
        self._run("initdb", "--no-sync", "--auth=trust", "-Upostgres", *language, "data")

    def _run(self, name, *words):
        argv = [*self.launcher, program(name), *words]
        subprocess.run(argv, cwd=self.folder, stdout=subprocess.DEVNULL, check=True)

    def configure(self, name, value):
        """As an administrator would, with a reload."""
        sql(self.url, f"ALTER SYSTEM SET {name} = '{value}'; SELECT pg_reload_conf()")

    def promote(self):
        sql(self.url, f"SELECT pg_promote(true, {PATIENCE})")

    def new_database(self):
        return new_database(self.url)

    def start(self):
        settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories="]
        settings += ["max_connections=300", *self.settings]
        argv = [*self.launcher, *self.unsynced, program("postgres"), "-Ddata"]
        argv += [f"--{setting}" for setting in settings]
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(argv, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + PATIENCE
        while subprocess.run([program("pg_isready"), "-qd", self.url]).returncode != 0:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start: {log.read_text()}")
            time.sleep(0.05)

    def stop(self, mode="fast"):
        """In the mode "immediate" it is as after a crash, and recovers at its next start."""
        self.process.send_signal(STOP_SIGNALS[mode])
        self.process.wait(PATIENCE)

    def close(self):
        if self.process:
            self.stop("immediate")
        shutil.rmtree(self.folder)


if __name__ == "__main__":
    is_durable = sys.argv[1] == "--durable"
    server = Postgres(*(DURABLE if is_durable else []), is_durable=is_durable)
    try:
        environment = os.environ | {"PAIRGATE_TEST_POSTGRES": server.url}
        sys.exit(subprocess.run(sys.argv[1 + is_durable :], env=environment).returncode)
    finally:
        server.close()
