"""Each quick way of reading cells, beside the plain one."""

from itertools import product

import numpy as np
import pytest

from workbench.runtime.reading.cells import by_their_digits, decimal_evidence
from workbench.runtime.reading.dates import read_date, read_dates


@pytest.mark.parametrize("day_first", [True, False])
def test_a_day_and_its_clock_are_read_apart_as_together(day_first):
    days = ["2024-03-05", "5.3.2024", "03/05/24", "2024-02-30", "2024-03", "123456", "2024.3.5."]
    clocks = ["", " 9:05", "T23:59:59.25Z", " 12:30 AM", " 10:00:00-05:00", " 25:61", " 9"]
    texts = list(map("".join, product(days, clocks)))
    expected = [read_date(text, day_first) for text in texts]
    np.testing.assert_array_equal(read_dates(texts, day_first), expected)


@pytest.mark.parametrize("last", ["2024-03-05T10:07", "", "2024-02-30", "2024-03-05 24:00:00"])
def test_iso_dates_are_read_at_once_as_one_by_one(last):
    texts = ["1969-12-31 23:59:59", "2024-02-29", last]
    expected = [read_date(text, day_first=True) for text in texts]
    np.testing.assert_array_equal(read_dates(texts, day_first=True), expected)


def test_a_plain_fraction_proves_what_it_would_with_a_currency():
    for parts in product(["0", "01", "12", "999", "1000"], ".,", ["5", "500", "5000"]):
        text = "".join(parts)
        assert decimal_evidence([text]).proven == decimal_evidence([f"${text}"]).proven


def test_a_float32_is_read_as_it_is_written():
    draws = np.random.default_rng(0)
    spread = draws.normal(size=5_000) * 10.0 ** draws.integers(-9, 15, 5_000)
    singles = np.append(spread, [0, 0.1, 1000, np.nan, np.inf]).astype(np.float32)
    np.testing.assert_array_equal(by_their_digits(singles), singles.astype(str).astype(float))
    extremes = np.array([1e-45, 3.4028235e38], dtype=np.float32)
    np.testing.assert_array_equal(by_their_digits(extremes).astype(np.float32), extremes)
