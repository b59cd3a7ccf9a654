"""The command line that repeats a run."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from workbench.data.table import SPACES, ReadOptions
from workbench.model.problem.problem import Problem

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


def repeat_command(problem: Problem) -> str:
    """To be run beside the table's file, with the design saved as design.json."""
    table = problem.table
    flags = [*_setup_flags(problem), *_reading_flags(table.options)]
    return " ".join(["workbench train", shlex.quote(table.name), *flags])
