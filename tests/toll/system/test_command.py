"""The command itself: its flags, its output, and what it leaves behind."""

import contextlib
import json
import os
import pty
import shlex
import signal
import subprocess
import time
import urllib.request
from pathlib import Path

from simulation import PATIENCE, SimulationCase, command
from toll_site import PROGRAMS, Daemon


def children_of(process):
    tasks = Path(f"/proc/{process.pid}/task")
    return [int(pid) for pid in (tasks / str(process.pid) / "children").read_text().split()]


def is_running(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


class Command(SimulationCase):
    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def start_long_run(self, temporary):
        environment = {**os.environ, "TMPDIR": str(temporary)}
        process = subprocess.Popen(
            command("--vehicles", 2000, "--separate"),
            env=environment,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.wait_until(lambda: any(temporary.glob("*/units/*")) or process.poll() is not None)
        children = children_of(process)
        self.assertEqual(len(children), 4)
        return process, children

    def test_a_terminal_gets_a_progress_bar_and_a_report(self):
        temporary = self.scratch()
        screen, terminal = pty.openpty()
        environment = {**os.environ, "TMPDIR": str(temporary)}
        shown = b""
        with subprocess.Popen(
            command("--vehicles", 4), stdout=terminal, stderr=terminal, env=environment
        ) as process:
            os.close(terminal)
            with open(screen, "rb", buffering=0) as stream, contextlib.suppress(OSError):
                while part := stream.read(4096):
                    shown += part
        self.assertEqual(process.returncode, 0, shown)
        self.assertRegex(shown.decode(), r"\r\[[#.]{24}\] \d+%")
        self.assertRegex(shown.decode(), r"honest bills wrong: +0")
        self.assertIn(b"The servers agree with the ground truth.", shown)
        self.assertEqual(list(temporary.iterdir()), [])

    def test_ctrl_c_leaves_nothing(self):
        temporary = self.scratch()
        process, children = self.start_long_run(temporary)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)
        self.assertEqual([pid for pid in children if is_running(pid)], [])
        self.assertEqual(list(temporary.iterdir()), [])

    def test_the_servers_die_with_it(self):
        process, children = self.start_long_run(self.scratch())
        process.kill()
        self.wait_until(lambda: not any(map(is_running, children)))

    def test_a_server_that_dies_by_itself_is_named(self):
        process, children = self.start_long_run(self.scratch())
        os.kill(children[0], signal.SIGKILL)
        self.assertEqual(process.wait(PATIENCE), 3)
        self.assertIn(b"pairgated has died", process.stderr.read())

    def test_pairgated_may_be_on_the_path(self):
        alone = self.lone_program()
        missing = self.run_it("--vehicles", 1, programs=alone, env={"PATH": str(alone)}, status=3)
        self.assertIn("beside pairgate-toll, or on the PATH", missing.stderr)
        self.run_it("--vehicles", 1, programs=alone, env={"PATH": str(PROGRAMS)})

    def test_the_kept_data_opens_in_the_console(self):
        kept = self.scratch() / "it's kept"
        signer, toll = map(
            shlex.split, self.simulate("--vehicles", 10, "--keep", kept)["console_commands"]
        )

        def start(words, **free_ports):
            at = words.index("--listen")
            del words[at : at + 2]
            for flag, address in free_ports.items():
                words[words.index(f"--{flag}") + 1] = address
            daemon = Daemon(words, kept / "again.log")
            self.addCleanup(daemon.kill)
            return daemon

        server = start(toll, pairgated=start(signer).address, console="127.0.0.1:0")
        url = server.process.stdout.readline().decode().removeprefix("console on ").strip()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
            self.assertIn(b"password", page.read())

        def rows(*words):
            flags = ["--server", server.address, "--insecure", "--json"]
            output = subprocess.check_output([PROGRAMS / "pairgate-toll", *flags, *words])
            return [json.loads(line) for line in output.splitlines()]

        self.assertEqual({case["state"] for case in rows("case", "list")}, {"open", "upheld"})
        self.assertEqual(rows("period", "list")[-1]["state"], "overdue")
        self.assertIn("not an empty folder", self.run_it("--keep", kept, status=2).stderr)

    def test_bad_flags_are_refused_by_name(self):
        for flag, value, cause in [
            ("--vehicles", "0", "from 1 to 10,000"),
            ("--vehicles", "10001", "from 1 to 10,000"),
            ("--vehicles", "", "from 1 to 10,000"),
            ("--scheme", "none", "no-record, time-bound, spot-record"),
            ("--suite", "g2-basic", "g1-basic, rsa"),
            ("--seed", "1.5", "whole number"),
            ("--loss", "2", "from 0 to 1"),
            ("--heard", "nan", "from 0 to 1"),
            ("--kinds", "silent,honest", "false-return"),
            ("--crashes", "1001", "from 0 to 1,000"),
            ("--server", "127.0.0.1:1", "its own servers"),
        ]:
            with self.subTest(flag=flag, value=value):
                self.assertIn(cause, self.run_it(flag, value, status=2).stderr)
