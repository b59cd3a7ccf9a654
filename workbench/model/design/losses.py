"""Which loss a booster lowers on a problem, and which targets each loss can take."""

from __future__ import annotations

from workbench.model.design.blocks.boosting import AUTOMATIC_LOSS, LOSS
from workbench.model.design.design import Block, Design
from workbench.model.problem.problem import Problem
from workbench.runtime.errors import counted, listed, listed_rows

TARGET_BY_LOSS = {
    "poisson": "a count",
    "tweedie": "an amount that may be 0",
    "gamma": "an amount above 0",
}


def loss_for(block: Block, problem: Problem) -> str | None:
    """None for a block without such a setting."""
    loss = block.settings(problem.task).get("loss")
    if loss not in LOSS.choices:
        return None
    if loss != AUTOMATIC_LOSS:
        return loss
    if problem.setup.exposure is None:
        return "squared_error"
    return _loss_under_exposure(problem)


def _loss_under_exposure(problem: Problem) -> str:
    if problem.has_counts:
        return "poisson"
    return "tweedie" if problem.data.y.min() == 0 else "gamma"


def automatic_loss_notices(design: Design, problem: Problem) -> list[str]:
    """One notice for all the blocks whose loss the exposure decides."""
    setup = problem.setup
    titles = [
        block.numbered_title(problem.task)
        for block in design.blocks(active_only=True)
        if block.settings(problem.task).get("loss") == AUTOMATIC_LOSS
    ]
    if not titles or setup.exposure is None:
        return []
    loss = _loss_under_exposure(problem)
    return [
        f"'{setup.target}' is {TARGET_BY_LOSS[loss]} per '{setup.exposure}', so the loss of "
        f"{listed(titles, quote='')} is '{LOSS.show(loss)}'. Its setting 'Loss' changes that."
    ]


def unfit_target_in_words(block: Block, problem: Problem) -> str:
    """To follow the block's title. Empty if its loss can take the target."""
    loss = loss_for(block, problem)
    if loss not in TARGET_BY_LOSS:
        return ""
    if problem.setup.log_target:
        return (
            f"has the loss '{LOSS.show(loss)}', which already works on a log scale. "
            "Turn the log target off, or choose another loss."
        )
    y = problem.data.y
    if y.min() < 0:
        rows = problem.rows[y < 0]
        fault = "below 0"
        remedy = "Choose the loss 'Squared'"
    elif loss == "gamma" and y.min() == 0:
        rows = problem.rows[y == 0]
        fault = "0"
        remedy = f"Choose the loss '{LOSS.show('tweedie')}'"
    else:
        return ""
    return (
        f"has the loss '{LOSS.show(loss)}', but '{problem.setup.target}' is {fault} in "
        f"{counted(len(rows), 'row')} ({listed_rows(rows)}). "
        f"{remedy}, or leave those rows out."
    )
