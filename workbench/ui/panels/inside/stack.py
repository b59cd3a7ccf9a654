"""What a stack's final model made of each member."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from workbench.controller.trainer import Trainer
from workbench.model.insight.inside.one_row import show_value
from workbench.model.insight.inside.stack.reading import StackReading, has_final_model, read_stack
from workbench.model.insight.inside.stack.wording import likeness, lines_of, row_in_words, summary
from workbench.model.insight.inside.stack.working import StackedRow, stacked_row
from workbench.model.insight.inside.subject import Subject
from workbench.runtime.figures import show_decimals
from workbench.ui import theme
from workbench.ui.panels.inside.base import InsidePanel
from workbench.ui.panels.inside.short_table import ShortTable
from workbench.ui.panels.panel import Watch
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.plots.plot import Corner, Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.views.tables.fields import Field, number_field, text_field
from workbench.ui.widgets import Choice, ElidedLabel, column, label, row
from workbench.ui.widgets.number_box import NumberBox

MOST_COLUMN_BARS = 6
NARROWEST_FOR_BARS = 640  # pixels; the table has the same figures
ROW_BOX_WIDTH = 90
ROOM_FOR_FIGURES = 1.5  # times the longest bar, since the plot is narrow
LEANING_HINT = "Its share of how far the answer moves when one part is taken from another row"
LOG_ODDS_HINT = (
    "Weight × what it says. The sum becomes the chance: of two classes, −2 is 12%, 0 is 50% and "
    "2 is 88%"
)
WEIGHT_HINTS = {
    False: "The answer gains this much for each unit that the member says",
    True: "The log odds gain this much as the member's chance goes from 0% to 100%",
}


def _show_weight(weight: float) -> str:
    return show_decimals(weight, 3)


def _adds_field(reading: StackReading, adds: list[float]) -> Field:
    show = partial(show_value, is_chance=bool(reading.class_names))
    if reading.formula is None:
        hint = "How far it moves this row from the average answer: an estimated Shapley value"
        return number_field("Moves it by", adds, show, hint=hint)
    if reading.class_names:
        return number_field("Adds to log odds", adds, _show_weight, hint=LOG_ODDS_HINT)
    return number_field("Adds", adds, show, hint="Weight × what it says")


def _fields(reading: StackReading, worked: StackedRow) -> list[Field]:
    lines = lines_of(reading, worked)
    has_classes = bool(reading.class_names)
    metric = reading.metric
    fields = [
        text_field("Member", [line.title for line in lines]),
        number_field(f"Held-out {metric.short_title}", [line.score for line in lines], metric.show),
        number_field(
            "Leaned on", [line.leaning for line in lines], "{:.0%}".format, hint=LEANING_HINT
        ),
    ]
    if reading.formula is not None:
        weights = [line.weight for line in lines]
        fields.append(number_field("Weight", weights, _show_weight, hint=WEIGHT_HINTS[has_classes]))
    says = number_field(
        "Says here",
        [line.says for line in lines],
        partial(show_value, is_chance=has_classes),
        hint=f"The chance of “{reading.class_name}”" if has_classes else "",
    )
    return [*fields, says, _adds_field(reading, [line.adds for line in lines])]


class StackPanel(InsidePanel):
    shows = "what the final model makes of each member"

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.reading: StackReading | None = None
        self.sentence = label("", wrap=True)
        self.likeness = ElidedLabel("", "warning")
        self.leaning = BarPlot("What the final model leans on", self)
        self.responses = Plot("How the stack responds to each member", self)
        self.row_words = ElidedLabel("")
        self.table = ShortTable("Members of the stack")
        self.shown_class = Choice("Class to explain", self.invalidate, "quiet", characters=9)
        self.row_box = NumberBox("Row to work through", 1, 1, self._choose_row, whole=True)
        self.row_box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.row_box.setFixedWidth(ROW_BOX_WIDTH)
        self._reading_work = self.background()
        self._row_work = self.background()
        self._reading_asked = Watch()
        self._row_asked = Watch()
        self.session.rows_selected.connect(self._row_asked.reset)
        self.add_controls(self.shown_class, label("Row", "muted"), self.row_box)
        plots = row((self.leaning, 3), (self.responses, 7))
        parts = (self.sentence, self.likeness, (plots, 1), self.row_words, self.table)
        self.fill(column(*parts, spacing=3), self.session.rows_selected, self.session.edited)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.leaning.setVisible(self.width() >= NARROWEST_FOR_BARS)

    def draw_subject(self, subject: Subject) -> str | None:
        if not has_final_model(subject):
            return f"The rows of this copy of {subject.title} were all of one class."
        names = subject.class_names
        self.shown_class.offer((name, f"“{name}”") for name in names)
        self.shown_class.setVisible(len(names) > 2)
        class_name = self.shown_class.value if len(names) > 2 else None
        run = None if self.live else self.trainer.run
        metric = self.trainer.metric
        if self._reading_asked.changed(subject, metric, class_name):
            read = partial(read_stack, subject, run, metric=metric, class_name=class_name)
            self._reading_work.start(read, self._take_reading)

        reading = self.reading
        if reading is None or reading.subject is not subject:
            return "Reading the final model…"
        if self._row_asked.changed(reading):
            work = partial(stacked_row, reading, self.selected_rows())
            self._row_work.start(work, partial(self._show_row, reading))
        return None

    def _take_reading(self, reading: StackReading) -> None:
        self.reading = reading
        self.sentence.setText(summary(reading))
        self.likeness.setText(likeness(reading))
        self.likeness.setVisible(bool(reading.alike))
        self._show_leaning(reading)
        self._show_responses(reading)
        self.invalidate()

    def _show_leaning(self, reading: StackReading) -> None:
        bars = [
            Bar(member.title, member.leaning, theme.series_colour(position), hint=LEANING_HINT)
            for position, member in enumerate(reading.members)
        ]
        columns = list(reading.passed.items())
        if rest := columns[MOST_COLUMN_BARS:]:
            columns[MOST_COLUMN_BARS:] = [("other columns", sum(share for _, share in rest))]
        hint = "From the table itself"
        bars += [Bar(name, share, theme.colours.faint, hint=hint) for name, share in columns]
        self.leaning.begin("Leaned on", across_scale=Scale.PERCENT)
        self.leaning.show_bars(bars, show="{:.0%}".format)
        longest = max(bar.value for bar in bars) or 1
        self.leaning.box.setXRange(0, longest * ROOM_FOR_FIGURES, padding=0)

    def _show_responses(self, reading: StackReading) -> None:
        has_classes = bool(reading.class_names)
        what = f"chance of “{reading.class_name}”" if has_classes else reading.target_name
        scale = Scale.PERCENT if has_classes else Scale.PLAIN
        self.responses.begin(
            f"If one member alone said this ({what})…",
            "…the stack would say, on average",
            legend=Corner.BOTTOM_RIGHT,
            across_scale=scale,
            up_scale=scale,
        )
        for position, member in enumerate(reading.members):
            says, answers = member.response
            self.responses.line(says, answers, theme.series_colour(position), member.title)

    def _show_row(self, reading: StackReading, worked: StackedRow) -> None:
        self.row_words.setText(row_in_words(worked))
        self.table.show_lines(_fields(reading, worked), len(lines_of(reading, worked)))
        table = self.source().table
        assert table is not None
        self.row_box.setMaximum(table.rows)
        if not worked.skips_selection:
            self.row_box.show_value(worked.answer.row + 1)

    def _choose_row(self, number: int) -> None:
        self.source().select_rows([number - 1])
