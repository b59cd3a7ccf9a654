"""Finds the kinds of packed line that ruff has no rule for."""

import ast
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ("workbench", "packaging", "resources", "tests")


def assigns_unrelated_values(node):
    """`a, b = 1, 2`. A swap has to be one statement."""
    if not isinstance(node, ast.Assign) or not isinstance(node.value, ast.Tuple):
        return False
    target = node.targets[0]
    if not isinstance(target, ast.Tuple):
        return False
    assigned = sorted(ast.unparse(each) for each in target.elts)
    values = sorted(ast.unparse(each) for each in node.value.elts)
    return assigned != values


def multiplies_by_a_condition(node):
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Mult):
        return False
    return isinstance(node.left, ast.Compare) or isinstance(node.right, ast.Compare)


def nests_conditionals(node):
    if not isinstance(node, ast.IfExp):
        return False
    return isinstance(node.body, ast.IfExp) or isinstance(node.orelse, ast.IfExp)


FAULTS = (assigns_unrelated_values, multiplies_by_a_condition, nests_conditionals)


def faults_in(source):
    """Each as its line number and the name of its check."""
    nodes = ast.walk(ast.parse(source))
    return [(node.lineno, fault.__name__) for node in nodes for fault in FAULTS if fault(node)]


def faults_in_project():
    found = []
    for folder in FOLDERS:
        for path in sorted((ROOT / folder).rglob("*.py")):
            for line, fault in faults_in(path.read_text(encoding="utf-8")):
                found.append(f"{path.relative_to(ROOT)}:{line}: {fault}")
    return found
