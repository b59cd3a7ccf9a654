"""Panels and views draw result objects. They pass a run on, but never look inside it.

The import contracts keep them from the engine and from numpy, but cannot see attributes.
"""

import ast
from pathlib import Path

import pytest

import workbench.ui

UI = Path(workbench.ui.__file__).parent
MODULES = sorted([*UI.glob("panels/**/*.py"), *UI.glob("views/**/*.py")])

OPAQUE = {"run", "problem", "history", "searched"}
INTERNALS = {"problem", "histories", "results", "_problem", "_history", "_run"}


def name_of(node):
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def reaches_inside(source):
    reaches = []
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.Attribute):
            continue
        owner = name_of(node.value)
        is_passed_on = (owner, node.attr) == ("session", "problem")
        if owner in OPAQUE or (node.attr in INTERNALS and not is_passed_on):
            reaches.append(ast.unparse(node))
    return reaches


@pytest.mark.parametrize(
    "code", ["run.y", "self.trainer.run.members", "live.problem", "session.problem.data"]
)
def test_the_check_sees_a_reach(code):
    assert reaches_inside(code) == [code]


def test_no_panel_or_view_looks_inside_a_run():
    assert len(MODULES) > 30
    reaches = {path: reaches_inside(path.read_text(encoding="utf-8")) for path in MODULES}
    assert {path: code for path, code in reaches.items() if code} == {}
