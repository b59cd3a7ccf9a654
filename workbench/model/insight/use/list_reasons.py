"""Why each row of a list got its prediction."""

from __future__ import annotations

from dataclasses import dataclass

from workbench.data.reading.progress import Progress
from workbench.model.insight.use.listing import Listing
from workbench.model.reasons.cells import Cells, file_cells, table_cells
from workbench.model.reasons.contributions import Contributions
from workbench.model.reasons.explaining import contributions_of, held_out_contributions
from workbench.model.reasons.waterfall import Waterfall, waterfall_of
from workbench.model.reasons.wording import reason_columns

LISTED_REASONS = 3
STEPS_UNDER_A_LIST = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class ExplainedList:
    listing: Listing  # with the reasons among its columns
    contributions: Contributions
    cells: Cells

    def waterfall(self, listed_row: int) -> Waterfall | None:
        return waterfall_of(self.contributions, listed_row, self.cells, STEPS_UNDER_A_LIST)


def explain_list(listing: Listing, progress: Progress) -> ExplainedList:
    if scored := listing.scored:
        found = contributions_of(scored.state, scored.X, progress, rows=listing.positions)
        frame = scored.frame.iloc[listing.positions]
        cells = file_cells(scored.state.pipeline, frame, scored.rules)
    else:
        assert listing.run is not None
        found = held_out_contributions(listing.run, listing.positions, progress)
        cells = table_cells(listing.table, listing.table_rows)
    # Beside a row to act on, what speaks against it would read as why it was chosen.
    reasons = found.only_raising() if listing.is_to_act_on else found
    columns = reason_columns(reasons, cells, min(LISTED_REASONS, len(found.names)))
    explained = listing.with_columns(columns, notices=found.notices)
    return ExplainedList(listing=explained, contributions=found, cells=cells)
