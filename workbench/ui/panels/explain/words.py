"""The words that raise and lower the answer, above the selected row's text with its own marked."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QSizePolicy

from workbench.model.insight.explain.inputs import Inputs
from workbench.model.insight.explain.weighed_text import WeighedText, weigh_text
from workbench.model.insight.explain.words import (
    ListedWord,
    WordLists,
    text_encoders,
    word_lists,
    word_scores,
)
from workbench.model.training.run import Run
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import Choice, ElidedLabel, Notices, boxed, button, column, label, row

RAISING_COLOUR = theme.SERIES[1]
LOWERING_COLOUR = theme.SERIES[4]
STRONGEST_TINT = 0.7
TEXT_LINES = 5
COUNTING = "Counting the rows that hold each word…"
IMPORTANCE_HINT = "It grows with the word's weight and with the rows that hold it. The most is 1."


def _lists_in_words(lists: WordLists, column_name: str) -> str:
    if not lists.raising and not lists.lowering:
        return (
            f"The words of “{column_name}” told no more about {lists.outcome.title} than chance "
            "would, so the model does not use them."
        )
    return (
        f"Words that raise and lower {lists.outcome.title}. {lists.mean_title} in all rows: "
        f"{lists.show_mean(lists.overall_mean)}. Click a word to select its rows."
    )


class WordTable(FieldView):
    def __init__(self, title: str, colour: str) -> None:
        super().__init__(f"Words: {title}. Click one to select its rows", stretch=0)
        self.words: list[ListedWord] = []
        self._title = title
        self._colour = colour

    def show_words(self, words: list[ListedWord], lists: WordLists) -> None:
        self.words = words
        shares = [word.importance for word in words]
        importance = number_field("Importance", shares, "{:.2f}".format, hint=IMPORTANCE_HINT)
        means = [word.mean for word in words]
        mean_hint = f"{lists.mean_title} in the rows that hold the word."
        fields: list[Field] = [
            text_field(self._title, [word.text for word in words], hint="# stands for any digit."),
            importance._replace(bars=shares.__getitem__, bar_colour=self._colour, width=110),
            number_field("Rows", [len(word.table_rows) for word in words], "{:,.0f}".format),
            number_field(lists.short_mean_title, means, lists.show_mean, hint=mean_hint),
        ]
        self.unpick()
        self.show_items([field._replace(key=None) for field in fields], len(words))

    def unpick(self) -> None:
        with QSignalBlocker(self):
            self.selectionModel().clear()


class WordsView:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self.column = Choice("Text column", panel.invalidate, characters=14)
        self.outcome = Choice("Class", panel.invalidate, characters=14)
        self.choices = boxed(row(self.column, self.outcome))
        self.summary = label("", "muted", wrap=True)
        self.raising = WordTable("Raises", RAISING_COLOUR)
        self.lowering = WordTable("Lowers", LOWERING_COLOUR)
        self.raising.picked.connect(partial(self._pick, self.raising, other=self.lowering))
        self.lowering.picked.connect(partial(self._pick, self.lowering, other=self.raising))
        self.caption = ElidedLabel("", "muted")
        self.previous = button("Previous row", partial(self._step, -1), style="link")
        self.next = button("Next row", partial(self._step, 1), style="link")
        self.text = Notices(lines=TEXT_LINES, name="The row's text, with its words weighed")

        self._lists: list[WordLists] = []
        self._table_row = 0  # whose text is on show
        self._row_count = 1
        self._listing = panel.background()
        self._weighing = panel.background()
        self._lists_asked = Watch()
        self._lists_drawn = Watch()
        self._text_drawn = Watch()

        tables = row((self.raising, 1), (self.lowering, 1))
        stepper = row((self.caption, 1), self.previous, self.next)
        self.widget = boxed(column(self.summary, (tables, 1), stepper, self.text, spacing=4))
        self.widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def draw(self, run: Run, inputs: Inputs, names: list[str]) -> None:
        """`names` gives the order of the columns."""
        outcomes = word_scores(run)
        self.column.offer((name, name) for name in names if name in text_encoders(run))
        self.column.setVisible(len(self.column.options) > 1)
        self.outcome.offer(enumerate(outcome.name for outcome in outcomes))
        self.outcome.setVisible(len(outcomes) > 1)
        name = self.column.value
        if self._lists_asked.changed(run, name):
            self._clear_lists()
            self._listing.start(partial(word_lists, run, name), self._keep_lists)
        if self._lists and self._lists_drawn.changed(self._lists, self.outcome.value):
            self._show_lists(self._lists[self.outcome.value], name)

        self._draw_caption(inputs)
        outcome = outcomes[self.outcome.value]
        if self._text_drawn.changed(run, name, outcome, self._table_row):
            work = partial(weigh_text, run, name, outcome, self._table_row)
            self._weighing.start(work, self._show_text)

    def _draw_caption(self, inputs: Inputs) -> None:
        source = self._panel.source()
        selected = source.selected_rows()
        self._table_row = int(selected[0]) if len(selected) else inputs.first_trained_row
        self._row_count = inputs.row_count
        caption = f"Row {self._table_row + 1:,}"
        if len(selected) > 1:
            caption += f", one of {len(selected):,} selected"
        actual = source.row_edits().label(self._table_row) or "blank"
        self.caption.setText(f"{caption}. Actual: {actual}.")

    def _step(self, rows: int) -> None:
        """Through the selected rows if they are several, and else through the table."""
        selected = self._panel.selected_rows().tolist()
        if len(selected) > 1:
            self._panel.source().select_rows(selected[rows:] + selected[:rows])
        else:
            self._panel.source().select_rows([(self._table_row + rows) % self._row_count])

    def _pick(self, table: WordTable, *, other: WordTable) -> None:
        if table.current is not None:
            other.unpick()
            self._panel.select_rows(table.words[table.current].table_rows)

    def _clear_lists(self) -> None:
        self._lists = []
        self.summary.setText(COUNTING)
        for table in (self.raising, self.lowering):
            table.show_items([], 0)

    def _keep_lists(self, lists: list[WordLists]) -> None:
        self._lists = lists
        self._panel.invalidate()

    def _show_lists(self, lists: WordLists, column_name: str) -> None:
        self.summary.setText(_lists_in_words(lists, column_name))
        self.raising.show_words(lists.raising, lists)
        self.lowering.show_words(lists.lowering, lists)

    def _show_text(self, weighed: WeighedText) -> None:
        self.text.clear()
        self.text.setPlaceholderText("This row has no text.")
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        for piece in weighed.pieces:
            colour = RAISING_COLOUR if piece.strength > 0 else LOWERING_COLOUR
            look = QTextCharFormat()
            look.setBackground(theme.faded(colour, STRONGEST_TINT * abs(piece.strength)))
            cursor.insertText(piece.text, look)
        if weighed.is_cut_short:
            cursor.insertText("… (the rest is not read)", QTextCharFormat())
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
