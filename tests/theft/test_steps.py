"""The steps in deploy/README.md leave no secret where git or an image's build would take it."""

import fnmatch
import os
import re
import shutil
import subprocess
from pathlib import Path

from machine import MachineCase, files_of
from toll_site import PATIENCE

PROJECT = Path(__file__).resolve().parents[2]


def is_left_out_of_the_image(path):
    patterns = (PROJECT / "deploy/Dockerfile.dockerignore").read_text().split()
    return any(
        fnmatch.fnmatch(str(part), each) for part in (path, *path.parents) for each in patterns
    )


class Steps(MachineCase):
    def follow(self, heading):
        """The files that the steps write in the checkout, and in the home."""
        checkout, home, tools = (self.folder / name for name in ("checkout", "home", "tools"))
        (checkout / "deploy").mkdir(parents=True)
        for name in ".gitignore", "deploy/.gitignore":
            shutil.copy(PROJECT / name, checkout / name)
        home.mkdir()
        tools.mkdir()
        for name in "docker", "kubectl", "pairgate":
            (tools / name).symlink_to(shutil.which("echo"))
        before = set(files_of(checkout))

        section = (PROJECT / "deploy/README.md").read_text().split(f"## {heading}\n")[1]
        steps = re.search(r"```sh\n(.*?)```", section, re.S)[1]
        machine = {"HOME": str(home), "PATH": f"{tools}:{os.environ['PATH']}"}
        self.options = {"cwd": checkout, "env": machine, "capture_output": True}
        subprocess.run(["bash", "-ec", steps], check=True, timeout=PATIENCE, **self.options)
        written = {file.relative_to(checkout) for file in set(files_of(checkout)) - before}
        return written, {file.name for file in files_of(home)}

    def test_compose_writes_only_what_both_ignore(self):
        written, _ = self.follow("Compose")
        self.assertEqual({file.name for file in written}, {".env", "wrapping.key", "admin.toml"})
        subprocess.run(["git", "init"], check=True, **self.options)
        for file in *written, Path("deploy/compose.yaml"):
            is_ignored = (
                subprocess.run(["git", "check-ignore", file], **self.options).returncode == 0
            )
            self.assertEqual((is_ignored, is_left_out_of_the_image(file)), (file in written,) * 2)

    def test_kubernetes_writes_nothing_in_the_checkout(self):
        self.assertEqual(self.follow("Kubernetes"), (set(), {"wrapping.key", "admin.toml"}))
