"""What the verdict bar says, and in which tone."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from workbench.controller.session import Session
from workbench.controller.trainer import Trainer
from workbench.model.design.findings import Finding, Level
from workbench.model.project.sample_cards import CARDS
from workbench.model.training.run import Run
from workbench.model.training.verdict import Standing, Verdict, judge
from workbench.model.training.verdict_wording import verdict_in_words

OUT_OF_DATE = "The results below are out of date: the design or the data has changed. Press Train."


class Tone(StrEnum):
    """The values of the bar's `tone` property in style.qss."""

    PLAIN = ""
    GOOD = "good"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Headline:
    text: str
    tone: Tone = Tone.PLAIN


COMPARING = Headline("Comparing…")
TONE_AGAINST_MEMBER = {
    Standing.BETTER: Tone.GOOD,
    Standing.UNCLEAR: Tone.PLAIN,
    Standing.WORSE: Tone.WARNING,
}


def verdict_on(run: Run, metric: str) -> Headline:
    verdict = judge(run, metric)
    return Headline(verdict_in_words(verdict), tone_of(verdict))


def tone_of(verdict: Verdict) -> Tone:
    """Beating its members counts for nothing in a design that does not beat the baseline."""
    if verdict.against_baseline.standing is Standing.WORSE:
        return Tone.ERROR
    if verdict.against_baseline.standing is Standing.UNCLEAR:
        return Tone.WARNING
    if verdict.against_best_member is None:
        return Tone.GOOD
    return TONE_AGAINST_MEMBER[verdict.against_best_member.standing]


def most_pressing(trainer: Trainer, verdict: Headline) -> Headline:
    """`verdict` is of the latest run."""
    session = trainer.session
    if session.obstacle:
        return Headline(session.obstacle, Tone.ERROR)
    if trainer.live and trainer.live.budget:
        return Headline("Searching. 'Stop and keep' takes the best so far.")
    if trainer.live:
        return Headline("Training. You can go on editing meanwhile.")
    if trainer.matches:
        if leak := _leak(session):
            return Headline(f"{verdict.text} {leak}", Tone.WARNING)
        return verdict
    if trouble := _trouble(trainer):
        return trouble
    if trainer.run:
        return verdict  # its results are being recombined
    return Headline(_next_step(session))


def _leak(session: Session) -> str:
    return session.problem.leak if session.problem else ""


def _gravest(findings: list[Finding]) -> Finding:
    return max(
        findings, key=lambda finding: (finding.stops_training, finding.level == Level.COSTLY)
    )


def _trouble(trainer: Trainer) -> Headline | None:
    """For a design that has no results of its own."""
    session = trainer.session
    if trainer.failure:
        return Headline(trainer.failure, Tone.ERROR)
    if session.findings and session.design.root:
        finding = _gravest(session.findings)
        return Headline(finding.text, Tone.ERROR if finding.stops_training else Tone.WARNING)
    if leak := _leak(session):
        return Headline(leak, Tone.WARNING)
    if trainer.foreign_source:
        text = f"The scores on show are of {trainer.foreign_source}. Press Train for new ones."
        return Headline(text, Tone.WARNING)
    if trainer.stale:
        return Headline(OUT_OF_DATE, Tone.WARNING)
    return None


def _next_step(session: Session) -> str:
    table = session.document.table
    if table is None:
        return "Open a table or a sample, then design an ensemble for it."
    for sample in CARDS.values():
        if not table.path and table.name == sample.title:
            return sample.idea
    if session.design.root is None:
        return "Drag a model into the design, take a template, or press “Build it for me”."
    return "Press Train to score this design on held-out rows."
