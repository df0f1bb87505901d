"""What the makers and the tests of samples share: a folder, a clock, and the real programs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

TESTS = Path(__file__).resolve().parents[1]
SAMPLES = TESTS / "compat/samples"
PROGRAMS = Path(os.environ.setdefault("PAIRGATE_PROGRAMS", str(TESTS.parent / "build/bin")))
sys.path += [str(TESTS / "toll"), str(TESTS / "toll/reader"), str(TESTS / "support")]
sys.path.append(str(PROGRAMS.resolve().parent / "python"))

from toll_site import DAWN, PATIENCE, SiteCase  # noqa: E402

__all__ = ["DAWN", "PROGRAMS", "SAMPLES", "Workshop", "cut_to", "for_each_sample", "samples_of"]

for name in "PAIRGATE_PROFILE", "PAIRGATE_WRAPPING_KEY", "PAIRGATE_PASSPHRASE":
    os.environ.pop(name, None)


def samples_of(kind):
    """The oldest first."""
    return sorted((SAMPLES / kind).iterdir(), key=lambda folder: int(folder.name))


def for_each_sample(kind):
    """Puts a class for each sample of that kind in the place of the decorated one."""

    def multiply(checks):
        module = sys.modules[checks.__module__]
        for sample in samples_of(kind):
            name = f"{checks.__name__}{sample.name}"
            setattr(
                module,
                name,
                type(name, (checks,), {"sample": sample, "__module__": module.__name__}),
            )

    return multiply


def cut_to(actual, recorded):
    """Without the members that a later release has added."""
    if isinstance(actual, dict) and isinstance(recorded, dict):
        return {name: cut_to(actual[name], recorded[name]) for name in recorded if name in actual}
    if isinstance(actual, list) and isinstance(recorded, list) and len(actual) == len(recorded):
        return list(map(cut_to, actual, recorded))
    return actual


class Workshop(SiteCase):
    """It starts no server by itself. A test works on a copy of its `sample`."""

    sample = None
    wrapping_keys = "*/vault.toml", "state/pairgate/keys/*.key"  # for keep()
    maxDiff = None

    def open_site(self):
        self.record = {}
        machine = mock.patch.dict(os.environ, XDG_STATE_HOME=str(self.folder / "state"))
        machine.start()
        self.addCleanup(machine.stop)
        if self.sample:
            self.open_sample()
            self.record = json.loads((self.folder / "record.json").read_text())

    def open_sample(self):
        self.copy_in(self.sample, self.folder)

    def copy_in(self, sample, folder):
        shutil.copytree(sample, folder, dirs_exist_ok=True)
        for path in folder, *folder.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)  # git does not keep these

    def start_signer(self, *words):
        words = *self.mode, *words
        self.signer = self.daemon("pairgated", "--data", self.folder / "keys", *words)
        self.to_signer = ["--server", self.signer.address, "--insecure"]

    def stop(self, daemon):
        daemon.process.terminate()
        self.assertEqual(daemon.process.wait(PATIENCE), 0)

    def run_program(self, name, *words, status=0, stdin=b""):
        """It runs in the folder."""
        argv = [PROGRAMS.resolve() / name, *map(str, words)]
        result = subprocess.run(
            argv, input=stdin, capture_output=True, cwd=self.folder, timeout=PATIENCE
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def program(self, *words, **options):
        return self.run_program(*words, **options).stdout

    def pairgate(self, *words, via=None, **options):
        flags = self.to_signer if via is None else via
        lines = self.program("pairgate", "--json", *flags, *words, **options).splitlines()
        return [json.loads(line) for line in lines]

    def record_views(self, show, *commands):
        """Notes what each command prints, for the tests to compare."""
        self.record["views"] = {command: show(*command.split()) for command in commands}

    def assert_same_views(self, show):
        for command, recorded in self.record["views"].items():
            with self.subTest(command):
                self.assertEqual(cut_to(show(*command.split()), recorded), recorded)

    def keep(self, *patterns):
        """Ends the making of a sample, which goes into the new folder `self.target`."""
        (self.folder / "record.json").write_text(json.dumps(self.record, indent=1) + "\n")
        for pattern in "record.json", *patterns:
            files = list(self.folder.glob(pattern))
            self.assertTrue(files, pattern)
            for file in files:
                self.assertFalse(Path(f"{file}-wal").exists(), f"{file} is still open")
                place = self.target / file.relative_to(self.folder)
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, place)
