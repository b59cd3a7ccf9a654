"""A run's model as a file that needs only numpy and pandas, and the way back from such a file."""

from __future__ import annotations

import io
import os
import pickle
import platform
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench import __version__
from workbench.data.writing.safe_writing import atomic_write, check_destination
from workbench.features.pipelines import target_pipeline, weight_pipeline
from workbench.model.design.design_json import design_record
from workbench.model.drift.summary import read_summary, summary_records
from workbench.model.export.export_module import holds_other_data, module_files
from workbench.model.export.runtime_source import runtime_source
from workbench.model.intervals.ranges import learned_intervals
from workbench.model.problem.directions import FALLING, RISING, columns_going
from workbench.model.problem.problem import Problem
from workbench.model.reasons import background
from workbench.model.soundness import check_model
from workbench.model.training.run import Run
from workbench.runtime.answer import Array, PlainRecord
from workbench.runtime.encoders.text import TextEncoder
from workbench.runtime.errors import UserError
from workbench.runtime.nodes import Node
from workbench.runtime.packing import PICKLE_PROTOCOL, checksum_of, restore_arrays, unpack_state
from workbench.runtime.pipeline import Pipeline
from workbench.runtime.predictor import Predictor
from workbench.runtime.reading.file_layout import FileLayout
from workbench.runtime.records import fields_from_record
from workbench.runtime.state import ModelState

FORMAT = 2
USAGE = """\
{loading}
rows = model.read_csv('new.csv')  # or any pandas DataFrame
print(model.predict(rows))"""
LOADING_A_PICKLE = """\
import pickle

with open({name!r}, 'rb') as file:
    model = pickle.load(file)"""
LOADING_A_MODULE = """\
import runpy

model = runpy.run_path({name!r})['load']({arrays!r})"""


def plain_scores(scores: dict[str, float]) -> dict[str, float | None]:
    """As JSON can hold them: a score that is not finite becomes None."""
    return {name: float(value) if np.isfinite(value) else None for name, value in scores.items()}


def holds_training_rows(model: Node) -> bool:
    return any(node.holds_training_rows for node in model.walk())


def holds_training_words(run: Run) -> bool:
    return any(isinstance(encoder, TextEncoder) for encoder in run.problem.inputs)


def model_state(run: Run, *, with_intervals: bool = True) -> ModelState:
    """All that scoring needs, in the product or outside it. Intervals take a fit of their own."""
    problem = run.problem
    reading = fields_from_record(FileLayout, asdict(problem.table.reading))
    return ModelState(
        model=run.model,
        pipeline=problem.pipeline,
        layout=FileLayout(**reading, keep_all_rows=problem.table.options.keep_all_rows),
        target=problem.target_column,
        metadata=_metadata(run),
        intervals=learned_intervals(run) if with_intervals else None,
        target_pipeline=target_pipeline(problem.table, problem.setup.steps, problem.target),
        weight_pipeline=_weight_pipeline(problem),
        training_summary=_training_summary(run),
    )


def _training_summary(run: Run) -> PlainRecord:
    for_reasons = {background.TOPIC: background.background_record(run)}
    return summary_records(run) | for_reasons


def _weight_pipeline(problem: Problem) -> Pipeline | None:
    setup = problem.setup
    if setup.weight is None:
        return None
    return weight_pipeline(problem.table, setup.steps, problem.prepared_table.column(setup.weight))


def _metadata(run: Run) -> PlainRecord:
    problem = run.problem
    return {
        "format": FORMAT,
        "target": problem.setup.target,
        "task": problem.task,
        "weight": problem.setup.weight,
        "exposure": problem.setup.exposure,
        "log_target": problem.setup.log_target,
        "rising": columns_going(RISING, problem.directions),
        "falling": columns_going(FALLING, problem.directions),
        "rows": len(problem.rows),
        "design": design_record(run.design),
        "metric": run.metric,
        "scores": plain_scores(run.result.scores),
        "contains_training_rows": holds_training_rows(run.model),
        "contains_training_words": holds_training_words(run),
        "versions": {
            "workbench": __version__,
            "python": platform.python_version(),
            "numpy": np.__version__,
            "pandas": pd.__version__,
        },
    }


