"""Columns that are no use as inputs."""

from tests.data.reading.files import text_of
from workbench.data.reading.tables import read_text


def test_ids_constants_and_free_text_are_ignored():
    rows = [
        [i + 1, f"K-{i * 7}", 5, f"note number {i} about this row", i * 37 % 11, "ab"[i % 2]]
        for i in range(40)
    ]
    table = read_text("t", text_of([["n", "key", "same", "note", "x", "y"], *rows]))
    assert [column.name for column in table.columns if not column.why_ignored] == ["x", "y"]
