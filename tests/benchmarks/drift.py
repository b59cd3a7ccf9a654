"""How often a random part of a table is taken for drift or for seen rows, and what is found."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.shared_data import SIX, path_of
from tests.benchmarks.tables import print_table
from tests.making import TREE, train
from workbench.model.export.export import model_state
from workbench.model.scoring.scoring import score_file

SIZES = (20, 100, 1_000, 10_000)
TRIES = 20


def scored_frame(state, frame):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "new.csv")
        frame.to_csv(path, index=False)
        return score_file(state, path)


def flagged(state, frame):
    return [column.column for column in scored_frame(state, frame).drift.drifted]


def one_try(frame, sizes, seed):
    """For each size: a false alarm, rows taken as seen, and a column × 1.6 and × 1.2 found."""
    frame = frame.sample(frac=1, random_state=seed)
    half = len(frame) // 2
    state = model_state(train(frame[:half], TREE, folds=1))
    names = [encoder.name for encoder in state.pipeline.inputs if encoder.kind == "number"]
    numbers = frame.select_dtypes("number")
    varied = [name for name in numbers if name in names and frame[name].nunique() > 20]
    name = varied[seed % len(varied)] if varied else None
    outcomes = []
    for size in sizes:
        new = frame[half : half + size]
        scored = scored_frame(state, new)
        found = [np.nan, np.nan]
        if name:
            changed = (new.assign(**{name: new[name] * factor}) for factor in (1.6, 1.2))
            found = [name in flagged(state, each) for each in changed]
        outcomes.append([bool(scored.drift.drifted), bool(scored.n_seen), *found])
    return outcomes


def rates(name, frame, tries=TRIES):
    most = len(frame) // 2
    sizes = sorted({min(size, most) for size in SIZES})
    outcomes = np.ma.masked_invalid([one_try(frame, sizes, seed) for seed in range(tries)])
    means = outcomes.mean(axis=0).filled(np.nan)
    return [[name, f"{size:,}", *mean] for size, mean in zip(sizes, means, strict=True)]


def drift():
    rows = []
    for name, (target, _, ignored) in SIX.items():
        if path_of(name).exists():
            frame = pd.read_csv(path_of(name), sep=None, engine="python")
            frame = frame.drop(columns=list(ignored)).rename(columns={target: "y"})
            rows += rates(name, frame)
    titles = ["False alarms", "Taken as seen", "× 1.6 found", "× 1.2 found"]
    print_table([f"Share of {TRIES} random halves", "New rows", *titles], rows)
