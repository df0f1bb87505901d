"""Servers of the tests' own, and the pairgate command run against them."""

import functools
import itertools
import json
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

import pairgate

PROGRAMS = Path(os.environ["PAIRGATE_PROGRAMS"]).resolve()
PATIENCE = 120  # seconds; it only turns a hang into a failure

os.environ.pop("PAIRGATE_PROFILE", None)
_names = (f"name{number}" for number in itertools.count())


def command(*words):
    return [str(PROGRAMS / "pairgate"), *map(str, words)]


def run(argv, stdin=b""):
    return subprocess.run(argv, input=stdin, capture_output=True, timeout=PATIENCE)


class Server:
    """A pairgated on free loopback ports. `flags` point the command at it."""

    def __init__(self, data, *, tls=False, listen="127.0.0.1:0"):
        self.data = Path(data)
        argv = [PROGRAMS / "pairgated", "--data", data, "--listen", listen]
        argv += ["--metrics-listen", "127.0.0.1:0", *([] if tls else ["--insecure"])]
        with tempfile.TemporaryFile() as log:
            self._process = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=log)
            line = self._process.stdout.readline().decode()
            if not line.startswith("listening on "):
                self.stop()
                log.seek(0)
                raise RuntimeError(f"pairgated did not start: {log.read().decode()}")
        self.address = line.split()[-1]
        if tls:
            self.flags = ["--profile", self.data / "admin.toml"]
            self.client = pairgate.Client(profile=self.data / "admin.toml")
        else:
            self.flags = ["--server", self.address, "--insecure"]
            self.client = pairgate.Client(self.address, insecure=True)

    def stop(self, how=signal.SIGKILL):
        with self._process:
            self._process.send_signal(how)


class Case(unittest.TestCase):
    """Each class has a server, and each test a folder."""

    tls = False

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.server = Server(Path(folder.name, "data"), tls=cls.tls)
        cls.addClassCleanup(cls.server.stop)
        cls.client = cls.server.client

    @functools.cached_property
    def folder(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def file(self, content):
        path = self.folder / next(_names)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def new_key(self, purpose, **options):
        return self.client.create_key(next(_names), purpose, **options).name

    def new_tokens(self, name, count):
        wallet = pairgate.Wallet(self.folder / next(_names))
        wallet.issue(self.client, name, count)
        return [token.text for token in wallet.take_many(name, count)]

    def charged(self, name):
        return sum(usage.issued for usage in self.client.token_usage(name))

    def redeem_all(self, name, tokens):
        spends = [(token, pairgate.new_context()) for token in tokens]
        return [str(result.outcome) for result in self.client.redeem_batch(name, spends)]

    def cli(self, *words, status=0, stdin=b"", via=None):
        """Runs the command against this class's server, or with the flags `via`."""
        result = run(command(*(via or self.server.flags), *words), stdin)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def rows(self, *words, **options):
        lines = self.cli("--json", *words, **options).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def refused(self, *words, saying, status=2, **options):
        result = self.cli(*words, status=status, **options)
        self.assertEqual(result.stdout, b"")
        self.assertRegex(result.stderr.decode(), saying)

    def start(self, argv, **options):
        process = subprocess.Popen(argv, **{"stdout": subprocess.PIPE} | options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process
