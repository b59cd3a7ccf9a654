import numpy as np
import pytest

from workbench import engine


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        (np.array([[np.nan, -np.inf]]), "infinity"),
        (np.zeros((0, 2)), "0 sample"),
        (np.zeros((1, 3)), "3 features"),
        (np.zeros(2), "Reshape"),
    ],
)
def test_a_float64_array_is_checked_like_any_other(rows, complaint):
    model = engine.DecisionTreeRegressor().fit(np.eye(2), [0, 1])
    with pytest.raises(ValueError, match=complaint):
        model.predict(rows)
