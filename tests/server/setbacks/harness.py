"""A real pairgated with a token key, whose files a test may copy, cut and put back."""

import contextlib
import itertools
import json
import os
import random
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import time
import unittest
import urllib.request
from collections import Counter
from pathlib import Path

from postgres import Postgres

PROGRAMS = Path(os.environ["PAIRGATE_PROGRAMS"]).resolve()
PATIENCE = 120  # seconds; it only turns a hang into a failure
SEED = int(os.environ.get("PAIRGATE_TEST_SEED", "1"))
RESUME = "pairgate token resume --all --yes"

os.environ.pop("PAIRGATE_PROFILE", None)
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_numbers = itertools.count()


def flip(file, offset, bit=0):
    with open(file, "r+b") as raw:
        raw.seek(offset)
        (byte,) = raw.read(1)
        raw.seek(offset)
        raw.write(bytes([byte ^ 1 << bit]))


class Case(unittest.TestCase):
    tls = False

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.data, self.state = self.folder / "data", self.folder / "state"
        self.file, self.wal = self.data / "pairgate.db", self.data / "pairgate.db-wal"
        self.log = self.folder / "log"
        self.random = random.Random(SEED)
        # So that a new state folder stands for a new machine that has been given the key.
        key = self.folder / "wrapping.key"
        key.touch(0o600)
        key.write_text(self.random.randbytes(32).hex())
        self.settings = ["--wrapping-key-file", key, *self.more_settings()]
        self.environment, self.process = dict(os.environ), None
        self.addCleanup(self.stop, signal.SIGKILL)
        self.prepare()

    def more_settings(self):
        return []

    def prepare(self):
        self.start()
        self.cli("key", "create", "t", "--purpose", "token")

    def pairgated(self, *words):
        words = [*words, "--data", self.data, "--state", self.state, *self.settings]
        return [PROGRAMS / "pairgated", *map(str, words)]

    def maintain(self, *words):
        argv = self.pairgated(*words)
        result = subprocess.run(argv, capture_output=True, env=self.environment, timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stderr)

    def try_start(self, *more):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.metrics = f"127.0.0.1:{probe.getsockname()[1]}"
        words = ["--listen", "127.0.0.1:0", "--metrics-listen", self.metrics, *more]
        argv = self.pairgated(*words, *([] if self.tls else ["--insecure"]))
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                argv, stdout=subprocess.PIPE, stderr=log, env=self.environment
            )
        line = self.process.stdout.readline().decode()
        if not line.startswith("listening on "):
            self.stop()
            return False
        self.address = line.split()[-1]
        return True

    def start(self, *more):
        self.assertTrue(self.try_start(*more), self.log.read_text())

    def stop(self, how=signal.SIGTERM):
        if self.process:
            with self.process:
                self.process.send_signal(how)
        self.process = None

    def command(self, *words, profile=None):
        access = ["--profile", profile or self.data / "admin.toml"] if self.tls else ["--insecure"]
        words = [*access, "--server", self.address, "--json", *words]
        return [PROGRAMS / "pairgate", *map(str, words)]

    def attempt(self, *words, stdin="", profile=None):
        argv = self.command(*words, profile=profile)
        return subprocess.run(argv, input=stdin, capture_output=True, text=True, timeout=PATIENCE)

    def cli(self, *words):
        result = self.attempt(*words)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()]

    def tokens(self, count, key="t"):
        wallet = ["--count", count, "--wallet", self.folder / f"wallet{next(_numbers)}"]
        self.cli("token", "issue", key, *wallet)
        return [row["token"] for row in self.cli("token", "take", key, *wallet)]

    def redeem(self, tokens, key="t"):
        """How many had each outcome."""
        result = self.attempt("token", "redeem", key, "-", stdin="\n".join(tokens))
        return Counter(json.loads(line)["outcome"] for line in result.stdout.splitlines())

    def spent_tokens(self, count):
        tokens = self.tokens(count)
        self.assertEqual(self.redeem(tokens), {"accepted": count})
        return tokens

    def problems(self):
        return "\n".join(self.cli("info")[0]["problems"])

    def gauge(self, name):
        with _direct.open(f"http://{self.metrics}/metrics", timeout=PATIENCE) as reply:
            return float(re.search(rf"^pairgate_{name} (.*)$", reply.read().decode(), re.M)[1])

    def audited(self, method):
        rows = map(json.loads, (self.data / "audit.jsonl").read_text().splitlines())
        return [row["detail"] for row in rows if row["method"] == method]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, self.log.read_text())
            time.sleep(0.1)

    def await_problem(self, *parts):
        self.until(lambda: all(part in self.problems() for part in parts))

    def assert_sound(self):
        """A check that began after this call finds nothing, and a token is accepted just once."""
        began = time.time()
        self.until(lambda: self.gauge("ledger_checked_timestamp_seconds") >= int(began))
        self.until(lambda: self.problems() == "")
        self.assertEqual(self.redeem(self.spent_tokens(1)), {"already_spent": 1})

    def resume(self):
        return self.cli(*RESUME.split()[1:])[0]["resumed"]

    def snapshot(self):
        return shutil.copytree(self.data, self.folder / f"snapshot{next(_numbers)}")

    def put_back(self, snapshot):
        shutil.rmtree(self.data)
        shutil.copytree(snapshot, self.data)

    def move_to_postgres(self):
        postgres = Postgres()
        self.addCleanup(postgres.close)
        url = postgres.new_database()
        self.maintain("move", "--to", url)
        self.settings += ["--database", url]

    def rows(self, query):
        """From the file alone, which must hold every commit."""
        with contextlib.closing(sqlite3.connect(f"file:{self.file}?immutable=1", uri=True)) as db:
            return db.execute(query).fetchall()
