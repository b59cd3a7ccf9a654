"""The row of controls that overrule how a file is read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from workbench.data.table import SPACES, Reading, ReadOptions
from workbench.ui.widgets import Choice, label, tick_box
from workbench.ui.widgets.number_box import NumberBox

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
DECIMAL_MARKS = {".": "Point (1.5)", ",": "Comma (1,5)"}
DATE_ORDERS = {True: "Day first", False: "Month first"}
LAST_HEADER_LINE = 1000

# By their names in ReadOptions.
CHOICE_TITLES = {
    "sheet": "Sheet",
    "encoding": "Encoding",
    "separator": "Separator",
    "decimal": "Decimal mark",
    "day_first": "Date order",
}
OPTIONS_THAT_MAY_RENAME_COLUMNS = ("sheet", "encoding", "separator", "header_row")


def _detected_titles(reading: Reading | None) -> dict[str, str]:
    """What the reader chose for each option."""
    if reading is None:
        return {}
    return {
        "sheet": reading.sheet or "",
        "encoding": reading.encoding,
        "separator": SEPARATORS.get(reading.separator, reading.separator),
        "decimal": DECIMAL_MARKS[reading.decimal].split()[0],
    }


class ReadingControls:
    """Holds the `options`, and calls `changed` when the user has changed them."""

    def __init__(self, options: ReadOptions, changed: Callable[[], None]) -> None:
        self.options = options
        self._changed = changed

        self.choices = {
            name: Choice(title, partial(self.set_option, name), characters=12)
            for name, title in CHOICE_TITLES.items()
        }
        self._let_encodings_be_typed()
        self.header = NumberBox(
            "Header on line (0 for none)",
            low=0,
            high=LAST_HEADER_LINE,
            changed=partial(self.set_option, "header_row"),
            whole=True,
            none="Automatic",
        )
        self.gaps = QLineEdit(", ".join(options.gap_words))
        self.gaps.setPlaceholderText("such as -999, unknown")
        self.gaps.setAccessibleName("Also a gap")
        self.gaps.editingFinished.connect(self._gap_words_typed)
        self.keep = tick_box(
            "Keep all rows",
            ticked=options.keep_all_rows,
            clicked=partial(self.set_option, "keep_all_rows"),
            hint="Even those that look like units, totals or notes",
        )

        self.layout = QGridLayout()
        self._captions: dict[QWidget, QLabel] = {}
        for position, control in enumerate([*self.choices.values(), self.header, self.gaps]):
            self._captions[control] = label(control.accessibleName(), "muted")
            self.layout.addWidget(self._captions[control], 0, position)
            self.layout.addWidget(control, 1, position)
        self.layout.addWidget(self.keep, 1, self.layout.columnCount())

    def set_option(self, name: str, value: Any) -> None:
        if getattr(self.options, name) == value:
            return
        self.options = replace(self.options, **{name: value})
        if name in OPTIONS_THAT_MAY_RENAME_COLUMNS:
            self.options = replace(self.options, types={})  # they go by a column's name
        self._changed()

    def show(self, reading: Reading | None) -> None:
        """The options, and beside "Auto", what the reader chose."""
        detected = _detected_titles(reading)
        for name, titles in self._offers(reading).items():
            chosen = getattr(self.options, name)
            automatic = "Automatic"
            if chosen is None and detected.get(name):
                automatic = f"Auto: {detected[name]}"
            self.choices[name].offer([(None, automatic), *titles.items()], chosen)

        has_sheets = reading is not None and bool(reading.sheets)
        is_workbook = has_sheets or self.options.sheet is not None
        is_parquet = reading is not None and reading.is_parquet
        self._set_visible(self.choices["sheet"], is_workbook and not is_parquet)
        self._set_visible(self.choices["encoding"], not is_workbook and not is_parquet)
        self._set_visible(self.choices["separator"], not is_workbook and not is_parquet)
        self._set_visible(self.header, not is_parquet)
        self.header.show_value(self.options.header_row)

    def _offers(self, reading: Reading | None) -> dict[str, dict[Any, str]]:
        encodings = {name: name for name in ENCODINGS}
        if typed := self.options.encoding:
            encodings[typed] = typed
        offers: dict[str, dict[Any, str]] = {
            "encoding": encodings,
            "separator": SEPARATORS,
            "decimal": DECIMAL_MARKS,
            "day_first": DATE_ORDERS,
        }
        if reading:  # after a sheet that cannot be read, the others stay on offer
            offers["sheet"] = {name: name for name in reading.sheets}
        return offers

    def _set_visible(self, control: QWidget, visible: bool) -> None:
        control.setVisible(visible)
        self._captions[control].setVisible(visible)

    def _let_encodings_be_typed(self) -> None:
        """Any that Python knows will do."""
        choice = self.choices["encoding"]
        choice.setEditable(True)
        choice.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        editor = choice.lineEdit()
        assert editor is not None
        editor.editingFinished.connect(self._encoding_typed)

    def _encoding_typed(self) -> None:
        text = self.choices["encoding"].currentText().strip()
        is_automatic = not text or text.startswith("Auto")
        self.set_option("encoding", None if is_automatic else text)

    def _gap_words_typed(self) -> None:
        words = [word.strip() for word in self.gaps.text().split(",")]
        self.set_option("gap_words", tuple(word for word in words if word))
