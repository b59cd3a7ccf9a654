"""The quick writer gives the bytes that the csv module would."""

import csv
import io

import numpy as np
import pytest

from workbench.data.writing import csv_text
from workbench.data.writing.defusing import defused

WORDS = ["", "a,b", 'say "x"', "two\nlines", "\rx", "a\tb", "-1-2", "-5", " pad ", "a\0b"]
EDGES = [0.0, -0.0, 1.0, 1e-4, 9.9e-5, 1e9, 1e15, 1e16, 5e-324, np.inf, -np.inf, np.nan, 0.1 + 0.2]


def written(names, columns, separator):
    stream = io.BytesIO()
    csv_text.write_csv(stream, names, columns, separator)
    return stream.getvalue().decode()


@pytest.mark.parametrize("separator", [",", "\t"])
def test_any_cell_is_written_as_the_csv_module_writes_it(separator, monkeypatch):
    monkeypatch.setattr(csv_text, "BLOCK_CELLS", 4_000)
    draws = np.random.default_rng(0)
    numbers = np.append(EDGES, draws.normal(size=3_000) * 10.0 ** draws.integers(-8, 18, 3_000))
    words = draws.choice(np.array(WORDS, dtype=object), len(numbers))
    counts = draws.integers(-9, 9, len(numbers))
    names = ["a,b", "", "n", "is"]

    expected = io.StringIO()
    writer = csv.writer(expected, delimiter=separator)
    writer.writerow(names)
    for number, word, count in zip(numbers.tolist(), words, counts.tolist(), strict=True):
        writer.writerow(["" if np.isnan(number) else number, defused(word), count, count > 0])
    assert written(names, [numbers, words, counts, counts > 0], separator) == expected.getvalue()


def test_a_lone_gap_is_still_a_row():
    assert written(["n"], [np.array([1.5, np.nan])], ",") == 'n\r\n1.5\r\n""\r\n'
