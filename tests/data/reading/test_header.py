"""One case for each rule that finds the header."""

import pytest

from workbench.data.reading.csv_rows import read_rows
from workbench.data.reading.header import guess_header
from workbench.data.reading.source import from_text

BODY = "".join(f"item {row},{row * 7 % 11}.5,{row * 3 % 7}\n" for row in range(20))


def guess(text):
    rows = read_rows(from_text("t", text), ",")
    return guess_header([row for row in rows if row.filled])


@pytest.mark.parametrize(
    ("top", "names", "has_notice"),
    [
        ("Sales\nname,a,b\n", ["name", "a", "b"], False),
        ("# made by, hand\nname,a,b\n", ["name", "a", "b"], False),
        ("by,Ann,today\nfor,Bo,later\n\nname,a,b\n", ["name", "a", "b"], False),
        ("name,a,b\nunit,kg,m\n", ["name", "a", "b"], False),
        ("by,Ann,today\n\nname,a,b\n", ["name", "a", "b"], False),
        (",left,right\nname,a,b\n", ["name", "a", "b"], False),
        ("name,2019,2020\n", ["name", "2019", "2020"], True),
        (",0,1\n", ["", "0", "1"], True),
    ],
    ids=["title", "comment", "details", "units", "one detail", "groups", "years", "pandas"],
)
def test_the_header_is_found(top, names, has_notice):
    choice = guess(top + BODY)
    assert choice.header.cells == names
    assert bool(choice.notice) == has_notice


@pytest.mark.parametrize(("top", "first_data_row"), [("", 0), ("Sales\n", 1), ("x,19,20\n", 0)])
def test_a_first_row_like_the_others_is_data(top, first_data_row):
    choice = guess(top + BODY)
    assert choice.header is None
    assert choice.first_data_row == first_data_row
