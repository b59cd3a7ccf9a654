"""The command line that repeats a run."""

from __future__ import annotations

import shlex

from workbench.model.problem.problem import Problem


def repeat_command(problem: Problem) -> str:
    table, setup, options = problem.table, problem.setup, problem.table.options
    order = (
        None if options.day_first is None else "day-first" if options.day_first else "month-first"
    )
    separator = {"\t": "tab", r"\s+": "space"}.get(options.separator or "", options.separator)
    pairs: list[tuple[str, object]] = [
        ("target", setup.target),
        ("design", "design.json"),
        ("task", problem.task),
        ("seed", setup.seed),
        ("hold-out", True) if setup.folds == 1 else ("folds", setup.folds),
        ("group", setup.group),
        ("time", setup.time),
        ("final-test", setup.hide_test or None),
        ("sample", setup.sample_rows),
        ("positive", setup.positive),
        *(("input" if role == "input" else "ignore", name) for name, role in setup.roles.items()),
        ("encoding", options.encoding),
        ("separator", separator),
        ("decimal", options.decimal),
        ("sheet", options.sheet),
        ("header-row", options.header_row),
        ("date-order", order),
        ("keep-all-rows", options.keep_all_rows or None),
        *(("missing", word) for word in options.gap_words),
        *(("type", f"{name}={kind}") for name, kind in options.types.items()),
    ]
    flags = [
        f"--{flag}" if value is True else f"--{flag}={shlex.quote(str(value))}"
        for flag, value in pairs
        if value is not None
    ]
    return " ".join(["workbench train", shlex.quote(table.name), *flags])
