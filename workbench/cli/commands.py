"""What each command does. Heavy modules are imported where they are needed, so that `inspect` starts quickly."""

from __future__ import annotations

import json
import zipfile
from argparse import Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

from workbench.cli import printing
from workbench.cli.console import print_message, print_result
from workbench.cli.outputs import check_outputs, write_outputs
from workbench.data.reading.tables import read_table
from workbench.data.table import TYPES, ReadOptions, Table
from workbench.data.writing.safe_writing import check_destination
from workbench.data.writing.tables import write_rows
from workbench.evaluation.fits import Cache
from workbench.evaluation.metrics import SEEN_ROWS
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.check import require_sound
from workbench.model.design.design import Design
from workbench.model.design.design_json import DEFAULT_TEMPLATE, named_design, templates
from workbench.model.export.export import model_state, plain_scores, read_export
from workbench.model.problem.problem import Problem, Setup, build_problem
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError


def _say(notices: Iterable[str]) -> None:
    for notice in notices:
        print_message(f"Notice: {notice}")


def _print(args: Namespace, record: dict[str, Any], text: str) -> None:
    print_result(json.dumps(record, indent=2, allow_nan=False) if args.json else text)


def _read_options(args: Namespace) -> ReadOptions:
    types = dict(getattr(args, "type", ()))
    if wrong := [kind for kind in types.values() if kind not in TYPES]:
        raise UserError(f"'{wrong[0]}' is not a column type. The types are {', '.join(TYPES)}.")
    day_first = None if args.date_order is None else args.date_order == "day-first"
    chosen = args.encoding, args.separator, args.decimal, args.header_row, day_first, args.sheet
    return ReadOptions(
        *chosen, gap_words=tuple(args.missing), keep_all_rows=args.keep_all_rows, types=types
    )


def _roles(args: Namespace, table: Table) -> dict[str, str]:
    return {
        table.column(name).name: role
        for role, names in (("input", args.input), ("ignored", args.ignore))
        for name in names
    }


def inspect(args: Namespace) -> None:
    if args.out:
        check_destination(args.out, [args.data])
    table = read_table(args.data, _read_options(args))
    setup = Setup(roles=_roles(args, table))
    if args.out:
        write_rows(args.out, table)
    columns = [
        {
            "name": c.name,
            "type": c.type,
            "role": "input" if setup.is_input(c) else "ignored",
            "missing": c.missing,
        }
        for c in table.columns
    ]
    _print(
        args,
        {"rows": table.rows, "columns": columns, "notices": table.notices},
        printing.table_text(table, columns),
    )


def blocks(args: Namespace) -> None:
    named = [
        {"name": name, "title": t.title, "help": t.help, "design": t.design}
        for name, t in templates().items()
    ]
    _print(
        args,
        {"blocks": list(map(printing.block_record, CATALOGUE.values())), "templates": named},
        printing.catalogue_text(),
    )


def _run(args: Namespace, problem: Problem, design: Design | None) -> Run:
    from workbench.evaluation.cluster import connect
    from workbench.model.search.auto_build import auto_build
    from workbench.model.training.training import Training

    with connect(args.scheduler) if args.scheduler else nullcontext() as executor:
        if design is None:
            return auto_build(
                problem,
                args.budget,
                Cache(),
                printing.Progress(),
                executor=executor,
                started=args.started,
            )
        return Training(problem, design, Cache(), printing.Progress(), executor).run()


def train(args: Namespace) -> None:
    design = None if args.design == "auto" else named_design(args.design or DEFAULT_TEMPLATE)
    check_outputs(args, design)
    table = read_table(args.data, _read_options(args))
    setup = Setup(
        target=table.column(args.target).name,
        task=args.task,
        roles=_roles(args, table),
        folds=1 if args.hold_out else args.folds,
        group=args.group and table.column(args.group).name,
        time=args.time and table.column(args.time).name,
        hide_test=args.final_test,
        seed=args.seed,
        positive=args.positive,
        sample_rows=args.sample,
    )
    problem = build_problem(table, setup)
    said = [
        *table.notices,
        *problem.notices,
        *(f.text for f in (require_sound(design, problem) if design else ())),
    ]
    _say(said)
    run = _run(args, problem, design)
    _say(notice for notice in run.notices if notice not in said)
    failures = write_outputs(args, run)
    try:
        _print(args, printing.run_record(run), printing.run_text(run))
    except UserError as error:
        failures.append(str(error))
    if failures:
        raise UserError("\n".join(failures))


def predict(args: Namespace) -> None:
    from workbench.model.project.project import open_project
    from workbench.model.scoring.scoring import score_file

    check_destination(args.out, [args.data, args.model])
    if zipfile.is_zipfile(args.model) or args.model.lower().endswith(".ewb"):
        project = open_project(args.model)
        check_destination(args.out, project.data_files())
        run = project.run
        if run is None:
            raise UserError(
                f"{args.model} holds no trained model. Open it, press Train and save it again."
            )
        state = model_state(run)
    else:
        state = read_export(args.model)
    scored = score_file(state, args.data, _read_options(args), dict(args.match))
    scored.write(args.out, args.model)
    _say(scored.notices)
    record = {
        "rows": scored.rows,
        "scores": scored.scores and plain_scores(scored.scores),
        "notices": scored.notices,
    }
    scores = printing.scores_text("Against its own target", scored.scores)
    _print(
        args,
        record,
        f"Scored {scored.rows:,} rows into {args.out}." + (scores and f"{scores}\n{SEEN_ROWS}"),
    )
