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
from workbench.model.resources import resource
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError

ROWS = 500
FROZEN_FLAG = "--check-export"  # the stand-alone app has no python to call, so it calls itself


def _score_elsewhere(files: dict[Path, bytes], cells: bytes) -> subprocess.CompletedProcess[bytes]:
    named = next(iter(files))
    suffixes = [".pkl"] if len(files) == 1 else [".py", ".npz"]
    script = ["-P", str(resource("check_export.py"))]
    if getattr(sys, "frozen", False):
        script = [FROZEN_FLAG]
    with ExitStack() as cleanup:
        try:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            for suffix, content in zip(suffixes, files.values(), strict=True):
                Path(folder, f"model{suffix}").write_bytes(content)
        except OSError as error:
            raise temporary_folder_error(named, error) from None
        command = [sys.executable, *script, str(Path(folder, f"model{suffixes[0]}"))]
        return subprocess.run(command, input=cells, capture_output=True, cwd=folder, check=False)


def verify(run: Run, files: dict[Path, bytes]) -> int:
    problem = run.problem
    chosen = np.arange(0, len(problem.rows), 1 + len(problem.rows) // ROWS)
    columns = [problem.table.column(name) for name in problem.pipeline.readers]
    cells = {
        c.name: (
            c.values[problem.rows[chosen]] if c.type == "number" else c.texts(problem.rows[chosen])
        ).tolist()
        for c in columns
    }
    done = _score_elsewhere(files, json.dumps(cells).encode())
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(
            f"The export did not load in a separate Python ({reason}), so nothing was written."
        )
    said, expected = (
        json.loads(done.stdout),
        answer_compiled(run.model, problem.as_new_rows(chosen)),
    )
    agrees = np.allclose(said["values"], expected.values, rtol=1e-6, atol=1e-8)
    if expected.labels is not None:
        labels = [*problem.labels(), None]
        agrees = agrees and said["labels"] == [labels[at] for at in expected.labels]
    if not agrees:
        raise UserError(
            "The export predicted differently from the trained model, so nothing was written. Please report this."
        )
    return len(chosen)
