"""From flags to the choices that the window would hold."""

from __future__ import annotations

from argparse import Namespace

from workbench.data.table import TYPES, ReadOptions, Table
from workbench.model.problem.problem import Setup
from workbench.runtime.errors import UserError


def chosen_options(args: Namespace) -> ReadOptions:
    types = dict(getattr(args, "type", ()))  # predict has no --type
    if wrong := [kind for kind in types.values() if kind not in TYPES]:
        raise UserError(f"'{wrong[0]}' is not a column type. The types are {', '.join(TYPES)}.")
    day_first = None if args.date_order is None else args.date_order == "day-first"
    return ReadOptions(
        encoding=args.encoding,
        separator=args.separator,
        decimal=args.decimal,
        header_row=args.header_row,
        day_first=day_first,
        sheet=args.sheet,
        gap_words=tuple(args.missing),
        keep_all_rows=args.keep_all_rows,
        types=types,
    )


def chosen_roles(args: Namespace, table: Table) -> dict[str, str]:
    inputs = {table.column(name).name: "input" for name in args.input}
    ignored = {table.column(name).name: "ignored" for name in args.ignore}
    return inputs | ignored


def chosen_setup(args: Namespace, table: Table) -> Setup:
    def exact_name(typed: str | None) -> str | None:
        return table.column(typed).name if typed else typed

    return Setup(
        target=table.column(args.target).name,
        task=args.task,
        roles=chosen_roles(args, table),
        folds=1 if args.hold_out else args.folds,
        group=exact_name(args.group),
        time=exact_name(args.time),
        hide_test=args.final_test,
        seed=args.seed,
        positive=args.positive,
        sample_rows=args.sample,
        metric=args.metric,
        weight=exact_name(args.weight),
        exposure=exact_name(args.exposure),
        log_target=args.log_target,
        rising=tuple(table.column(name).name for name in args.rising),
        falling=tuple(table.column(name).name for name in args.falling),
    )
