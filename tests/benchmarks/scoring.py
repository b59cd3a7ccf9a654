"""`predict`, file to file, beside pandas reading and writing the same file with no model at all."""

import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.tables import print_table, timed
from tests.making import block, train
from workbench.cli.main import main
from workbench.model.export.export import model_state, pickle_bytes
from workbench.model.insight.use.listing import file_listing
from workbench.model.scoring.scoring import score_file


def numbers(rows, columns, seed):
    draws = np.random.default_rng(seed)
    frame = pd.DataFrame(draws.normal(size=(rows, columns))).add_prefix("x")
    signal = frame["x0"] + frame["x1"] * frame["x2"] + draws.normal(size=rows)
    return frame.assign(outcome=np.where(signal > 0, "yes", "no"))


def mixed(rows, columns, seed):
    """Of every ten columns, four hold amounts with gaps, two counts, three words and one dates."""
    draws = np.random.default_rng(seed)
    days = pd.date_range("2021-01-01", periods=1_000).strftime("%Y-%m-%d").to_numpy(dtype=object)
    words = np.array(["north", "south", "east", "west", "Paris, Texas", "Zürich", ""], dtype=object)

    def amounts():
        return np.where(draws.random(rows) < 0.05, np.nan, draws.lognormal(5, 1, rows).round(2))

    counts = partial(draws.poisson, 20, rows)
    places = partial(draws.choice, words, rows)
    makers = [amounts, counts, places] * 2 + [amounts, places, amounts]
    makers.append(partial(draws.choice, days, rows))
    frame = pd.DataFrame({f"x{column}": makers[column % 10]() for column in range(columns)})
    signal = frame["x1"] + np.where(frame["x2"] == "north", 5, 0) + draws.normal(0, 3, rows)
    return frame.assign(outcome=np.where(signal > 21, "yes", "no"))


TABLES = {
    "200,000 × 20, numbers": (numbers, 200_000, 20),
    "200,000 × 20, mixed": (mixed, 200_000, 20),
    "500 × 2,000, numbers": (numbers, 500, 2_000),
    "500 × 2,000, mixed": (mixed, 500, 2_000),
}
PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
TRAINING_CELLS = 100_000
FEWEST_TRAINING_ROWS = 100


def _process(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def _command(*arguments):
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        assert main(list(map(str, arguments))) == 0


def _as_in_the_window(run, data, out):
    """The jobs behind Score a file and Save the list."""
    listing = file_listing(score_file(model_state(run), data), run)
    listing.write(out, order=np.arange(len(listing.positions)))


def _figures(folder, make, rows, columns):
    model = folder / "model.pkl"
    data = folder / "new.csv"
    out = folder / "out.csv"
    known = make(max(FEWEST_TRAINING_ROWS, TRAINING_CELLS // columns), columns, seed=0)
    design = block("gradient_boosting", n_estimators=100, early_stopping=False)
    run = train(known.rename(columns={"outcome": "y"}), design, folds=1)
    make(rows, columns, seed=1).drop(columns="outcome").to_csv(data, index=False)

    window, _ = timed(lambda: _as_in_the_window(run, data, out))  # first, with nothing cached
    model.write_bytes(pickle_bytes(run))
    predict = ("predict", model, data, "--out", out)
    ours, _ = timed(lambda: _command(*predict))
    theirs, _ = timed(lambda: pd.read_csv(data).to_csv(out, index=False))
    our_process, _ = timed(lambda: _process("-m", "workbench", *predict), repeats=2)
    their_process, _ = timed(lambda: _process("-c", PANDAS, data, out), repeats=2)
    return their_process, our_process / their_process, theirs, ours / theirs, window / theirs


def scoring():
    with tempfile.TemporaryDirectory() as folder:
        rows = [(name, *_figures(Path(folder), *shape)) for name, shape in TABLES.items()]
    titles = ["pandas' process, s", "`predict` ÷ that", "pandas' calls, s", "Our calls ÷ that"]
    print_table(["File", *titles, "The window's jobs ÷ that"], rows)
