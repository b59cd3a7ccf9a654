"""Exporting the model, scoring a file and writing the report."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.controller.jobs import Job
from workbench.controller.scored_file import ScoredFile
from workbench.controller.trainer import Trainer
from workbench.model.export.export import (
    export_model,
    export_paths,
    holds_training_rows,
    holds_training_words,
    model_state,
    read_export,
    usage,
)
from workbench.model.export.sql.dialects import is_sql_path
from workbench.model.training.run import Run
from workbench.ui.dialogs.messages import Dialog, confirm
from workbench.ui.dialogs.scoring import match_or_fail
from workbench.ui.dialogs.sql_export import SqlChoices, SqlQuestions
from workbench.ui.views.pdf import pdf_bytes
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

MODEL_FILES = "Pickle (*.pkl);;Readable Python, with its .npz (*.py);;SQL query (*.sql)"
EXPORT_FILES = "Exports (*.pkl);;All files (*)"
REPORT_FILES = "Web page (*.html);;PDF (*.pdf)"
HOLDS_ROWS = (
    "This file contains training rows, as nearest neighbours and support vectors need. "
    "Share it as you would the data."
)
HOLDS_WORDS = (
    "This file contains words from the training rows' text. Rare words are left out, but a name "
    "that several rows mention may be in it."
)
USE_OLD_MODEL = (
    "The design or the data has changed since the last training. "
    "Use the model as it was last trained?"
)


def ask_trusted_export(window: QWidget) -> Path | None:
    export = files.ask_open_path(window, "Choose an exported model", EXPORT_FILES)
    if export is None:
        return None
    warning = (
        "A pickle can run code when a program opens it. "
        f"Go on only if you trust where {export.name} came from."
    )
    return export if confirm(window, warning, yes="Open it") else None


class ExportSummary(Dialog):
    def __init__(self, parent: QWidget, run: Run, path: Path, rows_compared: int) -> None:
        super().__init__(parent, "Model exported")
        checked = (
            f"Saved {path.name}. It was loaded in a separate Python without this program, "
            f"and gave the same predictions on {rows_compared:,} rows."
        )
        privacy = label(HOLDS_ROWS, "warning", wrap=True)
        privacy.setHidden(not holds_training_rows(run.model))
        words = label(HOLDS_WORDS, "warning", wrap=True)
        words.setHidden(not holds_training_words(run))
        example = usage(path)
        code = Notices(lines=7, text=example, name="Python that uses it")
        code.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        readers = run.problem.pipeline.readers
        columns = ", ".join(f"{name} ({reader.kind})" for name, reader in readers.items())
        copy = button("Copy the code", lambda: QGuiApplication.clipboard().setText(example))

        layout = column(
            label(checked, wrap=True),
            privacy,
            words,
            label("Use it anywhere with numpy and pandas", "heading"),
            code,
            label("It expects these columns, in any order", "heading"),
            Notices(lines=5, text=columns, name="Expected columns"),
            row(copy, None, button("Close", self.accept, "primary")),
            spacing=8,
        )
        self.present(layout, width=620)


class ExportDialogs(QObject):
    """The commands. Each asks its questions, and then works in the background."""

    def __init__(self, window: QWidget, trainer: Trainer) -> None:
        super().__init__(window)
        self.window = window
        self.trainer = trainer
        self.session = trainer.session
        self._scoring = self.session.project_jobs.slot()
        self._being_scored: list[Path] = []  # the file, and its model's source
        self._sql_choices = SqlChoices()  # as last made
        self.session.outputs.protect(self._files_of_scoring)

    def _files_of_scoring(self) -> list[Path]:
        paths = list(self._being_scored) if self._scoring.running else []
        if shown := self.session.scored_file:
            paths += [shown.scored.path, shown.model_source]
        return paths

    def _confirmed_run(self) -> Run | None:
        """The run on show. If that is not of the open document, only if the user agrees."""
        if self.trainer.matches:
            return self.trainer.run
        if source := self.trainer.foreign_source:
            question = f"The model was trained on {source}, not on what is open. Use it?"
        else:
            question = USE_OLD_MODEL
        return self.trainer.run if confirm(self.window, question, yes="Use it") else None

    def export(self) -> None:
        run = self._confirmed_run()
        if run is None:
            return
        path = files.ask_save_path(self.window, "Export the model", "model.pkl", MODEL_FILES)
        if path is None:
            return
        if is_sql_path(path):
            SqlQuestions(self.window, self.session, run=run, path=path, choices=self._sql_choices)
            return
        self.session.outputs.write(
            path,
            partial(export_model, run, path),
            beside=export_paths(path)[1:],
            done=partial(ExportSummary, self.window, run, path),
        )

    def report(self) -> None:
        run = self._confirmed_run()
        if run is None:
            return
        path = files.ask_save_path(self.window, "Write a report", "report.html", REPORT_FILES)
        if path is None:
            return
        metric = self.trainer.metric
        setup = self.session.document.setup
        stakes = setup.stakes if setup.target == run.problem.setup.target else None
        shown = self.session.scored_file
        scored = shown.scored if shown is not None and shown.run is run else None

        def write() -> None:
            from workbench.model.report.report import write_report  # not at start-up

            write_report(run, path, to_pdf=pdf_bytes, metric=metric, stakes=stakes, scored=scored)

        self.session.outputs.write(path, write)

    def score(self) -> None:
        if run := self._confirmed_run():
            self._ask_and_score(run)

    def score_again(self) -> None:
        """The file on show, by the run on show."""
        shown = self.session.scored_file
        if shown is not None and self.trainer.run is not None:
            self.score_path(self.trainer.run, shown.scored.path, matches=shown.matches)

    def score_with_export(self) -> None:
        if export := ask_trusted_export(self.window):
            self._ask_and_score(export)

    def _ask_and_score(self, model: Run | Path) -> None:
        if path := files.ask_open_path(self.window, "Score a file", files.DATA):
            self.score_path(model, path, matches={})

    def score_path(self, model: Run | Path, path: Path, *, matches: dict[str, str]) -> None:
        """`model` is a run or an export.

        `matches` names the file's column for each of the model's that it calls otherwise.
        """
        run = model if isinstance(model, Run) else None
        model_source = Path(model.problem.table.path) if isinstance(model, Run) else model

        def score() -> Scored:
            from workbench.model.scoring.scoring import score_file  # not at start-up

            state = read_export(model_source) if run is None else model_state(run)
            return score_file(state, path, matches=matches)

        def show(scored: Scored) -> None:
            self.session.announced.emit(f"Scored {path.name}.")
            self.session.show_scored(
                ScoredFile(scored=scored, run=run, model_source=model_source, matches=matches)
            )

        def retry(more_matches: dict[str, str]) -> None:
            self.score_path(model, path, matches=matches | more_matches)

        failed = partial(match_or_fail, self.window, self.session, retry)
        self._being_scored = [path, model_source]
        self.session.announced.emit(f"Scoring {path.name}…")
        self._scoring.start(Job(work=score, done=show, failed=failed))
