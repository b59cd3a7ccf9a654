"""The commands and their flags."""

from __future__ import annotations

import argparse
import math
import reprlib
import sys
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from workbench import __version__
from workbench.cli.console import print_result
from workbench.model.export.sql.dialects import (
    DEFAULT_DIALECT,
    DEFAULT_TABLE,
    DIALECTS,
    is_sql_path,
)

COMMANDS = ("inspect", "blocks", "train", "predict")
SPACES = r"\s+"  # as in data/table.py, which --help need not wait for
SEPARATORS = {
    "tab": "\t",
    "\\t": "\t",
    "comma": ",",
    "semicolon": ";",
    "space": SPACES,
    " ": SPACES,
}
DIALECT_NAMES = {"postgresql": "postgres", "sqlserver": "tsql", "mssql": "tsql"}
MOST_REASONS = 100


class _Parser(argparse.ArgumentParser):
    def exit(self, status: int = 0, message: str | None = None) -> NoReturn:
        print_result("", end="")  # argparse does not notice that its help could not be written
        super().exit(status, message)


def _at_least(kind: type, least: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        shown = reprlib.repr(text)
        try:
            value = kind(text)
        except ValueError:
            requirement = "a whole number" if kind is int else "a number"
            if text.isdigit():
                requirement += f" of at most {sys.get_int_max_str_digits():,} digits"
            raise argparse.ArgumentTypeError(f"must be {requirement}, not {shown}") from None
        if not least <= value < math.inf:
            raise argparse.ArgumentTypeError(f"must be at least {least} and finite, not {shown}")
        return value

    return number


def _level(text: str) -> float:
    level = _at_least(float, 0)(text)
    if not 0 < level < 1:
        raise argparse.ArgumentTypeError(f"must lie between 0 and 1, such as 0.9, not {text}")
    return level


def _reason_count(text: str) -> int:
    count = int(_at_least(int, 1)(text))
    if count > MOST_REASONS:
        raise argparse.ArgumentTypeError(
            f"must be at most {MOST_REASONS}; --contributions gives every column's part"
        )
    return count


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"'{text}' needs an equals sign between its two parts")
    return name, value


def _separator(text: str) -> str:
    return SEPARATORS.get(text, text)


def _dialect(text: str) -> str:
    dialect = DIALECT_NAMES.get(text.lower(), text.lower())
    if dialect not in DIALECTS:
        raise argparse.ArgumentTypeError(f"must be one of {', '.join(DIALECTS)}, not '{text}'")
    return dialect


def window_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="workbench", epilog=f"The commands are {', '.join(COMMANDS)}.")
    parser.add_argument("file", nargs="?", metavar="FILE", help="a table or a project to open")
    parser.add_argument("--version", action="version", version=f"Ensemble Workbench {__version__}")
    return parser


def command_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="workbench",
        description=(
            "Design, train and inspect ensemble models. "
            "'workbench [FILE]' opens the window on a table or project."
        ),
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.add_argument("--json", action="store_true", help="print one JSON object")
        return command

    inspect = add_command("inspect", "Show how a file is understood.")
    _add_data(inspect, with_column_flags=True)
    inspect.add_argument(
        "--target", metavar="COL", help="also show what train would say about this target"
    )
    inspect.add_argument("--out", metavar="CLEAN.csv", help="write the table as it was understood")

    add_command("blocks", "List the blocks, their parameters and the templates.")

    train = add_command("train", "Train a design and report its held-out scores.")
    _add_data(train, with_column_flags=True)
    _add_target_and_design(train)
    _add_target_options(train)
    _add_validation(train)
    _add_running(train)
    _add_outputs(train)
    _add_sql(train)

    predict = add_command("predict", "Score a file with an export or a project.")
    predict.add_argument("model", metavar="MODEL", help="an export (.pkl) or a project (.ewb)")
    _add_data(predict, with_column_flags=False)
    predict.add_argument(
        "--out", required=True, metavar="OUT.csv", help="a .csv, .tsv, .xlsx or .parquet file"
    )
    predict.add_argument(
        "--match",
        action="append",
        default=[],
        type=_pair,
        metavar="INPUT=COL",
        help="read an input from another column",
    )
    predict.add_argument(
        "--interval",
        type=_level,
        metavar="LEVEL",
        help="for a number, add a range that holds this share of true values, such as 0.9",
    )
    predict.add_argument(
        "--reasons",
        type=_reason_count,
        metavar="N",
        help="add each row's N strongest reasons, in words",
    )
    predict.add_argument(
        "--contributions",
        metavar="C.csv",
        help="write each row's base and every input's part, which sum to its prediction",
    )
    predict.add_argument(
        "--top",
        type=_at_least(int, 1),
        metavar="N",
        help="write only the N likeliest positives or largest numbers, in that order",
    )
    return parser


def parse_command(arguments: list[str]) -> argparse.Namespace:
    parser = command_parser()
    parsed = parser.parse_args(arguments)
    if parsed.command == "train" and parsed.target is None and not parsed.like:
        parser.error("train needs --target, or --like to take the target from a project")
    if parsed.command == "train" and not is_sql_path(parsed.export):
        for flag in ("dialect", "table", "imitate"):
            if getattr(parsed, flag):
                parser.error(f"--{flag} needs an --export whose name ends in .sql")
    return parsed


