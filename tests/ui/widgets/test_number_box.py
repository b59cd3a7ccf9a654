import pytest
from PySide6.QtCore import QLocale

from workbench.ui.widgets.number_box import NumberBox


@pytest.mark.parametrize(
    ("start", "steps", "expected"), [(0.1, 1, 0.2), (0.1, -1, 0.09), (30, 1, 40), (0, 1, 0.01)]
)
def test_a_step_is_one_in_the_leading_digit(qapp, start, steps, expected):
    box = NumberBox("Rate", low=0, high=100)
    box.show_value(start)
    box.stepBy(steps)
    assert box.value() == pytest.approx(expected)


def test_no_value_stands_just_below_the_lowest(qtbot):
    changes = []
    box = NumberBox("Depth", low=1, high=9, changed=changes.append, whole=True, none="No limit")
    qtbot.addWidget(box)  # its signal refers back to it, so it would outlive the test
    box.show_value(2)
    for steps in (-1, -1, 1):
        box.stepBy(steps)
    assert changes == [1, None, 1]


@pytest.mark.parametrize(
    ("language", "high", "typed", "expected"),
    [
        ("en_US", 1, "0.35", 0.35),
        ("en_US", 1, "0,35", 0.35),
        ("en_US", 1, "0,125", 0.125),
        ("en_US", 1, "35%", 0.35),
        ("de_DE", 1, "12,5 %", 0.125),
        ("en_US", 1e9, "1,500", 1500),
        ("en_US", 1e9, "$1,500.50", 1500.5),
        ("de_DE", 1e9, "1,500", 1.5),
        ("de_DE", 1e9, "2,000,000", 2e6),
        ("en_US", 100, "1,500", 1.5),
    ],
)
def test_a_number_is_read_as_it_was_meant(qapp, language, high, typed, expected):
    box = NumberBox("Threshold", low=0, high=high)
    box.setLocale(QLocale(language))
    assert box.valueFromText(typed) == pytest.approx(expected)


@pytest.mark.parametrize(("value", "text"), [(9e8, "900000000"), (1e-5, "0.00001"), (0.3, "0.3")])
def test_a_number_is_shown_without_an_exponent(qapp, value, text):
    box = NumberBox("Cost", low=0, high=1e9)
    box.show_value(value)
    assert box.text() == text
