"""What the first rows of a file do not show."""

import pytest

from tests.data.reading.files import contents
from workbench.data.reading.tables import read_text


@pytest.mark.parametrize(
    ("late", "kind", "last"),
    [
        ("007", "category", "007"),
        ("oops", "number", ""),
        ("1234567890123456789", "category", "1234567890123456789"),
        ("inf", "number", ""),
    ],
)
def test_a_surprise_far_down_a_column_is_not_lost(late, kind, last):
    rows = "".join(f"{row % 50},{row % 7}\n" for row in range(5000))
    column = read_text("t", f"a,b\n{rows}{late},1\n").column("a")
    assert column.type == kind
    assert column.text(5000) == last


@pytest.mark.parametrize("odd", ['"two\nlines, and\nmore",1,2', "x,1,2,3", "x,007,2", "x,1"])
def test_a_large_file_read_in_pieces_equals_one_read_whole(odd, monkeypatch):
    rows = "".join(f"k{row % 3},{row % 11},{row / 4}\n" for row in range(1200))
    text = "a,b,c\n" + rows + f"{odd}\nk1,4,5\n" * 40
    whole = read_text("t", text)
    monkeypatch.setattr("workbench.data.reading.parsing.PIECE_BYTES", 150)
    in_pieces = read_text("t", text)
    assert whole.rows == 1280
    assert contents(in_pieces) == contents(whole)
    assert in_pieces.notices == whole.notices
