"""The fits that let a reopened project recombine without training.

They can be made again, so they need no migration: another engine's are dropped unread. Raise
`ENGINE_VERSION` after changing their records.
"""

from __future__ import annotations

from collections.abc import Sequence

from workbench.engine.boosting.history import History
from workbench.engine.core.version import ENGINE_VERSION
from workbench.evaluation.fits import Fit, Trace
from workbench.model.project.schema.answers import AnswerPool, read_answer_rows
from workbench.model.project.schema.fields import Fields, Pool, Record
from workbench.model.project.schema.models import (
    curve_record,
    draws_record,
    model_record,
    read_curve,
    read_draws,
    read_model,
)
from workbench.runtime.answer import Answer, Array


def cache_record(fits: Pool[Fit]) -> Record:
    return {"engine_version": ENGINE_VERSION, "fits": fits.records}


def read_cache(
    fields: Fields | None, histories: Sequence[History], answers: Sequence[Answer]
) -> list[Fit]:
    if fields is None or fields.get("engine_version", int) != ENGINE_VERSION:
        return []
    return [_read_fit(fit, histories, answers) for fit in fields.parts("fits")]


def fit_record(fit: Fit, histories: Pool[History], answers: AnswerPool) -> Record:
    return {
        "answer": None if fit.answer is None else answers.rows_record(fit.answer),
        "model": None if fit.model is None else model_record(fit.model),
        "model_left_out": fit.model_left_out,
        "seconds": fit.seconds,
        "traces": [_trace_record(trace, histories) for trace in fit.traces],
    }


def _read_fit(fields: Fields, histories: Sequence[History], answers: Sequence[Answer]) -> Fit:
    answer = fields.optional_part("answer")
    model = fields.optional("model", dict)
    return Fit(
        answer=None if answer is None else read_answer_rows(answer, answers),
        model=None if model is None else read_model(model),
        model_left_out=fields.get("model_left_out", bool, default=False),
        seconds=fields.get("seconds", float),
        traces=tuple(_read_trace(trace, histories) for trace in fields.parts("traces")),
    )


def _trace_record(trace: Trace, histories: Pool[History]) -> Record:
    return {
        "path": trace.path,
        "curve": curve_record(trace.rounds),
        "notices": trace.notices,
        "weight_history": histories.optional_position(trace.history),
        "kept_rounds": trace.kept_rounds,
        "bag_draws": None if trace.draws is None else draws_record(trace.draws),
    }


def _read_trace(fields: Fields, histories: Sequence[History]) -> Trace:
    draws = fields.optional_part("bag_draws")
    return Trace(
        path=fields.sequence("path", int),
        rounds=read_curve(fields.get("curve", Array)),
        notices=fields.sequence("notices", str),
        history=fields.optional_pick("weight_history", histories),
        kept_rounds=fields.optional("kept_rounds", int),
        draws=None if draws is None else read_draws(draws),
    )
