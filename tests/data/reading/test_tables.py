"""Files as they are really saved, through the one way in."""

import csv
import datetime as dt
import re
import unicodedata

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.data.reading.files import contents, first_row_of, read, text_of
from workbench.data.reading.tables import read_table, read_text
from workbench.data.table import ReadOptions
from workbench.runtime.errors import UserError

HEADER = ["town", "price", "sold", "code"]
TOWNS = ["Zürich", "Málaga", "NA"]
ROWS = [
    [
        TOWNS[row % 3],
        f"{1000 + 137.25 * row * (-1) ** row}",
        f"2024-03-{row + 8:02}",
        f"0{row % 4}7",
    ]
    for row in range(12)
]


def changed(name, change):
    """The header and the rows, with each cell of one column spelt another way."""
    position = HEADER.index(name)
    rows = [list(row) for row in ROWS]
    for row in rows:
        row[position] = change(row[position])
    return [HEADER, *rows]


def with_dates_as(form):
    return changed("sold", lambda cell: dt.date.fromisoformat(cell).strftime(form))


def european(cell):
    return f"{float(cell):,.2f}".translate(str.maketrans(",.", ".,"))


CLEAN = text_of([HEADER, *ROWS])
DECOMPOSED = unicodedata.normalize("NFD", "Málaga")
VARIANTS = {
    "tabs": text_of([HEADER, *ROWS], "\t"),
    "bars, all quoted": text_of([HEADER, *ROWS], "|", quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\r\n" + text_of([HEADER, *ROWS], ";", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": text_of([HEADER, *ROWS], "\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "title": "Sales, first quarter\n\n" + CLEAN,
    "padded details": "Sales,,,\nExported,2024-04-01,,\nRows,12,,\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\nNA", "\n\n,,,\nNA") + "\n\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on rows only": CLEAN.replace("7\n", "7,\n"),
    "spaces": CLEAN.replace(",", " , "),
    "decimal commas": text_of(changed("price", european), ";"),
    "quoted decimal commas": text_of(changed("price", european)),
    "currency": text_of(changed("price", lambda cell: f"${float(cell):,.2f}")),
    "dotted dates": text_of(with_dates_as("%d.%m.%Y")),
    "American dates": text_of(with_dates_as("%m/%d/%y")),
    "named months": text_of(with_dates_as("%b %d, %Y")),
    "case and form": CLEAN.replace("Zürich", "ZÜRICH", 1).replace("Málaga", DECOMPOSED, 1),
    "totals and a note": CLEAN + "Total,11176.5,,\n\nSource: our own books\n",
    "code fence": "```csv\n" + CLEAN + "```\n",
    "units": CLEAN.replace("code\n", "code\n,[EUR],[date],\n"),
    "one unit": CLEAN.replace("code\n", "code\n,$,,\n"),
    "repeated header": CLEAN.replace("\nNA", "\ntown,price,sold,code\nNA", 1),
}


def test_the_clean_file(tmp_path):
    table = read(tmp_path, CLEAN)
    assert [column.type for column in table.columns] == ["category", "number", "date", "category"]
    assert [column.text(2) for column in table.columns] == ["NA", "1274.5", "2024-03-10", "027"]
    assert table.notices == ()


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_it_is_really_saved_gives_the_clean_table(name, tmp_path):
    assert contents(read(tmp_path, VARIANTS[name])) == contents(read(tmp_path, CLEAN))


def test_a_workbook_with_a_choice_of_sheets(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Sales")
        day = book.add_format({"num_format": "d/m/yy"})
        sheet.write_row(2, 1, HEADER)
        for row, (town, price, sold, code) in enumerate(ROWS, start=3):
            sheet.write_row(row, 1, [town, float(price), None, code])
            sheet.write_datetime(row, 3, dt.date.fromisoformat(sold), day)
        book.add_worksheet("Other").write_column(0, 0, ["n", 1.234, 5.678])
    assert contents(read_table(path)) == contents(read(tmp_path, CLEAN))
    assert read_table(path, ReadOptions(sheet="Other")).columns[0].values.tolist() == [1.234, 5.678]
    with pytest.raises(UserError, match="'Sales'"):
        read_table(path, ReadOptions(sheet="sails"))


def test_gaps_in_a_number_column_are_words_in_a_text_column():
    words = ["?", "n/a", "", " ", "#DIV/0!", "NA", "None"]
    gaps = "".join(f"{word},{word.strip() or 'x'}\n" for word in words)
    table = read_text("t", "n,word\n" + gaps + "1,a\n2,a\n3,a\n" * 4)
    assert (table.columns[0].type, table.columns[0].missing) == ("number", 7)
    assert {"NA", "None", "?"} <= set(table.columns[1].levels)


@pytest.mark.parametrize(
    ("text", "facts", "first_row"),
    [
        (
            "d,n\n01/02/2024,1\n03/04/2024,2\n",
            "'d'.*01/02/2024.*2024-01-02",
            ["2024-01-02", "1"],
        ),
        ('a,n\nx,"1,234"\ny,"2,500"\n', "'n'.*1,234.* 1234", ["x", "1234"]),
        ("a;n\nx;1,234\ny;2,500\n", r"'n'.*1,234.* 1\.234", ["x", "1.234"]),
        ("m;n\n0,5;1.234\n1,5;2.500\n", r"'n'.*1\.234.* 1234", ["0.5", "1234"]),
        ("name,2019,2020\na,5,1\nb,7,3\nc,2,2\n", "Line 1 .*header", ["a", "5", "1"]),
        ("5,1.5,a\n7,2.5,b\n2,0.5,a\n", "column_1", ["5", "1.5", "a"]),
        ("a,a\n1,2\n3,5\n", r"'a'.*'a\.1'", ["1", "2"]),
        ("a,b,c\n1,2\n3,5,4\n6,1,4\n", r"fewer.* 3 .*row 1\b", ["1", "2", ""]),
        ("a,b\n1,2\n3,5,9\n6,1\n", r"more.* 2 .*row 2\b", ["1", "2", ""]),
        (
            "a,b\nunknown,2\n" + "".join(f"{i},{i % 3}\n" for i in range(20)),
            r"'unknown'.*row 1\b",
            ["", "2"],
        ),
        ("a,n\nx,1\ny,2\nx,4\nTotal,7\n", "Row 4 .*'Total', '7'.*totals", ["x", "1"]),
        ("a,n\nx,1\ny,2\nx,4\n,7\n", "Row 4 .*'7'.*totals", ["x", "1"]),
        ("h,w\ncm,kg\n170,60\n180,85\n165,50\n", "Row 1 .*'cm', 'kg'.*units", ["170", "60"]),
        ('a,n\nx,"1,250"\ny,"4,500"\nz,"2,50"\n', r"'n'.*1,250.* 1\.25", ["x", "1.25"]),
        (
            "a,n\n" + "".join(f"x,1.{250 + i}\n" for i in range(40)) + 'z,"2,5"\n',
            r"'2,5'.*row 41\b",
            ["x", "1.25"],
        ),
        ("born,n\n3/25/55,1\n4/2/62,3\n", "3/25/55.*2055-03-25", ["2055-03-25", "1"]),
        (",0,1\n0,1.5,2.5\n1,0.5,3.5\n", "Line 1 .*header", ["0", "1.5", "2.5"]),
        ("code,n\n12E3,1\n4471,3\n", "12E3.* 12000", ["12000", "1"]),
        ("p,q\n12%,1\n7.5%,3\n", r"'p'.*12%.* 12\b", ["12", "1"]),
    ],
)
def test_what_is_ambiguous_gets_a_notice(text, facts, first_row):
    table = read_text("t", text)
    assert any(re.search(facts, notice) for notice in table.notices)
    assert first_row_of(table) == first_row


@pytest.mark.parametrize(
    ("text", "rows", "first_row"),
    [
        (
            "town,a,b\nRome,unknown,unknown\nOslo,1,2\nBern,3,1\nGraz,2,2\nNew York,,\n",
            5,
            ["Rome", "", ""],
        ),
        ("n,grade\n1,good\n2,poor\n3,good\n4,average\n", 4, ["1", "good"]),
        ("price\n1,5\n2,25\n", 2, ["1.5"]),
        ('picks,n\n"1,2",1.250\n"2,3",2.375\n', 2, ["1.2", "1.25"]),
    ],
)
def test_ordinary_rows_are_not_mistaken(text, rows, first_row):
    table = read_text("t", text)
    assert table.rows == rows
    assert first_row_of(table) == first_row


def test_options_override_every_guess():
    text = "1;2\n01/02/2024;1,234\n03/04/2024;-999\n"
    options = ReadOptions(
        separator=";", decimal=".", header_row=1, day_first=False, gap_words=("-999",)
    )
    table = read_text("t", text, options)
    assert contents(table) == [
        ("1", "date", ["2024-01-02", "2024-03-04"]),
        ("2", "number", ["1234", ""]),
    ]


def test_numbers_are_categories_if_the_user_says_so():
    table = read_text("t", "a,b\n1,2\n3,4\n", ReadOptions(types={"a": "category"}))
    assert table.column("a").levels == ("1", "3")


def test_a_total_stays_if_the_user_keeps_all_rows():
    table = read_text("t", "a,n\nx,1\ny,2\nx,4\nTotal,7\n", ReadOptions(keep_all_rows=True))
    assert table.rows == 4


def random_columns(kinds, seed):
    """Each starts with three filled cells, and the first has no gaps, so that no row is empty."""
    draws = np.random.default_rng(seed)
    rows = 5 + seed % 40
    pools = {
        "number": [f"{value / 100:g}" for value in draws.integers(-99_999, 99_999, 30)],
        "category": ["plain", "a, b", "x;y", 'say "hi"', "Ünï", "NA", "None", "日本"],
        "date": [f"20{day}-0{day % 9 + 1}-{day}" for day in range(10, 28)],
    }
    columns = []
    for kind in kinds:
        pool = pools[kind]
        later_pool = [*pool, ""] if columns else pool
        cells = [*draws.choice(pool, 3), *draws.choice(later_pool, rows)]
        if kind == "category":
            cells[0] = "plain"
        columns.append(cells)
    return columns


@settings(max_examples=80)
@given(
    seed=st.integers(0, 10**6),
    separator=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    mark=st.sampled_from(".,"),
    title=st.booleans(),
    kinds=st.lists(st.sampled_from(["number", "category", "date"]), min_size=1, max_size=5),
)
def test_random_tables_in_random_dialects_read_back_equal(
    *, seed, separator, end, encoding, quoting, mark, title, kinds, tmp_path
):
    kinds = ["number", *kinds]
    names = [f"name {position}" for position in range(len(kinds))]
    columns = random_columns(kinds, seed)
    typed = [[cell.replace(".", mark) for cell in cells] for cells in columns]
    above = [["A report"], []] if title else []
    text = text_of([*above, names, *zip(*typed, strict=True)], separator, end, quoting=quoting)
    table = read(tmp_path, text.encode(encoding))
    assert contents(table) == list(zip(names, kinds, columns, strict=True))


def test_a_gap_word_with_a_leading_zero_does_not_make_codes_of_numbers():
    table = read_text("t", "n,y\n12,a\n00,b\n7,a\n31,b\n", ReadOptions(gap_words=("00",)))
    assert contents(table)[0] == ("n", "number", ["12", "", "7", "31"])
