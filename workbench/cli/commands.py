"""What each command does.

Heavy modules are imported where they are needed, so that `inspect` starts quickly.
"""

from __future__ import annotations

import json
import zipfile
from argparse import Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.cli import printing
from workbench.cli.choices import (
    chosen_options,
    chosen_roles,
    chosen_setup,
    chosen_steps,
    new_input_notices,
)
from workbench.cli.console import print_message, print_result
from workbench.cli.outputs import check_outputs, check_outputs_suit, write_outputs
from workbench.data.preparation import PreparedTable, apply_steps, standing_notices
from workbench.data.reading.tables import read_table
from workbench.data.table import ReadOptions, Table
from workbench.data.writing.safe_writing import InputFile, check_destination
from workbench.data.writing.tables import write_rows
from workbench.evaluation.fits import Cache
from workbench.features.learning import select_rows
from workbench.model.design.check import require_sound
from workbench.model.design.design import Design
from workbench.model.design.design_json import DEFAULT_TEMPLATE, named_design
from workbench.model.export.export import model_state, read_export
from workbench.model.problem.building import build_problem
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import Setup
from workbench.model.project.document import Document
from workbench.model.project.newer_file import EarlierWork
from workbench.model.training.metric_choice import check_metric
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError
from workbench.runtime.state import ModelState


def _print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        print_message(f"Notice: {notice}")


def _print(args: Namespace, *, record: dict[str, Any], text: str) -> None:
    print_result(json.dumps(record, indent=2, allow_nan=False) if args.json else text)


def inspect(args: Namespace) -> None:
    if args.out:
        check_destination(args.out, inputs=[args.data])
    raw = read_table(args.data, chosen_options(args, usual=ReadOptions()))
    steps = chosen_steps(args, raw, usual=())
    prepared = apply_steps(raw, steps)
    setup = Setup(steps=steps, roles=chosen_roles(args, prepared.table))
    later_notices = prepared.notices
    if args.target is not None:
        setup = replace(setup, target=prepared.table.column(args.target).name)
        later_notices = _notices_with_target(raw, setup, prepared)
    kept_rows = np.flatnonzero(prepared.is_kept)
    table = replace(
        prepared.table,
        columns=tuple(select_rows(column, kept_rows) for column in prepared.table.columns),
        notices=(*standing_notices(raw, steps), *later_notices),
    )
    if args.out:
        write_rows(args.out, table)
    _print(args, record=printing.table_record(table, setup), text=printing.table_text(table, setup))


def _notices_with_target(raw: Table, setup: Setup, prepared: PreparedTable) -> tuple[str, ...]:
    """A refusal is a notice here, since the list of columns is what helps to mend it."""
    try:
        return build_problem(raw, setup, prepared=prepared).notices
    except UserError as error:
        return (*prepared.notices, f"Training would be refused. {error}")


def blocks(args: Namespace) -> None:
    _print(args, record=printing.catalogue_record(), text=printing.catalogue_text())


def _run(args: Namespace, problem: Problem, design: Design | None) -> Run:
    """Without a design, one is searched for."""
    from workbench.evaluation.cluster import connect
    from workbench.model.search.auto_build import auto_build
    from workbench.model.training.training import Training

    progress = printing.ProgressPrinter()
    cluster = connect(args.scheduler) if args.scheduler else nullcontext()
    with cluster as executor:
        if design is None:
            return auto_build(
                problem, args.budget, Cache(), progress, executor=executor, started=args.started
            )
        return Training(problem, design, Cache(), progress, executor).run()


def _design(args: Namespace, like: Document | None) -> Design | None:
    """None if one is to be searched for."""
    if args.design == "auto":
        return None
    if not args.design and like is not None and like.design.root is not None:
        return like.design
    return named_design(args.design or DEFAULT_TEMPLATE)


def _table_and_setup(args: Namespace, like: Document | None) -> tuple[Table, Setup]:
    if like is None:
        table = read_table(args.data, chosen_options(args, usual=ReadOptions()))
        usual = Setup()
    else:
        earlier_work = EarlierWork.of(like, name=args.like)
        table = earlier_work.read(args.data, chosen_options(args, usual=earlier_work.options))
        usual = earlier_work.setup_for(table)
    steps = chosen_steps(args, table, usual=usual.steps)
    prepared = apply_steps(table, steps).table
    setup = chosen_setup(args, prepared, usual=replace(usual, steps=steps))
    notices = new_input_notices(args, prepared, usual=usual, chosen=setup)
    return replace(table, notices=(*table.notices, *notices)), setup


def train(args: Namespace) -> None:
    from workbench.model.project.project import open_project

    project = open_project(args.like) if args.like else None
    like = project.document if project else None
    design = _design(args, like)
    check_outputs(args, design, earlier_files=project.data_files() if project else [])
    table, setup = _table_and_setup(args, like)
    problem = build_problem(table, setup)
    takes_metric_back = like is not None and args.metric == ""
    if args.metric is not None and not takes_metric_back:
        metric = check_metric(args.metric, problem, design)
        problem = problem.with_metric(metric)
    early_notices = [*standing_notices(table, setup.steps), *problem.notices]
    if design is not None:
        early_notices += [finding.text for finding in require_sound(design, problem)]
    check_outputs_suit(args, design, problem)
    _print_notices(early_notices)
    run = _run(args, problem, design)
    late_notices = [*run.notices, *printing.suggestions(run)]
    _print_notices(notice for notice in late_notices if notice not in early_notices)
    failures = write_outputs(args, run)
    try:
        _print(args, record=printing.run_record(run), text=printing.run_text(run))
    except UserError as error:
        failures.append(str(error))
    if failures:
        raise UserError("\n".join(failures))


def _load_model(path: str, *, with_intervals: bool) -> tuple[ModelState, list[InputFile]]:
    """The state of an export or of a project's trained model, and the files that it rests on."""
    is_project = zipfile.is_zipfile(path) or path.lower().endswith(".ewb")
    if not is_project:
        return read_export(path), []
    from workbench.model.project.project import open_project

    project = open_project(path)
    if project.run is None:
        raise UserError(f"{path} holds no trained model. Open it, press Train and save it again.")
    return model_state(project.run, with_intervals=with_intervals), list(project.data_files())


def predict(args: Namespace) -> None:
    from workbench.cli import predicting
    from workbench.model.scoring.scoring import score_file

    predicting.check_outputs(args, inputs=[args.data, args.model])
    with predicting.seldom_collecting():
        state, model_files = _load_model(args.model, with_intervals=bool(args.interval))
        predicting.check_outputs(args, inputs=model_files)
        if args.interval:
            state.required_intervals()  # refused before the file is read
        options = chosen_options(args, usual=ReadOptions())
        scored = score_file(state, args.data, options, dict(args.match))
        written = predicting.write_outputs(args, scored)
    scored = replace(scored, notices=written.notices)
    _print_notices(scored.notices)
    text = printing.scored_text(scored, args.out, n_written=written.rows)
    _print(args, record=printing.scored_record(scored), text=text)
