"""The real programs under a cap on memory, and what they used."""

import contextlib
import itertools
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections import namedtuple
from pathlib import Path

import meter

TESTS = Path(__file__).resolve().parents[1]
os.environ.setdefault("PAIRGATE_PROGRAMS", str(TESTS.parent / "build/bin"))
os.environ.pop("PAIRGATE_PROFILE", None)
sys.path += [str(TESTS / "toll"), str(TESTS / "toll/reader"), str(TESTS / "support")]

from toll_site import DAWN, PATIENCE, PROGRAMS, SAMPLE_TARIFF, SiteCase  # noqa: E402

MIB = 1 << 20
Usage = namedtuple("Usage", "cpu_seconds peak_mib")
Run = namedtuple("Run", "status out errors usage")


def endless(piece, start=""):
    """Input that goes on until its reader leaves, or a GiB has gone."""
    block = (piece * (65536 // len(piece) + 1)).encode()
    return itertools.chain([start.encode()], itertools.repeat(block, 16384))


def usage_of(process):
    """Of a server, since it started."""
    folder = Path(f"/proc/{process.pid}")
    ticks = map(int, (folder / "stat").read_text().rpartition(")")[2].split()[11:13])
    peak_kib = (folder / "status").read_text().partition("VmHWM:")[2].split()[0]
    return Usage(sum(ticks) / os.sysconf("SC_CLK_TCK"), int(peak_kib) / 1024)


def feed(pipe, blocks):
    with contextlib.suppress(BrokenPipeError), pipe:
        pipe.writelines(blocks)


class CappedCase(SiteCase):
    """Both servers run, and are capped too."""

    # The bound is for a runaway, at many times what a slow machine needs. It does not judge speed.
    cpu_seconds = 10

    def setUp(self):
        super().setUp()
        self.to_signer = ["--server", self.signer.address, "--insecure"]
        self.numbers = itertools.count()

    def daemon(self, program, *words):
        daemon = super().daemon(program, *words, "--threads", 2)
        meter.cap(daemon.process.pid, 6 * self.cpu_seconds)
        return daemon

    def file(self, content):
        path = self.folder / f"{next(self.numbers)}.input"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def announce(self, *words, tariff=SAMPLE_TARIFF):
        self.cli("period", "announce", "may", "--tariff", tariff, "--end", "2033-06-01", *words)

    def enrolled_unit(self, plate="B-PG 1"):
        """The options that name it."""
        sheet = f"plate,account,class,credit_limit\n{plate},fleet-1,car,100000\n"
        (row,) = self.rows("vehicles", "import", "-", stdin=sheet.encode())
        unit = ["--unit", self.folder / f"{next(self.numbers)}.unit", "--clock-file", self.clock]
        self.cli("vehicle", "enrol", *unit, "--code-file", "-", stdin=row["code"].encode())
        return unit

    def radio(self):
        """The options that send a unit's broadcasts to `self.ear`."""
        self.ear = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(self.ear.close)
        self.ear.bind(("127.0.0.1", 0))
        self.ear.settimeout(PATIENCE)
        return ["--radio", "{}:{}".format(*self.ear.getsockname())]

    def measure(self, program, *words, stdin=()):
        """`stdin` is blocks of bytes. A client is pointed at this case's server."""
        flags = {"pairgate": self.to_signer, "pairgate-toll": self.flags}.get(program, [])
        if "serve" in words or "--profile" in words or "--local" in words:
            flags = []
        report = self.folder / "usage"
        argv = [sys.executable, "-IS", meter.__file__, report, self.cpu_seconds]
        argv += [PROGRAMS / program, *flags, *words]
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                list(map(str, argv)),
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=errors,
                cwd=self.folder,
                start_new_session=True,
            )
            feeder = threading.Thread(target=feed, args=[process.stdin, stdin])
            feeder.start()
            try:
                status = process.wait(PATIENCE + 10 * self.cpu_seconds)
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, 9)
                feeder.join()
            out.seek(0)
            errors.seek(0)
            usage = Usage(*map(float, report.read_text().split()))
            return Run(status, out.read(), errors.read().decode(errors="replace"), usage)

    def passes(self, *words, status=0, mib=64, **options):
        run = self.measure(*words, **options)
        if os.environ.get("SHOW"):
            print("\n", str(words)[:150], run.status, run.usage, run.errors[:300], run.out[:100])
        self.assertEqual(run.status, status, run.errors[-1000:])
        self.assertLess(run.usage.peak_mib, mib)
        self.assertLess(run.usage.cpu_seconds, self.cpu_seconds)
        return run

    def refused(self, saying, *words, status=2, **options):
        with self.subTest(" ".join(map(str, words))[:200], saying=saying):
            run = self.passes(*words, status=status, **options)
            self.assertIn(saying, run.errors + run.out.decode(errors="replace"))
            self.assertLess(len(run.errors), 2000, "a refusal must not repeat a long input")


__all__ = ["DAWN", "MIB", "PATIENCE", "SAMPLE_TARIFF", "CappedCase", "endless", "usage_of"]
