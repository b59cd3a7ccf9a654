"""The files that `train` writes: checked before the fits, and each written even if one fails."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path

from workbench.data.writing.safe_writing import InputFile, check_destination, is_same_destination
from workbench.model.design.design import Design
from workbench.model.export.export import check_export_destination, export_model, export_paths
from workbench.model.export.sql.dialects import is_sql_path
from workbench.model.problem.problem import Problem
from workbench.model.training.run import Run
from workbench.runtime.errors import UserError


def _write_project(run: Run, path: str) -> None:
    from workbench.model.project.project import Project, save_project

    save_project(Project.of_run(run), path)


def _write_export(run: Run, path: str, *, args: Namespace) -> None:
    if not is_sql_path(path):
        export_model(run, path)
        return
    from workbench.cli.sql import write_sql

    write_sql(args, run)


def _write_weights(run: Run, path: str) -> None:
    from workbench.model.insight.weights.files import write_weights

    boosted = [block.uid for block in run.root.walk() if block.uid in run.histories]
    if not boosted:
        raise UserError(
            "The AdaBoost block was given rows of only one class, so it has no weights. "
            "Give it more rows, or leave out --weights."
        )
    write_weights(path, run.problem, run.histories[boosted[0]])


def _write_report(run: Run, path: str, *, to_pdf: Callable[[str], bytes]) -> None:
    from workbench.model.report.report import write_report

    write_report(run, path, to_pdf=to_pdf)


def _writers(args: Namespace) -> dict[str, Callable[[Run, str], object]]:
    """By flag. The project comes first, since all the others can be made from it."""
    return {
        "project": _write_project,
        "export": partial(_write_export, args=args),
        "weights": _write_weights,
        "report": partial(_write_report, to_pdf=args.to_pdf),
    }


def _requested(args: Namespace) -> dict[str, str]:
    return {flag: getattr(args, flag) for flag in _writers(args) if getattr(args, flag)}


def _has_adaboost(design: Design | None) -> bool:
    if design is None or design.root is None:
        return False
    return any(block.kind == "adaboost" for block in design.root.walk(active_only=True))


def check_outputs(
    args: Namespace, design: Design | None, earlier_files: Sequence[InputFile]
) -> None:
    """`earlier_files` are the tables of the project that --like names."""
    files: list[tuple[str, Path]] = []
    for flag, name in _requested(args).items():
        check_destination(name, earlier_files)
        inputs = [args.data, args.design or ""]
        if args.like and flag != "project":  # a project may be renewed in place
            inputs.append(args.like)
        if flag == "export":
            check_export_destination(name, inputs)
            files += [(flag, path) for path in export_paths(name)]
        else:
            check_destination(name, inputs)
            files.append((flag, Path(name)))
    for (flag, path), (other_flag, other_path) in combinations(files, 2):
        if is_same_destination(path, other_path):
            raise UserError(
                f"--{flag} and --{other_flag} would both write {other_path.name}, "
                "and one would be lost. Give each its own file name."
            )
    if args.weights and not _has_adaboost(design):
        raise UserError(
            "--weights needs an AdaBoost block in the design. Add one, or use --design adaboost."
        )


def check_outputs_suit(args: Namespace, design: Design | None, problem: Problem) -> None:
    """What can be refused only once the table has been read."""
    if is_sql_path(args.export):
        from workbench.cli.sql import check_sql

        check_sql(args, design, problem)


def write_outputs(args: Namespace, run: Run) -> list[str]:
    """Returns a message for each output that failed."""
    failures = []
    for flag, name in _requested(args).items():
        try:
            _writers(args)[flag](run, name)
        except UserError as error:
            failures.append(str(error))
        except MemoryError:
            failures.append(f"There was not enough memory to write {name}. Use a smaller design.")
    return failures
