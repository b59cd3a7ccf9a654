import numpy as np

from workbench.model.insight.row_map import inside


def test_a_notch_in_a_loop_is_outside_it():
    letter_u = np.array([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)])
    x = np.array([0.5, 1.5, 1.5, 2.5, 4])
    y = np.array([2, 2, 0.5, 2, 2])
    assert inside(letter_u, x, y).tolist() == [0, 2, 3]
