"""One row through a vote: a table of its members' answers, and one of every rule's."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QSplitter

from workbench.model.insight.inside.subject import Subject
from workbench.model.insight.inside.vote_answers import contested_row
from workbench.model.insight.inside.worked_row import WordedAnswer, WorkedRow, worked_row
from workbench.runtime.answer import Array
from workbench.runtime.rules import RULES
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field, shortened_field, text_field
from workbench.ui.widgets import ElidedLabel, boxed, column

LINE_HEIGHT = 20
FEWEST_PIXELS = 70
CHANCE_WIDTH = 104
WIDER_IN_FULL = 60
POINTS_WIDTH = 380
ONE_CLASS = "The rows of this copy had only one class, so it has nothing to vote on."


def _verdict_field(title: str, verdicts: Sequence[WordedAnswer]) -> Field:
    def colour(item: int) -> str | None:
        return theme.colours.error if verdicts[item].is_wrong else None

    texts = [verdict.text for verdict in verdicts]
    in_full = [verdict.full_text for verdict in verdicts]
    return shortened_field(title, texts, in_full=in_full)._replace(colour=colour)


class WorkedRowView(QObject):
    """While no row is selected, one on which the members differ stands in.

    `in_full` stacks the tables, and has every step and Borda's points. Else it has the totals.
    """

    example_found = Signal()

    def __init__(self, panel: Panel, *, in_full: bool) -> None:
        super().__init__(panel)
        self._panel = panel
        self._in_full = in_full
        self._example: Array | None = None
        self.worked: WorkedRow | None = None
        self.sentence = ElidedLabel("", "heading")
        self.members = FieldView("The members' answers for the row", stretch=None)
        self.rules = FieldView("The row under every rule", stretch=2)
        direction = Qt.Orientation.Vertical if in_full else Qt.Orientation.Horizontal
        tables = QSplitter(direction, childrenCollapsible=False)
        for table in (self.members, self.rules):
            table.verticalHeader().setDefaultSectionSize(LINE_HEIGHT)
            table.setMinimumSize(FEWEST_PIXELS, FEWEST_PIXELS)
            tables.addWidget(table)
        tables.setSizes([4_000, 6_000])
        self.widget = boxed(column(self.sentence, (tables, 1), spacing=2))
        self._working = panel.background()
        self._finding_example = panel.background()
        self._row_asked = Watch()
        self._example_asked = Watch()

    @property
    def rows(self) -> Array:
        """The selection, or else the example. The first is worked."""
        selected = self._panel.source().selected_rows()
        return selected if len(selected) or self._example is None else self._example

    def follow(self, vote: Subject) -> None:
        is_ready = vote.node is not None
        if self._example_asked.changed(self._panel.source(), vote.block.uid, is_ready):
            self._clear()
            if is_ready:
                self._finding_example.start(partial(contested_row, vote), self._take_example)
        rows = self.rows
        if is_ready and len(rows) and self._row_asked.changed(vote, rows[0]):
            self._working.follow(partial(worked_row, vote, int(rows[0])), self._show)

    def _take_example(self, rows: Array) -> None:
        self._example = rows
        self.example_found.emit()
        self._panel.invalidate()

    def _clear(self) -> None:
        self._finding_example.cancel()
        self._working.cancel()
        self._row_asked.reset()
        self._example = None
        self.worked = None
        self.sentence.setText("Once the vote is trained, one row is worked through every rule.")
        self.members.show_items([], 0)
        self.rules.show_items([], 0)

    def _show(self, worked: WorkedRow) -> None:
        self.worked = worked
        self.sentence.setText(worked.sentence)
        self._show_members(worked)
        rules = worked.rules
        titles = [RULES[line.rule].title for line in rules]
        titles[0] += " ✓"
        working = text_field("Totals", [line.working.brief for line in rules])
        if self._in_full or not worked.class_shown:
            working = text_field("Working", [line.working.full for line in rules])
        fields = [
            text_field("Rule", titles, hint="The rule in use is first"),
            _verdict_field("Answer", [line.verdict for line in rules]),
            working,
        ]
        self.rules.mark_item(0, len(rules))
        self.rules.show_items(fields, len(rules))

    def _show_members(self, worked: WorkedRow) -> None:
        members = worked.members
        fields = [
            text_field("Member", [member.title for member in members]),
            _verdict_field("Answer", [member.verdict for member in members]),
        ]
        if worked.class_shown:
            chances = [member.chance for member in members]
            hint = f"Its probability for “{worked.class_shown}”"
            width = CHANCE_WIDTH + (WIDER_IN_FULL if self._in_full else 0)
            chance = number_field(f"“{worked.class_shown}”", chances, "{:.0%}".format, hint=hint)
            colour = theme.series_colour(worked.class_position).name()
            fields.append(chance._replace(bars=chances.__getitem__, bar_colour=colour, width=width))
        if worked.class_shown and self._in_full:
            points = [member.points for member in members]
            borda = text_field("Borda points", points, hint=RULES["borda"].help)
            fields.append(borda._replace(width=POINTS_WIDTH))
        self.members.show_items(fields, len(members))
