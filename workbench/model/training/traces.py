"""What a run's fits reported, sorted by block: curves, histories, draws and notices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median_high

from workbench.engine.bagging.draws import BagDraws
from workbench.engine.boosting.history import History
from workbench.evaluation.curves import CurveColumn
from workbench.evaluation.dataset import ALL_ROWS
from workbench.evaluation.fits import Fit, MemberPath
from workbench.evaluation.plan import Plan
from workbench.evaluation.recipe import Recipe
from workbench.runtime.answer import Array
from workbench.runtime.errors import counted


@dataclass
class BlockTraces:
    curves: dict[str, dict[str, Array]] = field(default_factory=dict)  # by block, then by split
    histories: dict[str, History] = field(default_factory=dict)
    draws: dict[str, BagDraws] = field(default_factory=dict)
    kept_rounds: dict[str, tuple[int, ...]] = field(default_factory=dict)  # in each fold
    notices: list[str] = field(default_factory=list)


def gather_traces(
    plan: Plan, top: Recipe, folds: Sequence[int], titles: Mapping[str, str]
) -> BlockTraces:
    traces = BlockTraces()
    splits = [ALL_ROWS, *map(plan.data.outer, folds)]
    for recipe in top.walk():
        for split in splits:
            for trace in plan.assembly.fit(recipe, split).traces:
                block = recipe.block_at(trace.path)
                if len(trace.rounds):
                    traces.curves.setdefault(block, {})[split.name] = trace.rounds
                if trace.history:
                    traces.histories[block] = trace.history
                if trace.draws:
                    traces.draws[block] = trace.draws

        title_at = {path: titles[block] for path, block in recipe.blocks.items()}
        traces.notices += _notices_of(plan.assembly.fit(recipe, ALL_ROWS), title_at)
        for path, counts in plan.kept_rounds(recipe).items():
            traces.kept_rounds[recipe.block_at(path)] = tuple(counts)
            curves = traces.curves.get(recipe.block_at(path), {}).values()
            allowed = max((int(curve[0, CurveColumn.TOTAL]) for curve in curves), default=0)
            title = titles[recipe.block_at(path)]
            traces.notices.append(f"{title}: {_kept_rounds_in_words(counts, allowed=allowed)}")
    return traces


def _notices_of(fit: Fit, title_at: Mapping[MemberPath, str]) -> Iterator[str]:
    for trace in fit.traces:
        title = title_at.get(trace.path, title_at[()])
        for notice in trace.notices:
            yield f"{title}: {notice}"
        if fit.cut_short and trace in fit.outermost_traces:
            reached = trace.last_round
            total = trace.rounds[0, CurveColumn.TOTAL]
            if reached < total:
                yield f"{title} was stopped at round {reached} of {total:.0f}."


def _kept_rounds_in_words(counts: Sequence[int], *, allowed: int) -> str:
    most = counted(max(counts), "round")
    if min(counts) == allowed:  # as on a table that is too small to hold rows out of
        return f"No fold stopped early, so the final model has the full {most}."
    if min(counts) == max(counts):
        return (
            f"Early stopping kept {most}. The final model has as many, and learns from every row."
        )
    return (
        f"Early stopping kept {min(counts):,} to {most} in the folds. "
        f"The final model has their median, {median_high(counts):,}, and learns from every row."
    )
