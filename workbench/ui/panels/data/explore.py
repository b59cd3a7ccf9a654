"""The explorer: which columns tell about the target, and what each one holds."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from workbench.controller.result_source import ResultSource
from workbench.controller.trainer import Trainer
from workbench.model.insight.data.explore.profile import Profile, profile_column
from workbench.model.insight.data.explore.ranking import (
    TARGET,
    Ranking,
    rank_columns,
    with_words_ranked,
)
from workbench.model.insight.data.explore.scope import find_scope
from workbench.runtime.errors import counted
from workbench.ui import theme
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.views.plots.profile_plots import RowCountPlot, TargetLevelPlot
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, number_field
from workbench.ui.widgets import ElidedLabel, button, column, label, section

NARROWEST_HALF = 160
TELLS_HINT = (
    "How much of the target's variation this column explains on its own, "
    "in rows that it has not seen. Ids and noise get about 0%."
)


def _ranking_fields(ranking: Ranking) -> list[Field]:
    columns = ranking.columns
    full_bar = ranking.full_bar

    def colour(item: int) -> str | None:
        if columns[item].remark == TARGET:
            return theme.colours.accent
        return None if columns[item].is_input else theme.colours.faint

    def bar(item: int) -> float | None:
        tells = columns[item].tells
        return tells / full_bar if tells else None

    tells = number_field("Tells", [each.tells for each in columns], hint=TELLS_HINT)
    gaps = number_field("Gaps", [each.gap_share for each in columns])
    return [
        Field("Column", lambda item: columns[item].name, colour=colour),
        tells._replace(text=lambda item: columns[item].tells_text, bars=bar, width=96),
        gaps._replace(text=lambda item: columns[item].gaps_text, width=54),
    ]


class ExplorePanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.ranking: Ranking | None = None
        self.profile: Profile | None = None
        self._chosen: str | None = None
        self._ranked = Watch()
        self._ranking_work = self.background()
        self._profile_work = self.background()
        self._counting_work = self.background()

        self.title = ElidedLabel("Ranking the columns…", "heading")
        self.columns = FieldView("Columns by how much they tell", stretch=0)
        self.note = label("", "muted", wrap=True)
        self.name = ElidedLabel("", "heading")
        self.facts = ElidedLabel("", "muted")
        self.counts = RowCountPlot(self)
        self.level_title = ElidedLabel("", "heading")
        self.level_note = label("", "muted", wrap=True)
        self.level_note.setTextFormat(Qt.TextFormat.RichText)
        self.levels = TargetLevelPlot(self)
        self.no_levels = label("", "muted", wrap=True)
        self.no_levels.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.no_levels.hide()
        self.selection = label("", "muted")
        self.clear = button("Clear", self._clear_selection, style="link")
        self.add_controls(self.selection, self.clear)

        self.columns.picked.connect(self._column_picked)
        self.counts.bar_clicked = self._select_bar
        self.levels.bar_clicked = self._select_bar
        ranked = section(self.title, (self.columns, 1), self.note)
        plots = section(
            self.name,
            (self.counts, 1),
            self.level_title,
            (self.levels, 1),
            self.level_note,
            (self.no_levels, 1),
            beside=[self.facts],
        )
        ranked.setContentsMargins(0, 0, 6, 0)
        plots.setContentsMargins(6, 0, 0, 0)
        halves = QSplitter(childrenCollapsible=False)
        for half in (ranked, plots):
            half.setMinimumWidth(NARROWEST_HALF)
            halves.addWidget(half)
        halves.setSizes([4_000, 6_000])  # beyond the room that there is, so proportions
        self.fill(
            column(halves),
            self.session.edited,
            self.session.prepared,
            self.session.problem_changed,
            self.session.rows_selected,
        )

    def source(self) -> ResultSource:
        return ResultSource(self.session)

    def draw(self) -> str | None:
        session = self.session
        preparation = session.preparation
        if preparation is None:
            return "Open a table to explore its columns here."
        setup = session.document.setup.for_training()
        problem = session.problem if setup.hide_test else None
        if setup.hide_test and problem is None and not session.obstacle:
            return "Setting the final test's rows aside…"
        if session.is_prepared and self._ranked.changed(preparation, setup, problem):
            self._ranking_work.start(
                lambda: rank_columns(find_scope(preparation, setup, problem)), self._show_ranking
            )
        self._show_selection()
        return None

    def _show_ranking(self, ranking: Ranking) -> None:
        self.ranking = ranking
        self.title.setText(ranking.title)
        self.note.setText(ranking.note)
        position = ranking.position_of(self._chosen)
        self.columns.blockSignals(True)  # only the user's own choice outlasts a new ranking
        self.columns.show_items(_ranking_fields(ranking), len(ranking.columns))
        self.columns.selectRow(position)
        self.columns.blockSignals(False)
        self._start_profile(ranking, ranking.columns[position].name)
        if ranking.awaits_words:
            self._ranking_work.start(partial(with_words_ranked, ranking), self._show_ranking)

    def _column_picked(self) -> None:
        position = self.columns.current
        if self.ranking is not None and position is not None:
            self._chosen = self.ranking.columns[position].name
            self._start_profile(self.ranking, self._chosen)

    def _start_profile(self, ranking: Ranking, name: str) -> None:
        self._profile_work.start(partial(profile_column, ranking.scope, name), self._show_profile)

    def _show_profile(self, profile: Profile) -> None:
        self.profile = profile
        self.name.setText(profile.name)
        self.facts.setText(profile.facts)
        levels = profile.levels
        if levels is not None:
            self.levels.show_levels(profile, levels)
        self.levels.setVisible(levels is not None)
        self.level_title.setText(levels.title if levels else "")
        self.level_note.setText(self.levels.caption() if levels else "")
        self.no_levels.setText(profile.why_no_levels)
        self.no_levels.setVisible(levels is None)
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self.selected_rows()
        text = f"{counted(len(selected), 'row')} selected"
        self.selection.setText(text if len(selected) else "Click a bar to select its rows")
        self.clear.setVisible(len(selected) > 0)
        if profile := self.profile:
            show = partial(self.counts.show_counts, profile)
            self._counting_work.start(partial(profile.count_among, selected), show)

    def _select_bar(self, bar: int, adds: bool) -> None:
        if profile := self.profile:
            self.select_rows(profile.selection_after_click(bar, self.selected_rows(), adds=adds))

    def _clear_selection(self) -> None:
        self.select_rows(self.selected_rows()[:0])
