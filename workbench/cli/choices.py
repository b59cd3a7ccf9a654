"""From flags to the choices that the window would hold. A flag overrides what --like brings."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.data.lineage import made_names
from workbench.data.new_steps import filter_step, formula_step, name_and_formula
from workbench.data.preparation import apply_steps
from workbench.data.table import TYPES, ReadOptions, Table
from workbench.model.problem.column_choices import uses_of, with_target
from workbench.model.problem.setup import Setup
from workbench.runtime.errors import UserError
from workbench.runtime.reading.cells import name_key
from workbench.runtime.steps import ColumnStep, DropRepeats, RowStep, Step


def _given(**choices: Any) -> dict[str, Any]:
    return {name: value for name, value in choices.items() if value is not None}


def _without_empty(values: Sequence[str], args: Namespace) -> list[str]:
    """With --like, an empty value takes a choice back. Without, it is a mistake to be named."""
    follows_project = getattr(args, "like", None)  # inspect has no --like
    return [value for value in values if value or not follows_project]


def chosen_options(args: Namespace, usual: ReadOptions) -> ReadOptions:
    types = dict(getattr(args, "type", ()))  # predict has no --type
    if wrong := [kind for kind in types.values() if kind not in TYPES]:
        raise UserError(f"'{wrong[0]}' is not a column type. The types are {', '.join(TYPES)}.")
    day_first = None if args.date_order is None else args.date_order == "day-first"
    given = _given(
        encoding=args.encoding,
        separator=args.separator,
        decimal=args.decimal,
        header_row=args.header_row,
        day_first=day_first,
        sheet=args.sheet,
    )
    return replace(
        usual,
        gap_words=(*usual.gap_words, *args.missing),
        keep_all_rows=usual.keep_all_rows or args.keep_all_rows,
        types=usual.types | types,
        **given,
    )


def chosen_steps(args: Namespace, table: Table, usual: Sequence[Step]) -> tuple[Step, ...]:
    """Formulas come first, so that --where may read them, and repeats are dropped last."""
    steps = _with_formulas(args.formula, table, usual, drops_filters=bool(args.where))
    for text in _without_empty(args.where, args):
        step = filter_step(text, apply_steps(table, steps).table)
        steps.insert(_place_of_filter(step, steps), step)
    if args.drop_repeats and DropRepeats() not in steps:
        steps.append(DropRepeats())
    return tuple(steps)


def _with_formulas(
    formulas: Sequence[str], table: Table, usual: Sequence[Step], *, drops_filters: bool
) -> list[Step]:
    steps = [step for step in usual if not (drops_filters and _is_filter(step))]
    replaceable = made_names(steps)
    added: list[ColumnStep] = []
    for typed in formulas:
        name, text = name_and_formula(typed)
        name = _spelt_as_in(replaceable, name)
        if name not in replaceable:
            added.append(formula_step(name, text, apply_steps(table, steps).table))
            steps.append(added[-1])
            continue
        replaceable = [other for other in replaceable if other != name]
        for step in added:  # this formula may read them
            _move_up(step, steps, above=_last_making(name, steps))
        position = _last_making(name, steps)
        steps[position] = formula_step(name, text, apply_steps(table, steps[:position]).table)
    return steps


def _spelt_as_in(names: Sequence[str], name: str) -> str:
    if name in names:
        return name
    return next((other for other in names if name_key(other) == name_key(name)), name)


def _move_up(step: ColumnStep, steps: list[Step], *, above: int) -> None:
    """In place, unless it would pass a step that makes what it reads."""
    position = steps.index(step)
    if position > above and set(step.reads).isdisjoint(made_names(steps[above:position])):
        steps.insert(above, steps.pop(position))


def _place_of_filter(step: Step, steps: Sequence[Step]) -> int:
    """Before repeats are dropped, or a row that passes could be lost to a twin that does not."""
    for position, other in enumerate(steps):
        made_later = made_names(steps[position:])
        if isinstance(other, DropRepeats) and set(step.reads).isdisjoint(made_later):
            return position
    return len(steps)


def _is_filter(step: Step) -> bool:
    return isinstance(step, RowStep) and not isinstance(step, DropRepeats)


def _last_making(name: str, steps: Sequence[Step]) -> int:
    return max(
        position
        for position, step in enumerate(steps)
        if isinstance(step, ColumnStep) and step.name == name
    )


def chosen_roles(args: Namespace, table: Table) -> dict[str, str]:
    """Here and below, `table` has the steps' columns."""
    inputs = {table.column(name).name: "input" for name in args.input}
    ignored = {table.column(name).name: "ignored" for name in args.ignore}
    return inputs | ignored


def chosen_setup(args: Namespace, table: Table, usual: Setup) -> Setup:
    setup = _with_target(args, table, usual)
    setup = _with_directions(args, table, setup)
    if args.group is not None or args.time is not None:
        setup = replace(setup, group=None, time=None)
    named_columns = _given(
        group=args.group, time=args.time, weight=args.weight, exposure=args.exposure
    )
    # An empty name takes back the choice that --like brought.
    exact_names: dict[str, Any] = {
        choice: table.column(name).name if name else None for choice, name in named_columns.items()
    }
    given = _given(
        task=args.task,
        folds=1 if args.hold_out else args.folds,
        seed=args.seed,
        positive=args.positive,
        sample_rows=args.sample,
        log_target=args.log_target,
    )
    if args.metric == "":
        setup = replace(setup, metric=None)
    return replace(
        setup,
        roles=setup.roles | chosen_roles(args, table),
        hide_test=setup.hide_test or args.final_test,
        **given | exact_names,
    )


def new_input_notices(args: Namespace, table: Table, *, usual: Setup, chosen: Setup) -> list[str]:
    """Of the columns that became inputs only because a flag took their earlier use away."""
    named = chosen_roles(args, table)
    notices = []
    for column in table.columns:
        was_set_aside = column.name in (usual.group, usual.weight, usual.exposure)
        if was_set_aside and column.name not in named and chosen.is_input(column):
            use = uses_of(column.name, usual)[0]
            notices.append(
                f"'{column.name}' was {use}, and is now an input. To leave it out, use --ignore."
            )
    return notices


def _with_target(args: Namespace, table: Table, usual: Setup) -> Setup:
    target = table.column(usual.target if args.target is None else args.target).name
    if not usual.target or target == usual.target:
        return replace(usual, target=target)
    # The earlier target was no input, and is seldom known when another is predicted.
    giving_it_away = dict.fromkeys(sorted(usual.giving_target_away - {target}), "ignored")
    roles = giving_it_away | usual.roles | {usual.target: "ignored"}
    return replace(with_target(usual, target), roles=roles, metric=None)


def _with_directions(args: Namespace, table: Table, usual: Setup) -> Setup:
    rising = [table.column(name).name for name in _without_empty(args.rising, args)]
    falling = [table.column(name).name for name in _without_empty(args.falling, args)]
    overridden = {*rising, *falling, *(table.column(name).name for name in args.ignore)}
    rising_before = [name for name in usual.rising if name not in overridden]
    falling_before = [name for name in usual.falling if name not in overridden]
    if "" in args.rising:
        rising_before = []
    if "" in args.falling:
        falling_before = []
    return replace(
        usual,
        rising=tuple(dict.fromkeys([*rising_before, *rising])),
        falling=tuple(dict.fromkeys([*falling_before, *falling])),
    )
