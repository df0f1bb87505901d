"""Real servers with TLS, on a machine whose state folder the test can change."""

import itertools
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from unittest import mock

from toll_site import PATIENCE, PROGRAMS, Daemon


def files_of(place):
    """As in an archive, so without what a link leads to."""
    found = [place] if place.is_file() else place.rglob("*")
    return [file for file in found if file.is_file() and not file.is_symlink()]


def secrets_in(files):
    """Each in the forms that a thief might find."""
    for file in files:
        text = file.read_text()
        if "PRIVATE KEY" in text:
            yield text.split("PRIVATE KEY-----\n")[1].splitlines()[1].encode()
        elif file.suffix in (".key", ".password"):
            yield text.strip().encode()
        if file.suffix == ".key":
            yield bytes.fromhex(text)


class MachineCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder, self.numbers = Path(folder.name).resolve(), itertools.count()
        self.keys, self.toll = self.folder / "keys", self.folder / "toll"
        patch = mock.patch.dict(os.environ)
        patch.start()
        self.addCleanup(patch.stop)
        self.new_machine()

    def new_machine(self):
        home = self.folder / f"machine-{next(self.numbers)}"
        os.environ["XDG_STATE_HOME"] = str(home)
        self.state = home / "pairgate"

    def daemon(self, program, *words, before=()):
        log = self.folder / f"{next(self.numbers)}.log"
        daemon = Daemon([*before, PROGRAMS / program, *words], log)
        self.addCleanup(daemon.kill)
        return daemon

    def serve_keys(self, *words, data=None, **options):
        return self.daemon("pairgated", "--data", data or self.keys, *words, **options)

    def toll_words(self, data=None):
        signer = ["--pairgated-profile", self.keys / "admin.toml"]
        return ["serve", "--data", data or self.toll, *signer, "--console", "127.0.0.1:0"]

    def serve_toll(self, *words, data=None):
        return self.daemon("pairgate-toll", *self.toll_words(data), *words)

    def run_program(self, program, *words, status=0, stdin=""):
        """What it printed, on both streams."""
        argv = [*map(str, [PROGRAMS / program, *words])]
        result = subprocess.run(argv, input=stdin, capture_output=True, timeout=PATIENCE, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr

    def maintain(self, *words, data=None, **options):
        return self.run_program("pairgated", "--data", data or self.keys, *words, **options)

    def refusal(self, *words, **options):
        return self.maintain("--listen", "127.0.0.1:0", *words, status=2, **options)

    def ask(self, *words, data=None, **options):
        profile = (data or self.keys) / "admin.toml"
        return self.run_program("pairgate", "--profile", profile, *words, **options)

    def operate(self, *words, data=None, **options):
        profile = (data or self.toll) / "admin.toml"
        return self.run_program("pairgate-toll", "--profile", profile, *words, **options)

    def sign(self, **options):
        return json.loads(self.ask("--json", "sign", "k", "--message", "00", **options))

    def make_key(self):
        self.ask("key", "create", "k", "--purpose", "sign")
        return self.sign()

    def key_of(self, data):
        return Path(re.search('key_place = "(.*)"', (data / "vault.toml").read_text())[1])

    def copy(self, place):
        return shutil.copytree(place, self.folder / f"copy-{next(self.numbers)}", symlinks=True)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def logged(self, daemon, text):
        self.until(lambda: text in daemon.log.read_text())
        return daemon.log.read_text()

    def assert_worthless(self, *places, more=()):
        wanted = [*secrets_in(files_of(self.state / "keys") + files_of(self.state / "servers"))]
        self.assertGreaterEqual(len(wanted), 3)
        for file in itertools.chain(*map(files_of, places)):
            content = file.read_bytes()
            for secret in b"PRIVATE KEY", *wanted, *more:
                self.assertFalse(secret in content, f"{file} holds {secret[:12]}")
