import pytest

from workbench.model.insight.results.residuals import residual_maps


def test_each_point_is_a_table_row_and_its_held_out_error(number):
    predictions, residuals = residual_maps(number)
    in_file = number.problem.table.column("y").values[predictions.rows]
    predicted = number.result.answer.predictions
    assert predictions.across.values == pytest.approx(in_file)
    assert predictions.up.values == pytest.approx(predicted)
    assert residuals.across.values == pytest.approx(predicted)
    assert residuals.up.values == pytest.approx(in_file - predicted)
