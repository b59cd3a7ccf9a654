import numpy as np
import pandas as pd

from tests.making import LINEAR, block, train
from workbench.model.insight.inside.experts import experts_map


def test_two_lines_divide_a_valley_which_is_drawn_against_the_target():
    x = np.linspace(-1, 1, 200).round(3)
    y = np.abs(x) + np.random.default_rng(0).normal(0, 0.02, 200).round(3)
    run = train(pd.DataFrame({"x": x, "y": y}), block("experts", LINEAR, LINEAR, specialise=True))
    row_map = experts_map(run)
    assert np.allclose(row_map.up.values, y)
    (left,) = set(row_map.group[x < -0.2])
    (right,) = set(row_map.group[x > 0.2])
    assert left != right
