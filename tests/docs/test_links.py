"""Whatever the docs point to exists, and so does whatever points to the docs."""

import re
import tempfile
import unittest
from pathlib import Path

from pages import ROOT, anchors, local_links

PARTS = ("client", "cmake", "common", "core", "deploy", "docs", "proto", "server", "tests", "toll")
SOURCES = {".cmake", ".cpp", ".hpp", ".proto", ".py", ".sh", ".toml", ".txt", ".yaml"}
PAGES = sorted([*ROOT.glob("*.md"), *(p for part in PARTS for p in (ROOT / part).rglob("*.md"))])

# A source file or a folder, from the root. Users' own files, such as toll/admin.toml, are neither.
SOURCE_PATH = re.compile(
    rf"(?<![\w/.$-])(?<!\]\()(?:{'|'.join(PARTS)})/(?:[\w.-]+/)*"
    r"(?:[\w.-]+\.(?:[ch]pp|py|sh|proto|cmake|txt|md|csv|map|cfg|yaml|binpb)\b|(?=`))"
)
# A pattern, and not a path.
NOT_IN_THE_SOURCE = {"tests/compat/samples/KIND/NUMBER/"}


def read(path):
    return path.read_text(encoding="utf-8")


def broken_links(page):
    for link in local_links(read(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(read(target))):
            yield link


def missing_paths(text):
    named = set(SOURCE_PATH.findall(text)) - NOT_IN_THE_SOURCE
    return sorted(path for path in named if not (ROOT / path).exists())


class Links(unittest.TestCase):
    maxDiff = None

    def assert_none(self, files, find):
        found = [f"{file.relative_to(ROOT)}: {each}" for file in files for each in find(file)]
        self.assertEqual(found, [])

    def test_links_and_anchors_resolve(self):
        self.assert_none(PAGES, broken_links)

    def test_source_paths_in_the_docs_exist(self):
        self.assert_none(PAGES, lambda page: missing_paths(read(page)))

    def test_pages_named_in_the_source_exist(self):
        files = [ROOT / "dev", ROOT / "pyproject.toml", ROOT / "CMakeLists.txt"]
        for part in PARTS:
            files += [file for file in (ROOT / part).rglob("*") if file.suffix in SOURCES]
        files.remove(Path(__file__).resolve())
        self.assert_none(
            files,
            lambda file: [p for p in missing_paths(read(file)) if p.startswith("docs/")],
        )

    def test_the_index_lists_every_page(self):
        index = ROOT / "docs/README.md"
        listed = {(index.parent / link.partition("#")[0]) for link in local_links(read(index))}
        self.assertEqual(set(index.parent.rglob("*.md")) - listed, {index})

    def test_planted_faults_are_found(self):
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "page.md"
            page.write_text(
                "# The `first` one's\n```sh\n# Comment\n```\n"
                "[a](#the-first-ones) [b](page.md#comment) [c](gone.md) [d](https://example.org)\n"
            )
            self.assertEqual(list(broken_links(page)), ["page.md#comment", "gone.md"])
        text = "`core/gone.hpp`, `server/gone/`, `tests/docs/`, and docs/gone.md."
        self.assertEqual(missing_paths(text), ["core/gone.hpp", "docs/gone.md", "server/gone/"])
