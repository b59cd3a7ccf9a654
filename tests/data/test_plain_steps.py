"""Filters, repeats, splits and merges, which need no formula."""

import numpy as np
import pandas as pd
import pytest

from tests.data.formulas.small_table import TABLE, shown
from tests.making import table_of
from workbench.data.new_steps import (
    filter_step,
    formula_step,
    merge_step,
    plain_filter_step,
    repeats_step,
    split_step,
)
from workbench.data.preparation import StepError, apply_steps, standing_notices
from workbench.runtime.errors import UserError
from workbench.runtime.steps import DropRepeats


def kept_rows(step, table=TABLE):
    return np.flatnonzero(apply_steps(table, [step]).is_kept).tolist()


def table_with(**columns):
    return table_of(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("column", "test", "values", "rows", "sentence"),
    [
        ("x", "above", ["1,5"], [0], "'x' is above 1.5"),
        ("x", "at_most", ["1.005"], [1, 2], "'x' is at most 1.005"),
        ("x", "between", ["2.5", "0"], [0, 2], "'x' is between 2.5 and 0"),
        ("x", "is_not", ["2.50"], [1, 2, 3], "'x' is not 2.5"),
        ("n", "is", ["1", "4"], [0, 3], "'n' is one of 1, 4"),
        ("x", "blank", [], [3], "'x' is blank"),
        ("car name", "filled", [], [0, 1, 2], "'Car name' is not blank"),
        ("Car name", "is", ["AUDI", ""], [2, 3], "'Car name' is one of 'AUDI', '(blank)'"),
        ("Car name", "is_not", ["Audi", ""], [0, 1], "'Car name' is none of 'Audi', '(blank)'"),
        ("Car name", "contains", ["city"], [1], "'Car name' contains 'city'"),
        ("Car name", "lacks", ["city"], [0, 2, 3], "'Car name' does not contain 'city'"),
        ("sold", "at_most", ["31 Dec 2023"], [2], "'sold' is on or before 2023-12-31"),
        ("sold", "above", ["2023-12-31 17:00"], [0, 1, 2], "'sold' is after 2023-12-31 17:00:00"),
    ],
)
def test_a_plain_filter(column, test, values, rows, sentence):
    step = plain_filter_step(column, test, values, TABLE)
    assert kept_rows(step) == rows
    assert step.describe() == f"Keep rows where {sentence}"


@pytest.mark.parametrize(
    ("column", "test", "values", "message"),
    [
        ("x", "above", ["1,500"], "two ways"),
        ("x", "above", ["much"], "no number"),
        ("x", "between", ["1", " "], "needs 2 values"),
        ("x", "is", [], "at least one"),
        ("sold", "above", ["soon"], "no date"),
        ("sold", "above", ["01/02/2024"], "two ways"),
        ("Car name", "above", ["1"], "does not suit"),
    ],
)
def test_a_plain_filter_refuses_what_it_cannot_read(column, test, values, message):
    with pytest.raises(UserError, match=message):
        plain_filter_step(column, test, values, TABLE)


def test_each_row_step_says_how_many_of_the_remaining_rows_it_left_out():
    steps = [filter_step("[x] > 0", TABLE), filter_step("[n] > 0", TABLE)]
    prepared = apply_steps(TABLE, steps)
    assert prepared.left_out == (2, 1)
    assert prepared.notices == (
        "Step 1 (Keep rows where [x] > 0) leaves out 2 of 4 rows, 1 of them because of a gap.",
        "Step 2 (Keep rows where [n] > 0) leaves out 1 of 2 rows.",
    )


def test_a_step_that_leaves_no_row_is_named_by_its_position():
    steps = [DropRepeats(), filter_step("[n] > 9", TABLE)]
    with pytest.raises(StepError, match=r"Step 2 \(Keep rows where.*all 4 rows") as caught:
        apply_steps(TABLE, steps)
    assert caught.value.position == 1


