"""Finding the table in a workbook: its sheet, its merged cells and its edges."""

from pathlib import Path

import pytest
import xlsxwriter

from tests.workbooks import contents, write_book, write_sheet
from workbench.data.reading.tables import read_table, read_verbatim
from workbench.data.table import ReadOptions

HEADER = ["region", "units", "price", "sold"]
ROWS = [
    [["north", "south"][row // 6], row * 7 % 11, row + 0.5, ["yes", "no"][row % 2]]
    for row in range(12)
]
CONTENTS = {name: [str(row[position]) for row in ROWS] for position, name in enumerate(HEADER)}
WIDE_ROWS = [[*row[:3], row[1] + 1, row[2] + 2, row[3]] for row in ROWS]


def read(folder, rows, merges=(), **options):
    return read_table(write_book(folder / "b.xlsx", rows, merges), ReadOptions(**options))


def test_a_merged_cell_fills_its_range(tmp_path):
    rows = [[row[0] if position % 6 == 0 else None, *row[1:]] for position, row in enumerate(ROWS)]
    table = read(tmp_path, [HEADER, *rows], [(1, 0, 6, 0), (7, 0, 12, 0)])
    assert contents(table) == CONTENTS
    assert any("A2, A8" in notice for notice in table.notices)


@pytest.mark.parametrize(
    ("above", "merges"),
    [
        ([["Sales"]], [(0, 0, 0, 3)]),
        ([["Sales"]], [(0, 0, 0, 1)]),
        ([["Sales"], [], ["By region"]], [(0, 0, 1, 3), (2, 0, 2, 3)]),
        ([["Sales", None, None, "Page 1"]], [(0, 0, 0, 2)]),
        ([["Sales", None, "Page 1"], []], [(0, 0, 0, 1), (0, 2, 0, 3)]),
    ],
)
def test_a_merged_title_is_no_header(above, merges, tmp_path):
    assert contents(read(tmp_path, [*above, HEADER, *ROWS], merges)) == CONTENTS


def test_a_merged_total_and_footnote_are_no_rows(tmp_path):
    total = ["Total", None, sum(row[2] for row in ROWS)]
    table = read(
        tmp_path,
        [HEADER, *ROWS, total, ["Source: our shops"]],
        [(13, 0, 13, 1), (14, 0, 14, 3)],
    )
    assert contents(table) == CONTENTS


def test_cells_merged_for_looks_add_no_column(tmp_path):
    rows = [[row[0], None, *row[1:]] for row in [HEADER, *ROWS]]
    assert contents(read(tmp_path, rows, [(row, 0, row, 1) for row in range(13)])) == CONTENTS


def test_a_huge_merged_range_adds_no_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        sheet = write_sheet(book, [HEADER, *ROWS, ["Source: our shops"]])
        sheet.merge.append([13, 0, 2**20 - 1, 2**14 - 1])  # merge_range would write every cell
    assert contents(read_table(path)) == CONTENTS


@pytest.mark.parametrize("upright", [[], [(1, 0, 2, 0), (1, 5, 2, 5)]])
@pytest.mark.parametrize("header_row", [None, 3])
def test_a_header_of_two_rows_is_joined(upright, header_row, tmp_path):
    above = [
        ["Sales"],
        ["Region", "Spring", None, "Autumn", None, "Sold"],
        [None, "Units", "Price", "Units", "Price"],
    ]
    merges = [(0, 0, 0, 5), (1, 1, 1, 2), (1, 3, 1, 4), *upright]
    table = read(tmp_path, [*above, *WIDE_ROWS], merges, header_row=header_row)
    assert list(table.by_name) == [
        "Region",
        "Spring Units",
        "Spring Price",
        "Autumn Units",
        "Autumn Price",
        "Sold",
    ]
    assert table.rows == 12


def test_a_header_of_three_rows_is_joined(tmp_path):
    above = [
        ["Region", "EU", None, None, None, "Sold"],
        [None, "Units", None, "Price"],
        [None, 2023, 2024, 2023, 2024],
    ]
    merges = [(0, 0, 2, 0), (0, 1, 0, 4), (0, 5, 2, 5), (1, 1, 1, 2), (1, 3, 1, 4)]
    names = list(read(tmp_path, [*above, *WIDE_ROWS], merges).by_name)
    assert names == [
        "Region",
        "EU Units 2023",
        "EU Units 2024",
        "EU Price 2023",
        "EU Price 2024",
        "Sold",
    ]


def test_hidden_sheets_and_covers_are_passed_over_and_named(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        write_sheet(book, [HEADER, *ROWS * 2], "Old").hide()
        write_sheet(book, [HEADER, *ROWS * 2], "Macro").very_hidden()
        write_sheet(book, [["Exported by", "Ann"], ["Notes", "none"], ["Do not edit"]], "Read me")
        write_sheet(book, [HEADER, *ROWS], "Data").activate()
        write_sheet(book, [["code", "name"], *([row, "x"] for row in range(30))], "Codes")
    table = read_table(path)
    assert contents(table) == CONTENTS
    assert all(name in table.notices[0] for name in ("Old", "Macro", "Read me", "Codes"))
    assert read_table(path, ReadOptions(sheet="Old")).rows == 24
    assert read_verbatim(path, ReadOptions(), ["code", "name"]).reading.sheet == "Codes"


def test_a_far_cell_with_only_a_format_is_nothing(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        sheet = write_sheet(book, [HEADER, *ROWS])
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert contents(read_table(path)) == CONTENTS


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1048576", "A5000", "XFD3"])
def test_a_stray_value_is_left_out_and_named(cell, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        write_sheet(book, [HEADER, *ROWS]).write(cell, 1)
    table = read_table(path)
    assert contents(table) == CONTENTS
    assert cell in table.notices[0]


def test_whole_rows_after_a_long_gap_are_kept(tmp_path):
    empty_rows = [[]] * 5_000
    assert contents(read(tmp_path, [HEADER, *ROWS[:-1], *empty_rows, ROWS[-1]])) == CONTENTS


def test_an_xls_is_read_as_an_xlsx_is():
    table = read_table(Path(__file__).parents[3] / "fixtures" / "shown.xls")
    assert contents(table) == {
        "region": ["north", "north"],
        "rate": ["28.34", "7"],
        "zip": ["02134", "94110"],
        "day": ["2024-03-05", ""],
        "hours": ["27.25", "1.5"],
    }
