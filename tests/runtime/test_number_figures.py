import numpy as np
import pytest

from workbench.runtime.figures import show_cell, show_number, show_short


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (9e6, "9,000,000"),
        (1_234_567.89, "1,234,568"),
        (100, "100"),
        (12.3456, "12.35"),
        (0.5, "0.5"),
        (0.99999, "1"),
        (-0.00004, "−0.00004"),
        (-0.0, "0"),
        (3e-12, "3×10⁻¹²"),
        (-2.5e40, "−2.5×10⁴⁰"),
        (5e-324, "4.941×10⁻³²⁴"),
        (float("inf"), "–"),
        (float("nan"), "–"),
    ],
)
def test_a_number_reads_as_people_write_it(value, text):
    assert show_number(value) == text


def test_a_number_keeps_its_digits_at_any_usual_size():
    draws = np.random.default_rng(0)
    for value in draws.choice([-1, 1], 500) * 10 ** draws.uniform(-9, 15, 500):
        text = show_number(value)
        assert "e" not in text
        assert float(text.replace(",", "").replace("−", "-")) == pytest.approx(value, rel=5e-4)


def test_a_change_shows_its_sign():
    assert show_number(1500, signed=True) == "+1,500"


def test_a_year_has_no_separator():
    assert [show_cell(value) for value in (2015, 1999.5, 25_000)] == ["2015", "1999.5", "25,000"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(950, "950"), (250_000, "250k"), (999_999, "1M"), (-9.25e6, "−9.25M"), (4e9, "4B")],
)
def test_a_short_number_has_a_unit(value, text):
    assert show_short(value) == text
