import numpy as np

from workbench.data.table import Column
from workbench.model.insight.conditions.bands import ROWS_FOR_CUTS, bands_of


def test_a_rare_flag_keeps_its_band_in_a_large_table():
    values = np.zeros(50 * ROWS_FOR_CUTS)
    values[7] = 1
    bands = bands_of(Column("flag", "number", values), np.arange(len(values)))
    assert np.array_equal(bands.codes, values)
