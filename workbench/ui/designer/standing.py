"""How each block does, in words."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.controller.trainer import Trainer
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block
from workbench.runtime.errors import counted
from workbench.ui import theme

NO_SCORE = "–"


@dataclass(frozen=True, kw_only=True)
class BlockStanding:
    short: str  # its score or its state, as its card has room for
    text: str  # in full, for its tooltip and for a screen reader
    colour: str
    progress: float | None = None  # the share of its training that is done, while that lasts


def block_standing(block: Block, trainer: Trainer) -> BlockStanding:
    colours = theme.colours
    if not block.enabled:
        return BlockStanding(short="off", text="Switched off", colour=colours.muted)
    live = trainer.live
    if live and (state := live.state(block.uid)):
        share = live.share(block.uid)
        return BlockStanding(
            short=f"{share:.0%}", text=state, colour=colours.accent, progress=share
        )
    result = trainer.run.results.get(block.uid) if trainer.run else None
    if result is None:
        return BlockStanding(short="", text="", colour=colours.muted)

    metric = METRICS[trainer.metric]
    figure = metric.show(result.scores[trainer.metric])
    score = f"{metric.title} {figure}"
    if trainer.foreign_source:
        text = f"{trainer.foreign_source}: {score}"
        return BlockStanding(short=f"({figure})", text=text, colour=colours.faint)
    if trainer.stale:
        return BlockStanding(short=f"({figure})", text=f"Was {score}", colour=colours.faint)
    spread = metric.show(result.spread(trainer.metric))
    text = score if spread == NO_SCORE else f"{score} ± {spread} over folds"
    return BlockStanding(short=figure, text=text, colour=colours.text)


def footnote(trainer: Trainer) -> str:
    """What the cards' figures are, or what new ones will cost."""
    if trainer.live or trainer.session.design.root is None:
        return ""
    if trainer.fits_needed:
        return f"Train will cost {counted(trainer.fits_needed, 'fit')}"
    if trainer.run is None:
        return ""
    if trainer.stale or trainer.foreign_source:
        return "Scores in brackets are old"
    kind = "weighted" if trainer.run.problem.setup.weight else "held-out"
    metric = METRICS[trainer.metric]
    return f"Scores are {kind} {metric.title_in_sentence}"
