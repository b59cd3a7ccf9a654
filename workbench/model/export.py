"""A run's model as a file that needs only numpy and pandas, and the way back from such a file."""

from __future__ import annotations

import ast
import io
import json
import pickle
import platform
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench import __version__, runtime
from workbench.data.safe_writing import atomic_write, check_destination
from workbench.model.design_json import design_record
from workbench.model.run import Run
from workbench.model.soundness import check_model, nodes_in
from workbench.runtime.answer import Array, Node
from workbench.runtime.errors import UserError
from workbench.runtime.packing import replace_arrays
from workbench.runtime.predictor import Predictor, revive

FORMAT = 1
MODULE_ENDING = '''

def load(path=None):
    """The model, from the .npz file beside this one."""
    with np.load(path or os.path.splitext(__file__)[0] + ".npz", allow_pickle=False) as stored:
        return Predictor(restore_arrays(json.loads(stored["model"].tobytes()), stored.__getitem__))
'''


@cache
def runtime_source() -> str:
    """The runtime's modules as one, without their imports of each other."""
    parts = ["from __future__ import annotations\n\nimport json\n"]
    for name in runtime.MODULES:
        text = resources.files(runtime).joinpath(f"{name}.py").read_text(encoding="utf-8")
        internal = [
            n for n in ast.parse(text).body if isinstance(n, ast.ImportFrom) and (n.level or n.module == "__future__")
        ]
        dropped = {line for node in internal for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)}
        parts.append("\n".join(line for at, line in enumerate(text.split("\n"), start=1) if at not in dropped))
    return "\n\n".join(parts)


def plain_scores(scores: dict[str, float]) -> dict[str, float | None]:
    return {name: float(value) if np.isfinite(value) else None for name, value in scores.items()}


def holds_training_rows(model: Node) -> bool:
    return any(node["kind"] in ("neighbours", "kernel") for node in nodes_in(model))


def model_state(run: Run) -> Node:
    """All that scoring needs, in the product or outside it."""
    problem = run.problem
    reading = asdict(problem.table.reading)
    reading["target_clock"] = problem.target.clock
    return {
        "model": run.model,
        "inputs": list(problem.inputs),
        "classes": problem.labels(),
        "class_names": problem.class_names,
        "positive": problem.positive,
        "reading": {name: reading[name] for name in reading if name not in ("sheet", "sheets")},
        "metadata": {
            "format": FORMAT,
            "target": problem.setup.target,
            "task": problem.task,
            "rows": len(problem.rows),
            "design": design_record(run.design),
            "scores": plain_scores(run.result.scores),
            "contains_training_rows": holds_training_rows(run.model),
            "versions": {
                "workbench": __version__,
                "python": platform.python_version(),
                "numpy": np.__version__,
                "pandas": pd.__version__,
            },
        },
    }


def pickle_bytes(run: Run) -> bytes:
    return pickle.dumps(Predictor(model_state(run), runtime_source()), protocol=4)


def module_bytes(run: Run) -> tuple[bytes, bytes]:
    """A readable .py and its .npz, for places that forbid pickles."""
    arrays: dict[str, Any] = {}

    def store(array: Array) -> str:
        arrays[name := f"a{len(arrays)}"] = array
        return name

    description = json.dumps(replace_arrays(model_state(run), store)).encode()
    packed = io.BytesIO()
    np.savez_compressed(packed, model=np.frombuffer(description, dtype=np.uint8), **arrays)
    opening = '"""A model exported by Ensemble Workbench. Call load(), then predict(frame) on what it returns."""\n\n'
    return (opening + runtime_source() + MODULE_ENDING).encode(), packed.getvalue()


def export_paths(path: str | Path) -> list[Path]:
    """The named file, and for a .py the .npz beside it."""
    path = Path(path)
    return [path, path.with_suffix(".npz")] if path.suffix.lower() == ".py" else [path]


def export_files(run: Run, path: Path) -> dict[Path, bytes]:
    paths = export_paths(path)
    contents = [pickle_bytes(run)] if len(paths) == 1 else module_bytes(run)
    return dict(zip(paths, contents, strict=True))


def _holds_other_data(path: Path) -> bool:
    """Whether it is an archive, such as a project or a user's arrays, that no export wrote."""
    if not path.is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return "model.npy" not in archive.namelist()
    except (OSError, zipfile.BadZipFile):  # a damaged export is there to be replaced
        return False


def check_export_destination(path: str | Path, inputs: Sequence[str | Path]) -> None:
    named, *beside = export_paths(path)
    check_destination(named, inputs)
    for arrays in beside:
        check_destination(arrays, inputs)
        if _holds_other_data(arrays):  # the user did not name it, and was not asked about it
            raise UserError(
                f"{named.name} keeps its arrays in {arrays.name}, which holds other data "
                "that would be lost. Choose another name."
            )


def export_model(run: Run, path: str | Path) -> int:
    """Write the export once another process has shown that it predicts as the run does. Returns the rows compared."""
    from workbench.model.verification import verify

    inputs = [run.problem.table.path]
    check_export_destination(path, inputs)
    files = export_files(run, Path(path))
    compared = verify(run, files)
    # Both files of a pair are complete before either is renamed. The .py is renamed first.
    with ExitStack() as drafts:
        for name, content in reversed(files.items()):
            stream = drafts.enter_context(atomic_write(name, inputs))
            stream.write(content)
            stream.flush()
    return compared


def usage(path: str | Path) -> str:
    path = Path(path)
    if path.suffix.lower() == ".py":
        loading = f"import runpy\n\nmodel = runpy.run_path({path.name!r})['load']({path.with_suffix('.npz').name!r})"
    else:
        loading = f"import pickle\n\nwith open({path.name!r}, 'rb') as file:\n    model = pickle.load(file)"
    return f"{loading}\nrows = model.read_csv('new.csv')  # or any pandas DataFrame\nprint(model.predict(rows))"


class _StateReader(pickle.Unpickler):
    """Takes the model out of an export without running the source that it carries."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != ("builtins", "eval"):
            raise pickle.UnpicklingError(name)
        return lambda _loader, space: revive("", space["packed"])


def read_export(path: str | Path) -> Node:
    path = Path(path)
    try:
        with path.open("rb") as stream:
            state = _StateReader(stream).load()._state
        if state["metadata"]["format"] > FORMAT:
            raise UserError(f"{path.name} was exported by a newer Ensemble Workbench. Update this one to use it.")
        check_model(state["model"], sum(len(spec.get("parts", "1")) for spec in state["inputs"]), len(state["classes"]))
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the name.") from None
    except UserError:
        raise
    except Exception:  # a damaged pickle can fail in almost any way
        raise UserError(
            f"{path.name} is not a model from Ensemble Workbench, or is damaged. Export it again."
        ) from None
    return state