def test_repeats_are_dropped_among_the_rows_that_are_left():
    table = table_with(a=[1, 1, 1, None, None, 2], b=["x", "y", "Y", "z", "z", "z"])
    assert kept_rows(DropRepeats(), table) == [0, 1, 3, 5]
    assert kept_rows(repeats_step(["A"], table), table) == [0, 3, 5]
    steps = [filter_step('[b] <> "x"', table), repeats_step(["a"], table)]
    assert np.flatnonzero(apply_steps(table, steps).is_kept).tolist() == [1, 3, 5]


def test_rows_that_differ_only_in_an_id_stay_with_a_notice():
    table = table_with(id=[1, 2, 3, 4], a=[5, 5, 6, 7], b=[8, 8, 9, 9])
    prepared = apply_steps(table, [DropRepeats()])
    assert prepared.is_kept.all()
    assert "1 row differs from an earlier one only in 'id'" in prepared.notices[-1]


def test_a_constant_column_does_not_keep_the_advice_to_drop_repeats_alive():
    table = table_with(country=["NL"] * 4, a=[5, 5, 6, 7], b=[8, 8, 9, 9])
    assert "1 row repeats an earlier one" in " ".join(standing_notices(table, []))
    assert "repeats" not in " ".join(standing_notices(table, [DropRepeats()]))


def test_an_id_of_letters_and_digits_gets_that_notice_too():
    codes = [f"{7590 + row}-VHV" for row in range(40)]
    table = table_with(customer=codes, a=[5, 6] * 20, b=[8, 8, 9, 9] * 10)
    prepared = apply_steps(table, [DropRepeats()])
    assert "36 rows differ from an earlier one only in 'customer'" in prepared.notices[-1]


@pytest.mark.parametrize(
    ("separator", "part", "expected"),
    [
        (" ", "first", "Maruti|Honda|Audi|"),
        (" ", "last", "VDI|City|Audi|"),
        (" ", "rest", "Swift VDI|City||"),
        (" ", "nth", "Swift|City||"),
        ("SWIFT", "first", "Maruti|Honda City|Audi|"),
        (".", "last", "Maruti Swift VDI|Honda City|Audi|"),
    ],
)
def test_a_split(separator, part, expected):
    assert shown(split_step("part", "Car name", separator, part, TABLE, position=2)) == expected


@pytest.mark.parametrize(
    ("cells", "column_type", "expected"),
    [
        (["a/1,5", "b/1,250", "c/n.a."], "number", "1.5|1.25|"),
        (["a/007", "b/12", "c/13"], "category", "007|12|13"),
        (["a/2024-01-31", "b/2024-02-01", ""], "date", "2024-01-31|2024-02-01|"),
        (["a/01.02.2024", "b/03.04.2024", ""], "category", "01.02.2024|03.04.2024|"),
    ],
)
def test_a_splits_parts_get_their_type(cells, column_type, expected):
    table = table_with(code=cells, y=[1, 2, 3])
    step = split_step("part", "code", "/", "rest", table)
    assert apply_steps(table, [step]).table.column("part").type == column_type
    assert shown(step, table) == expected


def test_a_merge_takes_the_columns_place_and_passes_other_values_through():
    step = merge_step("Car name", ["audi", "Honda City", ""], "other", TABLE)
    assert shown(step) == "Maruti Swift VDI|other|other|other"
    assert list(apply_steps(TABLE, [step]).table.by_name) == list(TABLE.by_name)
    assert step.compute(pd.DataFrame({"Car name": ["Kia", "AUDI"]})).tolist() == ["Kia", "other"]


def test_made_columns_are_typed_and_judged_as_read_ones():
    table = table_with(n=np.arange(60) * 7 % 61, y=np.arange(60) % 2)
    formulas = {"same": "1", "order id": "[n] * 3", "words": '[n] & ""', "inverse": "1 / [n]"}
    prepared = apply_steps(table, [formula_step(*pair, table) for pair in formulas.items()])
    made = prepared.table.by_name
    assert made["same"].why_ignored == "constant"
    assert made["order id"].why_ignored == "an id"
    assert made["words"].type == "text"
    notices = " ".join(prepared.notices)
    assert "'same' is constant" in notices
    assert "'words' is text that looks like numbers" in notices
    assert "'inverse' cannot be worked out for 1 row (row 1)" in notices
