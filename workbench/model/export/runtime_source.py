"""The runtime's modules as the one text that an export carries."""

from __future__ import annotations

import ast
import posixpath
from functools import cache
from importlib import resources

from workbench import runtime

OPENING = """\
from __future__ import annotations

import sys
import types

# A dataclass cannot be defined unless its module is listed, and this text may be run without one.
_STAND_IN = types.ModuleType(__name__)
sys.modules.setdefault(__name__, _STAND_IN)
"""
ENDING = """\
if sys.modules.get(__name__) is _STAND_IN:
    del sys.modules[__name__]
"""


@cache
def runtime_source() -> str:
    """`predictor` and all that it imports, without their imports of each other."""
    texts: dict[str, str] = {}
    _gather("predictor", texts)
    return "\n\n".join([OPENING, *texts.values(), ENDING])


def _gather(module: str, texts: dict[str, str]) -> None:
    """Add a module's text after those of the modules that it imports."""
    if module in texts:
        return
    source = resources.files(runtime).joinpath(f"{module}.py").read_text(encoding="utf-8")
    dropped_lines: set[int] = set()
    for statement in ast.parse(source).body:
        if not isinstance(statement, ast.ImportFrom):
            continue
        if statement.level:
            _gather(_imported_module(statement, importer=module), texts)
        if statement.level or statement.module == "__future__":
            last_line = statement.end_lineno or statement.lineno
            dropped_lines.update(range(statement.lineno, last_line + 1))
    lines = enumerate(source.split("\n"), start=1)
    texts[module] = "\n".join(line for number, line in lines if number not in dropped_lines)


def _imported_module(statement: ast.ImportFrom, importer: str) -> str:
    """Its path within the runtime, such as "reading/cells"."""
    upwards = [".."] * statement.level
    downwards = (statement.module or "").split(".")
    return posixpath.normpath(posixpath.join(importer, *upwards, *downwards))
