"""Why auto-build chose what it did: its vote beside the candidates, on figures that compare."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.evaluation.events import Tried
from workbench.evaluation.metric_spec import Metric
from workbench.evaluation.metrics import METRICS


@dataclass(frozen=True, kw_only=True)
class Contender:
    title: str
    score: float  # on the rows that the search saw
    loss: float
    honest: float | None = None  # for a choice: made without the rows that score it
    weight: float | None = None  # for a candidate that is in the vote


@dataclass(frozen=True, kw_only=True)
class SearchChoice:
    metric: Metric
    loss_metric: Metric
    chosen: Contender
    best_single: Contender
    candidates: list[Contender]  # the best first
    n_members: int


def search_choice(trials: Sequence[Tried]) -> SearchChoice | None:
    """None for the trials of tuning, which combines nothing."""
    last = trials[-1]
    selection = last.selection
    if selection is None:
        return None
    metric = METRICS[last.metric]
    candidates = [
        Contender(title=trial.title, score=trial.score, loss=loss, weight=weight or None)
        for trial, loss, weight in zip(trials, selection.losses, selection.weights, strict=True)
    ]
    candidates.sort(key=lambda candidate: candidate.score, reverse=metric.higher_is_better)
    n_members = sum(1 for weight in selection.weights if weight)
    chosen = Contender(
        title=f"Chosen: a vote of {n_members}" if n_members > 1 else "Chosen: one model alone",
        score=selection.vote_score,
        loss=selection.vote_loss,
        honest=last.best,
    )
    best_single = Contender(
        title="For comparison: taking the top model",
        score=candidates[0].score,
        loss=candidates[0].loss,
        honest=selection.single_honest,
    )
    return SearchChoice(
        metric=metric,
        loss_metric=METRICS[selection.loss_metric],
        chosen=chosen,
        best_single=best_single,
        candidates=candidates,
        n_members=n_members,
    )


def choice_in_words(choice: SearchChoice) -> str:
    return f"{_why_chosen(choice)}\n{_how_honest(choice)}"


def _why_chosen(choice: SearchChoice) -> str:
    loss = choice.loss_metric
    better = "higher" if loss.higher_is_better else "lower"
    if choice.n_members == 1:
        return f"One model was chosen: no mix of them had a {better} {loss.title_in_sentence}."
    best = "highest" if loss.higher_is_better else "lowest"
    losses = [candidate.loss for candidate in choice.candidates]
    best_alone = max(losses) if loss.higher_is_better else min(losses)
    if (choice.chosen.loss < best_alone) == loss.higher_is_better:
        return (
            f"One model alone has a {better} {loss.title_in_sentence} than the vote: "
            f"{loss.show(best_alone)} against {loss.show(choice.chosen.loss)}. "
            "On so few rows that may be luck, so the vote spreads its weight."
        )
    return (
        f"The vote is the mix found to have the {best} {loss.title_in_sentence}: "
        f"{loss.show(choice.chosen.loss)}, against {loss.show(best_alone)} for any model alone. "
        "A weaker model earns a place if it errs on other rows than the rest."
    )


def _how_honest(choice: SearchChoice) -> str:
    metric = choice.metric
    chosen = choice.chosen.honest
    single = choice.best_single.honest
    assert chosen is not None
    assert single is not None
    if metric.show(chosen) == metric.show(single):
        standing = "is level with"
    elif (chosen > single) == metric.higher_is_better:
        standing = "is ahead of"
    else:
        standing = "is behind"
    return (
        "Whatever comes top in a search was partly lucky on those rows, so the honest score "
        "makes the choice again without the rows that it scores. "
        f"There the choice {standing} taking the top model: "
        f"{metric.show(chosen)} against {metric.show(single)} {metric.title_in_sentence}."
    )
