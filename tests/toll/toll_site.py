"""A real pairgated and a real toll server, on free loopback ports."""

import importlib
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["PAIRGATE_PROGRAMS"]).resolve()
SAMPLE_TARIFF = Path(__file__).resolve().parents[2] / "toll/protocol/sample-tariff.toml"
PATIENCE = 120  # seconds; it only turns a hang into a failure
DAWN = 2_000_073_600  # 2033-05-19T00:00:00Z, a Thursday
DAY = 86_400

os.environ.pop("PAIRGATE_TOLL_PROFILE", None)


def self_contained(profile):
    """Its text, with the certificate and the key that it names now."""

    def inline(found):
        return f'{found[1]} = """\n{Path(found[2]).read_text()}"""'

    return re.sub(r'(certificate|private_key)_file = "(.*)"', inline, profile.read_text())


def make_clear_ca(data):
    """Makes a new data folder an old one, by a CA's key as the first release kept it."""
    data.mkdir(mode=0o700, exist_ok=True)
    (data / "tls").mkdir(mode=0o700)
    key = ["openssl", "genpkey", "-algorithm", "EC", "-pkeyopt", "ec_paramgen_curve:P-256"]
    subprocess.run([*key, "-out", data / "tls/ca-key.pem"], check=True, umask=0o077)


class Daemon:
    """A program that prints where it listens. It keeps its port when it is started again."""

    def __init__(self, argv, log):
        self.argv, self.log, self.address = [*map(str, argv)], log, "127.0.0.1:0"
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            argv = [*self.argv, "--listen", self.address]
            self.process = subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=log)
        line = self.process.stdout.readline().decode()
        if not line.startswith("listening on "):
            self.kill()
            raise RuntimeError(f"{argv[0]} did not start: {self.log.read_text()}")
        self.address = line.split()[-1]

    def kill(self):
        with self.process:
            self.process.kill()


class SiteCase(unittest.TestCase):
    """With `tls` the site runs on the real clock, and otherwise on one that the test sets."""

    tls = False

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.clock = self.folder / "clock"
        self.set_time(DAWN)
        self.mode = [] if self.tls else ["--insecure", "--clock-file", self.clock]
        self.open_site()

    def open_site(self):
        if server := os.environ.get("PAIRGATE_TEST_POSTGRES"):
            self.mode += ["--database", importlib.import_module("postgres").new_database(server)]
        self.signer = self.daemon("pairgated", "--data", self.folder / "keys", *self.mode)
        self.data = self.folder / "toll"
        self.server = self.serve()
        plain = ["--server", self.server.address, "--insecure"]
        self.flags = ["--profile", self.data / "admin.toml"] if self.tls else plain

    def daemon(self, program, *words):
        daemon = Daemon([PROGRAMS / program, *words], self.folder / f"{program}.log")
        self.addCleanup(daemon.kill)
        return daemon

    def serve(self, *words):
        """Another toll server, on the same data folder."""
        profile = ["--pairgated-profile", self.folder / "keys/admin.toml"]
        signer = profile if self.tls else ["--pairgated", self.signer.address]
        return self.daemon(
            "pairgate-toll", "serve", "--data", self.data, *signer, *self.mode, *words
        )

    def set_time(self, seconds):
        self.clock.with_suffix(".new").write_text(str(seconds))
        self.clock.with_suffix(".new").rename(self.clock)

    def command(self, *words, via=None):
        flags = self.flags if via is None else via
        return [*map(str, [PROGRAMS / "pairgate-toll", *flags, *words])]

    def cli(self, *words, status=0, stdin=b"", via=None):
        argv = self.command(*words, via=via)
        result = subprocess.run(argv, input=stdin, capture_output=True, timeout=PATIENCE)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def rows(self, *words, **options):
        lines = self.cli("--json", *words, **options).stdout.splitlines()
        return [json.loads(line) for line in lines]
