"""The three servers of a run, on SQLite or on one PostgreSQL."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

from cluster import DAWN, PATIENCE, PROGRAMS, TETHER, free_ports, own_host, rows_of
from processes import freeze

TRY_FOR = 3  # seconds, for a call that a damaged server may never answer


class RefusedError(Exception):
    pass


def run(program, *words, stdin="", statuses=(0,), timeout=PATIENCE):
    argv = [PROGRAMS / program, *map(str, words)]
    try:
        result = subprocess.run(argv, input=stdin, capture_output=True, text=True, timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise RefusedError(f"{argv[1:]} had no answer: {error.stderr}") from None
    if result.returncode not in statuses:
        raise RefusedError(f"{argv[1:]} exited with {result.returncode}: {result.stderr.strip()}")
    return result


def shifted_by(seconds):
    """An environment in which the wall clock is wrong, and the machine's uptime is not."""
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    faked = {"FAKETIME": f"{seconds:+}", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    return os.environ | faked | {"LD_PRELOAD": str(library)}


class Server:
    def __init__(self, site, name, words, *, is_simulated):
        self.name, self.program, self.site = name, words[0], site
        self.data, self.state = site.folder / name, site.folder / f"{name}-state"
        self.url = site.postgres and site.postgres.new_database()
        self.place = ["--data", self.data, "--state", self.state]
        self.place += ["--database", self.url] if self.url else []
        host = own_host()
        self.address = f"{host}:{free_ports(host, 1)[0]}"
        self.argv = [PROGRAMS / words[0], *words[1:], *self.place, "--listen", self.address]
        self.argv += ["--threads", 1, *(["--insecure"] if is_simulated else [])]
        self.is_simulated, self.process = is_simulated, None
        site.stack.callback(self.kill)
        # So that it has a memory of the real clock, for a wrong one to contradict.
        self.start(shift=0)
        if is_simulated:
            self.restart()

    def start(self, shift=None):
        """With a shift, on the machine's clock. Returns whether it listens, or has refused."""
        clock = ["--clock-file", self.site.clock] if self.is_simulated and shift is None else []
        with (self.site.folder / f"{self.name}.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*TETHER, *map(str, self.argv + clock)],
                stdout=subprocess.PIPE,
                stderr=log,
                env=shifted_by(shift) if shift else None,
            )
        if self.process.stdout.readline().startswith(b"listening on "):
            return True
        if (status := self.process.wait()) < 0:
            raise RuntimeError(f"{self.name} crashed, with the signal {-status}")
        self.kill()
        return False

    def kill(self):
        if self.process:
            with self.process:
                self.process.kill()
        self.process = None

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)
        self.kill()

    def restart(self):
        self.kill()
        return self.start()

    @contextlib.contextmanager
    def frozen(self):
        freeze(self.process)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def maintain(self, *words):
        return run(self.program, *words, *self.place)

    def merge(self, backup):
        """False if it is refused, since each side has a token key that the other lacks."""
        try:
            self.maintain("restore", backup)
        except RefusedError as error:
            if not self.is_simulated or "token keys have forked" not in str(error):
                raise
            return False
        return True

    def rows(self, *words, **options):
        """What its command prints, for the administrator."""
        route = ["--server", self.address, "--insecure"]
        flags = route if self.is_simulated else ["--profile", self.data / "admin.toml"]
        program = "pairgate" if self.program == "pairgated" else self.program
        return rows_of(run(program, *flags, "--json", *words, **options))

    def problems(self):
        if not self.process:
            return ["it refuses to start"]
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.name} ended by itself, with {self.process.returncode}")
        question = "info" if self.program == "pairgated" else "status"
        try:
            return self.rows(question, statuses=(0, 1), timeout=TRY_FOR)[0]["problems"]
        except RefusedError as error:
            return [str(error)]


class Site:
    """`gate` has TLS, callers and the real clock. The toll and its `signer` have a simulated clock,
    which can skip to settlement, and so are in plaintext.
    """

    def __init__(self, stack, folder, postgres):
        self.stack, self.folder, self.postgres = stack, folder, postgres
        self.clock = folder / "clock"
        self.set_time(DAWN)
        self.gate = Server(self, "gate", ["pairgated"], is_simulated=False)
        self.signer = Server(self, "signer", ["pairgated"], is_simulated=True)
        words = ["pairgate-toll", "serve", "--pairgated", self.signer.address]
        self.toll = Server(self, "toll", words, is_simulated=True)
        self.servers = [self.gate, self.signer, self.toll]

    def set_time(self, seconds):
        self.clock.with_suffix(".new").write_text(str(seconds))
        self.clock.with_suffix(".new").rename(self.clock)
        self.now = seconds

    def tick(self, seconds):
        """Slowly enough that a reader sees no step."""
        for _ in range(seconds):
            self.set_time(self.now + 1)
            time.sleep(0.03)
