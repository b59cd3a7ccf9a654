import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from tests.making import mixed_frame
from workbench.cli.main import main
from workbench.data.writing.tables import write_columns

WHOLE = [str(number) for number in range(1, 30)]


def sheet_columns(path):
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return {name: cells for name, *cells in zip(*rows, strict=True)}


def written(cells, tmp_path, **options):
    write_columns(tmp_path / "out.xlsx", ["x"], [np.array(cells, dtype=object)], **options)
    return sheet_columns(tmp_path / "out.xlsx")["x"]


@pytest.mark.parametrize(
    "cells",
    [
        ["12E3", "7E10", "A123"],
        ["12E3", "7e10"],
        [*WHOLE, "12E3"],
        [*WHOLE, "12E345"],
        [*WHOLE, "02134"],
        [*WHOLE, "C536379"],
        [*WHOLE, "4111111111111111"],
        ["1.10", "1.2", "other"],
    ],
)
def test_a_column_of_codes_stays_text_as_a_whole(cells, tmp_path):
    assert written(cells, tmp_path) == cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["-3.5", "", "n/a", "2.50"], [-3.5, "", "n/a", 2.5]),
        (["1.2E+04", "1e-05", "3"], [12000, 0.00001, 3]),
        (["0.5", "2e3", "1e-300"], [0.5, 2000, "1e-300"]),
        (["12", "$1,200"], [12, "$1,200"]),
        ([*WHOLE, "unknown"], [*range(1, 30), "unknown"]),
    ],
)
def test_a_column_of_numbers_stays_numbers(cells, expected, tmp_path):
    assert written(cells, tmp_path) == expected


def test_decimal_commas_are_numbers(tmp_path):
    assert written(["1,5", "2"], tmp_path, decimal=",") == [1.5, 2]


def test_the_commands_keep_codes_as_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = mixed_frame(60).assign(code=["12E3", "7E10", "A123"] * 20, version=["1.1", "1.10"] * 30)
    frame["y"] = (frame.y == "yes").astype(int)
    frame.to_csv("data.csv", index=False)
    for line in (
        "inspect data.csv --type version=category --out clean.xlsx",
        "train data.csv --type version=category --target y --design tree --folds 2 --project p.ewb",
        "predict p.ewb data.csv --out scored.xlsx",
    ):
        assert main(line.split()) == 0
    for name in ("clean.xlsx", "scored.xlsx"):
        columns = sheet_columns(name)
        for column in ("code", "version", "a", "y"):
            assert columns[column] == frame[column].tolist()
    assert set(columns["prediction"]) == {0, 1}
