"""Training, searching and recombining in the background, and the history of runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.controller.jobs import Job, ReportingJob
from workbench.controller.live import Live
from workbench.controller.session import Session
from workbench.controller.tested_file import TestedFile
from workbench.controller.training_work import Assessment, TrainingContext, assess
from workbench.data.table import Table
from workbench.data.writing.safe_writing import InputFile
from workbench.evaluation.events import Listener, Tried
from workbench.evaluation.fits import Cache
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import target_lineage
from workbench.model.project.document import Document, RunRecord, within_budget
from workbench.model.training.metric_choice import trains_alike
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError, counted

REDRAW_MS = 100

Result = TypeVar("Result")


def is_run_of(run: Run, document: Document) -> bool:
    """Whether training `document` would give this run."""
    if Document.of_run(run).for_training() != document.for_training():
        return False
    return trains_alike(run.design, run.problem, run.problem.with_metric(document.setup.metric))


def _document_for_design(record: RunRecord, table: Table) -> Document:
    """For a record that no longer holds its run: its design and setup, on the open table."""
    setup = record.setup
    if record.rows_digest != target_lineage(setup).digest(table):  # its edits were of other rows
        setup = replace(setup, excluded=(), corrections=(), positive=None)
    return Document(table, setup, record.design).with_table(table)


class Trainer(QObject):
    run_changed = Signal()  # the current run, or whether it matches the document
    waiting_changed = Signal()
    began = Signal()
    progressed = Signal()  # `live` may have moved on
    ended = Signal()
    assessed = Signal()  # `fits_needed` is known
    recorded = Signal()  # `records` has changed
    file_test_requested = Signal(object, object)  # the old record, or None for an export; the new
    file_tested = Signal()  # `tested_file` has changed

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.cache = Cache()
        self.scheduler = ""  # a Dask scheduler's address, if fits go to a cluster

        self.run: Run | None = None  # the one on show
        self.records: list[RunRecord] = []
        self.live: Live | None = None
        self.failure = ""  # why the last training gave no run
        self.fits_needed: int | None = None  # by the next Train
        self.tested_file: TestedFile | None = None  # the latest
        self._runs_made = 0

        # Of the latest search.
        self.trials: list[Tried] = []
        self.searched: Problem | None = None
        self.tuned: str | None = None  # the block that it tuned, if it was no auto-build

        self._training = session.jobs.slot()
        self._assessing = session.jobs.slot()
        self._waiting: Callable[[], None] | None = None  # to start once the problem is built
        self._redraw = QTimer(self, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.progressed)

        session.edited.connect(self._reassess)
        session.problem_changed.connect(self._on_problem_changed)
        session.outputs.protect(self.table_files)

    # The run on show

    @property
    def matches(self) -> bool:
        return self.run is not None and is_run_of(self.run, self.session.document)

    @property
    def stale(self) -> bool:
        """Results that are being recombined are about to match, so they are not marked."""
        return self.run is not None and not self.matches and self.fits_needed != 0

    @property
    def stopped_early(self) -> bool:
        return self.run is not None and not self.run.complete

    @property
    def foreign_source(self) -> str:
        """What the run on show is of, if that is another table or target than the open one."""
        return self.session.document.foreign_source(self.run.problem if self.run else None)

    @property
    def metric(self) -> str:
        judged = self.run or self.session.problem
        if judged is None:
            return "accuracy"
        return judged.leading_metric(self.session.document.setup.metric)

    def shown_weights(self, vote_uid: str) -> dict[str, float]:
        """What a vote's sliders show: the weights as set, or else as last learned."""
        vote = self.session.design.find(vote_uid)
        if vote is None:
            return {}
        mode = vote.params.get("weights", "equal")
        if mode == "manual":
            return {member.uid: sum(member.weight) / len(member.weight) for member in vote.members}
        learned = self.run.vote_weights if self.run and mode != "equal" else {}
        return {member.uid: learned.get(member.uid, 1.0) for member in vote.members}

    def table_files(self) -> list[InputFile]:
        """Of the open table, and of every table that a run was trained on."""
        runs = [self.run, self.live, *(record.run for record in self.records)]
        tables = [run.problem.table for run in runs if run]
        if self.session.document.table:
            tables.insert(0, self.session.document.table)
        return [file for table in tables for file in table.files]

    # Training and searching

    def train(self) -> None:
        problem = self._problem_if_ready(retry=self.train)
        if problem is None:
            return
        design = self.session.design
        work = partial(self._context(problem).train, design, self.run)
        self._start(Live(problem, design), work, done=self._trained)

    def auto_build(self, budget: float) -> None:
        problem = self._problem_if_ready(retry=partial(self.auto_build, budget), needs_design=False)
        if problem is None:
            return

        def built(run: Run) -> None:
            self._trained(run)
            design = run.design.calibrated_like(self.session.design)
            self.session.edit_design("Build it for me", design)
            if design != run.design:  # the search does not calibrate
                QTimer.singleShot(0, self, self.train)

        live = self._new_search(problem, budget, tuned=None)
        self._start(live, partial(self._context(problem).auto_build, budget), done=built)

    def tune(self, uid: str, budget: float) -> None:
        block = self.session.design.find(uid)
        if block is None:
            return
        problem = self._problem_if_ready(retry=partial(self.tune, uid, budget))
        if problem is None:
            return

        def tuned(_: None) -> None:
            self.session.announced.emit(f"Tried {counted(len(live.trials), 'setting')}.")

        live = self._new_search(problem, budget, tuned=uid)
        self._start(live, partial(self._context(problem).tune, block, budget), done=tuned)

    @property
    def live_design(self) -> Live | None:
        """As `live`, but not for a search, which has no one design."""
        return self.live if self.live and not self.live.budget else None

    @property
    def is_waiting(self) -> bool:
        """Training was asked for while the problem is being built, which much text makes slow."""
        return self._waiting is not None

    def _wait_with(self, start: Callable[[], None] | None) -> None:
        self._waiting = start
        self.waiting_changed.emit()

    def stop(self) -> None:
        self._wait_with(None)
        if self.live is not None:
            self._training.cancel()
            self._end()
            self.session.announced.emit("Stopped. Finished fits are kept for the next Train.")

    def stop_and_keep(self) -> None:
        self._training.keep()

    def _faults(self) -> list[str]:
        return [finding.text for finding in self.session.findings if finding.stops_training]

    def _problem_if_ready(
        self, *, retry: Callable[[], None], needs_design: bool = True
    ) -> Problem | None:
        """None if training cannot start now. Then the user is told why, or `retry` runs later."""
        session = self.session
        if session.building_problem.running:
            self._wait_with(retry)
            return None
        if session.problem is None:
            session.failed.emit(UserError(session.obstacle or "Open a table first."))
            return None
        if needs_design and (faults := self._faults()):
            session.failed.emit(UserError(" ".join(faults)))
            return None
        return session.problem if self.live is None else None

    def _on_problem_changed(self) -> None:
        is_built = self.session.problem is not None or bool(self.session.obstacle)
        if self._waiting and is_built:
            start = self._waiting
            self._wait_with(None)
            start()
        self._reassess()

    def _context(self, problem: Problem) -> TrainingContext:
        return TrainingContext(problem=problem, cache=self.cache, scheduler=self.scheduler)

    def _new_search(self, problem: Problem, budget: float, *, tuned: str | None) -> Live:
        live = Live(problem, Design(), budget=budget)
        self.trials = live.trials
        self.searched = problem
        self.tuned = tuned
        return live

    def _start(
        self, live: Live, work: Callable[[Listener], Result], *, done: Callable[[Result], None]
    ) -> None:
        def finished(result: Result) -> None:
            self._end(use_result=partial(done, result))

        def failed(error: Exception) -> None:
            self.failure = str(error) or "Training failed."
            self._end()
            self.session.failed.emit(error)

        self.live = live
        self.failure = ""
        self._assessing.cancel()
        job = ReportingJob(work=work, on_event=live.on_event, done=finished, failed=failed)
        self._training.start(job)
        self._redraw.start()
        self.began.emit()

    def _end(self, use_result: Callable[[], None] | None = None) -> None:
        """The result is used after `live` is gone, and before anyone hears of the end."""
        self._redraw.stop()
        self.live = None
        if use_result:
            use_result()
        self.ended.emit()
        self._reassess()

    def _trained(self, run: Run) -> None:
        self._record(run, recombined=False)
        trained = f"Trained on {self.foreign_source}" if self.foreign_source else "Trained"
        fits = counted(run.fits_made, "fit")
        self.session.announced.emit(f"{trained}: {fits} in {run.seconds:.1f} s.")

    # The history

    def begin(self, records: list[RunRecord], run: Run | None) -> None:
        """Take over another project's history."""
        self.stop()
        self.records = records
        self.run = run
        self._runs_made = len(records)
        self.failure = ""
        self.trials = []
        self.searched = None
        self.tested_file = None
        self.run_changed.emit()
        self.recorded.emit()

    def _record(self, run: Run, *, recombined: bool) -> None:
        if recombined and self.records and self.records[-1].recombined:
            self.records.pop()  # a slider's every step is not worth a line in the history
        else:
            self._runs_made += 1
        record = RunRecord.of_run(run, self._runs_made, recombined=recombined)
        self.records = within_budget([*self.records, record])
        self.run = run
        self.run_changed.emit()
        self.recorded.emit()

    def show_tested(self, tested_file: TestedFile) -> None:
        self.tested_file = tested_file
        self.file_tested.emit()

    def rename(self, position: int, name: str) -> None:
        """A named record is not replaced by the next recombination."""
        self.records[position] = replace(self.records[position], name=name, recombined=False)
        self.recorded.emit()

    def restore(self, record: RunRecord) -> None:
        document = self.session.document
        if record.run is not None:
            self.run = record.run
            document = Document.of_run(record.run)
        elif document.table is not None:
            document = _document_for_design(record, document.table)
        earlier = self.session.document.setup
        if document.setup.target == earlier.target:  # the stakes belong to no run
            document = replace(document, setup=replace(document.setup, stakes=earlier.stakes))
        self.session.edit(f"Restore {record.name}", document)
        self.run_changed.emit()

    # Following edits

    def _reassess(self) -> None:
        """Count the fits that Train would cost. If none, the results follow the edit at once."""
        if not self.matches:
            self.run = self._recorded_run_of(self.session.document) or self.run
        problem = self.session.problem
        if problem is None or self.live or self._faults():
            self._assessing.cancel()
            self.fits_needed = None
        else:
            work = partial(
                assess,
                problem,
                self.session.design,
                self.cache,
                last_run=self.run,
                recombine=self.run is not None and not self.matches,
            )
            self._assessing.follow(Job(work=work, done=self._assessed))
        self.run_changed.emit()

    def _recorded_run_of(self, document: Document) -> Run | None:
        """The latest, such as the one that an Undo goes back to."""
        for record in reversed(self.records):
            if record.run and is_run_of(record.run, document):
                return record.run
        return None

    def _assessed(self, assessment: Assessment) -> None:
        self.fits_needed = assessment.fits_needed
        if assessment.recombined is not None and not self.matches:
            self._record(assessment.recombined, recombined=True)
        self.assessed.emit()