def pickle_bytes(run: Run) -> bytes:
    predictor = Predictor(model_state(run).to_record(), runtime_source())
    return pickle.dumps(predictor, protocol=PICKLE_PROTOCOL)


def _is_module(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def export_paths(path: str | Path) -> list[Path]:
    """The named file, and for a .py the .npz beside it."""
    path = Path(path)
    if _is_module(path):
        return [path, path.with_suffix(".npz")]
    return [path]


def export_files(run: Run, path: Path) -> dict[Path, bytes]:
    """The contents of each of `export_paths`."""
    if not _is_module(path):
        return {path: pickle_bytes(run)}
    contents = module_files(model_state(run).to_record(), runtime_source())
    return dict(zip(export_paths(path), contents, strict=True))


def check_export_destination(path: str | Path, inputs: Sequence[str | Path]) -> None:
    named, *beside = export_paths(path)
    check_destination(named, inputs)
    for arrays in beside:
        check_destination(arrays, inputs)
        if holds_other_data(arrays):  # the user did not name it, and was not asked about it
            raise UserError(
                f"{named.name} keeps its arrays in {arrays.name}, which holds other data "
                "that would be lost. Choose another name."
            )


def export_model(run: Run, path: str | Path) -> int:
    """Write the export, once another process has shown that it predicts as the run does.

    Returns the number of rows that were compared.
    """
    from workbench.model.export.verification import verify  # numba stays out of start-up

    inputs = [run.problem.table.path]
    check_export_destination(path, inputs)
    files = export_files(run, Path(path))
    compared = verify(run, files)
    # Both files of a pair are complete before either is renamed. The .py goes first,
    # because it refuses any .npz but its own.
    with ExitStack() as drafts:
        for name, content in reversed(files.items()):
            stream = drafts.enter_context(atomic_write(name, inputs))
            stream.write(content)
            stream.flush()
            if len(files) > 1:  # now, so that no wait for the disk parts the two renames
                os.fsync(stream.fileno())
    return compared


def usage(path: str | Path) -> str:
    """The lines of Python that use the export."""
    path = Path(path)
    if _is_module(path):
        loading = LOADING_A_MODULE.format(name=path.name, arrays=path.with_suffix(".npz").name)
    else:
        loading = LOADING_A_PICKLE.format(name=path.name)
    return USAGE.format(loading=loading)


class _PlainReader(pickle.Unpickler):
    """Reads plain containers, and runs nothing."""

    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError(name)


class _ContentsReader(_PlainReader):
    """Gives what an export would hand to its loader, without running that."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "eval"):
            return lambda _loader, contents: contents
        return super().find_class(module, name)


def _load_plain(data: bytes) -> PlainRecord:
    return _PlainReader(io.BytesIO(data)).load()


def _format_1_array(entry: list[Any]) -> Array:
    dtype, shape, data = entry
    return np.frombuffer(data, dtype=dtype).reshape(shape)


def _stored_state(contents: PlainRecord, name: str) -> PlainRecord:
    version = contents["packed"]["metadata"]["format"]
    if version > FORMAT:
        raise UserError(f"{name} was exported by a newer Ensemble Workbench. Update this one.")
    if version == 1:
        return restore_arrays(contents["packed"], _format_1_array)
    if checksum_of(contents["parts"]) != contents["checksum"]:
        raise UserError(f"{name} is damaged: its checksum is wrong. Copy or export it again.")
    return unpack_state(contents["parts"], _load_plain)


def read_export(path: str | Path) -> ModelState:
    """The model in a pickled export. The source that the file carries is never run."""
    path = Path(path)
    try:
        with path.open("rb") as stream:
            record = _stored_state(_ContentsReader(stream).load(), path.name)
        state = ModelState.from_record(record)
        check_model(state.model, state.pipeline.width, len(state.target.classes))
        read_summary(state)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the name.") from None
    except UserError:
        raise
    except Exception:  # a damaged pickle can fail in almost any way
        raise UserError(
            f"{path.name} is not a model from Ensemble Workbench, or is damaged. Export it again."
        ) from None
    return state
