"""Exporting the model, scoring a file and writing the report."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.controller.jobs import Job
from workbench.controller.trainer import Trainer
from workbench.model.export.export import (
    export_model,
    export_paths,
    holds_training_rows,
    model_state,
    read_export,
    usage,
)
from workbench.model.training.run import Run
from workbench.runtime.columns import MissingColumnsError
from workbench.runtime.state import ModelState
from workbench.ui.dialogs.messages import Dialog, ask
from workbench.ui.dialogs.scoring import MatchColumns, ScoredFile
from workbench.ui.widgets import (
    Notices,
    button,
    column,
    files,
    label,
    row,
)

if TYPE_CHECKING:
    from workbench.model.scoring.scoring import Scored

MODELS = "Pickle (*.pkl);;Readable Python, with its .npz (*.py)"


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
