"""90% ranges on rows that training never saw, beside one width for all rows."""

import numpy as np
import pandas as pd

from tests.benchmarks.shared_data import SIX, path_of
from tests.benchmarks.tables import print_table, timed
from tests.making import table_of
from workbench.engine.trees.walk import answer_compiled, sum_trees
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import named_design
from workbench.model.intervals.ranges import learned_intervals
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training
from workbench.runtime.encoders.encoder import CellRules

LEVEL = 0.9
DESIGNS = ("starter", "gradient_boosting", "random_forest", "linear")
# name: (target, task, ignored columns)
TABLES = {
    "miami_housing": ("SALE_PRC", "regression", ()),
    "cardekho_used_cars": ("selling_price", "regression", ()),
    "house_prices_train": SIX["house_prices_train"],
    "winequality_white": SIX["winequality_white"],
}


def _figures(bounds, y, predictions):
    is_within = (bounds[:, 0] <= y) & (y <= bounds[:, 1])
    fifths = np.array_split(predictions.argsort(), 5)
    worst_fifth = min(is_within[rows].mean() for rows in fifths)
    return [is_within.mean(), worst_fifth, np.ptp(bounds, axis=1).mean()]


def _lines(path, target, task, ignored):
    frame = pd.read_csv(path, sep=None, engine="python", dtype=object, keep_default_na=False)
    is_test = np.arange(len(frame)) % 4 == 0
    setup = Setup(target=target, task=task, roles=dict.fromkeys(ignored, "ignored"))
    problem = build_problem(table_of(frame[~is_test]), setup)
    X, _ = problem.pipeline.transform(frame[is_test], CellRules())
    y = frame[target][is_test].to_numpy(dtype=float)
    cache = Cache()
    for design in DESIGNS:
        run = Training(problem, named_design(design), cache).run()
        predictions = answer_compiled(run.model, X).predictions
        seconds, intervals = timed(lambda run=run: learned_intervals(run))
        ours = intervals.bounds(X, predictions, LEVEL, sum_trees)
        reach = np.quantile(np.abs(run.y - run.result.answer.predictions), LEVEL)
        one_width = predictions[:, None] + [-reach, reach]
        figures = [*_figures(ours, y, predictions), *_figures(one_width, y, predictions)]
        yield [path.stem, design, *figures, seconds]


def ranges():
    lines = []
    for name, roles in TABLES.items():
        if path_of(name).exists():
            lines += _lines(path_of(name), *roles)
    figures = ["Covered", "Worst fifth", "Mean width"]
    one_width = [f"One width: {title.lower()}" for title in figures]
    print_table(["Table", "Design", *figures, *one_width, "Seconds to learn"], lines)
