"""The report's first page, in plain words: the question, the answer's worth, and what to do."""

from __future__ import annotations

import numpy as np

from workbench.evaluation.figures import show_amount
from workbench.model.insight.target import target_of
from workbench.model.insight.use.campaign import Campaign
from workbench.model.insight.use.campaign_wording import (
    advice_in_words,
    outcome_in_words,
    ranking_in_words,
    show_chance,
    show_count,
    show_money,
)
from workbench.model.insight.use.coverage import ranges_in_words
from workbench.model.insight.use.ranking import Ranking, ranking_of
from workbench.model.problem.stakes import Stakes
from workbench.model.training.run import Run
from workbench.model.training.verdict import Standing, Verdict
from workbench.runtime.errors import counted, listed

RARE_SHARE = 0.25  # below it, a ranking says more than counts at a threshold
ENOUGH_OF_THE_POSITIVES = 0.8
AGAINST_NO_MODEL = {
    Standing.BETTER: "That is clearly better than {rival}.",
    Standing.UNCLEAR: "That is not clearly better than {rival}: it may be luck.",
    Standing.WORSE: "That is worse than {rival}.",
}
DO_NOT_ACT = "Do not act on it yet. More rows, or columns that say more of the target, may help."


def question(run: Run) -> str:
    problem = run.problem
    target = target_of(run)
    learned = (
        f"The model learned from {counted(len(problem.rows), 'row')} of {problem.table.name}, "
        f"with {counted(len(problem.inputs), 'column')} to go on."
    )
    if not target.has_classes:
        return f"How much is “{target.name}” for a row? {learned}"
    if len(target.class_names) > 2:
        names = listed(target.class_names, most=5)
        return f"Which of {names} is “{target.name}” for a row? {learned}"
    share = show_chance(ranking_of(run).base_rate)
    return (
        f"For which rows is “{target.name}” likely to be “{target.positive_name}”? "
        f"It is for {share} of them. {learned}"
    )


def how_good(run: Run, verdict: Verdict) -> str:
    baseline = verdict.against_baseline
    rival = "guessing" if verdict.metric == "auc" else baseline.rival
    standing = AGAINST_NO_MODEL[baseline.standing].format(rival=rival)
    if len(run.problem.class_names) == 2:
        return f"{_on_two_classes(run, ranking_of(run))} {standing}"
    scores = run.result.scores
    without = run.baseline.scores
    if run.problem.class_names:
        practice = (
            f"{scores['accuracy']:.0%} of its answers were right, "
            f"against {without['accuracy']:.0%} without a model"
        )
    else:
        practice = (
            f"it was off by {show_amount(scores['mae'])} on average, "
            f"against {show_amount(without['mae'])} without a model"
        )
    return f"On rows it had not seen, {practice}. {standing}"


def _on_two_classes(run: Run, ranking: Ranking) -> str:
    ranked = f"It was tested on rows that it had not seen. {ranking_in_words(ranking)}"
    if ranking.base_rate < RARE_SHARE and run.threshold is None:
        return ranked
    scores = run.result.scores
    name = target_of(run).positive_name
    when = "" if run.threshold is None else f" from a chance of {show_chance(run.threshold)}"
    if not scores["recall"]:
        return ranked
    return (
        f"{ranked} Saying “{name}”{when}, it caught {scores['recall']:.0%} of “{name}”, "
        f"and was right {scores['precision']:.0%} of those times."
    )


def what_to_do(run: Run, verdict: Verdict, campaign: Campaign | None) -> str:
    if campaign is not None:
        parts = [_stakes_in_words(campaign.stakes), advice_in_words(campaign)]
        return " ".join([*parts, outcome_in_words(campaign)]).strip()
    if verdict.against_baseline.standing is not Standing.BETTER:
        return DO_NOT_ACT
    n_classes = len(run.problem.class_names)
    if n_classes == 2:
        return _work_down(ranking_of(run))
    return _trust_the_surest(run) if n_classes else _allow_for_error(run)


def _stakes_in_words(stakes: Stakes) -> str:
    figures = {
        "a hit is worth": stakes.hit_value,
        "an action costs": stakes.action_cost,
        "the budget is": stakes.budget,
        "the most rows to act on is": stakes.head_count,
    }
    given = [f"{name} {show_money(value)}" for name, value in figures.items() if value is not None]
    return f"Given: {'; '.join(given)}."


def _work_down(ranking: Ranking) -> str:
    cut = np.searchsorted(ranking.hit_shares, ENOUGH_OF_THE_POSITIVES)
    return (
        f"Sort new rows by their chance of “{ranking.hit_name}”, and work from the top. "
        f"The likeliest {ranking.row_shares[cut]:.0%} ({show_count(ranking.rows[cut])} rows here) "
        f"hold {ranking.hit_shares[cut]:.0%} of them. Where to stop "
        "depends on what a hit is worth and what an action costs, which were not given."
    )


def _trust_the_surest(run: Run) -> str:
    answer = run.result.answer
    sureness = answer.values.max(axis=1)
    middle = np.median(sureness)
    is_sure = sureness >= middle
    weights = None if run.weights is None else run.weights[is_sure]
    right = np.average((answer.predictions == run.y)[is_sure], weights=weights)
    return (
        f"Trust it most where it gives its answer a chance of {show_chance(middle)} or more. "
        f"That is {is_sure.mean():.0%} of the rows, and there {right:.0%} of its answers were "
        "right. Have someone look at the others."
    )


def _allow_for_error(run: Run) -> str:
    ranges = ranges_in_words(run)
    if not ranges:
        return "Take each prediction as a rough guide: there are too few rows to give it a range."
    return f"Quote each prediction with its range. {ranges}"
