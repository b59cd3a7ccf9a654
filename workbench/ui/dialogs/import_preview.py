"""The preview that shows a table as it was understood, before it is accepted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLineEdit, QProgressBar, QWidget

from workbench.controller.jobs import ReportingJob
from workbench.controller.session import Session
from workbench.data.table import SPACES, TYPES, ReadOptions, Table
from workbench.engine.core.scope import current
from workbench.evaluation.events import Listener
from workbench.model.problem.problem import Setup
from workbench.runtime.errors import UserError, counted
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.views.tables.columns import column_fields
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import cell_fields
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    Notices,
    NumberBox,
    button,
    column,
    label,
    row,
    section,
    tick_box,
)

Reader = Callable[[ReadOptions, Callable[[float], None]], Table]
ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp1257",
    "cp932",
    "cp949",
    "gb18030",
    "big5",
    "koi8-r",
    "mac-roman",
)
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", SPACES: "Spaces"}
MARKS = {".": "Point (1.5)", ",": "Comma (1,5)"}
PREVIEW_ROWS = 500


def reading_job(
    reader: Reader, options: ReadOptions, done: Callable[[Table], object], **handlers: Any
) -> ReportingJob[Table]:
    def work(on_event: Listener) -> Table:
        def progress(share: float) -> None:
            current().stop.check()
            on_event(share)

        return reader(options, progress)

    return ReportingJob(work=work, done=done, **handlers)


class ImportPreview(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        name: str,
        reader: Reader,
        accept: Callable[[Table, dict[str, str]], object],
        earlier: Table | None = None,
    ) -> None:
        super().__init__(parent, f"Open {name}")
        self.session, self.reader = session, reader
        self.table: Table | None = None
        self.options = earlier.options_for_reload() if earlier else ReadOptions()
        self.roles = dict(session.document.setup.roles) if earlier else {}
        self.choices = {
            name: Choice(
                title,
                lambda value, name=name: self._change(**{name: value}),  # type: ignore[misc]
                characters=12,
            )
            for name, title in (
                ("sheet", "Sheet"),
                ("encoding", "Encoding"),
                ("separator", "Separator"),
                ("decimal", "Decimal mark"),
                ("day_first", "Date order"),
            )
        }
        self.choices["encoding"].setEditable(True)  # any encoding that Python knows can be typed
        self.choices["encoding"].setInsertPolicy(Choice.InsertPolicy.NoInsert)
        self.choices["encoding"].lineEdit().editingFinished.connect(self._encoding_typed)  # type: ignore[union-attr]
        self.header = NumberBox(
            "Header on line (0 for none)",
            0,
            1000,
            lambda line: self._change(header_row=line),
            whole=True,
            none="Automatic",
        )
        self.gaps = QLineEdit(
            ", ".join(self.options.gap_words), placeholderText="such as -999, unknown"
        )
        self.gaps.setAccessibleName("Also a gap")
        self.gaps.editingFinished.connect(
            lambda: self._change(
                gap_words=tuple(filter(None, map(str.strip, self.gaps.text().split(","))))
            )
        )
        self.keep = tick_box(
            "Keep all rows",
            self.options.keep_all_rows,
            lambda on: self._change(keep_all_rows=on),
            "Even those that look like units, totals or notes",
        )
        self.columns, self.rows = FieldView("Columns", stretch=1), FieldView("First rows")
        self.type = Choice("Type of the selected column", self._retype)
        self.columns.picked.connect(self._show_type)
        self.notices, self.status, self.bar = (
            Notices(5),
            ElidedLabel(),
            QProgressBar(textVisible=False),
        )
        self.use = button("Use this table", self.accept, "primary")
        self.accepted.connect(lambda: self.table and accept(self.table, self.roles))
        self.finished.connect(lambda: session.reading.cancel())
        self.captions, grid = {}, QGridLayout()
        for at, control in enumerate([*self.choices.values(), self.header, self.gaps]):
            self.captions[control] = label(control.accessibleName(), "muted")
            grid.addWidget(self.captions[control], 0, at)
            grid.addWidget(control, 1, at)
        grid.addWidget(self.keep, 1, grid.columnCount())
        left = section(
            "Columns",
            (self.columns, 1),
            row(label("The selected column holds", "muted"), self.type, None),
        )
        foot = row((self.status, 1), (self.bar, 1), button("Cancel", self.reject), self.use)
        self.present(
            column(
                grid,
                (row((left, 2), (section("First rows", (self.rows, 1)), 3), spacing=12), 1),
                self.notices,
                foot,
                spacing=8,
            ),
            1120,
            620,
        )
        self._show(earlier) if earlier else self._read()

    def _encoding_typed(self) -> None:
        text = self.choices["encoding"].currentText().strip()
        self._change(encoding=None if not text or text.startswith("Auto") else text)

    def _change(self, **changes: Any) -> None:
        if not {"types", "gap_words", "decimal", "day_first", "keep_all_rows"} & set(changes):
            changes["types"] = {}  # the columns may no longer have the same names
        if any(
            getattr(self.options, name) != value
            for name, value in changes.items()
            if name != "types" or len(changes) == 1
        ):
            self.options = replace(self.options, **changes)
            self._read()

    def _retype(self, kind: str) -> None:
        if self.table and self.columns.current is not None:
            self._change(
                types=self.options.types | {self.table.columns[self.columns.current].name: kind}
            )

    def _show_type(self) -> None:
        at = self.columns.current
        self.type.setEnabled(self.table is not None and at is not None)
        self.type.offer(
            ((kind, kind) for kind in TYPES),
            *([self.table.columns[at].type] if self.table and at is not None else []),
        )

    def _set_role(self, name: str, role: str) -> None:
        self.roles[name] = role
        self._show(self.table)

    def _read(self) -> None:
        self.use.setEnabled(False)
        self.status.setText("Reading…")
        self.bar.setValue(0)
        self.bar.show()
        self._show_options()
        self.session.reading.start(
            reading_job(
                self.reader,
                self.options,
                self._arrived,
                on_event=lambda share: self.bar.setValue(int(100 * share)),
                failed=self._failed,
            )
        )

    def _arrived(self, table: Table) -> None:
        first = self.table is None
        self._show(table)
        if first:
            self.use.setFocus()

    def _failed(self, error: Exception) -> None:
        self._show(None)
        self.status.setText("It could not be read.")
        self.notices.setPlainText(str(error))
        if not isinstance(error, UserError):
            self.session.failed.emit(error)

    def _show_options(self) -> None:
        found, options = self.table.reading if self.table else None, self.options
        offers: dict[str, tuple[dict[Any, str], str]] = {
            "sheet": (
                {name: name for name in found.sheets} if found else {},
                found.sheet or "" if found else "",
            ),
            "encoding": (
                {name: name for name in (*ENCODINGS, *filter(None, [options.encoding]))},
                found.encoding if found else "",
            ),
            "separator": (
                SEPARATORS,
                SEPARATORS.get(found.separator, found.separator) if found else "",
            ),
            "decimal": (MARKS, MARKS[found.decimal].split()[0] if found else ""),
            "day_first": ({True: "Day first", False: "Month first"}, ""),
        }
        for name, (values, detected) in offers.items():
            automatic = (
                f"Auto: {detected}" if detected and getattr(options, name) is None else "Automatic"
            )
            if name != "sheet" or found:
                self.choices[name].offer(
                    [(None, automatic), *values.items()], getattr(options, name)
                )
        is_workbook = bool(found and found.sheets) or options.sheet is not None
        for name, wanted in (
            ("sheet", is_workbook),
            ("encoding", not is_workbook),
            ("separator", not is_workbook),
        ):
            self.choices[name].setVisible(wanted)
            self.captions[self.choices[name]].setVisible(wanted)
        self.header.show_value(options.header_row)

    def _show(self, table: Table | None) -> None:
        self.table = table
        self.bar.hide()
        self.use.setEnabled(table is not None)
        self.use.setDefault(True)
        self.columns.show_items(
            column_fields(table, Setup(roles=self.roles), self._set_role) if table else [],
            len(table.columns) if table else 0,
        )
        self.rows.show_items(
            cell_fields(table) if table else [], min(table.rows, PREVIEW_ROWS) if table else 0
        )
        if table:
            self.status.setText(
                f"{counted(table.rows, 'row')} and {counted(len(table.columns), 'column')}"
            )
            self.notices.show_all(table.notices, "Nothing in this file needed a guess.")
        self._show_options()
        self._show_type()
