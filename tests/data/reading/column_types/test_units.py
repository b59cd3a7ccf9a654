import numpy as np
import pytest

from tests.data.reading.files import read, text_of

MANY = range(11, 41)


def read_cells(tmp_path, cells, **options):
    """The column, and the notices about it."""
    rows = [["x", "y"], *([cell, 0.5 + row] for row, cell in enumerate(cells))]
    table = read(tmp_path, text_of(rows), **options)
    return table.column("x"), " ".join(notice for notice in table.notices if "'x'" in notice)


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (["74 bhp", "103.52 bhp", "n/a"], "bhp", [74, 103.52, np.nan]),
        (["1248 CC", "998 CC", "1497cc"], "CC", [1248, 998, 1497]),
        (["23.4kmpl", "17kmpl", "20 km/l"], "kmpl", [23.4, 17, 20]),
        (["1,200 sq ft", "950 sq ft", "2,400 Sq. Ft."], "sq ft", [1200, 950, 2400]),
        (["12,5 kg", "1.200,5 kg", "3\u00a0kg"], "kg", [12.5, 1200.5, 3]),
        (["80 m²", "95 m²", "1 200 m2"], "m²", [80, 95, 1200]),
        (["1 year", "2 years", "3 years"], "years", [1, 2, 3]),
        (["−5 °C", "12°C", "3℃"], "°C", [-5, 12, 3]),
        (["250g", "500g", "1e3 g"], "g", [250, 500, 1000]),
        (["1.5A", "2A", "12A"], "A", [1.5, 2, 12]),
        (["12 кг", "7 кг", "9 КГ"], "кг", [12, 7, 9]),
        ([f"{n} widgets" for n in MANY], "widgets", MANY),
        ([f"${n}/hr" for n in MANY], "/hr", MANY),
        ([f"{n}k" for n in MANY], "k", MANY),
    ],
)
def test_numbers_with_a_unit_are_numbers(tmp_path, cells, unit, values):
    column, notices = read_cells(tmp_path, cells)
    assert (column.type, column.unit) == ("number", unit)
    np.testing.assert_array_equal(column.values, values)
    assert f"holds numbers in {unit}" in notices
    assert "mixes" not in notices


@pytest.mark.parametrize(
    "cells",
    [
        ["12A", "3B", "221B", "14A"],
        [f"{n}A" for n in MANY],
        [f"{n}{'ABCDEFGHJKLM'[n % 12]}" for n in MANY],
        ["1st", "2nd", "3rd", "4th"],
        [f"{n} th" for n in MANY],
        ["4WD", "2WD", "4WD"],
        ["3G", "4G", "5G"],
        ["5k", "10k", "21k"],
        ["1980s", "1990s", "2000s"],
        ["3 Series", "5 Series", "7 Series"],
        [f"{n} Main Street" for n in MANY],
        [f"{n} {['Elm', 'Oak', 'Ash'][n % 3]}" for n in range(60)],
        ["007 kg", "012 kg", "113 kg"],
        ["< 1 year", "1 year", "2 years", "3 years", "10+ years"] * 4,
        ["190Nm@ 2000rpm", "250Nm@ 1500-2500rpm", "22.4 kgm at 1750-2750rpm", "110Nm"],
    ],
)
def test_codes_and_open_scales_stay_words(tmp_path, cells):
    column, notices = read_cells(tmp_path, cells)
    assert column.texts().tolist() == cells
    assert "unit" not in notices


def test_a_few_cells_in_another_unit_are_named_gaps(tmp_path):
    cells = [*(f"{n} kmpl" for n in MANY), "26 km/kg", "33 km/kg", "0", "kmpl"]
    column, notices = read_cells(tmp_path, cells)
    np.testing.assert_array_equal(column.values, [*MANY, np.nan, np.nan, 0, np.nan])
    assert "mixes units: kmpl (30 cells), km/kg (2 cells)" in notices
    assert "gaps (row 31, 32)" in notices
    assert "1 cell has no unit (row 33)" in notices
    assert "('kmpl'; row 34)" in notices


@pytest.mark.parametrize(("first", "second"), [("kg", "lb"), ("g", "kg")])
def test_an_even_mixture_keeps_every_cell_until_numbers_are_asked_for(tmp_path, first, second):
    cells = [*(f"{n} {first}" for n in range(6)), *(f"{n} {second}" for n in range(5))]
    column, notices = read_cells(tmp_path, cells)
    assert column.texts().tolist() == cells
    assert f"mixes units: {first} (6 cells), {second} (5 cells)" in notices

    column, notices = read_cells(tmp_path, cells, types={"x": "number"})
    np.testing.assert_array_equal(column.values, [*range(6), *[np.nan] * 5])
    assert f"{second} (5 cells)" in notices


@pytest.mark.parametrize(("first", "second"), [("MW", "mW"), ("MB", "Mb")])
def test_units_that_differ_in_case_alone_are_never_one(tmp_path, first, second):
    column, notices = read_cells(tmp_path, [f"1 {first}", f"2 {first}", f"1 {second}"] * 5)
    np.testing.assert_array_equal(column.values[:3], [1, 2, np.nan])
    assert f"mixes units: {first} (10 cells), {second} (5 cells)" in notices


def test_a_plain_number_is_not_taken_for_thousands(tmp_path):
    column, notices = read_cells(tmp_path, [*(f"{n}k" for n in MANY), "950"])
    assert np.isnan(column.values[-1])
    assert "no unit (1 cell)" in notices


def test_the_type_category_undoes_it(tmp_path):
    cells = ["36 months", "60 months", "36 months"]
    column, notices = read_cells(tmp_path, cells, types={"x": "category"})
    assert (column.texts().tolist(), column.unit, notices) == (cells, "", "")


def test_a_currency_is_no_unit(tmp_path):
    column, _ = read_cells(tmp_path, ["12 USD", "7 USD", "9 USD"], types={"x": "number"})
    assert (column.values.tolist(), column.unit) == ([12, 7, 9], "")


def test_a_total_with_a_unit_is_no_row_of_data(tmp_path):
    table = read(tmp_path, "part,mass\na,1 kg\nb,2 kg\nc,4 kg\nd,5 kg\nTotal,12 kg\n")
    assert table.column("mass").values.tolist() == [1, 2, 4, 5]
