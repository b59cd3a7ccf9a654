"""A workbook's cells mean what they show, at their full precision."""

import io
import zipfile

import pytest
import xlsxwriter

from tests.workbooks import Shown, contents, write_book, write_sheet
from workbench.data.reading.tables import read_table, read_verbatim
from workbench.data.reading.workbook.unformatted import UnformattedBook
from workbench.data.table import ReadOptions
from workbench.engine.core.scope import Cancelled
from workbench.runtime.errors import UserError

OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


def texts(path):
    cells = read_verbatim(path, ReadOptions(keep_all_rows=True), ["v"]).columns[0]
    return [cells.distinct[code] for code in cells.codes]


def rewrite(path, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(path.read_bytes())) as before,
        zipfile.ZipFile(path, "w") as after,
    ):
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.28, "0%", "28%"),
        (0.07, "0.00%", "7%"),
        (0.2834, "0%", "28.34%"),
        (-0.125, "0.0%;[Red](0.0%)", "-12.5%"),
        (0, '0%;-0%;"-"', "0%"),
        (0.5, "#,##0.0\\ %", "50%"),
        (28, '0"%"', "28%"),
        (28, "0.0\\%", "28%"),
        (28, "0_%", "28"),
        (0.5, "[<1]0%;0.0", "50%"),
        (2, "[<1]0%;0.0", "2"),
        (2134, "00000", "02134"),
        (123456, "00000", "123456"),
        (21.5, "00000", "21.5"),
        (21341234, "00000\\-0000", "02134-1234"),
        (2134, "[<=99999]00000;00000-0000", "02134"),
        (21341234, "[<=99999]00000;00000-0000", "02134-1234"),
        (6175550100, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(617) 555-0100"),
        (7, '"ID-"000', "ID-007"),
        (1234, "#\\ ##0", "1234"),
        (5, '0" days"', "5"),
        (1234.567, '[$€-407]#,##0.00;[Red]-#,##0.00;"-";@', "1234.567"),
        (1500, "0.0E+00", "1500"),
        (97530 / 86400, "[h]:mm", "27:05:30"),
        (97530 / 86400, "h:mm", "27:05:30"),
        (-1.5 / 24, "[h]:mm", "-01:30:00"),
        (14.5 / 24, "h:mm AM/PM", "14:30:00"),
        (83.4 / 86400, "mm:ss.0", "00:01:23.4"),
        (45356, "[$-409]d-mmm-yy;@", "2024-03-05"),
        (45356.75, "m/d/yy", "2024-03-05 18:00:00"),
        (45356.75, "h:mm", "2024-03-05 18:00:00"),
        (True, "0%", "True"),
        ("10%", "0%", "10%"),
    ],
)
def test_what_a_format_makes_of_a_value(value, number_format, text, tmp_path):
    assert texts(write_book(tmp_path / "b.xlsx", [["v"], [Shown(value, number_format)]])) == [text]


def test_the_1904_date_system(tmp_path):
    rows = [["v"], [Shown(43894, "d/m/yy")], [Shown(1.5, "[h]:mm")]]
    path = write_book(tmp_path / "b.xlsx", rows, date_1904=True)
    assert texts(path) == ["2024-03-05", "36:00:00"]


def test_durations_are_numbers_of_hours(tmp_path):
    rows = [["v"], *([Shown(hours / 24, "[h]:mm")] for hours in (1.5, 27.25, 8))]
    table = read_table(write_book(tmp_path / "b.xlsx", rows))
    assert table.column("v").values.tolist() == [1.5, 27.25, 8]


def test_formulas_give_their_saved_results_and_errors_are_gaps(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        sheet = write_sheet(book, [["v", "n"], *([None, row] for row in range(5))])
        for row, result in enumerate([0.25, "word", "#N/A", "#DIV/0!", 777], start=1):
            sheet.write_formula(row, 0, "=B2", book.add_format({"num_format": "0%"}), result)
    rewrite(path, b"#N/A", b"#SPILL!")
    rewrite(path, b"<v>777</v>", b"")
    assert texts(path) == ["25%", "word", "", "", ""]
    assert any("A6" in notice for notice in read_table(path).notices)


@pytest.mark.parametrize("inline", [False, True])
def test_styled_and_escaped_text(inline, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx", {"constant_memory": inline}) as book:
        sheet = write_sheet(book, [["v"], ['a, "b" & <c>'], ["two\r\nlines"]])
        sheet.write_rich_string(3, 0, "half ", book.add_format({"bold": True}), "bold")
    assert texts(path) == ['a, "b" & <c>', "two\nlines", "half bold"]


@pytest.fixture
def impossible(tmp_path):
    rows = [["v", "n"], *([Shown(day, "d/m/yy"), 1] for day in (45356, -1.7e12, 3e6, 45357))]
    return write_book(tmp_path / "b.xlsx", rows)


def test_an_impossible_date_is_a_gap_and_is_named(impossible):
    table = read_table(impossible)
    assert contents(table)["v"] == ["2024-03-05", "", "", "2024-03-06"]
    assert any("A3, A4" in notice for notice in table.notices)


def test_a_panic_in_the_other_reader_is_a_message(impossible, monkeypatch):
    monkeypatch.setattr("workbench.data.reading.workbook.reading.XlsxBook", UnformattedBook)
    with pytest.raises(UserError, match="impossible date"):
        read_table(impossible)


def test_a_broken_sheet_is_a_message(tmp_path):
    path = write_book(tmp_path / "b.xlsx", [["v"], [1]])
    rewrite(path, b"</sheetData>", b"")
    with pytest.raises(UserError, match="damaged"):
        read_table(path)


def test_an_ods_opens_with_a_notice_about_its_formats(tmp_path):
    cells = [
        '<table:table-cell office:value-type="string"><text:p>v</text:p></table:table-cell>',
        '<table:table-cell office:value-type="percentage" office:value="0.28"/>',
    ]
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
    spaces = " ".join(f'xmlns:{name}="{OFFICE}:{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(path := tmp_path / "b.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">{rows}</table:table>'
            "</office:document-content>",
        )
    table = read_table(path)
    assert contents(table) == {"v": ["0.28"]}
    assert any("0.28" in notice for notice in table.notices)


def test_progress_rises_while_cells_are_read_and_can_stop_the_reading(tmp_path):
    rows = [[row] * 10 for row in range(5_000)]
    path = write_book(tmp_path / "b.xlsx", [list("abcdefghij"), *rows])
    shares = []
    read_table(path, progress=shares.append)
    assert shares == sorted(shares)
    assert len({share for share in shares if 0.1 < share < 0.6}) >= 2

    def stop(share):
        if share > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(path, progress=stop)
