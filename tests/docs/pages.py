"""The manual's pages, and the parts of them that tests check."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [
    "README.md",
    "resources/guide.md",
    *sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md")),
]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples_in(page):
    """Each as its language and its code."""
    return FENCED.findall(text_of(page))


def prose_of(page):
    return FENCED.sub("", text_of(page))
