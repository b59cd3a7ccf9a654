"""The Explain panel: which columns matter, how they act, and one row's answer taken apart."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtWidgets import QAbstractItemView, QSizePolicy

from workbench.controller.trainer import Trainer
from workbench.evaluation.figures import show_amount
from workbench.evaluation.metrics import METRICS
from workbench.model.insight.explanation import (
    Dependence,
    Importance,
    RowAccount,
    account_for,
    importances,
    partial_dependence,
)
from workbench.model.training.run import Run
from workbench.runtime.answer import ABSTAIN, Answer
from workbench.ui import theme
from workbench.ui.panels.panel import Panel
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, text_fields
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    NumberBox,
    boxed,
    button,
    column,
    label,
    row,
    section,
)

SHOWN_COLUMNS, BORDA_CLASSES = 12, 6
OFFERED_LEVELS = 200


class ExplainPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.importance, self.dependence = (
            Plot("Important columns", self),
            Plot("Effect of a column", self),
        )
        self.importance_title, self.column = (
            ElidedLabel("", "heading"),
            Choice("Column", self.invalidate, "quiet", 12),
        )
        self.number = NumberBox(
            "Row to explain", 1, 1, lambda row: self.select_rows(np.array([row - 1])), whole=True
        )
        self.number.setFixedWidth(96)
        self.number.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.cells, self.votes = (
            FieldView("The row's cells. Edit one to ask what if", 0),
            FieldView("Members' answers", 0),
        )
        self.cells.setEditTriggers(
            QAbstractItemView.EditTrigger.AllEditTriggers
            ^ QAbstractItemView.EditTrigger.CurrentChanged
        )
        self.words, self.undo = (
            label("", "muted", wrap=True),
            button("Reset cells", self._reset, "link"),
        )
        self.edits: dict[str, str] = {}
        self.ranked: list[str] = []
        self.importance.clicked = self._pick_column
        picker = row(
            label("Row", "muted"),
            self.number,
            (ElidedLabel("Edit a cell to ask “what if”", "muted"), 1),
            self.undo,
        )
        one_row = boxed(column(picker, (self.cells, 1), (self.votes, 1), self.words, spacing=4))
        one_row.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row(
            (section(self.importance_title, (self.importance, 1)), 9),
            (section("Effect of", (self.dependence, 1), beside=[self.column]), 8),
            (one_row, 12),
            spacing=12,
        )
        self.fill(layout, trainer.run_changed, trainer.began, self.session.rows_selected)

    def _reset(self) -> None:
        self.edits = {}
        self.invalidate()

    def _edit(self, name: str, text: str) -> None:
        self.edits = self.edits | {name: text}
        self.invalidate()

    def _pick_column(self, _x: float, y: float) -> None:
        if 0 <= round(-y) < len(self.ranked):
            self.column.offer(self.column.options, self.ranked[round(-y)])
            self.invalidate()

    def draw(self) -> str | None:
        run, metric = self.trainer.run, self.trainer.metric
        if run is None:
            return self.untrained("which columns matter, and how each member voted on a row")
        problem, names = run.problem, run.problem.input_names
        names = (
            [name for name in self.ranked if name in names]
            if set(self.ranked) == set(names)
            else names
        )
        self.column.offer((name, name) for name in names)
        if self.changed(
            "problem", problem
        ):  # the last problem's pictures must not stand in meanwhile
            self.importance.begin("", "")
            self.dependence.begin("", "")
            self.votes.show_items([], 0)
        if self.changed("importance", run, metric):
            self.importance_title.setText("Important columns: measuring…")
            self.compute(
                "importance",
                lambda: importances(run, metric),
                partial(self._show_importances, metric),
            )
        if self.changed("dependence", run, name := self.column.value):
            self.compute(
                "dependence",
                lambda: partial_dependence(run, name),
                partial(self._show_dependence, run, name),
            )
        selected = self.session.rows_in(problem.table)
        at = int(selected[0]) if len(selected) else int(problem.rows[0])
        if self.changed("row", problem.table, at):
            self.edits = {}
        self.number.setMaximum(problem.table.rows)
        self.number.show_value(at + 1)
        self.undo.setVisible(bool(edits := self.edits))
        value = Field(
            "Value",
            lambda i: edits.get(names[i], problem.table.column(names[i]).text(at)),
            colour=lambda i: theme.colours.accent if names[i] in edits else None,
            edit=lambda i, text: self._edit(names[i], text),
            options=lambda i: problem.table.column(names[i]).levels[:OFFERED_LEVELS],
            width=170,
        )
        self.cells.show_items([Field("Column", names.__getitem__), value], len(names))
        if self.changed("account", run, at, edits, self.session.document.setup):
            self.compute(
                "account", lambda: account_for(run, at, edits), partial(self._show_account, run, at)
            )
        return None

    def _show_importances(self, metric: str, found: list[Importance]) -> None:
        first_time = set(self.ranked) != {importance.name for importance in found}
        self.ranked, top = [importance.name for importance in found], found[:SHOWN_COLUMNS]
        self.importance_title.setText("Important columns")
        self.importance.begin(f"{METRICS[metric].title} lost if shuffled", "")
        self.importance.bars(
            [i.name for i in top],
            np.array([i.loss for i in top]),
            theme.SERIES[0],
            np.array([i.spread for i in top]),
        )
        if first_time:
            self.column.offer(self.column.options, self.ranked[0])
        self.invalidate()

    def _show_dependence(self, run: Run, name: str, found: Dependence) -> None:
        problem, plot = run.problem, self.dependence
        what = (
            f"Chance of {problem.class_names[problem.positive]}"
            if problem.data.n_classes
            else f"Predicted {problem.setup.target}"
        )
        if found.labels is not None:
            plot.begin(what, "")
            plot.bars(found.labels[:SHOWN_COLUMNS], found.means[:SHOWN_COLUMNS], theme.SERIES[1])
        else:
            plot.begin(
                name,
                what,
                styles=("date" if problem.table.column(name).type == "date" else "plain", "plain"),
            )
            plot.line(found.values, found.means, theme.SERIES[1], dots=True)

    def _show_account(self, run: Run, at: int, account: RowAccount) -> None:
        problem, names = run.problem, run.problem.class_names

        def said(answer: Answer) -> list[str]:
            if answer.labels is None:
                return [show_amount(answer.predictions[0])]
            label = int(answer.labels[0])
            shown = problem.positive if len(names) == 2 else label
            return [
                "no answer" if label == ABSTAIN else names[label],
                f"{answer.values[0, shown]:.1%}",
            ]

        titles = [
            "Model",
            "Says",
            *(
                [f"Chance of {names[problem.positive]}" if len(names) == 2 else "Sure"]
                if names
                else []
            ),
        ]
        rows = [
            [name, *said(answer)]
            for name, answer in zip(
                [run.titles[run.root.uid], *account.names],
                [account.answer, *account.answers],
                strict=True,
            )
        ]
        if account.weights is not None:
            titles.append("Weight")
            rows = [
                [*cells, weight]
                for cells, weight in zip(
                    rows, ["", *(f"{w:.2f}" for w in account.weights)], strict=True
                )
            ]
        if account.borda is not None and account.weights is not None:
            points = np.vstack([np.array(account.weights) @ account.borda, account.borda])
            leading = np.argsort(-points[0], kind="stable")[:BORDA_CLASSES]
            titles += [f"Points: {names[k]}" for k in leading]
            rows = [
                [*cells, *(f"{line[k]:.3g}" for k in leading)]
                for cells, line in zip(rows, points, strict=True)
            ]
        self.votes.show_items(
            text_fields(
                titles,
                [[("    " if i else "") + cells[0], *cells[1:]] for i, cells in enumerate(rows)],
            ),
            len(rows),
        )
        row_edits = self.session.document.row_edits(problem)
        actual = row_edits.label(at) or "blank"
        if note := row_edits.note(at):
            actual += f" (changed by you: {note})"
        self.words.setText(f"Actual: {actual}. {account.words}")
