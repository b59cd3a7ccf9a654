"""The Errors panel: where the held-out answers go wrong."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

from workbench.controller.trainer import Trainer
from workbench.data.writing.tables import write_rows
from workbench.evaluation.diagnostics import calibration, disagreement, sweep
from workbench.evaluation.figures import show_amount, show_score
from workbench.evaluation.metrics import confusion
from workbench.model.insight.row_map import Axis
from workbench.model.insight.row_order import sorted_positions
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Array
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.cloud import Cloud, Look
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, cell_fields, edit_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import Choice, ElidedLabel, button, row, section
from workbench.ui.widgets.files import TABLES, ask_save_path

CURVES = {
    "roc": ("ROC curve", "False alarm rate", "Share caught"),
    "precision": ("Precision and recall", "Recall", "Precision"),
    "calibration": ("Calibration", "Predicted probability", "Share that was positive"),
}
FILTERS = {"all": "All rows", "wrong": "Mistakes", "selected": "Selected"}
RANK_COLUMN, FEW_CLASSES = 3, 8


def _curves(run: Run, kind: str, positive: int) -> list[tuple[str, Array, Array]]:
    found, actual = [], run.y == positive
    for block in [run.root, *run.members][: len(theme.SERIES)]:
        probability = run.results[block.uid].answer.values[:, positive]
        swept = sweep(probability, actual)
        curves = {
            "roc": (np.append(0, swept.false_alarm_rate), np.append(0, swept.recall)),
            "precision": (swept.recall, swept.precision),
        }
        found.append(
            (run.titles[block.uid], *(curves.get(kind) or calibration(probability, actual)))
        )
    return found


def _scatters(run: Run) -> list[tuple[Cloud, Look]]:
    predicted, rows = run.result.answer.predictions, run.problem.rows[run.rows]
    pairs = (
        (Axis("Actual", run.y), Axis("Predicted", predicted)),
        (Axis("Predicted", predicted), Axis("Actual − predicted", run.y - predicted)),
    )
    clouds = [
        Cloud.of(across, up, rows, np.zeros(len(rows), dtype=int), [""]) for across, up in pairs
    ]
    return [(cloud, cloud.look()) for cloud in clouds]


def _doubt(run: Run) -> tuple[str, Array]:
    """What the table is ranked by."""
    answer = run.result.answer
    if len(run.members) > 1:
        return "Disagreement", disagreement(
            [run.results[member.uid].answer for member in run.members]
        )
    return "Error", np.abs(
        answer.predictions - run.y
    ) if answer.labels is None else 1 - answer.values[np.arange(len(run.y)), run.y]


class ErrorsPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.matrix = FieldView("Confusion matrix")
        self.matrix.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectItems)
        self.matrix.picked.connect(self._select_cell)
        self.scatter, self.curve = (
            RowPlot("Predicted against actual", self),
            RowPlot("Error curve", self),
        )
        self.first_title, self.kind = (
            ElidedLabel("", "heading"),
            Choice("Curve", self.invalidate, "heading"),
        )
        self.label = Choice("The class that counts as positive", self.invalidate, "quiet", 6)
        self.rows, self.filter = (
            RowsView("Held-out rows", self, RANK_COLUMN),
            Choice("Rows to show", self.invalidate, "quiet"),
        )
        self.listed: tuple[Run, str, Array] | None = None
        first = section(self.first_title, (self.matrix, 1), (self.scatter, 1))
        third = section(
            "Held-out rows",
            (self.rows, 1),
            beside=[self.filter, button("Export…", self._export, "link")],
        )
        self.columns = row(
            (first, 9),
            (section(self.kind, (self.curve, 1), beside=[self.label]), 10),
            (third, 12),
            spacing=12,
        )
        self.fill(self.columns, trainer.run_changed, trainer.began, self.session.rows_selected)

    def draw(self) -> str | None:
        run = self.trainer.run
        if run is None:
            return self.untrained(
                "which rows the ensemble gets wrong, and where its members disagree"
            )
        problem, has_classes = run.problem, bool(run.problem.data.n_classes)
        self.columns.setStretch(0, 9 if problem.data.n_classes <= FEW_CLASSES else 20)
        self.matrix.setVisible(has_classes)
        self.scatter.setVisible(not has_classes)
        self.label.setVisible(problem.data.n_classes > 2)
        self.first_title.setText(
            "Actual (down) against predicted (across)"
            if has_classes
            else "Predicted against actual"
        )
        self.kind.offer(
            [(kind, titles[0]) for kind, titles in CURVES.items()]
            if has_classes
            else [("residuals", "Residuals")]
        )
        self.filter.offer(item for item in FILTERS.items() if has_classes or item[0] != "wrong")
        if self.changed("run", run):
            self.label.offer(enumerate(problem.class_names), problem.positive)
            self.compute("doubt", lambda: (run, *_doubt(run)), self._ranked)
            if has_classes:
                self._show_matrix(run)
            else:
                self.compute("curve", lambda: _scatters(run), self._show_scatters)
        if has_classes and self.changed(
            "curve", run, kind := self.kind.value, positive := self.label.value
        ):
            self.compute(
                "curve", lambda: _curves(run, kind, positive), partial(self._show_curves, kind)
            )
        selection = self.selected_rows().tobytes() if self.filter.value == "selected" else None
        setup = self.session.document.setup
        if self.listed and self.changed(
            "rows", id(self.listed), self.filter.value, selection, setup
        ):
            self._show_rows(*self.listed)
        return None

    def _ranked(self, listed: tuple[Run, str, Array]) -> None:
        self.listed = listed
        self.forget("rows")
        self.invalidate()

    def _show_matrix(self, run: Run) -> None:
        names = run.problem.class_names
        counts = confusion(run.result.answer.predictions, run.y, len(names))
        narrow = self.fontMetrics().horizontalAdvance(f"{counts.max():,}") + 14
        totals = np.maximum(counts.sum(axis=1), 1)

        def field(called: int, title: str) -> Field:
            def fill(actual: int) -> QColor:
                return theme.faded(
                    theme.SERIES[0 if actual == called else 5],
                    0.55 * (counts[actual, called] / totals[actual]) ** 0.4,
                )

            def text(actual: int) -> str:
                count = counts[actual, called]
                return (
                    f"{count:,} ({count / totals[actual]:.0%})"
                    if len(names) == 2
                    else f"{count:,}"
                    if count
                    else ""
                )

            return Field(
                title,
                text,
                right=True,
                fill=fill,
                width=0 if len(names) <= FEW_CLASSES else narrow,
                hint=f"Predicted {title}. Click a cell to select its rows.",
            )

        self.matrix.verticalHeader().setDefaultSectionSize(max(20, min(56, 200 // len(names))))
        titles = names + ["No answer"] * bool(counts[:, -1].any())
        self.matrix.show_items(
            [Field("", names.__getitem__), *(field(at, title) for at, title in enumerate(titles))],
            len(names),
        )

    def _select_cell(self) -> None:
        run, index = self.trainer.run, self.matrix.currentIndex()
        if run is not None and index.isValid():
            called = ABSTAIN if index.column() > run.problem.data.n_classes else index.column() - 1
            chosen = (run.y == index.row()) & (
                (run.result.answer.predictions == called) | (index.column() == 0)
            )
            self.filter.offer(self.filter.options, "selected")
            items = np.flatnonzero(chosen)
            chance_of_actual = run.result.answer.values[items, index.row()]
            worst_first = items[sorted_positions(chance_of_actual, descending=False)]
            self.select_rows(run.problem.rows[run.rows[worst_first]])

    def _show_curves(self, kind: str, curves: list[tuple[str, Array, Array]]) -> None:
        self.curve.begin(*CURVES[kind][1:], legend_low=kind != "precision")
        if kind != "precision":
            self.curve.line(np.arange(2), np.arange(2), theme.colours.faint, dashed=True)
        for at, (name, x, y) in enumerate(curves):
            self.curve.line(
                x,
                y,
                theme.faded(theme.SERIES[at], 0.6 if at else 1),
                name,
                dots=kind == "calibration" and not at,
            )

    def _show_scatters(self, scatters: list[tuple[Cloud, Look]]) -> None:
        residuals = scatters[1][0].up.values
        for plot, (cloud, look), slope in zip(
            (self.scatter, self.curve), scatters, (1, 0), strict=True
        ):
            plot.show_cloud(cloud, look)
            plot.priority = np.abs(residuals)
            ends = cloud.bounds[0] + np.array([0, cloud.bounds[2]])
            plot.line(ends, ends * slope, theme.colours.text, dashed=True)

    def _show_rows(self, run: Run, rank_title: str, rank: Array) -> None:
        problem, y, answer = run.problem, run.y, run.result.answer
        rows, said = problem.rows[run.rows], answer.predictions

        def says(title: str, values: Array, judged: bool = True) -> Field:
            def text(at: int) -> str:
                return (
                    problem.show_targets(values[at : at + 1])[0]
                    if problem.data.n_classes
                    else show_amount(values[at])
                )

            def colour(at: int) -> str | None:
                return (
                    theme.colours.error
                    if judged and problem.data.n_classes and values[at] != y[at]
                    else None
                )

            return Field(title, text, lambda: values, not problem.data.n_classes, colour)

        fields = [
            Field("Row", lambda at: f"{rows[at] + 1:,}", lambda: rows, True),
            says("Actual", y, False),
            says("Predicted", said),
        ]
        show_rank = show_score if problem.data.n_classes else show_amount
        fields.append(Field(rank_title, lambda at: show_rank(rank[at]), lambda: rank, True))
        fields += edit_fields(self.session.document.row_edits(problem), rows)
        if not problem.data.n_classes and rank_title != "Error":
            fields.append(
                Field(
                    "Error",
                    lambda at: show_amount(abs(said[at] - y[at])),
                    lambda: abs(said - y),
                    True,
                )
            )
        if problem.data.n_classes == 2:
            chance = answer.values[:, problem.positive]
            fields.append(
                Field(
                    f"Chance of {problem.class_names[problem.positive]}",
                    lambda at: f"{chance[at]:.1%}",
                    lambda: chance,
                    True,
                )
            )
        fields += [
            says(run.titles[member.uid], run.results[member.uid].answer.predictions)
            for member in run.members
        ]
        kept = {
            "wrong": said != y,
            "selected": np.isin(rows, self.selected_rows(), kind="table"),
        }.get(self.filter.value)
        self.rows.show_rows(
            [*fields, *cell_fields(problem.table, rows, problem.setup.target)],
            rows,
            None if kept is None else np.flatnonzero(kept),
        )

    def _export(self) -> None:
        if not self.listed or not (
            path := ask_save_path(self, "Export these rows", "held-out rows.csv", TABLES)
        ):
            return
        (run, title, rank), order = self.listed, self.rows.items.order
        edits = self.session.document.row_edits(run.problem)

        def write() -> None:
            problem, answer = run.problem, run.result.answer.take(order)
            rows = problem.rows[run.rows[order]]
            extra = {
                "row": rows + 1,
                "prediction": problem.show_targets(answer.predictions),
                title.lower(): rank[order],
            }
            extra |= {
                f"probability_{name}": answer.values[:, at]
                for at, name in enumerate(problem.class_names)
            }
            extra |= {
                run.titles[m.uid]: problem.show_targets(
                    run.results[m.uid].answer.predictions[order]
                )
                for m in run.members
            }
            if edits:
                extra["changed"] = edits.notes(rows)
            write_rows(path, edits.corrected_table(), rows, extra)

        self.session.outputs.write(path, write)
