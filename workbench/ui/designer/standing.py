"""How the design stands, and how each of its blocks does, in words."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from workbench.controller.session import Session
from workbench.controller.trainer import Trainer
from workbench.evaluation.metrics import METRICS
from workbench.model.design.design import Block
from workbench.model.design.findings import Finding, Level
from workbench.model.project.samples import SAMPLES
from workbench.ui import theme

NO_SCORE = "–"
OUT_OF_DATE = "The results below are out of date: the design or the data has changed. Press Train."


class Tone(StrEnum):
    """The values of a label's `tone` property in style.qss."""

    PLAIN = ""
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class DesignStanding:
    text: str
    tone: Tone = Tone.PLAIN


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


def design_standing(trainer: Trainer, verdict: str) -> DesignStanding:
    """The most pressing thing to say. `verdict` is of the latest run, or "" until it is ready."""
    session = trainer.session
    if session.obstacle:
        return DesignStanding(session.obstacle, Tone.ERROR)
    if trainer.live and trainer.live.budget:
        return DesignStanding("Searching. 'Stop and keep' takes the best so far.")
    if trainer.live:
        return DesignStanding("Training. You can go on editing meanwhile.")
    if trainer.matches:
        sentence = verdict or "Comparing…"
        if leak := _leak(session):
            return DesignStanding(f"{sentence} {leak}", Tone.WARNING)
        return DesignStanding(sentence)
    if trouble := _trouble(trainer):
        return trouble
    if trainer.run:
        return DesignStanding(verdict)  # its results are being recombined
    return DesignStanding(_next_step(session))


def _leak(session: Session) -> str:
    return session.problem.leak if session.problem else ""


def _gravest(findings: list[Finding]) -> Finding:
    return max(
        findings, key=lambda finding: (finding.stops_training, finding.level == Level.COSTLY)
    )


def _trouble(trainer: Trainer) -> DesignStanding | None:
    """For a design that has no results of its own."""
    session = trainer.session
    if trainer.failure:
        return DesignStanding(trainer.failure, Tone.ERROR)
    if session.findings and session.design.root:
        finding = _gravest(session.findings)
        return DesignStanding(finding.text, Tone.ERROR if finding.stops_training else Tone.WARNING)
    if leak := _leak(session):
        return DesignStanding(leak, Tone.WARNING)
    if trainer.foreign_source:
        text = f"The scores on show are of {trainer.foreign_source}. Press Train for new ones."
        return DesignStanding(text, Tone.WARNING)
    if trainer.stale:
        return DesignStanding(OUT_OF_DATE, Tone.WARNING)
    return None


def _next_step(session: Session) -> str:
    table = session.document.table
    if table is None:
        return "Open a table or a sample, then design an ensemble for it."
    for sample in SAMPLES.values():
        if not table.path and table.name == sample.title:
            return sample.idea
    if session.design.root is None:
        return "Choose what to predict above, then design the ensemble."
    return "Press Train to score this design on held-out rows."
