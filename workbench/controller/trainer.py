"""Training, searching and recombining in the background, and the history of runs.

The modules that train are imported inside the jobs, which keeps scikit-learn and numba out of start-up.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.controller.jobs import Job, ReportingJob
from workbench.controller.live import Live
from workbench.controller.session import Session
from workbench.data.writing.safe_writing import InputFile
from workbench.evaluation.events import Listener, Tried
from workbench.evaluation.fits import Cache
from workbench.model.design.blocks.loading import LoadError
from workbench.model.design.design import Design
from workbench.model.problem.problem import Problem
from workbench.model.project.document import Document, RunRecord, within_budget
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError, counted

REDRAW_MS = 100


def _executor(scheduler: str) -> AbstractContextManager[Any]:
    from workbench.evaluation.cluster import connect

    return connect(scheduler) if scheduler else nullcontext()


def _assess(
    problem: Problem, design: Design, cache: Cache, last: Run | None, recombine: bool
) -> tuple[int | None, Run | None]:
    from workbench.model.training.training import Training

    try:
        training = Training(problem, design, cache, known=last.fits if last else None)
    except LoadError:
        return None, None  # Train reports it. Here it would interrupt every edit.
    needed = training.fits_needed()
    return needed, training.run() if recombine and not needed else None


class Trainer(QObject):
    run_changed = Signal()  # the current run, or whether it matches the document, has changed
    progressed = Signal()
    began = Signal()
    ended = Signal()
    assessed = Signal()
    recorded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.cache = Cache()
        self._training = session.jobs.slot()
        self._assessing = session.jobs.slot()
        self.scheduler = ""
        self.run: Run | None = None
        self.records: list[RunRecord] = []
        self.live: Live | None = None
        self.failure = ""  # why the last training gave no run
        self.fits_needed: int | None = None
        self.trials: list[Tried] = []  # of the latest search
        self.searched: Problem | None = None
        self.tuned: str | None = None  # the block that it tuned, if it was no auto-build
        self._made = 0
        self._waiting: Callable[[], None] | None = None
        self._redraw = QTimer(self, interval=REDRAW_MS)
        self._redraw.timeout.connect(self.progressed)
        session.edited.connect(self._reassess)
        session.problem_changed.connect(self._on_problem_changed)
        session.outputs.protect(self.table_files)

    def table_files(self) -> list[InputFile]:
        """Of the open table, and of every table that a run was trained on."""
        runs = [self.run, self.live, *(record.run for record in self.records)]
        tables = [self.session.document.table, *(run.problem.table for run in runs if run)]
        return [file for table in tables if table for file in table.files]

    @property
    def matches(self) -> bool:
        return (
            self.run is not None
            and Document.of_run(self.run).for_training() == self.session.document.for_training()
        )

    @property
    def stale(self) -> bool:
        """Results that are being recombined are about to match, so they are not marked."""
        return self.run is not None and not self.matches and self.fits_needed != 0

    @property
    def foreign_source(self) -> str:
        """What the run on show is of, if that is another table or target than the open one."""
        return self.session.document.foreign_source(self.run.problem if self.run else None)

    @property
    def metric(self) -> str:
        problem = self.run.problem if self.run else self.session.problem
        return problem.leading_metric(self.session.document.setup.metric) if problem else "accuracy"

    def shown_weights(self, vote_uid: str) -> dict[str, float]:
        """What a vote's sliders show: the weights as set, or else as last learned."""
        vote = self.session.design.find(vote_uid)
        mode, learned = (
            vote.params.get("weights", "equal") if vote else "equal",
            self.run.vote_weights if self.run else {},
        )
        return {
            m.uid: sum(m.weight) / len(m.weight)
            if mode == "manual"
            else 1.0
            if mode == "equal"
            else learned.get(m.uid, 1.0)
            for m in (vote.members if vote else ())
        }

    def _ready(self, retry: Callable[[], None], needs_design: bool = True) -> Problem | None:
        session = self.session
        faults = [
            finding.text for finding in session.findings if finding.stops_training and needs_design
        ]
        if session.building_problem.running:
            self._waiting = retry
        elif session.problem is None or faults:
            reason = session.obstacle or (
                "Open a table first." if session.problem is None else " ".join(faults)
            )
            session.failed.emit(UserError(reason))
        elif self.live is None:
            return session.problem
        return None

    def _start(
        self, live: Live, work: Callable[[Listener], Any], done: Callable[[Any], None]
    ) -> None:
        def finished(result: Any) -> None:
            self._end(lambda: done(result))

        def failed(error: Exception) -> None:
            self.failure = str(error) or "Training failed."
            self._end()
            self.session.failed.emit(error)

        self.live, self.failure = live, ""
        self._assessing.cancel()
        self._training.start(
            ReportingJob(work=work, on_event=live.on_event, done=finished, failed=failed)
        )
        self._redraw.start()
        self.began.emit()

    def _end(self, adopt: Callable[[], None] = lambda: None) -> None:
        self._redraw.stop()
        self.live = None
        adopt()
        self.ended.emit()
        self._reassess()

    def train(self) -> None:
        if (problem := self._ready(self.train)) is None:
            return
        design, cache, scheduler, known = (
            self.session.design,
            self.cache,
            self.scheduler,
            self.run.fits if self.run else None,
        )

        def work(on_event: Listener) -> Run:
            from workbench.model.training.training import Training

            with _executor(scheduler) as executor:
                return Training(problem, design, cache, on_event, executor, known=known).run()

        self._start(Live(problem, design), work, self._trained)

    def auto_build(self, budget: float) -> None:
        if (problem := self._ready(lambda: self.auto_build(budget), needs_design=False)) is None:
            return
        live, cache, scheduler, metric = (
            Live(problem, Design(), budget),
            self.cache,
            self.scheduler,
            self.session.document.setup.metric,
        )

        def work(on_event: Listener) -> Run:
            from workbench.model.search.auto_build import auto_build

            with _executor(scheduler) as executor:
                return auto_build(
                    problem, budget, cache, on_event, executor=executor, metric=metric
                )

        def built(run: Run) -> None:
            self._trained(run)
            self.session.edit_design("Build it for me", run.design)

        self.trials, self.tuned = live.trials, None
        self.searched = problem
        self._start(live, work, built)

    def tune(self, uid: str, budget: float) -> None:
        block = self.session.design.find(uid)
        if block is None or (problem := self._ready(lambda: self.tune(uid, budget))) is None:
            return
        live, cache, scheduler, metric = (
            Live(problem, Design(), budget),
            self.cache,
            self.scheduler,
            self.session.document.setup.metric,
        )

        def work(on_event: Listener) -> None:
            from workbench.model.search.tuning import tune

            with _executor(scheduler) as executor:
                tune(problem, block, budget, cache, on_event, executor=executor, metric=metric)

        self.trials, self.tuned = live.trials, uid
        self.searched = problem
        self._start(
            live,
            work,
            lambda _: self.session.announced.emit(f"Tried {counted(len(live.trials), 'setting')}."),
        )

    def stop(self) -> None:
        self._waiting = None
        if self.live is not None:
            self._training.cancel()
            self._end()
            self.session.announced.emit("Stopped. Finished fits are kept for the next Train.")

    def stop_and_keep(self) -> None:
        self._training.keep()

    def _trained(self, run: Run) -> None:
        self._record(run, recombined=False)
        trained = f"Trained on {self.foreign_source}" if self.foreign_source else "Trained"
        self.session.announced.emit(
            f"{trained}: {counted(run.fits_made, 'fit')} in {run.seconds:.1f} s."
        )

    def _record(self, run: Run, recombined: bool) -> None:
        if recombined and self.records and self.records[-1].recombined:
            self.records.pop()  # a slider's every step is not worth a line in the history
        else:
            self._made += 1
        self.run, self.records = (
            run,
            within_budget([*self.records, RunRecord.of_run(run, self._made, recombined)]),
        )
        self.run_changed.emit()
        self.recorded.emit()

    def rename(self, at: int, name: str) -> None:
        self.records[at] = replace(self.records[at], name=name, recombined=False)
        self.recorded.emit()

    def restore(self, record: RunRecord) -> None:
        document = self.session.document
        if record.run is not None:
            self.run, document = record.run, Document.of_run(record.run)
        elif document.table is not None:
            same_rows = record.rows_digest == document.table.digest(record.setup.target)
            setup = (
                record.setup
                if same_rows
                else replace(record.setup, excluded=(), corrections=(), positive=None)
            )
            document = Document(document.table, setup, record.design).with_table(document.table)
        self.session.edit(f"Restore {record.name}", document)
        self.run_changed.emit()

    def begin(self, records: list[RunRecord], run: Run | None) -> None:
        self.stop()
        self.records, self.run, self._made, self.trials, self.failure = (
            records,
            run,
            len(records),
            [],
            "",
        )
        self.searched = None
        self.run_changed.emit()
        self.recorded.emit()

    def _on_problem_changed(self) -> None:
        if self._waiting and (self.session.problem or self.session.obstacle):
            waiting, self._waiting = self._waiting, None
            waiting()
        self._reassess()

    def _reassess(self) -> None:
        """Count the fits that Train would cost. If there are none, the results follow the edit by themselves."""
        session, document = self.session, self.session.document.for_training()
        if not self.matches:
            earlier = [
                r.run
                for r in self.records
                if r.run and Document.of_run(r.run).for_training() == document
            ]
            self.run = earlier[-1] if earlier else self.run
        problem, design, cache, last = session.problem, session.design, self.cache, self.run
        if (
            problem is None
            or self.live
            or any(finding.stops_training for finding in session.findings)
        ):
            self._assessing.cancel()
            self.fits_needed = None
        else:
            recombine = last is not None and not self.matches
            self._assessing.follow(
                Job(
                    work=lambda: _assess(problem, design, cache, last, recombine),
                    done=self._assessed,
                )
            )
        self.run_changed.emit()

    def _assessed(self, found: tuple[int | None, Run | None]) -> None:
        self.fits_needed, run = found
        if run is not None and not self.matches:
            self._record(run, recombined=True)
        self.assessed.emit()
