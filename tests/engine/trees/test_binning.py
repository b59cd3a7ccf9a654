import numpy as np
import pytest

from workbench.engine.trees.binning import bin_columns


def test_bins_agree_with_raw_thresholds():
    random = np.random.default_rng(0)
    rows = 60_000
    skewed = random.lognormal(size=rows)
    skewed[::7] = np.nan
    digits = random.integers(0, 9, rows).astype(float)
    digits[-1] = 4.5  # one rare value, which a sample is likely to miss
    X = np.column_stack([skewed, digits, np.full(rows, np.nan)])

    bins = bin_columns(X)

    assert bins.sizes.tolist() == [255, 10, 0]
    assert np.array_equal(bins.by_row.T, bins.by_column)
    for column, values in enumerate([skewed, digits]):
        size = bins.sizes[column]
        edges = (bins.high[column, : size - 1] + bins.low[column, 1:size]) / 2
        expected = np.where(np.isnan(values), size, np.searchsorted(edges, values))
        assert np.array_equal(bins.by_column[column], expected)


@pytest.mark.parametrize("code", [-1, 0.5, 255])
def test_a_category_that_is_no_code_is_refused(code):
    with pytest.raises(ValueError, match=r"column 1\b.*254"):
        bin_columns(np.array([[0.0, 0.0], [0.0, code]]), categorical=[1])


@pytest.mark.parametrize("common", [1.0, np.nan])
def test_every_rare_value_gets_a_bin_whichever_rows_are_sampled(common):
    X = np.full((120_000, 8), common)
    X[np.arange(8), np.arange(8)] = 0.0
    bins = bin_columns(X)
    assert (bins.by_column == 0).sum(axis=1).tolist() == [1] * 8
