"""Proving an export in a separate process that cannot import this package."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from workbench.data.writing.write_errors import temporary_folder_error
from workbench.engine.trees.walk import answer_compiled
from workbench.model.problem.problem import Problem
from workbench.model.resources import resource
from workbench.model.training.run import Run
from workbench.runtime.answer import Answer, Array, PlainRecord
from workbench.runtime.errors import UserError

ROWS_TO_COMPARE = 500
FROZEN_FLAG = "--check-export"  # the stand-alone app has no python to call, so it calls itself


def verify(run: Run, files: dict[Path, bytes]) -> int:
    """Raises unless `files` predict as the run does. Returns the number of rows compared."""
    problem = run.problem
    rows = rows_to_compare(problem)
    exported = _score_elsewhere(files, cells_of(problem, rows))
    X = problem.data.with_exposure(problem.as_new_rows(rows), rows)
    expected = answer_compiled(run.model, X)
    if not _agrees(exported, expected, problem):
        raise UserError(
            "The export predicted differently from the trained model, so nothing was written. "
            "Please report this."
        )
    return len(rows)


def rows_to_compare(problem: Problem) -> Array:
    return np.arange(0, len(problem.rows), 1 + len(problem.rows) // ROWS_TO_COMPARE)


def cells_of(problem: Problem, rows: Array) -> dict[str, list[float | str]]:
    """What a user would pass to the export for those rows of the dataset."""
    table_rows = problem.rows[rows]
    cells = {}
    for name in problem.pipeline.readers:
        column = problem.table.column(name)
        if column.type == "number":
            cells[name] = column.values[table_rows].tolist()
        else:
            cells[name] = column.texts(table_rows).tolist()
    return cells


def _agrees(exported: PlainRecord, expected: Answer, problem: Problem) -> bool:
    if not np.allclose(exported["values"], expected.values, rtol=1e-6, atol=1e-8):
        return False
    if expected.labels is None:
        return True
    labels = [*problem.labels(), None]  # ABSTAIN is -1
    return exported["labels"] == [labels[position] for position in expected.labels]


def _checking_command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, FROZEN_FLAG]
    return [sys.executable, "-P", str(resource("check_export.py"))]


def _write_copies(files: dict[Path, bytes], folder: str) -> Path:
    """Returns the file to load. The names are fixed, since the script goes by the suffix."""
    names = ["model.pkl"] if len(files) == 1 else ["model.py", "model.npz"]
    for name, content in zip(names, files.values(), strict=True):
        Path(folder, name).write_bytes(content)
    return Path(folder, names[0])


def _score_elsewhere(files: dict[Path, bytes], cells: dict[str, list[float | str]]) -> PlainRecord:
    """The export's "values" and "labels", as resources/check_export.py prints them."""
    with ExitStack() as cleanup:
        try:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            copy = _write_copies(files, folder)
        except OSError as error:
            destination = next(iter(files))
            raise temporary_folder_error(destination, error) from None
        process = subprocess.run(
            [*_checking_command(), str(copy)],
            input=json.dumps(cells).encode(),
            capture_output=True,
            cwd=folder,
            check=False,
        )
    if process.returncode:
        traceback = process.stderr.decode(errors="replace").strip()
        reason = traceback.split("\n")[-1]
        raise UserError(
            f"The export did not load in a separate Python ({reason}), so nothing was written."
        )
    return json.loads(process.stdout)
