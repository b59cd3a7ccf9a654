import pytest

from workbench.ui.widgets import NumberBox


@pytest.mark.parametrize(
    ("start", "steps", "expected"), [(0.1, 1, 0.2), (0.1, -1, 0.09), (30, 1, 40), (0, 1, 0.01)]
)
def test_a_step_is_one_in_the_leading_digit(qapp, start, steps, expected):
    box = NumberBox("Rate", low=0, high=100)
    box.show_value(start)
    box.stepBy(steps)
    assert box.value() == pytest.approx(expected)


def test_no_value_stands_just_below_the_lowest(qapp):
    changes = []
    box = NumberBox("Depth", low=1, high=9, changed=changes.append, whole=True, none="No limit")
    box.show_value(2)
    for steps in (-1, -1, 1):
        box.stepBy(steps)
    assert changes == [1, None, 1]
