"""The Compare panel: an old model against a new one, on held-out rows or on a new file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal

from workbench.controller.result_source import ResultSource
from workbench.controller.session import NO_ROWS
from workbench.controller.tested_file import TestedFile
from workbench.controller.trainer import Trainer
from workbench.model.insight.runs.changes import changes_between
from workbench.model.insight.runs.comparison import run_choices, usual_pair
from workbench.model.insight.runs.pairing import Outcome
from workbench.model.insight.runs.two_runs import compare_runs
from workbench.model.project.document import RunRecord
from workbench.model.training.verdict import Standing
from workbench.runtime.answer import Array
from workbench.ui.panels.panel import Panel, Watch
from workbench.ui.panels.runs.changed_fields import changed_fields
from workbench.ui.views.tables.rows_view import RowsView
from workbench.ui.widgets import (
    Choice,
    ElidedLabel,
    Notices,
    boxed,
    button,
    column,
    label,
    row,
    section,
)

EXPORT = "export"
ABOUT_EXPORT = (
    "Train again to compare two runs. Or press “Test both on a new file…”, and choose an exported "
    "model, such as last quarter's, and then a file with actual values."
)
TEST_HINT = "Score both models on a file with actual values. Rows that either has seen are left out"
NOTHING_CHANGED = "Nothing differs in the table, the choices or the design."
TONES = {Standing.BETTER: "good", Standing.WORSE: "error", None: "warning"}
MARKS = {Standing.BETTER: "✓", Standing.WORSE: "✕", None: "!"}  # not colour alone
NOTICE_LINES = 4


class Compared(NamedTuple):
    outcome: Outcome
    changes: list[str] | None  # None if the old model is an export


def _compared(
    old: RunRecord | None, new: RunRecord, tested: TestedFile | None, metric: str
) -> Compared:
    changes = None if old is None else changes_between(old, new)
    if tested is not None:
        return Compared(tested.test.outcome(metric), changes)
    assert old is not None
    return Compared(compare_runs(old, new, metric), changes)


class ComparePanel(Panel):
    _file_rows_selected = Signal()

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer)
        self.old = Choice("The old model", self.invalidate, characters=12)
        self.new = Choice("The new model", self.invalidate, characters=12)
        self.rows_of = Choice("The rows to compare them on", self.invalidate, characters=14)
        self.test = button("Test both on a new file…", self._request_test, hint=TEST_HINT)
        self.mark = label("", "heading")
        self.verdict = label("", wrap=True)
        self._bar = boxed(row(self.mark, (self.verdict, 1), margin=8), "verdict_bar")
        self.changes = Notices(NOTICE_LINES, name="What changed")
        self.notes = Notices(NOTICE_LINES, name="Bear in mind")
        self._changes_box = section("What changed", self.changes)
        self._notes_box = section("Bear in mind", self.notes)
        self.summary = ElidedLabel("", "heading")
        self.side = Choice("Rows to show", lambda _: self._list_rows(), "quiet")
        self.outcome: Outcome | None = None
        self._source = ResultSource(self.session)  # of the outcome on show
        self._file_selection: Array | None = None  # while that is of a file, whose rows are its own
        self.table = RowsView("Rows that changed sides", self)
        self._rows_box = section(self.summary, (self.table, 1), beside=[self.side])
        self._comparing = self.background()
        self._run_seen = Watch()
        self._file_seen = Watch()
        self._drawn = Watch()

        self.add_controls(self.rows_of, self.test)
        models = row(label("Old", "muted"), (self.old, 1), label("New", "muted"), (self.new, 1))
        words = row((self._changes_box, 1), (self._notes_box, 1))
        layout = column(models, self._bar, words, (self._rows_box, 1000), None)
        self.fill(layout, trainer.recorded, trainer.run_changed, trainer.file_tested)

    def source(self) -> ResultSource:
        """Both models are named here, so neither needs a warning that it is not the open one."""
        return ResultSource(self.session)

    def selected_rows(self) -> Array:
        if self._file_selection is not None:
            return self._file_selection
        return self._source.selected_rows()

    def select_rows(self, rows: Array) -> None:
        if self._file_selection is None:
            self._source.select_rows(rows)
        else:
            self._file_selection = rows
            self._file_rows_selected.emit()

    def on_rows_selected(self, slot: Callable[[], object]) -> None:
        super().on_rows_selected(slot)
        self._file_rows_selected.connect(slot)

    @property
    def _chosen(self) -> tuple[RunRecord | None, RunRecord]:
        records = self.trainer.records
        old = None if self.old.value == EXPORT else records[self.old.value]
        return old, records[self.new.value]

    def draw(self) -> str | None:
        if not self.trainer.records:
            self._comparing.cancel()
            self._drawn.reset()
            self.test.setEnabled(False)
            return self.untrained("whether a run is better than the one before, or than an export")
        self._offer_models()
        old, new = self._chosen
        has_models = new.run is not None and (old is None or old.run is not None)
        self.test.setEnabled(has_models and old is not new)
        tested = self._offer_rows(old, new)
        metric = self.trainer.metric
        if not self._drawn.changed(old, new, tested, metric):
            return None
        self._comparing.cancel()
        if old is new:
            self._say("Choose two different runs.")
        elif old is None and tested is None:
            self._say(ABOUT_EXPORT)
        else:
            self._say("Comparing…")
            show = partial(self._show, ResultSource.of(self.session, new.run), tested)
            self._comparing.start(partial(_compared, old, new, tested, metric), show)
        return None

    def _offer_models(self) -> None:
        """A choice stands until another run is on show."""
        records = self.trainer.records
        choices = run_choices(records)
        old: list[int | str] = []
        new: list[int] = []
        if self._run_seen.changed(self.trainer.run, len(records)):
            before, on_show = usual_pair(records, self.trainer.run)
            old = [EXPORT if before is None else before]
            new = [on_show]
        self.old.offer([*choices, (EXPORT, "An exported model…")], *old)
        self.new.offer(choices, *new)

    def _offer_rows(self, old: RunRecord | None, new: RunRecord) -> TestedFile | None:
        """Returns the test on a file, if that is chosen."""
        tested = self.trainer.tested_file
        options: list[tuple[str, str]] = [] if old is None else [("table", "On held-out rows")]
        is_comparable = old is None or old.run is not None
        if tested and is_comparable and tested.is_of(old.run if old else None, new.run):
            options.append(("file", f"On {tested.test.path.name}"))
        self.rows_of.offer(options, "file" if self._file_seen.changed(tested) else None)
        self.rows_of.setVisible("file" in dict(options))
        return tested if self.rows_of.value == "file" else None

    def _say(self, text: str, standing: Standing | None = Standing.UNCLEAR) -> None:
        """In place of all that was shown."""
        self.outcome = None
        self.verdict.setText(text)
        self.mark.setText(MARKS.get(standing, ""))
        self.mark.setVisible(standing in MARKS)
        self._bar.setProperty("tone", TONES.get(standing, ""))
        self._bar.style().polish(self._bar)  # Qt does not restyle it by itself
        for box in (self._changes_box, self._notes_box, self._rows_box):
            box.hide()

    def _show(self, source: ResultSource, tested: TestedFile | None, compared: Compared) -> None:
        outcome = compared.outcome
        self._say(outcome.verdict, outcome.standing)
        self.outcome = outcome
        self._source = source
        self._file_selection = None if tested is None else NO_ROWS
        self.changes.show_all(compared.changes or (), otherwise=NOTHING_CHANGED)
        self._changes_box.setVisible(compared.changes is not None)
        self.notes.show_all(outcome.notes)
        self._notes_box.setVisible(bool(outcome.notes))
        if (changed := outcome.changed) and len(changed.rows):
            self.summary.setText(changed.summary)
            self.side.offer([("both", "All changes"), *changed.side_names.items()])
            self._rows_box.show()
            self._list_rows()

    def _list_rows(self) -> None:
        if self.outcome and (changed := self.outcome.changed):
            kept = None if self.side.value == "both" else changed.items_on(self.side.value)
            self.table.show_rows(changed_fields(changed), changed.rows, kept)

    def _request_test(self) -> None:
        self.trainer.file_test_requested.emit(*self._chosen)
