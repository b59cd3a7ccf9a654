"""Encodings, and files that are refused."""

import zipfile

import numpy as np
import pytest
import xlsxwriter

from tests.data.reading.files import read, text_of
from workbench.data import limits
from workbench.data.reading.tables import read_table
from workbench.runtime.errors import UserError


@pytest.mark.parametrize(
    ("encoding", "words", "plain_rows_first"),
    [
        ("cp1251", ["Москва", "Самарская область"], 0),
        ("cp949", ["서울특별시", "부산광역시"], 0),
        ("utf-8", ["café", "x"], 40_000),
    ],
)
def test_encodings(encoding, words, plain_rows_first, tmp_path):
    rows = [["plain", 1]] * plain_rows_first + [[words[row % 2], row] for row in range(20)]
    table = read(tmp_path, text_of([["place", "n"], *rows]).encode(encoding))
    assert set(words) <= set(table.columns[0].levels)


def test_a_guessed_code_page_shows_a_word_to_judge_it_by(tmp_path):
    content = ("item,price\n" + "tea,£18.22\nmilk,£3.10\n" * 20).encode("cp1252")
    guessed = read(tmp_path, content)
    assert guessed.reading.encoding in guessed.notices[0]
    assert "18.22" in guessed.notices[0]
    assert read(tmp_path, content, encoding="cp1252").columns[1].values[0] == 18.22


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"a,b\n", "no rows"),
        (np.random.default_rng(0).bytes(50_000), "binary"),
        (b"%PDF-1.4 a,b\n1,2\n", "binary"),
        (b"a,b\n1,x\0y\n2,z\n", "binary"),
        (b"PK\x03\x04 broken", "not a workbook"),
        (b'a,b\n1,2\n3,"open\n4,5\n', "never closed"),
        (
            (",".join(f"c{i}" for i in range(10_001)) + "\n" + "1," * 10_000 + "1\n").encode(),
            "10,000",
        ),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_names_its_cause(content, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, content)


def test_an_oversized_file_is_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(UserError, match="4 GB"):
        read_table(path)


def test_an_oversized_sheet_is_refused_by_its_farthest_cell(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1000000", 1)
    with pytest.raises(UserError, match="XFD1000000"):
        read_table(path)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "packed.xlsx"
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 10_000)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", " " * 20_000)
    with pytest.raises(UserError, match="unpacks"):
        read_table(path)


def test_a_table_aligned_by_spaces_keeps_the_notice_of_its_code_page(tmp_path):
    rows = "".join(f"Москва  {row}  {row % 3}\n" for row in range(20))
    table = read(tmp_path, f"town  a  b\n{rows}".encode("cp1251"))
    assert list(table.by_name) == ["town", "a", "b"]
    assert any("cp1251" in notice for notice in table.notices)
