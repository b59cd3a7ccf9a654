"""Results as text and as JSON records."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any

from workbench.cli.console import print_message
from workbench.data.table import Table
from workbench.evaluation.events import Ended, Planned, Tried
from workbench.evaluation.metrics import METRICS, Scores, scores_in_words, shown_metrics
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BlockSpec
from workbench.model.design.design_json import design_record, templates
from workbench.model.export.export import plain_scores
from workbench.model.problem.tasks import NUMBERS
from workbench.model.training.run import Run
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words

SECONDS_BETWEEN_LINES = 1.0


class Progress:
    def __init__(self) -> None:
        self.done, self.total, self.last = 0, 0, 0.0

    def __call__(self, event: Any) -> None:
        if isinstance(event, Tried):
            show = METRICS[event.metric].show
            scores = f"{show(event.score)}; together {show(event.best)}"
            print_message(f"Tried {event.title}: {scores}")
        elif isinstance(event, Planned):
            self.total += len(event.blocks)
        elif isinstance(event, Ended):
            self.done += 1
            if self.done == self.total or time.monotonic() - self.last > SECONDS_BETWEEN_LINES:
                self.last = time.monotonic()
                print_message(f"Fitted {self.done} of {self.total}")


def _aligned(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )


def table_text(table: Table, columns: list[dict[str, Any]]) -> str:
    listing = _aligned(
        [("Column", "Type", "Role", "Gaps"), *(tuple(column.values()) for column in columns)]
    )
    notices = "".join(f"\nNotice: {notice}" for notice in table.notices)
    return f"{table.name}: {table.rows:,} rows, {len(columns):,} columns\n\n{listing}\n{notices}".rstrip()


def block_record(spec: BlockSpec) -> dict[str, Any]:
    params = [
        {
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
        for param in spec.params
    ]
    slots = {
        key: "many" if slot.many else "one"
        for key, slot in (("members", spec.members), ("final", spec.final))
        if slot
    }
    facts = {
        "id": spec.id,
        "name": spec.name,
        "help": spec.help,
        "tasks": spec.tasks,
        "available": spec.available,
    }
    return facts | {"slots": slots, "params": params}


def catalogue_text() -> str:
    lines = []
    for spec in CATALOGUE.values():
        lines += [
            f"{spec.id}: {spec.help}",
            *([] if spec.available else [f"    {spec.how_to_get}"]),
        ]
        lines += [
            f"    {param.name} = {param.default}  ({param.allowed()})" for param in spec.params
        ]
    return "\n".join(
        [
            *lines,
            "",
            "Templates:",
            *(f"{name}: {template.help}" for name, template in templates().items()),
        ]
    )


def scores_text(opening: str, scores: Scores | None) -> str:
    return f"\n{opening}: {scores_in_words(scores)}." if scores else ""


def run_record(run: Run) -> dict[str, Any]:
    test = run.test_scores()
    return {
        "task": run.problem.task,
        "rows": len(run.problem.rows),
        "scores": plain_scores(run.result.scores),
        "baseline": plain_scores(run.baseline.scores),
        "members": [
            {"name": run.titles[m.uid], "scores": plain_scores(run.results[m.uid].scores)}
            for m in run.members
        ],
        "notices": run.all_notices,
        "verdict": verdict_in_words(judge(run, run.problem.leading_metric(None))),
        "design": design_record(run.design),
        **({"test_scores": plain_scores(test)} if test else {}),
    }


def run_text(run: Run) -> str:
    problem, names = run.problem, shown_metrics(run.result.scores)
    rows = [
        ("  " * line.depth + line.title, *(METRICS[n].show(line.result.scores[n]) for n in names))
        for line in run.lines()
    ]
    table = _aligned([("", *(METRICS[name].title for name in names)), *rows])
    opening = (
        f"Predicting '{problem.setup.target}' from {len(problem.rows):,} rows; held-out scores from "
        f"{run.how_checked()}."
    )
    return f"{opening}\n\n{table}\n\n{verdict_in_words(judge(run, names[0]))}" + scores_text(
        "On the final test set", run.test_scores()
    )
