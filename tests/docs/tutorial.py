"""Runs a tutorial's commands as its reader would, and compares what they print with the page.

The words after a block's opening fence say what it is:

    sh                 Commands. They must succeed, and print what the next block shows, or nothing.
    sh install         The build, which is not run. Only the first block can be this.
    LANGUAGE file=NAME A file for the reader to save.
    text               Output. `…` stands for any text, and on a line by itself for any lines.
    text varying       The same, but its figures may differ too.
"""

import contextlib
import functools
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pages import ROOT, blocks

ADDRESS = re.compile(r"127\.0\.0\.1:\d+")
FIGURE = r"\d+(?:[,.]\d+)*(?: (?:µs|ms|s)\b)?"


class TutorialError(Exception):
    pass


def tidy(text):
    """Drops blank lines, the width of columns, and the ports that the servers picked."""
    lines = (" ".join(line.split()) for line in ADDRESS.sub("ADDRESS", text).splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def matches(shown, printed, varying=False):
    def settled(text):
        # A dash stands in a table for a figure that is withheld.
        return re.sub(rf"(?<!\S)(?:{FIGURE}|-)(?!\w)", "#", tidy(text)) if varying else tidy(text)

    pattern = "".join(
        r"(?:.*\n)*" if line == "…" else ".+".join(map(re.escape, line.split("…"))) + "\n"
        for line in settled(shown).splitlines()
    )
    return re.fullmatch(pattern, settled(printed)) is not None


class Terminal:
    """One Bash, with a home of its own, in a folder that looks like a built copy of the source."""

    def __init__(self, folder, programs, patience):
        self.folder, self.patience = folder, patience
        source, home = folder / "pairgate", folder / "home"
        home.mkdir()
        (source / "build").mkdir(parents=True)
        (source / "build/bin").symlink_to(programs)
        (source / "build/python").symlink_to(programs.parent / "python")
        for name in ("docs", "proto"):
            (source / name).symlink_to(ROOT / name)

        environment = {
            "HOME": str(home),
            "LC_ALL": "C.UTF-8",
            # This Python is the one that the package was built for.
            "PATH": f"{Path(sys.executable).parent}:{os.defpath}",
            "PYTHONDONTWRITEBYTECODE": "1",
            # A command that is given no profile fails, and does not dial a default address.
            "PAIRGATE_PROFILE": str(folder / "no-profile"),
            "PAIRGATE_TOLL_PROFILE": str(folder / "no-profile"),
        }
        self.log = folder / "output"
        with self.log.open("ab") as log:
            self.shell = subprocess.Popen(
                ["bash", "-e", "-o", "pipefail"],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=source,
                env=environment,
                start_new_session=True,
            )
        # Should this process be killed, the shell reads to the end and takes its servers along.
        self.shell.stdin.write(b"trap 'kill 0' EXIT\n")

    def close(self):
        # The shell is not reaped before this, so its group's id cannot have gone to another.
        os.killpg(self.shell.pid, signal.SIGKILL)
        self.shell.communicate()

    def ended(self):
        return os.waitid(os.P_PID, self.shell.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def run(self, commands, is_right):
        """Commands that end with `&` are given time to print what `is_right` waits for."""
        script, done = self.folder / "block.sh", self.folder / "done"
        script.write_text(commands, encoding="utf-8")
        done.unlink(missing_ok=True)
        start = self.log.stat().st_size
        line = f". {shlex.quote(str(script))} </dev/null; : >{shlex.quote(str(done))}\n"
        self.shell.stdin.write(line.encode())
        self.shell.stdin.flush()

        deadline = time.monotonic() + self.patience
        while True:
            finished, ended = done.exists(), self.ended()
            printed = self.log.read_bytes()[start:].decode(errors="replace")
            if finished and is_right(printed):
                return
            if ended:
                raise TutorialError(f"failed, after printing:\n{printed}")
            if finished and not commands.rstrip().endswith("&"):
                raise TutorialError(f"printed something else:\n{printed}")
            if time.monotonic() > deadline:
                raise TutorialError(f"timed out, after printing:\n{printed}")
            time.sleep(0.02)


def steps(page):
    """Yields each step's line, its commands, the output that is shown, and whether that varies."""
    waiting = blocks(page)
    if waiting and waiting[0].info == ["sh", "install"]:
        del waiting[0]
    while waiting:
        block = waiting.pop(0)
        match block.info:
            case ["sh"]:
                # Each server picks a free port, and its profiles lead the commands there.
                commands = ADDRESS.sub("127.0.0.1:0", block.text)
                if waiting and waiting[0].info in (["text"], ["text", "varying"]):
                    output = waiting.pop(0)
                    yield block.line, commands, output.text, "varying" in output.info
                else:
                    yield block.line, commands, "", False
            case [_, option] if option.startswith("file="):
                name = shlex.quote(option.removeprefix("file="))
                yield block.line, f"printf %s {shlex.quote(block.text)} >{name}\n", "", False
            case _:
                raise TutorialError(f"the block at line {block.line} would go unchecked")


def follow(page, programs, patience=120):
    """Raises TutorialError at the first block that fails, or prints what the page does not show."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Terminal(Path(folder), programs, patience)) as terminal,
    ):
        for line, commands, shown, varying in steps(page):
            try:
                terminal.run(commands, functools.partial(matches, shown, varying=varying))
            except TutorialError as error:
                raise TutorialError(f"the block at line {line} {error}") from None
