"""A wrong clock leaves no certificate behind that locks clients out."""

import subprocess
from pathlib import Path

from machine import MachineCase
from toll_site import PATIENCE, PROGRAMS


class WrongClock(MachineCase):
    def serve_at(self, offset):
        (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
        self.set_clock(offset)
        faked = ["env", f"LD_PRELOAD={library}", f"FAKETIME_TIMESTAMP_FILE={self.folder}/offset"]
        faked += ["FAKETIME_NO_CACHE=1", "FAKETIME_DONT_FAKE_MONOTONIC=1"]
        return self.serve_keys(before=faked)

    def set_clock(self, offset):
        (self.folder / "next").write_text(offset)
        (self.folder / "next").rename(self.folder / "offset")

    def answers(self):
        argv = [PROGRAMS / "pairgate", "--profile", self.keys / "admin.toml", "key", "list"]
        return subprocess.run(argv, capture_output=True, timeout=PATIENCE).returncode == 0

    def test_a_jump_renews_nothing_and_certifies_nobody(self):
        server = self.serve_at("+0")
        stored = (self.keys / "tls/server.pem").read_text()
        self.set_clock("+400d")
        self.logged(server, "the clock has jumped")
        self.until(self.answers)
        credential = "caller", "credential", "admin", "--out", self.folder / "more.toml"
        self.assertIn("trust-clock", self.ask(*credential, status=3))
        self.set_clock("+0")
        self.until(self.answers)
        self.assertEqual((self.keys / "tls/server.pem").read_text(), stored)

    def test_a_first_start_that_is_ahead_or_behind_locks_nobody_out(self):
        for offset in "+400d", "+40y", "-400d", "-40y":
            with self.subTest(offset):
                self.keys = self.folder / offset
                server = self.serve_at(offset)
                self.set_clock("+0")
                self.logged(server, "the clock has jumped")
                self.until(self.answers)
                server.kill()
                self.serve_keys()
                self.until(self.answers)
