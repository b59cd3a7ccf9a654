"""Train again on a newer file: what has changed in it, before it takes the open one's place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.controller.session import Session
from workbench.data.table import ReadOptions
from workbench.model.project.document import Document
from workbench.model.project.newer_file import EarlierWork, NewerTable
from workbench.runtime.errors import UserError, counted, listed
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.dialogs.reading_controls import ReadingControls
from workbench.ui.dialogs.table_readers import Progress, reading_job
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field
from workbench.ui.widgets import Notices, boxed, button, column, label, row

WIDTH = 700
WIDTH_WITH_OPTIONS = 1120
NEW_COLUMNS_HEIGHT = 150


class NewerFile(Dialog):
    """`adopt` gets the document of the newer file, and whether it can be trained."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        *,
        path: Path,
        adopt: Callable[[Document, bool], object],
    ) -> None:
        super().__init__(parent, f"Train again on {path.name}")
        self.session = session
        self.newer: NewerTable | None = None
        self._path = path
        self._adopt = adopt
        self._earlier_work = EarlierWork.of(session.document, name="This project")
        self._ticked: set[str] = set()

        self.summary = label("", wrap=True)
        self.new_columns = FieldView("New columns", stretch=0)
        self.new_columns.setMinimumHeight(NEW_COLUMNS_HEIGHT)
        self.obstacle = label("", "verdict", wrap=True)
        self.obstacle.setProperty("tone", "error")
        self.notices = Notices(lines=5)
        self.controls = ReadingControls(self._earlier_work.options, changed=self._read)
        self._options = boxed(self.controls.layout)
        self._options.hide()
        self.more = button("Import options…", self._show_options, style="link")
        self.bar = QProgressBar(textVisible=False)
        self.go = button("Train", self.accept, "primary")

        self.accepted.connect(self._hand_over)
        self.finished.connect(lambda: session.reading.cancel())
        foot = row(self.more, None, (self.bar, 1), button("Cancel", self.reject), self.go)
        parts = (self.summary, self.obstacle, (self.new_columns, 1), self.notices, self._options)
        self._read()
        self.present(column(*parts, foot, spacing=10), width=WIDTH)

    def _show_options(self) -> None:
        self.more.hide()
        self._options.show()
        self._fit(WIDTH_WITH_OPTIONS)

    def _fit(self, width: int) -> None:
        if layout := self.layout():
            layout.activate()
            self.resize(width, layout.totalHeightForWidth(width))
        if self.isVisible():  # it grows from its corner, which would push Train off the screen
            self._centre()

    def _centre(self) -> None:
        frame = self.frameGeometry()
        frame.moveCenter(self.screen().availableGeometry().center())
        self.move(frame.topLeft())

    def _read(self) -> None:
        def read(options: ReadOptions, progress: Progress) -> NewerTable:
            return self._earlier_work.followed_by(
                self._earlier_work.read(self._path, options, progress)
            )

        self._show(None, f"Reading {self._path.name}…")
        self.bar.setValue(0)
        self.bar.show()
        job = reading_job(
            read,
            self.controls.options,
            on_progress=lambda share: self.bar.setValue(int(100 * share)),
            done=self._arrived,
            failed=self._failed,
        )
        self.session.reading.start(job)

    def _arrived(self, newer: NewerTable) -> None:
        self._show(newer, self._in_words(newer), obstacle=newer.obstacle)
        self.go.setText("Open it" if newer.obstacle or self._lacks_design else "Train")
        self.go.setDefault(True)
        self.go.setFocus()

    def _failed(self, error: Exception) -> None:
        self._show(None, f"{self._path.name} could not be read.", obstacle=str(error))
        self._show_options()
        if not isinstance(error, UserError):
            self.session.failed.emit(error)

    @property
    def _lacks_design(self) -> bool:
        return self.session.design.root is None

    def _in_words(self, newer: NewerTable) -> str:
        earlier = self._earlier_work.table
        sentences = [
            f"{newer.table.name} has {counted(newer.table.rows, 'row')}; "
            f"{earlier.name} had {earlier.rows:,}.",
            "The reading, steps, roles, target, checks and design stay as they are.",
        ]
        if not newer.came and not newer.went:
            sentences.append("No column came or went.")
        if newer.went:
            sentences.append(f"The newer file lacks {listed(newer.went)}.")
        return " ".join(sentences)

    def _show(self, newer: NewerTable | None, summary: str, obstacle: str = "") -> None:
        self.newer = newer
        self.summary.setText(summary)
        self.obstacle.setText(obstacle)
        self.obstacle.setVisible(bool(obstacle))
        self.bar.hide()
        self.go.setEnabled(newer is not None)
        self.controls.show(newer.table.reading if newer else None)
        self.notices.show_all(newer.table.notices if newer else [])
        self.new_columns.setVisible(newer is not None and bool(newer.came))
        if newer is not None:
            self._list_new_columns(newer)
        self._fit(self.width())

    def _list_new_columns(self, newer: NewerTable) -> None:
        names = Field(
            "New columns: tick those to learn from",
            newer.came.__getitem__,
            checked=lambda item: newer.came[item] in self._ticked,
            edit=partial(self._tick, newer),
        )
        self.new_columns.show_items([names], len(newer.came))

    def _tick(self, newer: NewerTable, item: int, is_ticked: bool) -> None:
        if is_ticked:
            self._ticked.add(newer.came[item])
        else:
            self._ticked.discard(newer.came[item])
        self._list_new_columns(newer)

    def _hand_over(self) -> None:
        newer = self.newer
        if newer is None:
            return
        ticked = {name: "input" for name in newer.came if name in self._ticked}
        setup = replace(newer.setup, roles=newer.setup.roles | ticked)
        document = Document(table=newer.table, setup=setup, design=self.session.design)
        self._adopt(document, not newer.obstacle and not self._lacks_design)
