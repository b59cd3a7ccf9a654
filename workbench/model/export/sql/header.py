"""The comment at the top of a query: what it is, and what it expects of the table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from textwrap import wrap

from workbench import __version__
from workbench.evaluation.metrics import METRICS
from workbench.model.export.sql.imitation import Imitation
from workbench.model.export.sql.scoring import Scoring
from workbench.model.training.run import Run

WIDTH = 110
LONGEST_DESIGN = 300  # characters
READING = (
    "NULL and empty text are gaps. Categories match in any letter case and spacing, and codes as "
    "text or as numbers. A row gets no prediction if a number or a date in it has digits that the "
    "query cannot read. Every row is scored, also those that a filter kept out of training."
)
TYPED_ONLY = "Store numbers and dates in columns of those types, and not as text."
NEEDS_MATH = "Its formulas need SQLite's math functions (LN, SQRT, POWER), which some builds lack."


def _comment(text: str, indent: str = "") -> list[str]:
    """A line break in a user's name would end the comment, and leave the rest to be run."""
    visible = "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
    return [f"-- {indent}{line}" for line in wrap(visible, WIDTH, break_long_words=False)]


def _what_it_is(run: Run, imitation: Imitation | None) -> str:
    design = run.root.in_words(run.problem.task)
    if len(design) > LONGEST_DESIGN:
        design = run.titles[run.root.uid]
    if decision := run.design.decision.in_words():
        design += f" ({decision})"
    if imitation is not None:
        return (
            "This is an IMITATION: a small gradient boosting model that learned the answers of "
            f"{design}. {imitation.cost}"
        )
    metric = METRICS[run.metric]
    score = metric.show(run.result.scores[run.metric])
    return f"The model is {design}. Its held-out {metric.title_in_sentence} is {score}."


def _cautions(scoring: Scoring, run: Run, listed: Mapping[str, str]) -> Iterator[str]:
    dialect = scoring.query.dialect
    target = run.problem.target_column
    if target.is_percent:
        yield "The predictions are percentages: 28 means 28%."
    if target.unit and not target.classes:
        yield f"The predictions are in {target.unit}."
    if run.problem.setup.exposure:
        yield f"There is no prediction where '{run.problem.setup.exposure}' is NULL or negative."
    if listed:
        yield (
            "The training file had a column with the name of an added one. So its columns are "
            "listed below, without the target, and the table must have them all."
        )
    if any(len(name.encode(errors="replace")) > dialect.longest_name for name in scoring.added):
        yield f"{dialect.title} allows names of {dialect.longest_name} bytes, and some are longer."
    if dialect.minds_case:
        yield "The names of the table and its columns must match in letter case too."
    if not dialect.has_exp and scoring.query.math_values.intersection(scoring.needed):
        yield NEEDS_MATH
    if dialect.advice:
        yield dialect.advice
    if not dialect.is_tested:
        yield f"{TYPED_ONLY} {dialect.caution}"


def write_header(
    scoring: Scoring, run: Run, *, imitation: Imitation | None, listed: Mapping[str, str]
) -> str:
    lines = _comment(
        f"Predicts '{run.problem.setup.target}' for each row of the table. "
        f"Written for {scoring.query.dialect.title} by Ensemble Workbench {__version__}."
    )
    lines += _comment(_what_it_is(run, imitation))
    lines += ["--", "-- It reads these columns:"]
    for name, holds in scoring.expectations.items():
        lines += _comment(f"'{name}': {holds}", indent="  ")
    lines += ["--", *_comment(READING)]
    for caution in _cautions(scoring, run, listed):
        lines += _comment(caution)
    return "\n".join(lines)
