"""What `predict` adds to a scored file when asked, and the files that it writes."""

from __future__ import annotations

import atexit
import gc
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.cli.console import print_message
from workbench.data.writing.safe_writing import InputFile, check_destination, is_same_destination
from workbench.data.writing.tables import write_columns
from workbench.model.intervals.ranges import interval_of
from workbench.model.reasons.cells import file_cells
from workbench.model.reasons.wording import reason_columns
from workbench.model.scoring.added_columns import range_columns
from workbench.model.scoring.order import ranked_rows
from workbench.model.scoring.scoring import Scored
from workbench.runtime.errors import UserError

PROGRESS_SECONDS = 5
OBJECTS_PER_COLLECTION = 200_000


class _ReasonsProgress:
    def __init__(self) -> None:
        self._last_said = time.monotonic()

    def __call__(self, share: float) -> None:
        if time.monotonic() - self._last_said > PROGRESS_SECONDS:
            print_message(f"Reasons: {share:.0%}")
            self._last_said = time.monotonic()


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Searching the libraries' objects for garbage, now and at exit, takes a quarter of a run."""
    thresholds = gc.get_threshold()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def check_outputs(args: Namespace, inputs: Sequence[InputFile]) -> None:
    check_destination(args.out, inputs)
    if not args.contributions:
        return
    check_destination(args.contributions, inputs)
    if is_same_destination(Path(args.out), Path(args.contributions)):
        raise UserError(
            f"--out and --contributions would both write {args.out}, and one would be lost. "
            "Give each its own file name."
        )


def write_outputs(args: Namespace, scored: Scored) -> Scored:
    """Returns what was written: perhaps only the top rows, and with further columns."""
    state = scored.state
    rows = np.arange(scored.rows)
    written = scored
    if args.top:
        rows = ranked_rows(scored.answer, state.target.positive)[: args.top]
        written = scored.only(rows)
    added = dict(written.added_columns)
    if args.interval:
        added |= range_columns(interval_of(state, written.X, written.answer, args.interval))
    found = None
    if args.reasons or args.contributions:
        from workbench.model.reasons.explaining import contributions_of  # slow to import

        found = contributions_of(state, scored.X, _ReasonsProgress(), rows=rows)
        written = replace(written, notices=[*written.notices, *found.notices])
    if found is not None and args.reasons:
        cells = file_cells(state.pipeline, written.frame, written.rules)
        added |= reason_columns(found, cells, args.reasons)

    written = written.with_added(added)
    written.write(args.out, args.model)
    if found is not None and args.contributions:
        names, columns = zip(*found.columns.items(), strict=True)
        write_columns(args.contributions, names, columns, inputs=[args.data, args.model])
    return written