def _add_data(parser: argparse.ArgumentParser, *, with_column_flags: bool) -> None:
    parser.add_argument(
        "data",
        metavar="DATA",
        help="a CSV, TSV or Parquet file or a workbook, or a .gz or .zip of one",
    )
    reading = parser.add_argument_group("reading (each is found from the file unless given)")
    add = reading.add_argument
    add("--encoding", help="such as utf-8 or cp1252")
    add("--separator", type=_separator, help="one character, or tab or space")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add(
        "--header-row",
        type=_at_least(int, 0),
        metavar="N",
        help="the header's line, from 1; 0 if there is none",
    )
    add_repeated = partial(add, action="append", default=[])
    add_repeated("--missing", metavar="WORD", help="a word that means a gap; may be repeated")
    add("--date-order", choices=("day-first", "month-first"), help="how to read 01/02/2024")
    add("--sheet", help="the sheet of a workbook")
    add(
        "--keep-all-rows",
        action="store_true",
        help="keep rows that look like units, totals or notes",
    )
    if with_column_flags:
        add_repeated(
            "--type", type=_pair, metavar="COL=TYPE", help="number, category, date or text"
        )
        add_repeated("--ignore", metavar="COL", help="do not use this column as an input")
        add_repeated("--input", metavar="COL", help="use a column that would be ignored")
        _add_steps(parser)


def _add_steps(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("steps").add_argument
    add(
        "--formula",
        action="append",
        default=[],
        metavar="NAME=EXPR",
        help='a new column, as in "age=2024-[year]"; may be repeated',
    )
    add(
        "--where",
        action="append",
        default=[],
        metavar="EXPR",
        help='train only on rows where this holds, as in "[price]>0"; may be repeated',
    )
    add("--drop-repeats", action="store_true", help="train only on the first of equal rows")


def _add_target_and_design(train: argparse.ArgumentParser) -> None:
    add = train.add_argument
    add("--target", metavar="COL", help="the column to predict; needed unless --like gives it")
    add(
        "--like",
        metavar="P.ewb",
        help="take the reading, steps, roles, target, checks and design from this project; "
        "other flags override",
    )
    add(
        "--design",
        metavar="ID_OR_FILE",
        help="a block id, a template, auto or a JSON file (default: starter)",
    )
    add(
        "--task",
        choices=("classification", "regression"),
        help="by default inferred from the target",
    )
    add(
        "--positive",
        metavar="CLASS",
        help="the class that recall, precision and thresholds refer to",
    )


def _add_target_options(train: argparse.ArgumentParser) -> None:
    add = train.add_argument_group("the target").add_argument
    add("--weight", metavar="COL", help="row weights, in fits and scores; the column is no input")
    add(
        "--exposure",
        metavar="COL",
        help="the target is a count or amount per that much of this column, such as years insured",
    )
    add(
        "--log-target",
        action=argparse.BooleanOptionalAction,
        help="fit on the logarithm; predictions and scores stay in the target's own units",
    )
    add_repeated = partial(add, action="append", default=[], metavar="COL")
    add_repeated("--rising", help="the prediction never falls as this grows; may be repeated")
    add_repeated("--falling", help="the prediction never rises as this grows; may be repeated")
    add(
        "--metric",
        metavar="KEY",
        help="the score that the verdict, the search and learned weights follow, such as rmse",
    )


def _add_validation(train: argparse.ArgumentParser) -> None:
    add = train.add_argument
    add(
        "--folds",
        type=_at_least(int, 2),
        metavar="K",
        help="folds to score on (default: 5)",
    )
    add(
        "--hold-out",
        action="store_true",
        help="score on one hold-out of a fifth of the rows instead",
    )
    add("--group", metavar="COL", help="keep rows with the same value in one fold")
    add("--time", metavar="COL", help="always train on earlier rows and score on later ones")
    add(
        "--final-test",
        action="store_true",
        help="set a fifth of the rows aside, and score the final model on them",
    )


def _add_running(train: argparse.ArgumentParser) -> None:
    add = train.add_argument
    add("--sample", type=_at_least(int, 2), metavar="ROWS", help="use only this many random rows")
    add(
        "--seed",
        type=_at_least(int, 0),
        metavar="N",
        help="fixes the folds and all random draws (default: 0)",
    )
    add(
        "--budget",
        type=_at_least(float, 1),
        default=30,
        metavar="SECONDS",
        help="time for --design auto (default: 30)",
    )
    add("--scheduler", metavar="ADDRESS", help="run the fits on this Dask scheduler")


def _add_outputs(train: argparse.ArgumentParser) -> None:
    add = train.add_argument
    add(
        "--export",
        metavar="M.pkl",
        help="write the model as a pickle; a name in .py gives Python and an .npz, "
        "and one in .sql a SELECT",
    )
    add("--weights", metavar="W.csv", help="write each row's weight in the design's first AdaBoost")
    add("--project", metavar="P.ewb", help="write a project that the window opens")
    add("--report", metavar="R.html", help="write a report, as a web page or a .pdf")


def _add_sql(train: argparse.ArgumentParser) -> None:
    add = train.add_argument_group("with --export M.sql").add_argument
    tested = ", ".join(name for name, each in DIALECTS.items() if each.is_tested)
    untried = ", ".join(name for name, each in DIALECTS.items() if not each.is_tested)
    add(
        "--dialect",
        type=_dialect,
        metavar="D",
        help=f"the database: {tested}; or, untried, {untried} (default: {DEFAULT_DIALECT})",
    )
    add(
        "--table",
        metavar="NAME",
        help=f"the table to score, such as sales.customers (default: {DEFAULT_TABLE})",
    )
    add(
        "--imitate",
        action="store_true",
        help="if SQL cannot carry the design, write a small model that imitates it",
    )
