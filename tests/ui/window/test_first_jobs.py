"""What a newcomer meets on the way from a file to a score."""

import numpy as np
import pandas as pd

from tests.ui.driving import settle


def test_a_column_that_holds_the_rate_is_called_a_leak(open_frame):
    rng = np.random.default_rng(0)
    area = rng.uniform(1, 50, size=150)
    fish = rng.poisson(area * rng.gamma(2, size=150))
    window = open_frame(pd.DataFrame({"density": fish / area, "area": area, "fish": fish}))
    window.session.edit_setup("Rate", target="fish", exposure="area")
    settle(window)
    assert "'density'" in window.session.problem.leak
    assert "'fish per area'" in window.session.problem.leak
