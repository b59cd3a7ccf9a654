"""The parts of the report that are markup. Each lays out a result, and escapes the text in it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from itertools import zip_longest

import numpy as np

from workbench.evaluation.metric_listing import scores_in_words
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block
from workbench.model.insight.explain.importance import Importance
from workbench.model.insight.explain.words import ListedWord, WordLists, text_encoders, word_lists
from workbench.model.insight.inside.learning_curves import rmse_title
from workbench.model.insight.results.confusion import confusion_table
from workbench.model.insight.results.fold_errors import fold_errors
from workbench.model.insight.results.scores import score_table
from workbench.model.insight.use.campaign import Campaign, ProfitCurve
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.insight.use.threshold import threshold_curves
from workbench.model.insight.weights.hardest import HardRow, hardest_rows
from workbench.model.problem.problem import Problem
from workbench.model.report.charts import Bar, Series, bar_chart, plot
from workbench.model.training.run import Run
from workbench.runtime.encoders.text import text_label
from workbench.runtime.figures import show_total

MOST_CLASSES = 10  # in the table of right and wrong answers
MOST_ERROR_PLOTS = 2
HARDEST_ROWS = 10
LISTED_WORDS = 8
INDENT = "\N{EM SPACE}"


def _line(tag: str, cells: Sequence[str]) -> str:
    marked = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)
    return f"<tr>{marked}</tr>"


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    body = "".join(_line("td", row) for row in rows)
    return f'<div class="wide"><table>{_line("th", titles)}{body}</table></div>'


def design_card(run: Run, block: Block, metric: str, role: str = "") -> str:
    """With the cards of the blocks inside it."""
    facts = [role, block.summary(run.problem.task)]
    if result := run.results.get(block.uid):
        score = METRICS[metric].show(result.scores[metric])
        facts.append(f"{METRICS[metric].title} {score}")
    details = " · ".join(fact for fact in facts if fact)
    head = f"<b>{escape(run.titles[block.uid])}</b> <small>{escape(details)}</small>"

    inner_cards = [design_card(run, member, metric) for member in block.active_members]
    if block.active_final:
        inner_cards.append(design_card(run, block.active_final, metric, role="final model"))
    members = f'<div class="members">{"".join(inner_cards)}</div>'
    return f'<div class="card {block.spec.group.lower()}">{head}{members}</div>'


def scores(run: Run, leading_metric: str) -> str:
    table = score_table(run, leading_metric)
    titles = [metric.title for metric in table.metrics.values()]
    rows = []
    for line in table.lines:
        figures = [metric.show(line.scores[name]) for name, metric in table.metrics.items()]
        rows.append([INDENT * line.depth + line.title, *figures])
    parts = [_table(["Model", *titles], rows)]

    if test_scores := run.test_scores():
        parts.append(
            f"<p>On the final test set: {escape(scores_in_words(test_scores, leading_metric))}.</p>"
        )
    meanings = "".join(
        f"<li><b>{metric.title}.</b> {escape(metric.help)}</li>"
        for metric in table.metrics.values()
    )
    parts.append(f"<details><summary>What these mean</summary><ul>{meanings}</ul></details>")
    return "".join(parts)


def leading_plot(run: Run, campaign: Campaign | None) -> str:
    if campaign is not None and campaign.profit is not None:
        return _profit(campaign.profit.curve)
    if not run.problem.class_names:
        return _predicted_against_actual(run)
    return _gains(run) if len(run.problem.class_names) == 2 else ""


def plots(run: Run) -> str:
    class_count = len(run.problem.class_names)
    figures = []
    if 0 < class_count <= MOST_CLASSES:
        figures.append(_right_and_wrong(run))
    if class_count == 2:
        figures.append(_threshold_trade(run))
    for uid in list(run.curves)[:MOST_ERROR_PLOTS]:
        figures.append(_error_as_it_grows(run, uid))
    return "".join(figures)


def _gains(run: Run) -> str:
    ranking = ranking_of(run)
    everything = np.array([0.0, 100.0])
    series = [
        Series("this model", x=100 * ranking.row_shares, y=100 * ranking.hit_shares),
        Series("at random", x=everything, y=everything),
    ]
    title = f"Finding “{ranking.hit_name}”, from the likeliest row down"
    return plot(title, series, across="% of rows", up="% found")


def _profit(curve: ProfitCurve) -> str:
    series = [Series("", x=curve.rows, y=curve.profit)]
    return plot("Profit, from the likeliest row down", series, across="Rows acted on", up="Profit")


def _predicted_against_actual(run: Run) -> str:
    rows = Series("", x=run.y, y=run.result.answer.predictions)
    return plot("Predicted against actual", [rows], across="Actual", up="Predicted", dots=True)


def _right_and_wrong(run: Run) -> str:
    confusion = confusion_table(run)
    titles = [f"Said {name}" for name in confusion.class_names]
    titles += confusion.prediction_names[len(titles) :]  # "No answer", if a row got none
    rows = []
    for name, counts in zip(confusion.class_names, confusion.counts, strict=True):
        figures = [show_total(count) for count in counts]
        rows.append([f"Was {name}", *figures])
    table = _table(["", *titles], rows)
    caption = "Right and wrong answers"
    if confusion.weight:
        caption += f", weighted by '{confusion.weight}'"
    return f"<figure><figcaption>{escape(caption)}</figcaption>{table}</figure>"


def _threshold_trade(run: Run) -> str:
    curves = threshold_curves(run, run.design.decision)
    series = [
        Series("share caught", x=curves.thresholds, y=curves.recall),
        Series("share of alarms that are right", x=curves.thresholds, y=curves.precision),
    ]
    return plot("What the threshold trades", series, across="Threshold", up="Share")


def _error_as_it_grows(run: Run, uid: str) -> str:
    errors = fold_errors(run, uid)
    if errors is None:
        return ""
    series = [
        Series("held out", x=errors.held_out.rounds, y=errors.held_out.mean),
        Series("training", x=errors.training.rounds, y=errors.training.mean),
    ]
    error_title = "Share missed" if run.problem.class_names else rmse_title(run.problem)
    return plot(f"{run.titles[uid]}: error as it grows", series, across="Round", up=error_title)


def importance(columns: Sequence[Importance], metric: Metric) -> str:
    bars = [
        Bar(column.name, length=column.loss, figure=metric.show(column.loss)) for column in columns
    ]
    return bar_chart(f"{metric.title} lost when a column is shuffled", bars)


def words(run: Run) -> str:
    """For each text column, the words that raise and lower the answer."""
    figures = []
    for column in text_encoders(run):
        all_lists = word_lists(run, column)
        commonest = sorted(all_lists, key=lambda lists: -lists.overall_mean)[:MOST_CLASSES]
        figures += [_words_table(column, lists) for lists in commonest]
    if not figures:
        return ""
    return f'<h2>The words that matter most</h2><div class="plots">{"".join(figures)}</div>'


def _words_table(column: str, lists: WordLists) -> str:
    caption = f"<figcaption>“{escape(column)}” and {escape(lists.outcome.title)}</figcaption>"
    if not lists.raising and not lists.lowering:
        return f"<figure>{caption}<p>Its words told no more than chance would.</p></figure>"

    def cells(word: ListedWord | None) -> list[str]:
        return [word.text, f"{len(word.table_rows):,}"] if word else ["", ""]

    pairs = zip_longest(lists.raising[:LISTED_WORDS], lists.lowering[:LISTED_WORDS])
    rows = [[*cells(raising), *cells(lowering)] for raising, lowering in pairs]
    return f"<figure>{caption}{_table(['Raises', 'Rows', 'Lowers', 'Rows'], rows)}</figure>"


def hardest(run: Run, columns: Sequence[str]) -> str:
    """A table for each AdaBoost in the design, which shows the rows' cells in `columns`."""
    problem = run.problem
    titles = ["Row", problem.setup.target, "Mean weight", "Rounds missed", *columns]
    parts = []
    for uid, history in run.histories.items():
        rows = hardest_rows(problem, history, HARDEST_ROWS)
        parts += [
            f"<h2>The rows that {escape(run.titles[uid])} found hardest</h2>",
            "<p>They are unusual cases or wrong labels, and worth a look.</p>",
            _table(titles, [_hard_row_cells(row, problem, columns) for row in rows]),
        ]
    return "".join(parts)


def _hard_row_cells(row: HardRow, problem: Problem, columns: Sequence[str]) -> list[str]:
    table = problem.prepared_table
    inputs = [text_label(table.column(name).text(row.table_row)) for name in columns]
    return [
        f"{row.table_row + 1:,}",
        row.target,
        f"{row.mean_weight:.1f}×",
        f"{row.rounds_missed} of {row.rounds}",
        *inputs,
    ]


def steps(problem: Problem) -> str:
    items = "".join(f"<li>{escape(step.describe())}.</li>" for step in problem.setup.steps)
    return f"<p>The table was prepared in these steps:</p><ol>{items}</ol>" if items else ""


def items(texts: Iterable[str]) -> str:
    return "".join(f"<li>{escape(text)}</li>" for text in texts)
