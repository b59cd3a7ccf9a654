"""What a reader of the report should beware of, the gravest first."""

from __future__ import annotations

import numpy as np

from workbench.data.roles import REPEATS_OPENING
from workbench.model.insight.results.segments.weak_spots import segment_warnings
from workbench.model.insight.use.reliability import reliability_warning
from workbench.model.scoring.scoring import Scored
from workbench.model.training.run import Run
from workbench.model.training.training import SEARCHED
from workbench.runtime.errors import counted

MOST_DRIFTED = 3
FEW_CASES = 100
FEW_ROWS = 200
ONLY_ROWS_LIKE_THESE = (
    "It holds for rows like these. Check a new file for drift before you rely on its predictions."
)
NOT_A_CAUSE = "It shows what goes together. It does not say what an action would change."
CHOSEN_ON_THESE_ROWS = "The design was chosen on these same rows, which flatters it a little."
REPEATS = "Some rows repeat others. If they are copies, it looks better here than it is."
STOPPED_EARLY = "Training was stopped early, so these figures are rougher than usual."


def warnings_about(run: Run, scored: Scored | None) -> list[str]:
    warnings = [
        run.problem.leak,
        *_drift_in(scored),
        _too_little(run),
        "" if run.complete else STOPPED_EARLY,
        CHOSEN_ON_THESE_ROWS if SEARCHED in run.notices else "",
        _repeats(run),
        _changed_by_hand(run),
        _below_zero(run),
        reliability_warning(run),
        *segment_warnings(run),
        _past_and_future_mixed(run),
        ONLY_ROWS_LIKE_THESE,
        NOT_A_CAUSE,
    ]
    return [warning for warning in warnings if warning]


def _drift_in(scored: Scored | None) -> list[str]:
    if scored is None or scored.drift is None:
        return []
    drifted = scored.drift.drifted[:MOST_DRIFTED]
    return [f"In {scored.path.name}, {each.finding.says}" for each in drifted]


def _too_little(run: Run) -> str:
    rough = "so the figures could well differ on other rows."
    names = run.problem.class_names
    if not names:
        is_few = len(run.rows) < FEW_ROWS
        return f"It was tested on only {counted(len(run.rows), 'row')}, {rough}" if is_few else ""
    counts = np.bincount(run.y, minlength=len(names))
    rarest = counts.argmin()
    if counts[rarest] >= FEW_CASES:
        return ""
    return f"It was tested on only {counted(counts[rarest], 'row')} of “{names[rarest]}”, {rough}"


def _repeats(run: Run) -> str:
    has_repeats = any(notice.startswith(REPEATS_OPENING) for notice in run.all_notices)
    return REPEATS if has_repeats else ""


def _below_zero(run: Run) -> str:
    n_negative = int((run.result.answer.values < 0).sum())
    if not n_negative or run.y.min() < 0:
        return ""
    return f"It predicted less than zero for {counted(n_negative, 'row')}, which no row ever was."


def _changed_by_hand(run: Run) -> str:
    setup = run.problem.setup
    n_changed = len({*setup.excluded, *dict(setup.corrections)})
    if not n_changed:
        return ""
    return f"The scores are after leaving out or correcting {counted(n_changed, 'row')} by hand."


def _past_and_future_mixed(run: Run) -> str:
    problem = run.problem
    table = problem.prepared_table
    dates = [name for name in problem.input_names if table.column(name).type == "date"]
    if problem.setup.time or not dates:
        return ""
    return (
        f"The test mixed earlier and later values of “{dates[0]}”. "
        "It may do worse on rows from the future."
    )
