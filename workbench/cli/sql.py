"""`train --export M.sql`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from workbench.cli.console import print_message
from workbench.model.design.design import Design
from workbench.model.export.sql.dialects import DEFAULT_DIALECT, DEFAULT_TABLE, DIALECTS, Dialect
from workbench.model.export.sql.export import query_or_imitation, write_query
from workbench.model.export.sql.names import check_names, table_parts
from workbench.model.export.sql.query import SqlRefusal
from workbench.model.export.sql.refusals import check_blocks, check_columns
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError

OR_IMITATE = "or add --imitate for a small model that imitates the design without it"


def _dialect(args: Namespace) -> Dialect:
    return DIALECTS[args.dialect or DEFAULT_DIALECT]


def _table(args: Namespace) -> str:
    return DEFAULT_TABLE if args.table is None else args.table


def check_sql(args: Namespace, design: Design | None, problem: Problem) -> None:
    """Before training. `design` is None if one is to be searched for."""
    table_parts(_table(args))
    check_names(problem, _dialect(args))
    if args.imitate:
        return
    try:
        check_columns(problem, _dialect(args))
    except SqlRefusal as refusal:
        raise UserError(f"{refusal} Leave it out with --ignore, {OR_IMITATE}.") from None
    try:
        check_blocks(design or Design(), problem.task)
    except SqlRefusal as refusal:
        raise UserError(f"{refusal} Take it out of the design, {OR_IMITATE}.") from None


def write_sql(args: Namespace, run: Run) -> None:
    export = query_or_imitation(run, _dialect(args), _table(args))
    name = Path(args.export).name
    if export.imitation is not None and not args.imitate:
        raise UserError(
            f"{name} was not written. {export.offer} Add --imitate to write that, "
            "or use a smaller design."
        )
    write_query(export, args.export, run)
    if export.imitation is not None:
        print_message(f"Notice: {name} holds an imitation. {export.offer}")
    print_message(f"Wrote {name} for {export.dialect.title}. {export.checked}")
    if export.dialect.caution:
        print_message(f"Notice: {export.dialect.caution}")
