"""The tutorials work as they are written, and the runner notices one that does not."""

import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from pages import ROOT
from tutorial import TutorialError, follow, matches

PROGRAMS = Path(os.environ["PAIRGATE_PROGRAMS"]).resolve()
TUTORIALS = ROOT / "docs/tutorials"


def read(name):
    return (TUTORIALS / name).read_text(encoding="utf-8")


class Tutorials(unittest.TestCase):
    def test_none_is_left_out(self):
        names = {page.name for page in TUTORIALS.glob("*.md")}
        self.assertEqual(names, {"load-test.md", "tokens.md", "tolling-backend.md"})

    def test_readme(self):
        follow((ROOT / "README.md").read_text(encoding="utf-8"), PROGRAMS)

    def test_load_test(self):
        follow(read("load-test.md"), PROGRAMS)

    def test_tokens(self):
        follow(read("tokens.md"), PROGRAMS)

    def test_tolling_backend(self):
        probe = "/usr/bin/python3 -c 'import grpc, google.protobuf, tomli'"
        if subprocess.run(probe, shell=True, capture_output=True).returncode != 0:
            reason = "the tolling tutorial needs python3-grpcio, python3-protobuf and python3-tomli"
            if "CI" in os.environ:
                self.fail(reason)
            print(f"\nSKIPPED: {reason}")
            self.skipTest(reason)
        follow(read("tolling-backend.md"), PROGRAMS)


class PlantedFaults(unittest.TestCase):
    def assert_refused(self, page, complaint, **options):
        with self.assertRaisesRegex(TutorialError, complaint):
            follow(page, PROGRAMS, **options)

    def test_wrong_output_in_a_real_tutorial(self):
        page = read("tokens.md").replace("order-2: refused, already_spent", "order-2: paid")
        self.assert_refused(page, "(?s)printed something else.*order-2: refused")

    def test_wrong_command_in_a_real_tutorial(self):
        page = read("tokens.md").replace("--purpose token", "--purpose tickets")
        self.assert_refused(page, "failed")

    def test_failure_before_a_blocks_last_command(self):
        self.assert_refused("```sh\nfalse | cat\ntrue\n```\n", "line 1 failed")

    def test_output_that_is_not_shown(self):
        self.assert_refused("```sh\necho warning >&2\n```\n", "printed something else")

    def test_blocks_that_would_not_be_run(self):
        for info in ("bash", "sh install", "python"):
            with self.subTest(info):
                self.assert_refused(f"```sh\ntrue\n```\n```{info}\nfalse\n```\n", "unchecked")

    def test_silent_server_is_noticed_and_ended(self):
        with tempfile.NamedTemporaryFile("r") as pid:
            page = (
                f"```sh\nsleep 600 &\necho $! >{pid.name}\n```\n"
                "```sh\nsleep 600 &\n```\n```text\nlistening\n```\n"
            )
            self.assert_refused(page, "line 5 timed out", patience=3)
            status = Path(f"/proc/{int(pid.read())}/status")
        deadline = time.monotonic() + 30
        try:
            while "zombie" not in status.read_text():
                self.assertLess(time.monotonic(), deadline, "a process was left running")
                time.sleep(0.02)
        except (FileNotFoundError, ProcessLookupError):
            pass

    def test_only_what_is_marked_may_differ(self):
        self.assertTrue(matches("at …\n…\nend", "at  noon\none\ntwo\n\nend\n"))
        self.assertFalse(matches("at …\nend", "at noon\none\nend\n"))
        self.assertFalse(matches("10 ms", "11 ms"))
        self.assertTrue(matches("p50 10 ms 3", "p50 - 1,024", varying=True))
        self.assertFalse(matches("p50 10 ms", "p99 10 ms", varying=True))
        self.assertFalse(matches("p50 10 ms", "p50 None ms", varying=True))
