"""The user's steps, roles and edits, and the matrix and folds that a run made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace

from workbench.data.preparation import apply_steps
from workbench.data.table import Table
from workbench.evaluation.dataset import Dataset
from workbench.features.learning import select_rows
from workbench.features.per_split import per_split_inputs
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import Setup
from workbench.model.problem.stakes import LARGEST_STAKE, Stakes
from workbench.model.project.schema.checks import check_problem, check_setup
from workbench.model.project.schema.fields import Fields, Pool, Record
from workbench.model.project.schema.matrices import matrix_record, read_matrix
from workbench.model.soundness import require
from workbench.runtime.answer import Array
from workbench.runtime.encoders.encoder import Encoder, SplitEncoder
from workbench.runtime.encoders.registry import inputs_from_records, inputs_to_records
from workbench.runtime.pipeline import features_of
from workbench.runtime.steps import steps_from_records, steps_to_records


def setup_record(setup: Setup) -> Record:
    return {
        "steps": steps_to_records(setup.steps),
        "target": setup.target,
        "task": setup.task,
        "roles": setup.roles,
        "folds": setup.folds,
        "group": setup.group,
        "time": setup.time,
        "final_test": setup.hide_test,
        "seed": setup.seed,
        "positive": setup.positive,
        "metric": setup.metric,
        "sample_rows": setup.sample_rows,
        "excluded_rows": setup.excluded,
        "corrected_rows": [row for row, _ in setup.corrections],
        "corrected_values": [value for _, value in setup.corrections],
        "weight": setup.weight,
        "exposure": setup.exposure,
        "log_target": setup.log_target,
        "rising": setup.rising,
        "falling": setup.falling,
        "hit_value": setup.stakes.hit_value,
        "action_cost": setup.stakes.action_cost,
        "budget": setup.stakes.budget,
        "head_count": setup.stakes.head_count,
    }


def read_setup(fields: Fields) -> Setup:
    corrected_rows = fields.sequence("corrected_rows", int)
    corrected_values = fields.sequence("corrected_values", float)
    return Setup(
        steps=steps_from_records(fields.sequence("steps", dict)),
        target=fields.get("target", str),
        task=fields.optional("task", str),
        roles=fields.mapping("roles", str),
        folds=fields.get("folds", int),
        group=fields.optional("group", str),
        time=fields.optional("time", str),
        hide_test=fields.get("final_test", bool, default=False),
        seed=fields.get("seed", int, default=0),
        positive=fields.optional("positive", str),
        metric=fields.optional("metric", str),
        sample_rows=fields.optional("sample_rows", int),
        excluded=fields.sequence("excluded_rows", int),
        corrections=tuple(zip(corrected_rows, corrected_values, strict=True)),
        weight=fields.optional("weight", str),
        exposure=fields.optional("exposure", str),
        log_target=fields.get("log_target", bool, default=False),
        rising=fields.sequence("rising", str),
        falling=fields.sequence("falling", str),
        stakes=_read_stakes(fields),
    )


def _read_stakes(fields: Fields) -> Stakes:
    stakes = Stakes(
        hit_value=fields.optional("hit_value", float),
        action_cost=fields.optional("action_cost", float),
        budget=fields.optional("budget", float),
        head_count=fields.optional("head_count", int),
    )
    for name, figure in asdict(stakes).items():
        require(figure is None or 0 <= figure <= LARGEST_STAKE, name)
    return stakes


def problem_record(problem: Problem, *, tables: Pool[Table], setups: Pool[Setup]) -> Record:
    return {
        "table": tables.position(problem.table),
        "setup": setups.position(problem.setup),
        "table_rows": problem.rows,
        "class_values": problem.class_values,
        "positive": problem.positive,
        "inputs": inputs_to_records(problem.inputs),
        "dataset": _dataset_record(problem),
        "notices": problem.notices,
        "leak": problem.leak,
    }


def read_problem(fields: Fields, *, tables: Sequence[Table], setups: Sequence[Setup]) -> Problem:
    inputs = inputs_from_records(fields.sequence("inputs", dict))
    table = fields.pick("table", tables)
    setup = fields.pick("setup", setups)
    check_setup(setup, table)
    rows = fields.get("table_rows", Array)
    problem = Problem(
        table=table,
        prepared_table=apply_steps(table, setup.steps).table,
        setup=setup,
        rows=rows,
        class_values=fields.get("class_values", Array),
        positive=fields.get("positive", int),
        inputs=inputs,
        data=_read_dataset(fields.part("dataset"), inputs, table=table, rows=rows),
        notices=fields.sequence("notices", str),
        leak=fields.get("leak", str, default=""),
    )
    check_problem(problem)
    return _with_per_split_inputs(problem)


def _with_per_split_inputs(problem: Problem) -> Problem:
    """They are not stored, since they only repeat the table and the inputs."""
    if not any(isinstance(encoder, SplitEncoder) for encoder in problem.inputs):
        return problem
    columns = [problem.prepared_table.column(name) for name in problem.input_names]
    selected = [select_rows(column, problem.rows) for column in columns]
    data = replace(problem.data, per_split_inputs=per_split_inputs(problem.inputs, selected))
    return replace(problem, data=data)


def _dataset_record(problem: Problem) -> Record:
    data = problem.data
    return {
        "columns": matrix_record(data.X, data.features, table=problem.table, rows=problem.rows),
        "targets": data.y,
        "n_classes": data.n_classes,
        "fold_of_row": data.fold,
        "scored_folds": data.scored_folds,
        "groups": data.groups,
        "times": data.times,
        "seed": data.seed,
        "weights": data.weights,
        "exposure": data.exposure,
        "log_shift": data.log_shift,
    }


def _read_dataset(
    fields: Fields, inputs: Sequence[Encoder], *, table: Table, rows: Array
) -> Dataset:
    return Dataset(
        X=read_matrix(fields.get("columns", list), table=table, rows=rows),
        features=features_of(inputs),
        y=fields.get("targets", Array),
        n_classes=fields.get("n_classes", int),
        fold=fields.get("fold_of_row", Array),
        scored_folds=fields.sequence("scored_folds", int),
        groups=fields.optional("groups", Array),
        times=fields.optional("times", Array),
        weights=fields.optional("weights", Array),
        exposure=fields.optional("exposure", Array),
        log_shift=fields.optional("log_shift", float),
        seed=fields.get("seed", int, default=0),
    )
