"""How each block does, in words."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.controller.trainer import Trainer
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block
from workbench.ui import theme

NO_SCORE = "–"


@dataclass(frozen=True)
class BlockStanding:
    text: str  # its score or its state
    colour: str
    progress: float | None = None  # the share of its training that is done, while that lasts


def block_standing(block: Block, trainer: Trainer) -> BlockStanding:
    colours = theme.colours
    if not block.enabled:
        return BlockStanding("Switched off", colours.muted)
    live = trainer.live
    if live and (state := live.state(block.uid)):
        return BlockStanding(state, colours.accent, progress=live.share(block.uid))
    result = trainer.run.results.get(block.uid) if trainer.run else None
    if result is None:
        return BlockStanding("", colours.muted)

    metric = METRICS[trainer.metric]
    score = f"{metric.title} {metric.show(result.scores[trainer.metric])}"
    if trainer.foreign_source:
        return BlockStanding(f"{trainer.foreign_source}: {score}", colours.faint)
    if trainer.stale:
        return BlockStanding(f"was {score}", colours.faint)
    spread = metric.show(result.spread(trainer.metric))
    if block is trainer.session.design.root and spread != NO_SCORE:
        return BlockStanding(f"{score} ± {spread}", colours.text)
    return BlockStanding(score, colours.text)
