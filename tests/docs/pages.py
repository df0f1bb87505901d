"""Reads as much of Markdown as the docs use: fenced blocks, headings and links."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    line: int
    info: list[str]  # the words after the opening fence
    text: str


def blocks(page):
    return [
        Block(page.count("\n", 0, found.start()) + 1, found[1].split(), found[2])
        for found in FENCE.finditer(page)
    ]


def prose(page):
    return FENCE.sub("", page)


def anchors(page):
    """The headings' anchors, as GitHub makes them."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


def local_links(page):
    outside_code = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", outside_code) if "://" not in link]
