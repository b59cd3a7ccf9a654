"""Proving an export in a separate process that cannot import this package."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from workbench.engine.trees.walk import answer_lowered
from workbench.model.resources import resource
from workbench.model.run import Run
from workbench.runtime.errors import UserError

ROWS = 500
FROZEN_FLAG = "--check-export"  # the stand-alone app has no python to call, so it calls itself


def verify(run: Run, files: dict[Path, bytes]) -> int:
    problem = run.problem
    chosen = np.arange(0, len(problem.rows), 1 + len(problem.rows) // ROWS)
    columns = [problem.table.column(spec["name"]) for spec in problem.inputs]
    cells = {
        c.name: (c.values[problem.rows[chosen]] if c.type == "number" else c.texts(problem.rows[chosen])).tolist()
        for c in columns
    }
    with tempfile.TemporaryDirectory() as folder:
        for path, content in files.items():
            (
                model := Path(folder, "model" + {".py": ".py", ".npz": ".npz"}.get(path.suffix.lower(), ".pkl"))
            ).write_bytes(content)
        script = [FROZEN_FLAG] if getattr(sys, "frozen", False) else ["-P", str(resource("check_export.py"))]
        done = subprocess.run(
            [sys.executable, *script, str(model)],
            input=json.dumps(cells).encode(),
            capture_output=True,
            cwd=folder,
            check=False,
        )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise UserError(f"The export did not load in a separate Python ({reason}), so nothing was written.")
    said, expected = json.loads(done.stdout), answer_lowered(run.model, problem.data.X[chosen])
    agrees = np.allclose(said["values"], expected.values, rtol=1e-6, atol=1e-8)
    if expected.labels is not None:
        labels = [*problem.labels(), None]
        agrees = agrees and said["labels"] == [labels[at] for at in expected.labels]
    if not agrees:
        raise UserError(
            "The export predicted differently from the trained model, so nothing was written. Please report this."
        )
    return len(chosen)
