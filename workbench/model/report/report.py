"""One self-contained HTML page about a run, for someone who was not there."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from workbench import __version__
from workbench.data.writing.safe_writing import atomic_write
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.diagnostics import error_band, sweep
from workbench.evaluation.figures import show_amount
from workbench.evaluation.metrics import METRICS, confusion, scores_in_words, shown_metrics
from workbench.model.design.design import Block
from workbench.model.design.design_json import design_record
from workbench.model.insight.explain.importance import importances
from workbench.model.insight.weights.rows import misses_per_row, per_row
from workbench.model.report import charts
from workbench.model.report.command import repeat_command
from workbench.model.resources import resource
from workbench.model.training.run import Run
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.errors import counted

SHOWN = 10


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows
    )
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _card(run: Run, block: Block, metric: str, role: str = "") -> str:
    result = run.results.get(block.uid)
    facts = [
        role,
        block.summary(run.problem.task),
        f"{METRICS[metric].title} {METRICS[metric].show(result.scores[metric])}" if result else "",
    ]
    inside = [_card(run, member, metric) for member in block.active_members]
    inside += [_card(run, block.active_final, metric, "final model")] if block.active_final else []
    head = f"<b>{escape(run.titles[block.uid])}</b><small>{escape(' · '.join(filter(None, facts)))}</small>"
    return f'<div class="card {block.spec.group.lower()}">{head}<div class="members">{"".join(inside)}</div></div>'


def _scores(run: Run, metric: str) -> str:
    names = sorted(shown_metrics(run.result.scores), key=lambda name: name != metric)
    rows = [
        [
            "\u2003" * line.depth + line.title,
            *(METRICS[name].show(line.result.scores[name]) for name in names),
        ]
        for line in run.lines()
    ]
    meanings = "".join(
        f"<li><b>{METRICS[name].title}.</b> {escape(METRICS[name].help)}</li>" for name in names
    )
    test = run.test_scores()
    final = f"<p>On the final test set: {escape(scores_in_words(test))}.</p>" if test else ""
    return (
        f"{_table(['Model', *(METRICS[name].title for name in names)], rows)}{final}<details><summary>What these "
        f"mean</summary><ul>{meanings}</ul></details>"
    )


def _in_practice(run: Run) -> str:
    scores, problem = run.result.scores, run.problem
    if not problem.data.n_classes:
        return f"On rows it had not seen, it was off by {show_amount(scores['mae'])} on average."
    if problem.data.n_classes > 2:
        return f"On rows it had not seen, {scores['accuracy']:.0%} of its answers were right."
    name = problem.class_names[problem.positive]
    threshold = (
        "" if run.threshold is None else f" It says so from a probability of {run.threshold:.2f}."
    )
    return (
        f"On rows it had not seen, it caught {scores['recall']:.0%} of “{name}”, "
        f"and was right {scores['precision']:.0%} of the times it said “{name}”.{threshold}"
    )


def _plots(run: Run) -> str:
    problem, answer, names, parts = run.problem, run.result.answer, run.problem.class_names, []
    if not names:
        parts.append(
            charts.plot(
                "Predicted against actual",
                "Actual",
                "Predicted",
                [("", run.y, answer.predictions)],
                dots=True,
            )
        )
    elif len(names) <= SHOWN:
        counts = confusion(answer.predictions, run.y, len(names))
        called = [*(f"Said {name}" for name in names), *["No answer"] * bool(counts[:, -1].any())]
        rows = [
            [f"Was {name}", *(f"{count:,}" for count in line[: len(called)])]
            for name, line in zip(names, counts, strict=True)
        ]
        parts.append(
            f"<figure><figcaption>Right and wrong answers</figcaption>{_table(['', *called], rows)}</figure>"
        )
    if len(names) == 2:
        swept = sweep(answer.values[:, problem.positive], run.y == problem.positive)
        series = [
            ("share caught", swept.threshold, swept.recall),
            ("share of alarms that are right", swept.threshold, swept.precision),
        ]
        parts.append(charts.plot("What the threshold trades", "Threshold", "Share", series))
    for uid, curves in list(run.curves.items())[:2]:
        if folds := [
            lines
            for split, lines in curves.items()
            if split and np.isfinite(lines[:, CurveColumn.HELD_OUT]).all()
        ]:
            bands = {
                "held out": error_band(folds, CurveColumn.HELD_OUT),
                "training": error_band(folds, CurveColumn.TRAINING),
            }
            series = [(name, band[0], band[2]) for name, band in bands.items()]
            parts.append(
                charts.plot(
                    f"{run.titles[uid]}: error as it grows",
                    "Round",
                    "Share missed" if names else "RMSE",
                    series,
                )
            )
    return "".join(parts)


def _heaviest(run: Run, leading: Sequence[str]) -> str:
    problem, parts = run.problem, []
    for uid, history in run.histories.items():
        weights = per_row(history, history.mean_weights() * len(history.y), len(problem.rows))
        missed, top = (
            misses_per_row(history, history.times_missed(len(history)), len(weights)),
            np.argsort(-weights)[:SHOWN],
        )
        rows = [
            [
                f"{problem.rows[at] + 1:,}",
                label,
                f"{weights[at]:.1f}×",
                f"{missed[at]} of {len(history)}",
                *(problem.prepared_table.column(name).text(problem.rows[at]) for name in leading),
            ]
            for at, label in zip(top, problem.show_targets(problem.data.y[top]), strict=True)
        ]
        parts.append(
            f"<h2>The rows that {escape(run.titles[uid])} found hardest</h2><p>They are unusual cases or "
            "wrong labels, and worth a look.</p>"
        )
        parts.append(
            _table(["Row", problem.setup.target, "Mean weight", "Rounds missed", *leading], rows)
        )
    return "".join(parts)


def report_html(run: Run, metric: str | None = None) -> str:
    problem, metric = run.problem, run.problem.leading_metric(metric)
    ranked = importances(run, metric)[:SHOWN]
    names, losses = [each.name for each in ranked], [each.loss for each in ranked]
    by_hand = (
        problem.setup.excluded
        or problem.setup.corrections
        or not problem.table.files
        or not run.complete
    )
    texts = {
        "title": f"Predicting {problem.setup.target}",
        "subtitle": f"{problem.table.name} · {dt.date.today().isoformat()} · Ensemble Workbench {__version__}",
        "verdict": verdict_in_words(judge(run, metric)),
        "practice": _in_practice(run),
        "method": f"Every score is from rows that the model had not seen: {run.how_checked()}.",
        "data": (
            f"{counted(len(problem.rows), 'row')} of {problem.table.name} were used, "
            f"with {counted(len(problem.inputs), 'input')}: "
        )
        + ", ".join(problem.input_names)
        + ".",
        "command": repeat_command(problem),
        "caveat": "This run also rests on steps taken in the window, which only its project file holds."
        if by_hand
        else "",
        "design_json": json.dumps(design_record(run.design), ensure_ascii=False),
    }
    markup = {
        "design": _card(run, run.root, metric),
        "scores": _scores(run, metric),
        "plots": _plots(run),
        "importance": charts.bars(
            f"{METRICS[metric].title} lost when a column is shuffled",
            names,
            losses,
            list(map(METRICS[metric].show, losses)),
        ),
        "heaviest": _heaviest(run, names[:5]),
        "notices": "".join(f"<li>{escape(notice)}</li>" for notice in run.all_notices),
    }
    return Template(resource("report.html").read_text(encoding="utf-8")).substitute(
        {k: escape(v) for k, v in texts.items()} | markup
    )


def write_report(run: Run, path: str | Path, metric: str | None = None) -> None:
    page = report_html(run, metric)
    with atomic_write(path, [run.problem.table.path]) as stream:
        stream.write(page.encode())
