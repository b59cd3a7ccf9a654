"""A carriage return inside a cell does not end its row."""

import pytest

from workbench.data.reading.tables import read_table, read_verbatim
from workbench.data.table import ReadOptions
from workbench.runtime.reading.csv_files import read_like_training
from workbench.runtime.reading.file_layout import FileLayout

COMMAS = FileLayout(encoding="utf-8", separator=",", decimal=".", skip_lines=0, has_header=True)


def file_with(tmp_path, line, *, rows_before):
    path = tmp_path / "posts.csv"
    rows = [f"{row},some words,{row % 2}" for row in range(rows_before)]
    path.write_bytes("\n".join(["n,post,y", *rows, line, ""]).encode())
    return path


@pytest.mark.parametrize("rows_before", [50, 5_000], ids=["in the head", "further down"])
def test_a_stray_one_is_a_space_in_training_scoring_and_exports(tmp_path, rows_before):
    path = file_with(tmp_path, "7,two\r\rparts,1", rows_before=rows_before)
    table = read_table(path)
    assert [column.text(rows_before) for column in table.columns] == ["7", "two parts", "1"]
    assert f"on line {rows_before + 2:,} of the file" in table.notices[0]
    assert read_verbatim(path, ReadOptions(), []).row_texts(rows_before) == ["7", "two parts", "1"]
    frame, _ = read_like_training(path, COMMAS, n_needed=2)
    assert frame["post"][rows_before:].tolist() == ["two parts"]


@pytest.mark.parametrize("rows_before", [50, 5_000], ids=["in the head", "further down"])
def test_one_between_whole_rows_ends_a_line(tmp_path, rows_before):
    path = file_with(tmp_path, "7,first,1\r8,second,0", rows_before=rows_before)
    assert list(read_table(path).column("post").texts()[-2:]) == ["first", "second"]
