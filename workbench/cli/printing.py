"""Results as text and as JSON records."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from workbench.cli.console import print_message
from workbench.data.table import Column, Table
from workbench.evaluation.events import Ended, Planned, Tried
from workbench.evaluation.metric_listing import scores_in_words, shown_metrics
from workbench.evaluation.metric_spec import is_undefined
from workbench.evaluation.metrics import METRICS
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BlockSpec, Param
from workbench.model.design.design_json import design_record, templates
from workbench.model.export.export import plain_scores
from workbench.model.insight.results.scores import undefined_notices
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.problem.column_choices import role_of
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import NUMBERS
from workbench.model.training.run import Run
from workbench.model.training.suggestions import suggestion_for
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words

if TYPE_CHECKING:
    from workbench.model.scoring.scoring import Scored

SECONDS_BETWEEN_LINES = 1.0


class ProgressPrinter:
    """A listener that prints each trial, and the count of fits about once a second."""

    def __init__(self) -> None:
        self._fits_done = 0
        self._fits_planned = 0
        self._last_printed = 0.0

    def __call__(self, event: object) -> None:
        if isinstance(event, Tried):
            show = METRICS[event.metric].show
            print_message(f"Tried {event.title}: {show(event.score)}; together {show(event.best)}")
        elif isinstance(event, Planned):
            self._fits_planned += len(event.blocks)
        elif isinstance(event, Ended):
            self._count_fit()

    def _count_fit(self) -> None:
        self._fits_done += 1
        now = time.monotonic()
        is_due = now - self._last_printed > SECONDS_BETWEEN_LINES
        if is_due or self._fits_done == self._fits_planned:
            self._last_printed = now
            print_message(f"Fitted {self._fits_done} of {self._fits_planned}")


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _column_record(column: Column, setup: Setup) -> dict[str, Any]:
    record = {
        "name": column.name,
        "type": column.type,
        "role": role_of(column, setup),
        "missing": column.missing,
    }
    if column.unit:
        record["unit"] = column.unit
    return record


def table_record(table: Table, setup: Setup) -> dict[str, Any]:
    columns = [_column_record(column, setup) for column in table.columns]
    return {"rows": table.rows, "columns": columns, "notices": table.notices}


def table_text(table: Table, setup: Setup) -> str:
    rows = [["Column", "Type", "Role", "Gaps"]]
    for column in table.columns:
        kind = f"{column.type} ({column.unit})" if column.unit else column.type
        rows.append([column.name, kind, role_of(column, setup), str(column.missing)])
    opening = f"{table.name}: {table.rows:,} rows, {len(table.columns):,} columns"
    paragraphs = [opening, _aligned(rows)]
    if table.notices:
        paragraphs.append("\n".join(f"Notice: {notice}" for notice in table.notices))
    return "\n\n".join(paragraphs)


def _param_record(param: Param) -> dict[str, Any]:
    return {
        "name": param.name,
        "help": param.help,
        "type": param.kind,
        "default": param.default,
        "default_for_regression": param.default_for(NUMBERS),
        "range": [param.low, param.high] if param.kind in ("int", "float") else None,
        "choices": list(param.choices) or None,
        "tasks": param.tasks,
        "refit": param.refit,
    }


def _block_record(spec: BlockSpec) -> dict[str, Any]:
    slots = {}
    for key, slot in (("members", spec.members), ("final", spec.final)):
        if slot:
            slots[key] = "many" if slot.many else "one"
    return {
        "id": spec.id,
        "name": spec.name,
        "help": spec.help,
        "tasks": spec.tasks,
        "available": spec.available,
        "slots": slots,
        "params": [_param_record(param) for param in spec.params],
    }


def catalogue_record() -> dict[str, Any]:
    block_records = [_block_record(spec) for spec in CATALOGUE.values()]
    template_records = [
        {"name": name, "title": template.title, "help": template.help, "design": template.design}
        for name, template in templates().items()
    ]
    return {"blocks": block_records, "templates": template_records}


def catalogue_text() -> str:
    lines = []
    for spec in CATALOGUE.values():
        lines.append(f"{spec.id}: {spec.help}")
        if not spec.available:
            lines.append(f"    {spec.how_to_get}")
        for param in spec.params:
            lines.append(f"    {param.name} = {param.default}  ({param.allowed()})")
    lines += ["", "Templates:"]
    for name, template in templates().items():
        lines.append(f"{name}: {template.help}")
    return "\n".join(lines)


def suggestions(run: Run) -> list[str]:
    suggestion = suggestion_for(run)
    return [suggestion.for_command_line()] if suggestion else []


def run_record(run: Run) -> dict[str, Any]:
    members = [
        {"name": run.titles[member.uid], "scores": plain_scores(run.results[member.uid].scores)}
        for member in run.members
    ]
    verdict = judge(run, run.metric)
    record = {
        "task": run.problem.task,
        "rows": len(run.problem.rows),
        "scores": plain_scores(run.result.scores),
        "baseline": plain_scores(run.baseline.scores),
        "members": members,
        "notices": [*run.all_notices, *undefined_notices(run, [run.metric]), *suggestions(run)],
        "metric": run.metric,
        "verdict": verdict_in_words(verdict),
        "design": design_record(run.design),
    }
    if run.problem.data.n_classes == 2:
        record["gains"] = [gain._asdict() for gain in ranking_of(run).gains()]
    if test_scores := run.test_scores():
        record["test_scores"] = plain_scores(test_scores)
    return record


def _scores_table(run: Run, metrics: Sequence[str]) -> str:
    titles = [METRICS[metric].title for metric in metrics]
    rows = [["", *titles]]
    for line in run.lines():
        indented_title = "  " * line.depth + line.title
        scores = [METRICS[metric].show(line.result.scores[metric]) for metric in metrics]
        rows.append([indented_title, *scores])
    return _aligned(rows)


def run_text(run: Run) -> str:
    metrics = shown_metrics(run.result.scores, run.metric)
    lines = [
        f"Predicting '{run.problem.setup.target}' from {len(run.problem.rows):,} rows; "
        f"held-out scores from {run.how_checked()}.",
        "",
        _scores_table(run, metrics),
        "",
        verdict_in_words(judge(run, run.metric)),
    ]
    if not is_undefined(run.result.scores[run.metric]):  # or the verdict has said why
        lines += undefined_notices(run, metrics)
    if test_scores := run.test_scores():
        lines.append(f"On the final test set: {scores_in_words(test_scores, run.metric)}.")
    return "\n".join(lines)


def scored_record(scored: Scored) -> dict[str, Any]:
    scores = None if scored.scores is None else plain_scores(scored.scores)
    drifted = scored.drift.drifted if scored.drift else []
    return {
        "rows": scored.rows,
        "scores": scores,
        "notices": scored.notices,
        "drift": [{"column": each.column, "says": each.finding.says} for each in drifted],
        "seen_rows": scored.n_seen,
    }


def scored_text(scored: Scored, path: str, *, n_written: int) -> str:
    lines = [f"Scored {scored.rows:,} rows into {path}."]
    if n_written < scored.rows:
        lines = [f"Scored {scored.rows:,} rows, and wrote the top {n_written:,} into {path}."]
    if scored.scores:
        lines.append(scored.scores_sentence)
    if scored.drift and scored.drift.drifted:
        lines.append(scored.drift.verdict)
    return "\n".join(lines)
