"""What fitting leaves behind: models, their answers, curves, draws and weight histories."""

from __future__ import annotations

from workbench.engine.bagging.draws import BagDraws, Draw
from workbench.engine.boosting.history import History
from workbench.model.project.schema.checks import (
    check_answer,
    check_curve,
    check_draws,
    check_history,
)
from workbench.model.project.schema.fields import Fields, Record
from workbench.runtime.answer import Answer, Array
from workbench.runtime.encoders.encoder import Feature
from workbench.runtime.nodes import Node, node_from_record, node_to_record


def model_record(model: Node) -> Record:
    """The same form as in an export."""
    return node_to_record(model)


def read_model(record: Record) -> Node:
    return node_from_record(record)


def answer_record(answer: Answer) -> Record:
    return {"values": answer.values, "labels": answer.labels, "raw_scores": answer.scores}


def read_answer(fields: Fields) -> Answer:
    answer = Answer(
        values=fields.get("values", Array),
        labels=fields.optional("labels", Array),
        scores=fields.optional("raw_scores", Array),
    )
    check_answer(answer)
    return answer


def curve_record(curve: Array) -> Array:
    """A line for each round, with the columns that docs/project-format.md lists."""
    return curve


def read_curve(lines: Array) -> Array:
    check_curve(lines)
    return lines


def draws_record(draws: BagDraws) -> Record:
    return {
        "seed": draws.seed,
        "dataset_rows": draws.rows,
        "rows_per_bag": draws.draw.count,
        "with_replacement": draws.draw.with_replacement,
        "chances": draws.draw.chances,
        "checksum": draws.checksum,
    }


def read_draws(fields: Fields) -> BagDraws:
    rows = fields.get("dataset_rows", Array)
    draw = Draw(
        total=rows.size,
        count=fields.get("rows_per_bag", int),
        with_replacement=fields.get("with_replacement", bool),
        chances=fields.optional("chances", Array),
    )
    draws = BagDraws(
        draw=draw, seed=fields.get("seed", int), rows=rows, checksum=fields.get("checksum", int)
    )
    check_draws(draws)
    return draws


def history_record(history: History) -> Record:
    return {
        "variant": history.variant,
        "matrix": history.X,
        "features": [_feature_record(feature) for feature in history.features],
        "targets": history.y,
        "classes": history.classes,
        "dataset_rows": history.rows,
        "weight_sum": history.weight_sum,
        "checkpoint_log_weights": history.log_weights,
        "checkpoint_miss_counts": history.miss_counts,
        "missed_bits": history.missed_bits,
        "learners": [model_record(learner) for learner in history.learners],
        "errors": history.errors,
        "alphas": history.alphas,
    }


def read_history(fields: Fields) -> History:
    history = History(
        variant=fields.get("variant", str),
        X=fields.get("matrix", Array),
        features=tuple(_read_feature(feature) for feature in fields.parts("features")),
        y=fields.get("targets", Array),
        classes=fields.optional("classes", Array),
        rows=fields.get("dataset_rows", Array),
        weight_sum=fields.get("weight_sum", Array),
        log_weights=list(fields.sequence("checkpoint_log_weights", Array)),
        miss_counts=list(fields.sequence("checkpoint_miss_counts", Array)),
        missed_bits=list(fields.sequence("missed_bits", Array)),
        learners=[read_model(learner) for learner in fields.sequence("learners", dict)],
        errors=list(fields.sequence("errors", float)),
        alphas=list(fields.sequence("alphas", float)),
    )
    check_history(history)
    return history


def _feature_record(feature: Feature) -> Record:
    return {
        "name": feature.name,
        "levels": feature.levels,
        "is_date": feature.is_date,
        "column": feature.column,
    }


def _read_feature(fields: Fields) -> Feature:
    is_category = fields.optional("levels", list) is not None
    return Feature(
        name=fields.get("name", str),
        levels=fields.sequence("levels", str) if is_category else None,
        is_date=fields.get("is_date", bool, default=False),
        column=fields.get("column", str, default=""),
    )
