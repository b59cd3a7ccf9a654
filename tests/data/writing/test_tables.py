import errno
import os

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from workbench.data.writing.safe_writing import atomic_write
from workbench.data.writing.tables import write_columns
from workbench.runtime.errors import UserError

CELLS = np.array(["=1+1", "@cmd", "-3.5", "+A1", "007", "é"], dtype=object)


def test_formulas_stay_text_in_csv(tmp_path):
    path = tmp_path / "out.csv"
    write_columns(path, ["=name"], [CELLS])
    lines = path.read_text(encoding="utf-8").split()
    assert lines == ["\ufeff'=name", "'=1+1", "'@cmd", "-3.5", "'+A1", "007", "é"]


def test_formulas_stay_text_in_a_workbook(tmp_path):
    path = tmp_path / "out.xlsx"
    write_columns(path, ["=name"], [CELLS])
    cells = [row[0] for row in CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()]
    assert cells == ["=name", "=1+1", "@cmd", "-3.5", "+A1", "007", "é"]


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "old.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"), atomic_write(path) as stream:
        stream.write(b"new")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_writing_over_an_input_is_refused_under_any_name(tmp_path):
    source = tmp_path / "data.csv"
    source.write_text("old")
    other = tmp_path / "other.csv"
    os.link(source, other)
    with pytest.raises(UserError, match="being read"):
        write_columns(other, ["a"], [CELLS], inputs=[source])
    assert source.read_text() == "old"
