"""The top of the schema: the document, the runs, and the pools of parts that they share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from workbench.data.table import Table
from workbench.evaluation.fits import Fit
from workbench.model.design.design import Design
from workbench.model.problem.preparation import Preparation
from workbench.model.problem.setup import Setup, target_lineage
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.model.project.document import Document, RunRecord
from workbench.model.project.large_models import FitsToStore, fold_models_to_store
from workbench.model.project.schema.answers import AnswerPool, read_answer
from workbench.model.project.schema.checks import check_run, check_setup
from workbench.model.project.schema.designs import design_record, read_design
from workbench.model.project.schema.fields import Fields, Pool, Record
from workbench.model.project.schema.fit_cache import cache_record, fit_record, read_cache
from workbench.model.project.schema.models import (
    curve_record,
    draws_record,
    history_record,
    model_record,
    read_curve,
    read_draws,
    read_history,
    read_model,
)
from workbench.model.project.schema.problems import (
    problem_record,
    read_problem,
    read_setup,
    setup_record,
)
from workbench.model.project.schema.results import read_bare_scores, read_result, result_record
from workbench.model.project.schema.table_files import FileLocator
from workbench.model.project.schema.tables import read_table, table_record
from workbench.model.training.run import Run
from workbench.runtime.answer import Array


class ContentsWriter:
    def __init__(self, locator: FileLocator) -> None:
        self._tables = Pool(partial(table_record, locator=locator))
        self._setups = Pool(setup_record)
        self._designs = Pool(design_record)
        self._problems = Pool(partial(problem_record, tables=self._tables, setups=self._setups))
        self._histories = Pool(partial(history_record, problems=self._problems))
        self._answers = AnswerPool()
        self._fits = Pool(partial(fit_record, histories=self._histories, answers=self._answers))
        self._fits_to_store = FitsToStore()
        self._runs = Pool(self._run_record)

    def write(
        self, document: Document, run_list: Sequence[RunRecord], shown_run: Run | None
    ) -> Record:
        return {
            "document": self._document_record(document),
            "run_list": [self._entry_record(entry) for entry in run_list],
            "shown_run": self._runs.optional_position(shown_run),
            "tables": self._tables.records,
            "setups": self._setups.records,
            "designs": self._designs.records,
            "problems": self._problems.records,
            "runs": self._runs.records,
            "answers": self._answers.records,
            "weight_histories": self._histories.records,
            "cache": cache_record(self._fits),
        }

    def _document_record(self, document: Document) -> Record:
        return {
            "table": self._tables.optional_position(document.table),
            "setup": self._setups.position(document.setup),
            "design": self._designs.position(document.design),
        }

    def _entry_record(self, entry: RunRecord) -> Record:
        return {
            "name": entry.name,
            "when": entry.when,
            "table_name": entry.table_name,
            "rows_digest": entry.rows_digest,
            "how_checked": entry.how_checked,
            "recombined": entry.recombined,
            "setup": self._setups.position(entry.setup),
            "design": self._designs.position(entry.design),
            "scores": entry.scores,
            "run": self._runs.optional_position(entry.run),
        }

    def _run_record(self, run: Run) -> Record:
        fits = self._fits_to_store.of_run(run)
        fold_sizes = [len(run.problem.data.rows_of(fold)) for fold in run.folds]
        record_of = partial(result_record, answers=self._answers, fold_sizes=fold_sizes)
        return {
            "problem": self._problems.position(run.problem),
            "design": self._designs.position(run.design),
            "folds": run.folds,
            "results": {uid: record_of(result) for uid, result in run.results.items()},
            "baseline": record_of(run.baseline),
            "final_test": self._answers.optional_position(run.test_answer),
            "model": model_record(run.model),
            "fold_models": [model_record(model) for model in fold_models_to_store(run)],
            "curves": {uid: _curves_record(curves) for uid, curves in run.curves.items()},
            "weight_histories": {
                uid: self._histories.position(history) for uid, history in run.histories.items()
            },
            "bag_draws": {uid: draws_record(draws) for uid, draws in run.draws.items()},
            "kept_rounds": run.kept_rounds,
            "notices": run.notices,
            "fits_made": run.fits_made,
            "seconds": run.seconds,
            "complete": run.complete,
            "cached_fits": {key: self._fits.position(fit) for key, fit in fits.items()},
        }


class ContentsReader:
    """Each part is checked as it is read, so that later ones can rely on it."""

    def __init__(self, contents: Record, locator: FileLocator) -> None:
        fields = Fields(contents)
        self._fields = fields
        self._tables = [read_table(table, locator) for table in fields.parts("tables")]
        self._setups = [read_setup(setup) for setup in fields.parts("setups")]
        self._design_records = fields.parts("designs")
        self._designs: dict[tuple[Fields, str], Design] = {}
        self._problems = [
            read_problem(problem, tables=self._tables, setups=self._setups)
            for problem in fields.parts("problems")
        ]
        self._answers = [read_answer(answer) for answer in fields.parts("answers")]
        self._histories = [
            read_history(history, self._problems) for history in fields.parts("weight_histories")
        ]
        self._fits = read_cache(fields.optional_part("cache"), self._histories, self._answers)
        self._runs = [self._read_run(run) for run in fields.parts("runs")]

    def document(self) -> Document:
        fields = self._fields.part("document")
        table = fields.optional_pick("table", self._tables)
        setup = fields.pick("setup", self._setups)
        if table is not None:
            check_setup(setup, table)
        design = self._design_of(fields, self._task_of(table, setup))
        return Document(table=table, setup=setup, design=design)

    def run_list(self) -> tuple[RunRecord, ...]:
        return tuple(self._read_entry(entry) for entry in self._fields.parts("run_list"))

    def shown_run(self) -> Run | None:
        return self._fields.optional_pick("shown_run", self._runs)

    def _design_of(self, owner: Fields, task: str) -> Design:
        """A design is read where it is used, since only its owner knows the task."""
        record = owner.pick("design", self._design_records)
        if (record, task) not in self._designs:
            self._designs[record, task] = read_design(record, task)
        return self._designs[record, task]

    def _task_of(self, table: Table | None, setup: Setup) -> str:
        for problem in self._problems:  # so that the document still matches its run
            if problem.table is table and problem.setup.for_training() == setup.for_training():
                return problem.task
        if table is not None:
            table = Preparation(table).with_steps(target_lineage(setup).steps).table
        if table is None or setup.target not in table.by_name:
            return setup.task or CLASSES
        return setup.task_of(table.by_name[setup.target])

    def _read_entry(self, fields: Fields) -> RunRecord:
        run = fields.optional_pick("run", self._runs)
        scores = read_bare_scores(fields) if run is None else run.result.scores
        task = NUMBERS if "r2" in scores else CLASSES
        return RunRecord(
            name=fields.get("name", str),
            when=fields.get("when", str),
            table_name=fields.get("table_name", str, default=""),
            rows_digest=fields.get("rows_digest", str),
            how_checked=fields.get("how_checked", str),
            recombined=fields.get("recombined", bool, default=False),
            setup=fields.pick("setup", self._setups),
            design=self._design_of(fields, task),
            scores=scores,
            run=run,
        )

    def _read_run(self, fields: Fields) -> Run:
        problem = fields.pick("problem", self._problems)
        folds = fields.sequence("folds", int)
        results = {
            uid: read_result(Fields(result), problem, folds, self._answers)
            for uid, result in fields.mapping("results", dict).items()
        }
        curves = fields.mapping("curves", dict)
        draws = fields.mapping("bag_draws", dict)
        run = Run(
            problem=problem,
            design=self._design_of(fields, problem.task),
            folds=folds,
            results=results,
            baseline=read_result(fields.part("baseline"), problem, folds, self._answers),
            test_answer=fields.optional_pick("final_test", self._answers),
            model=read_model(fields.get("model", dict)),
            fold_models=tuple(map(read_model, fields.sequence("fold_models", dict))),
            curves={uid: _read_curves(by_split) for uid, by_split in curves.items()},
            histories=fields.picks("weight_histories", self._histories),
            draws={uid: read_draws(Fields(record)) for uid, record in draws.items()},
            kept_rounds={
                uid: fields.part("kept_rounds").sequence(uid, int)
                for uid in fields.mapping("kept_rounds", list)
            },
            notices=fields.sequence("notices", str),
            fits_made=fields.get("fits_made", int, default=0),
            seconds=fields.get("seconds", float, default=0.0),
            complete=fields.get("complete", bool, default=True),
            fits=self._cached_fits(fields),
        )
        check_run(run)
        return run

    def _cached_fits(self, run: Fields) -> dict[str, Fit]:
        if not self._fits:  # they were stale
            return {}
        return run.picks("cached_fits", self._fits)


def _curves_record(by_split: dict[str, Array]) -> Record:
    return {split: curve_record(curve) for split, curve in by_split.items()}


def _read_curves(by_split: Record) -> dict[str, Array]:
    return {split: read_curve(curve) for split, curve in by_split.items()}
