"""Testing an old model against a new one on a labelled file."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from workbench.controller.jobs import Job
from workbench.controller.tested_file import TestedFile
from workbench.controller.trainer import Trainer
from workbench.model.export.export import model_state, read_export
from workbench.model.project.document import RunRecord
from workbench.ui.dialogs.export_dialogs import ask_trusted_export
from workbench.ui.dialogs.scoring import match_or_fail
from workbench.ui.widgets import files

if TYPE_CHECKING:
    from workbench.model.insight.runs.on_file import ComparedModel


def _compared_model(model: RunRecord | Path) -> ComparedModel:
    from workbench.model.insight.runs.on_file import ComparedModel  # not at start-up

    if isinstance(model, Path):
        return ComparedModel(name=model.name, state=read_export(model))
    assert model.run is not None
    return ComparedModel(name=model.name, state=model_state(model.run), group=model.setup.group)


def _tested(
    old: RunRecord | Path, new: RunRecord, path: Path, matches: dict[str, str]
) -> TestedFile:
    from workbench.model.insight.runs.on_file import try_on_file  # not at start-up

    test = try_on_file(_compared_model(old), _compared_model(new), path, matches)
    old_model = old if isinstance(old, Path) else old.run
    assert old_model is not None
    assert new.run is not None
    return TestedFile(test=test, old=old_model, new=new.run)


class FileTestDialogs(QObject):
    """It asks its questions when the Compare view requests a test, and works in the background."""

    def __init__(self, window: QWidget, trainer: Trainer) -> None:
        super().__init__(window)
        self.window = window
        self.trainer = trainer
        self.session = trainer.session
        self._testing = self.session.project_jobs.slot()
        self.session.outputs.protect(self._files_on_show)
        trainer.file_test_requested.connect(self._ask_and_test)

    def _files_on_show(self) -> list[Path]:
        return self.trainer.tested_file.files if self.trainer.tested_file else []

    def _ask_and_test(self, record: RunRecord | None, new: RunRecord) -> None:
        old = record or ask_trusted_export(self.window)
        if old is None:
            return
        if path := files.ask_open_path(self.window, "Test both on a labelled file", files.DATA):
            self._test(old, new, path, matches={})

    def _test(
        self, old: RunRecord | Path, new: RunRecord, path: Path, *, matches: dict[str, str]
    ) -> None:
        def show(tested: TestedFile) -> None:
            self.session.announced.emit(f"Tested both on {path.name}.")
            self.trainer.show_tested(tested)

        def retry(more_matches: dict[str, str]) -> None:
            self._test(old, new, path, matches=matches | more_matches)

        failed = partial(match_or_fail, self.window, self.session, retry)
        self.session.announced.emit(f"Testing both on {path.name}…")
        job = Job(work=lambda: _tested(old, new, path, matches), done=show, failed=failed)
        self._testing.start(job)
