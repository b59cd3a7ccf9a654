import numpy as np
import pytest

from workbench.model.insight import row_order


@pytest.mark.parametrize(
    ("cells", "decimal", "rising", "falling"),
    [
        (["10", "", "9", "-2", "9.0", "n/a"], ".", [3, 2, 4, 0, 1, 5], [0, 2, 4, 3, 1, 5]),
        (["1.000,5", "2,5", "unknown", "30"], ",", [1, 3, 0, 2], [2, 0, 3, 1]),
        (["01/02/2024", "31/01/2024", "15/12/2023"], ".", [2, 1, 0], [0, 1, 2]),
        (["02/01/2024", "01/31/2024", "12/15/2023"], ".", [2, 1, 0], [0, 1, 2]),
        (["pear", "Zoo", "", "apple", "None", "Pear"], ".", [3, 4, 0, 5, 1, 2], [1, 0, 5, 4, 3, 2]),
        (["", ""], ".", [0, 1], [0, 1]),
    ],
)
def test_typed_cells_sort_by_what_they_mean(monkeypatch, cells, decimal, rising, falling):
    monkeypatch.setattr(row_order, "BATCH", 2)
    keys = row_order.typed_cell_keys(np.array(cells, dtype=object), decimal)
    assert row_order.sorted_positions(keys, descending=False).tolist() == rising
    assert row_order.sorted_positions(keys, descending=True).tolist() == falling
