"""Where a run calls for a log scale, an exposure, another loss or other weights in its vote."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from workbench.evaluation import enough_folds
from workbench.model.design.blocks.combining import AUTOMATIC_WEIGHTS
from workbench.model.design.design import Block, Design
from workbench.model.design.losses import TARGET_BY_LOSS, loss_for
from workbench.model.problem.problem import Problem
from workbench.model.problem.setup import Setup
from workbench.model.problem.tasks import NUMBERS
from workbench.model.training.run import Run
from workbench.model.training.verdict import Standing, judge
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted

SAMPLE_ROWS = 20_000
FEWEST_ROWS = 50  # fewer say little about a shape
LONG_TAIL = 1.0  # skewness
TRIMMED_QUANTILE = 0.995  # so that a single slip makes no tail
LOPSIDED = 0.75  # skewness, of counts
LARGEST_USUAL_COUNT = 10  # of those above zero; with more, squared error does about as well
MANY_ZEROS = 0.2  # of the rows
EXPOSURE_NAME = re.compile(
    r"exposure|duration|population|(policy|person|vehicle)[\W_]?years|at[\W_]?risk", re.IGNORECASE
)
BOOSTING = "gradient_boosting"


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    text: str
    action: str = ""  # on a button; empty if no single edit does it
    log_target: bool = False
    exposure: str | None = None
    loss: str | None = None  # for every gradient boosting block
    vote: str | None = None  # the uid of one that is to get automatic weights

    def changed_setup(self, setup: Setup) -> Setup:
        if self.vote is not None:
            return setup
        changed = replace(setup, task=NUMBERS, log_target=self.log_target, exposure=self.exposure)
        return replace(
            changed,
            rising=tuple(name for name in setup.rising if name != self.exposure),
            falling=tuple(name for name in setup.falling if name != self.exposure),
        )

    def for_command_line(self) -> str:
        if self.log_target:
            return f"{self.text} The flag is --log-target."
        if self.exposure:
            return f"{self.text} The flag is --exposure."
        if self.vote is not None:
            return f'{self.text} In its params, that is "weights": "{AUTOMATIC_WEIGHTS}".'
        return self.text

    def changed_design(self, design: Design) -> Design:
        if self.loss is not None:
            for block in _boosters(design):
                design = design.change(block.uid, lambda old: old.with_params(loss=self.loss))
        if self.vote is not None:
            design = design.change(
                self.vote, lambda old: old.with_params(weights=AUTOMATIC_WEIGHTS)
            )
        return design


def suggestion_for(run: Run) -> Suggestion | None:
    """What its predictions call for, or else its target, or else its score."""
    for_target = _for_negative_predictions(run) or suggest(run.problem, run.design)
    return for_target or _for_equal_vote(run)


def _for_equal_vote(run: Run) -> Suggestion | None:
    vote = run.root
    if not vote.averages or vote.params.get("weights", "equal") != "equal":
        return None
    # A threshold is the vote's alone, and may be why it trails.
    if run.design.decision.applies or len(run.problem.rows) < enough_folds.FEWEST_ROWS:
        return None
    best = judge(run, run.metric).against_best_member
    if best is None or best.standing is not Standing.WORSE:
        return None
    return Suggestion(
        text=(
            f"With equal weights, this vote is worse than {best.rival} alone. "
            "Automatic weights give weaker members less say."
        ),
        action="Use automatic weights",
        vote=vote.uid,
    )


def suggest(problem: Problem, design: Design) -> Suggestion | None:
    if _has_a_scale(problem, design) or len(problem.rows) < FEWEST_ROWS:
        return None
    y = _amounts(problem)
    if y is None or y.min() < 0:
        return None
    if _are_small_counts(y):
        return _for_counts(problem, design)
    if problem.data.n_classes or _skewness(y) < LONG_TAIL:
        return None
    target = problem.setup.target
    zero_share = float(np.mean(y == 0))
    if zero_share >= MANY_ZEROS:
        finding = f"'{target}' is 0 in {zero_share:.0%} of the rows, and has a long tail."
        return _use_loss(finding, "tweedie", design)
    if abs(_skewness(np.log(y[y > 0]))) < _skewness(y) / 2:
        return _use_log(f"'{target}' has a long tail. A log target keeps it from ruling the fit.")
    return None


def _has_a_scale(problem: Problem, design: Design) -> bool:
    """Whether the user has thought about it already."""
    if problem.setup.log_target or problem.setup.exposure:
        return True
    losses = {loss_for(block, problem) for block in design.blocks(active_only=True)}
    return bool(losses & {*TARGET_BY_LOSS, "quantile"})


def _amounts(problem: Problem) -> Array | None:
    """A sample of the target, unless it is plainly classes."""
    y = problem.data.y[:: 1 + len(problem.rows) // SAMPLE_ROWS]
    if not problem.data.n_classes:
        return y
    if problem.target.is_coded or problem.data.n_classes == 2 or problem.setup.task:
        return None
    return problem.class_values[y]


def _are_small_counts(y: Array) -> bool:
    """Ratings are whole and small too, but lean to their top or their middle."""
    if (y % 1).any() or y.min() > 0 or not y.any():
        return False
    if np.median(y[y > 0]) > LARGEST_USUAL_COUNT:
        return False
    has_ones = np.mean(y == 1) > np.mean(y == y.max())
    return bool(has_ones and _skewness(y, trimmed=False) > LOPSIDED)


def _skewness(y: Array, *, trimmed: bool = True) -> float:
    if trimmed:
        y = np.minimum(y, np.quantile(y, TRIMMED_QUANTILE, method="lower"))
    spread = y.std()
    return float(np.mean(((y - y.mean()) / spread) ** 3)) if spread > 0 else 0.0


def _boosters(design: Design) -> list[Block]:
    return [block for block in design.blocks(active_only=True) if block.kind == BOOSTING]


def _for_counts(problem: Problem, design: Design) -> Suggestion:
    finding = f"'{problem.setup.target}' looks like a count."
    for name in problem.input_names:
        column = problem.prepared_table.column(name)
        if EXPOSURE_NAME.search(name) and column.type == "number" and not (column.values < 0).any():
            return Suggestion(
                text=f"{finding} If it grows in step with '{name}', make that the exposure.",
                action="Make it the exposure",
                exposure=name,
            )
    return _use_loss(finding, "poisson", design)


def _use_log(text: str) -> Suggestion:
    return Suggestion(text=text, action="Use a log target", log_target=True)


def _use_loss(finding: str, loss: str, design: Design) -> Suggestion:
    name = f"the {loss.capitalize()} loss"
    text = f"{finding} Gradient boosting with {name} is made for that."
    return Suggestion(text=text, action=f"Use {name}" if _boosters(design) else "", loss=loss)


def _for_negative_predictions(run: Run) -> Suggestion | None:
    problem = run.problem
    y = problem.data.y
    if problem.data.n_classes or y.min() < 0:
        return None
    negatives = int(np.count_nonzero(run.result.answer.values < 0))
    if not negatives:
        return None
    predictions_are = counted(negatives, "held-out prediction is", "held-out predictions are")
    finding = f"{predictions_are} below zero, and '{problem.setup.target}' never is."
    if y.min() > 0 and not _has_a_scale(problem, run.design):
        return _use_log(f"{finding} A log target keeps them above it.")
    if not _has_a_scale(problem, run.design) and _are_small_counts(y):
        counts = _for_counts(problem, run.design)
        return replace(counts, text=f"{finding} {counts.text}")
    return Suggestion(
        text=f"{finding} Gradient boosting alone, with the Poisson or Tweedie loss, stays above it."
    )
