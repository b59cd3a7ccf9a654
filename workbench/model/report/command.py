"""The command line that repeats a run."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from workbench.data.table import SPACES, ReadOptions
from workbench.model.problem.problem import Problem
from workbench.runtime.formulas.terms import quoted_column
from workbench.runtime.steps import DropRepeats, FormulaColumn, FormulaFilter, Step

SEPARATOR_WORDS = {"\t": "tab", SPACES: "space"}


def _flag(name: str, value: object) -> str:
    return f"--{name}={shlex.quote(str(value))}"


def _flags_that_are_set(values: dict[str, object]) -> list[str]:
    return [_flag(name, value) for name, value in values.items() if value is not None]


def _setup_flags(problem: Problem) -> Iterator[str]:
    setup = problem.setup
    yield _flag("target", setup.target)
    yield _flag("design", "design.json")
    yield _flag("task", problem.task)
    yield _flag("seed", setup.seed)
    yield "--hold-out" if setup.folds == 1 else _flag("folds", setup.folds)
    yield from _flags_that_are_set({"group": setup.group, "time": setup.time})
    if setup.hide_test:
        yield "--final-test"
    yield from _flags_that_are_set({"sample": setup.sample_rows, "positive": setup.positive})
    yield from _flags_that_are_set(
        {"weight": setup.weight, "exposure": setup.exposure, "metric": setup.metric}
    )
    if setup.log_target:
        yield "--log-target"
    for column in setup.rising:
        yield _flag("rising", column)
    for column in setup.falling:
        yield _flag("falling", column)
    for column, role in setup.roles.items():
        yield _flag("input" if role == "input" else "ignore", column)


def _reading_flags(options: ReadOptions) -> Iterator[str]:
    yield from _flags_that_are_set(
        {
            "encoding": options.encoding,
            "separator": SEPARATOR_WORDS.get(options.separator or "", options.separator),
            "decimal": options.decimal,
            "sheet": options.sheet,
            "header-row": options.header_row,
        }
    )
    if options.day_first is not None:
        yield _flag("date-order", "day-first" if options.day_first else "month-first")
    if options.keep_all_rows:
        yield "--keep-all-rows"
    for word in options.gap_words:
        yield _flag("missing", word)
    for column, kind in options.types.items():
        yield _flag("type", f"{column}={kind}")


def _step_flags(steps: Sequence[Step]) -> list[str] | None:
    """None unless flags make just these steps, and in this order."""
    formulas = [step for step in steps if isinstance(step, FormulaColumn)]
    filters = [step for step in steps if isinstance(step, FormulaFilter)]
    repeats = [DropRepeats()] if DropRepeats() in steps else []
    if [*formulas, *filters, *repeats] != list(steps):
        return None
    flags = [_flag("formula", f"{quoted_column(step.name)}={step.text}") for step in formulas]
    flags += [_flag("where", step.text) for step in filters]
    if repeats:
        flags.append("--drop-repeats")
    return flags


def needs_project(problem: Problem) -> bool:
    """Whether the command takes its steps from project.ewb."""
    return _step_flags(problem.setup.steps) is None


def repeat_command(problem: Problem) -> str:
    """To be run beside the table's file, design.json and, if it names that, project.ewb."""
    table = problem.table
    step_flags = _step_flags(problem.setup.steps)
    if step_flags is None:
        step_flags = [_flag("like", "project.ewb")]
    flags = [*step_flags, *_setup_flags(problem), *_reading_flags(table.options_for_reload())]
    return " ".join(["workbench train", shlex.quote(table.name), *flags])
