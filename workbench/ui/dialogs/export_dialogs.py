"""Exporting the model, scoring a file and writing the report."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QFormLayout, QWidget
from shiboken6 import isValid

from workbench.controller.jobs import Job
from workbench.controller.session import Session
from workbench.controller.trainer import Trainer
from workbench.evaluation.figures import show_amount, show_score
from workbench.evaluation.metrics import SEEN_ROWS, scores_in_words
from workbench.model.export.export import (
    export_model,
    export_paths,
    holds_training_rows,
    model_state,
    read_export,
    usage,
)
from workbench.model.insight.row_order import sorted_positions, typed_cell_keys
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.errors import counted
from workbench.runtime.state import ModelState
from workbench.ui.dialogs.messages import Dialog, ask
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    Notices,
    boxed,
    button,
    column,
    files,
    label,
    row,
    scrolling,
)

if TYPE_CHECKING:
    from workbench.model.scoring.scoring import Scored

MODELS = "Pickle (*.pkl);;Readable Python, with its .npz (*.py)"
SORTING = "Sorting…"
SORT_HINT = "Click a heading to sort. The rows are saved in the order shown."


class ExportSummary(Dialog):
    def __init__(self, parent: QWidget, run: Run, path: Path, compared: int) -> None:
        super().__init__(parent, "Model exported")
        checked = (
            f"Saved {path.name}. It was loaded in a separate Python without this program, "
            f"and gave the same predictions on {compared:,} rows."
        )
        code = Notices(7, usage(path), "Python that uses it")
        code.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        readers = run.problem.pipeline.readers
        columns = Notices(
            5,
            ", ".join(f"{name} ({reader.kind})" for name, reader in readers.items()),
            "Expected columns",
        )
        private = label(
            (
                "This file contains training rows, as nearest neighbours and support vectors need. "
                "Share it as you would the data."
            ),
            "warning",
            wrap=True,
        )
        private.setHidden(not holds_training_rows(run.model))
        parts = (
            label("Use it anywhere with numpy and pandas", "heading"),
            code,
            label("It expects these columns, in any order", "heading"),
            columns,
        )
        foot = row(
            button("Copy the code", lambda: QGuiApplication.clipboard().setText(usage(path))),
            None,
            button("Close", self.accept, "primary"),
        )
        self.present(column(label(checked, wrap=True), private, *parts, foot, spacing=8), 620)


class MatchColumns(Dialog):
    def __init__(
        self, parent: QWidget, error: MissingColumnsError, retry: Callable[[dict[str, str]], object]
    ) -> None:
        super().__init__(parent, "Match columns")
        form, self.choices = (
            QFormLayout(),
            {
                name: Choice(f"The column for {name}", self._check, characters=20)
                for name in error.missing
            },
        )
        for name, choice in self.choices.items():
            choice.offer([(None, "Choose a column…"), *((spare, spare) for spare in error.spare)])
            form.addRow(ElidedLabel(name), choice)
        self.go = button("Score", self.accept, "primary")
        self.accepted.connect(
            lambda: retry({name: choice.value for name, choice in self.choices.items()})
        )
        self._check()
        self.present(
            column(
                label(str(error), wrap=True),
                (scrolling(boxed(form)), 1),
                row(None, button("Cancel", self.reject), self.go),
            ),
            520,
            300,
        )

    def _check(self, *_: object) -> None:
        self.go.setEnabled(all(choice.value is not None for choice in self.choices.values()))


class ScoredFile(Dialog):
    def __init__(self, parent: QWidget, scored: Scored, session: Session) -> None:
        super().__init__(parent, f"Predictions for {scored.path.name}")
        self.scored = scored
        self.session = session
        self.table = FieldView("Predictions")
        self.state = ElidedLabel(SORT_HINT, "muted")
        self.save = button("Save predictions…", self._save, "primary")
        self.save.setDefault(True)
        self._sorting = session.jobs.slot()
        self.finished.connect(lambda: self._sorting.cancel())

        def field(at: int) -> Field:
            cells = scored.columns[at]
            name = scored.names[at]
            if cells.dtype == np.float64:
                show = show_amount if name == "prediction" else show_score
                return Field(name, lambda item: show(cells[item]), key=lambda: cells, right=True)
            keys = cache(lambda: typed_cell_keys(cells, scored.decimal))
            return Field(name, lambda item: cells[item], key=keys)

        own = len(scored.names) - scored.added
        self.table.show_items(
            [field(at) for at in (*range(own, len(scored.names)), *range(own))], scored.rows
        )
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        summary = f"Scored {counted(scored.rows, 'row')}." + (
            f" Against the file's own target: {scores_in_words(scored.scores)}. {SEEN_ROWS}"
            if scored.scores
            else ""
        )
        notices = Notices(4)
        notices.show_all(scored.notices, "Nothing differs from the training rows.")
        foot = row((self.state, 1), button("Close", self.reject), self.save)
        self.present(
            column(label(summary, wrap=True), (self.table, 1), notices, foot, spacing=8), 940, 560
        )

    def _show_busy(self, doing: str) -> None:
        """Saving waits for a sort, so that the file is in the order shown."""
        self.state.setText(doing or SORT_HINT)
        self.save.setEnabled(not doing)
        self.table.horizontalHeader().setSectionsClickable(doing in ("", SORTING))

    def _failed(self, error: Exception) -> None:
        if isValid(self):  # it may have been closed meanwhile
            self._show_busy("")
        self.session.failed.emit(error)

    def _sort_by(self, at: int) -> None:
        fields = self.table.items.fields
        key = fields[at].key
        assert key is not None
        descending = self.table.toggle_sort(at)

        def work() -> Array:
            return sorted_positions(key(), descending=descending)

        def show(order: Array) -> None:
            self.table.show_items(fields, order)
            self._show_busy("")

        self._show_busy(SORTING)
        self._sorting.start(Job(work=work, done=show, failed=self._failed))

    def _save(self) -> None:
        name = f"{self.scored.path.stem} scored.csv"
        path = files.ask_save_path(self, "Save predictions", name, files.TABLES)
        if path is None:
            return
        write = partial(self.scored.write, path, order=self.table.items.order)
        self._show_busy(f"Writing {path.name}…")
        self.session.outputs.write(path, write, done=self._saved, failed=self._failed)

    def _saved(self, _result: None) -> None:
        if isValid(self):
            self.accept()


class ExportDialogs(QObject):
    def __init__(self, window: QWidget, trainer: Trainer) -> None:
        super().__init__(window)
        self.window, self.trainer, self.session = window, trainer, trainer.session
        self._scoring: tuple[Path, ...] = ()  # the latest file to be scored, and its model's source
        self._scoring_job = self.session.jobs.slot()
        self.session.outputs.protect(self._files_being_scored)

    def _files_being_scored(self) -> tuple[Path, ...]:
        on_show = any(dialog.isVisible() for dialog in self.window.findChildren(ScoredFile))
        return self._scoring if on_show or self._scoring_job.running else ()

    def _run(self) -> Run | None:
        question = "The design or the data has changed since the last training. Use the model as it was last trained?"
        if self.trainer.foreign_source:
            question = f"The model was trained on {self.trainer.foreign_source}, not on what is open. Use it?"
        return (
            self.trainer.run
            if self.trainer.matches or ask(self.window, question, ["Use it", "Cancel"]) == "Use it"
            else None
        )

    def export(self) -> None:
        run = self._run()
        if run and (
            path := files.ask_save_path(self.window, "Export the model", "model.pkl", MODELS)
        ):
            self.session.outputs.write(
                path,
                lambda: export_model(run, path),
                beside=export_paths(path)[1:],
                done=lambda rows: ExportSummary(self.window, run, path, rows),
            )

    def report(self) -> None:
        if (run := self._run()) and (
            path := files.ask_save_path(
                self.window, "Write a report", "report.html", "Web page (*.html)"
            )
        ):
            metric = self.trainer.metric

            def work() -> None:
                from workbench.model.report.report import write_report

                write_report(run, path, metric)

            self.session.outputs.write(path, work)

    def score(self) -> None:
        if (run := self._run()) and (
            path := files.ask_open_path(self.window, "Score a file", files.DATA)
        ):
            self.score_path(lambda: model_state(run), path, {}, Path(run.problem.table.path))

    def score_with_export(self) -> None:
        model = files.ask_open_path(
            self.window, "Choose an exported model", "Exports (*.pkl);;All files (*)"
        )
        warning = (
            "A pickle can run code when a program opens it. Go on only if you trust where "
            f"{model.name if model else ''} came from."
        )
        if (
            model
            and ask(self.window, warning, ["Open it", "Cancel"]) == "Open it"
            and (path := files.ask_open_path(self.window, "Score a file", files.DATA))
        ):
            self.score_path(lambda: read_export(model), path, {}, model)

    def score_path(
        self, state: Callable[[], ModelState], path: Path, matches: dict[str, str], protected: Path
    ) -> None:
        def work() -> Scored:
            from workbench.model.scoring.scoring import score_file

            return score_file(state(), path, matches=matches)

        def scored(result: Scored) -> None:
            self.session.announced.emit(f"Scored {path.name}.")
            ScoredFile(self.window, result, self.session)

        def failed(error: Exception) -> None:
            if isinstance(error, MissingColumnsError) and error.spare:
                MatchColumns(
                    self.window,
                    error,
                    lambda more: self.score_path(state, path, matches | more, protected),
                )
            else:
                self.session.failed.emit(error)

        self._scoring = (path, protected)
        self.session.announced.emit(f"Scoring {path.name}…")
        self._scoring_job.start(Job(work=work, done=scored, failed=failed))
