"""The list to hand over: a scored file, or the table's own rows with their held-out answers."""

from __future__ import annotations

from functools import partial

from workbench.controller.result_source import ResultSource
from workbench.controller.scored_file import ScoredFile
from workbench.controller.trainer import Trainer
from workbench.model.insight.row_order import sorted_positions
from workbench.model.insight.use.call_list import can_plan, to_act_on
from workbench.model.insight.use.listing import (
    Listing,
    file_listing,
    held_out_listing,
    with_ranges,
)
from workbench.model.problem.stakes import Stakes
from workbench.model.training.run import Run
from workbench.runtime.answer import Array
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.use.list_fields import list_fields
from workbench.ui.panels.use.list_reasons import ListReasons
from workbench.ui.views.tables.field_model import Sort
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    Notices,
    boxed,
    button,
    column,
    files,
    label,
    row,
    tick_box,
)

SORT_HINT = "Click a heading to sort. The rows are saved in the order shown."
OF_EARLIER_RUN = "These are an earlier run's predictions."
NOTICE_LINES = 3


def _listing(
    run: Run | None, scored_file: ScoredFile | None, stakes: Stakes | None, level: float
) -> Listing:
    if scored_file is not None:
        whole = file_listing(scored_file.scored, run)
    else:
        assert run is not None
        whole = held_out_listing(run)
    if not whole.target.classes:
        return with_ranges(whole, level)
    return whole if stakes is None else to_act_on(whole, stakes)


class ListPanel(Panel):
    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.rows_of = Choice("Which rows", self.invalidate, characters=22)
        self.only_chosen = tick_box("Only those to act on", ticked=True, clicked=self.invalidate)
        self.score_again = button("Score it with the run on show", self.rescoring_requested.emit)
        self.outdated = boxed(row(label(OF_EARLIER_RUN, "warning"), self.score_again, None))
        self.words = label("", wrap=True)
        self.table = FieldView("Predictions")
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.table.picked.connect(self._select_row)
        self.notices = Notices(lines=NOTICE_LINES)
        self.state = ElidedLabel(SORT_HINT, "muted")
        self.save = button("Save the list…", self._save, "primary")
        self.reasons = ListReasons(self, progressed=partial(self._show_state, is_ready=False))
        self.listing: Listing | None = None
        self._listing = self.background()
        self._sorting = self.background()
        self._drawn = Watch()
        self._latest_file: ScoredFile | None = None
        layout = column(
            row(self.rows_of, None, self.only_chosen, self.reasons.wanted, spacing=8),
            self.outdated,
            self.words,
            (self.table, 1),
            self.reasons.waterfall,
            self.notices,
            row((self.state, 1), self.reasons.stop, self.save),
            spacing=5,
        )
        session = self.session
        self.fill(
            layout,
            trainer.run_changed,
            trainer.began,
            session.edited,
            session.file_scored,
            session.range_level_changed,
        )

    @property
    def _scored_file(self) -> ScoredFile | None:
        """The one on show."""
        return self.session.scored_file if self.rows_of.value == "file" else None

    def source(self) -> ResultSource:
        return ResultSource(self.session) if self._scored_file else super().source()

    def draw(self) -> str | None:
        self._offer_sources()
        if not self.rows_of.options:
            return self.untrained("each row's prediction, as a list to save")
        scored_file = self._scored_file
        run = scored_file.run if scored_file else self.trainer.run
        setup = self.session.document.setup
        has_plan = can_plan(run, setup)
        self.only_chosen.setVisible(has_plan)
        self.outdated.setVisible(
            self.trainer.run is not None and run not in (None, self.trainer.run)
        )
        chosen_by = setup.stakes if has_plan and self.only_chosen.isChecked() else None
        wanted = (run, scored_file, chosen_by, self.session.range_level)
        if self._drawn.changed(*wanted, self.reasons.wanted.isChecked()):
            self._sorting.cancel()
            self.reasons.clear()
            self._show_state("Making the list…", is_ready=False)
            self._listing.start(partial(_listing, *wanted), self._listed)
        return None

    def _offer_sources(self) -> None:
        scored_file = self.session.scored_file
        options = []
        if self.trainer.run is not None:
            options.append(("table", "This table, held out"))
        if scored_file is not None:
            options.append(("file", scored_file.scored.path.name))
        is_new = scored_file is not self._latest_file
        self._latest_file = scored_file
        self.rows_of.offer(options, "file" if is_new else None)

    def _listed(self, listing: Listing) -> None:
        self._show(listing)
        if self.reasons.wanted.isChecked():
            self.reasons.start(listing, done=self._show)

    def _show(self, listing: Listing) -> None:
        self.listing = listing
        self.words.setText(listing.words)
        self.table.items.sorted_by = Sort(column=None)
        self.table.show_items(list_fields(listing), len(listing.positions))
        self.reasons.show_row(self.table.current)
        self.notices.show_all(listing.notices)
        self._show_state(SORT_HINT, is_ready=True)

    def _show_state(self, text: str, *, is_ready: bool) -> None:
        """Saving waits for any work, so that the file is as shown."""
        self.state.setText(text)
        self.save.setEnabled(is_ready)
        self.table.horizontalHeader().setSectionsClickable(is_ready)

    def _sort_by(self, position: int) -> None:
        keys = self.table.items.fields[position].key
        assert keys is not None
        descending = self.table.toggle_sort(position)
        self._show_state("Sorting…", is_ready=False)
        self._sorting.start(lambda: sorted_positions(keys(), descending=descending), self._sorted)

    def _sorted(self, order: Array) -> None:
        self.table.show_items(self.table.items.fields, order)
        self._select_row()
        self._show_state(SORT_HINT, is_ready=True)

    def _select_row(self) -> None:
        item = self.table.current
        self.reasons.show_row(item)
        if self.listing is not None and self.listing.scored is None and item is not None:
            self.select_rows(self.listing.table_rows[[item]])

    def _save(self) -> None:
        if self.listing is None:
            return
        if path := self.ask_save_path("Save the list", self.listing.file_name, files.TABLES):
            self.write_file(path, partial(self.listing.write, path, self.table.items.order))
