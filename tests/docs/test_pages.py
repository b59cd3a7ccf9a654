"""What the manual refers to is there: pages, headings, flags, controls and tests."""

import ast
import re
from collections import defaultdict

import pytest

from tests.docs.pages import PAGES, ROOT, prose_of, text_of
from workbench.cli.arguments import COMMANDS, parse_command
from workbench.model.design.reference import reference_page

LOCAL_LINK = re.compile(r"\]\(([^):#]*)(?:#([^)]*))?\)")
FLAG = re.compile(r"`(--[a-z-]+)")
COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
SOURCE_FILES = sorted(ROOT.glob("workbench/**/*.py"))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each as the file and the anchor that it leads to."""
    path = ROOT / page
    return [
        ((path.parent / target).resolve() if target else path.resolve(), anchor)
        for target, anchor in LOCAL_LINK.findall(prose_of(page))
    ]


def test_the_page_of_blocks_is_current():
    assert text_of("docs/reference/blocks.md") == reference_page()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), target.name


def test_every_page_and_picture_is_linked_to():
    linked = {target for page in PAGES for target, _ in links_of(page)}
    files = [*ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/**/*.png")]
    assert [file.name for file in files if file.resolve() not in linked] == []


def test_the_pages_that_the_code_names_are_there():
    named = {page for file in SOURCE_FILES for page in re.findall(r"docs/\S+\.md", text_of(file))}
    assert named - set(PAGES) == set()


@pytest.mark.parametrize("page", ["architecture.md", "extending.md", "project-format.md"])
def test_the_modules_and_names_that_a_page_gives_are_in_the_code(page):
    files = [*SOURCE_FILES, *ROOT.glob("packaging/*.py"), *ROOT.glob("tests/**/*.py")]
    paths = " ".join(file.as_posix() for file in files)
    words = set(re.findall(r"\w+", " ".join(text_of(file) for file in files)))
    prose = prose_of(f"docs/{page}")
    modules = re.findall(r"([\w/]+\.py)`", prose)
    names = re.findall(r"\w+", " ".join(re.findall(r"`([\w.]+)`", prose)))
    assert [module for module in modules if f"/{module}" not in paths] == []
    assert set(names) - words == set()


def test_the_flags_are_the_command_lines(capsys):
    for command in COMMANDS:
        with pytest.raises(SystemExit):
            parse_command([command, "--help"])
    known = set(re.findall(r"--[a-z-]+", capsys.readouterr().out + text_of("packaging/launch.py")))
    pages = [page for page in PAGES if page != "docs/performance.md"]
    assert {flag for page in pages for flag in FLAG.findall(prose_of(page))} - known == set()


def test_the_guides_bold_words_are_in_the_window():
    source = "".join(text_of(file) for file in SOURCE_FILES).replace("&", "").replace(";;", '"')
    guides = prose_of("docs/guide.md") + prose_of("resources/guide.md")
    names = set(re.findall(r"\*\*(.+?)\*\*", guides))
    assert {name for name in names if f'"{name}' not in source} == set()


def test_every_claim_about_scores_names_its_tests():
    """A paragraph has one comment, and a list or a table has one for each item or row."""
    for part in text_of("docs/scores.md").split("\n\n"):
        if part.startswith("#"):
            continue
        n_items = len(re.findall(r"^(?:- |\| )", part, re.MULTILINE))
        n_claims = n_items - 1 if part.startswith("|") else max(n_items, 1)
        assert len(COMMENT.findall(part)) == n_claims, part


def functions_in(file_name):
    trees = [ast.parse(text_of(file)) for file in ROOT.glob(f"tests/**/{file_name}")]
    return {node.name for tree in trees for node in tree.body if isinstance(node, ast.FunctionDef)}


def test_the_tests_that_the_claims_name_are_there():
    """A comment has a file's name, then tests in it, and so on."""
    named = defaultdict(set)
    for comment in COMMENT.findall(text_of("docs/scores.md")):
        _, *parts = re.split(r"(\w+\.py)", comment)
        assert parts, comment
        for file_name, tests in zip(parts[::2], parts[1::2], strict=True):
            assert tests.split(), comment
            named[file_name].update(tests.split())
    for file_name, tests in named.items():
        assert tests - functions_in(file_name) == set(), file_name
