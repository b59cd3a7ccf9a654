"""Formulas come to what they do in a spreadsheet, and a gap in gives a gap."""

from pathlib import Path

import pytest

from tests.data.formulas.small_table import TABLE, computed, shown
from workbench.data.new_steps import formula_step
from workbench.data.reading.tables import read_text
from workbench.runtime.formulas import operators
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.formulas.terms import FormulaError

CONSTANTS = {
    "=1+2*3": "7",
    "-2^2": "4",
    "0-2^2": "-4",
    "2^3^2": "64",
    "2^-1": "0.5",
    "8/4/2 - 1 - 1": "-1",
    "1+2&3": "33",
    '1&2="12"': "1",
    "--TRUE + true() + False": "2",
    "3 × 4 − 2 ≥ 10": "1",
    "0.1+0.2=0.3": "1",
    "1000000000000001=1000000000000002": "0",
    '0.1+0.2&""': "0.3",
    '"say ""hi"""': 'say "hi"',
    "“a” & „b“": "ab",
    '"a “b”"': "a “b”",
    '(1>0)&"!"': "TRUE!",
    '"apple"<"Banana"': "1",
    "ROUND(1250,-2)": "1300",
    "round(2.675, 2)": "2.68",
    "ROUND(2,55; 1)": "2.6",
    "ROUND(1e300, 20)": "1e+300",
    "MAX(1,2,3)": "3",
    "DATE(2023, 14, 0)": "2024-01-31",
    "DATE(24, 1, 1)": "",
    "DATE(9999, 12, 31) + 1": "",
    "10^400": "",
    "(-8)^0.5": "",
    'TRIM("  a   b ")': "a b",
    'LEFT("abc", -1)': "",
    'RIGHT("abc", 0) & "."': ".",
    'VALUE("$1,200.50")': "1200.5",
    'VALUE("1,5")': "1.5",
    'VALUE("1.200", ",")': "1200",
    'VALUE("many")': "",
    "+".join(["1"] * 1500): "1500",
}
BY_ROW = {
    "1/[n]": "1|0.5||0.25",
    "[x]^0": "1|1|1|",
    "ROUND(LN([n]-1) + SQRT(ABS(-4)), 3)": "|2||3.099",
    "ROUND([x])": "3|-3|1|",
    "ROUND([x], 2)": "2.5|-2.5|1.01|",
    "MIN([n], [x])": "1|-2.5|0|",
    '[n] & "-" & [x]': "1-2.5|2--2.5|0-1.005|",
    '[n] & IF([n] > 1, "!", "")': "1|2!|0|4!",
    "IF([n] = 0, 9, 4/[n])": "4|2|9|1",
    "IF([x] > 0, 1, 2)": "1|2|1|",
    'IF([n] > 1, [n], "")': "|2||4",
    "IF(ISBLANK([x]), 0, [x])": "2.5|-2.5|1.005|0",
    "OR(ISBLANK([x]), [x] > 2)": "1|0|0|1",
    "OR([n] = 1, [x] < 0)": "1|1|0|",
    "AND([n] < 4, [x] > 0)": "1|0|1|0",
    "AND([n] > 0, NOT([x] < 0))": "1|0|0|",
    '[x] = ""': "0|0|0|1",
    '[Car name] <> ""': "1|1|1|0",
    '[car_NAME] = "AUDI"': "0|0|1|",
    "[Weight [t]] + [Weight [t]]] + [odd]]name] + [@n]": "11|14|15|",
    "IF([new], 5, 6) + ([new] = TRUE)": "6|6|6|",
    '[new] = "false"': "0|1|0|",
    "WEEKDAY([sold])": "1|5|1|",
    "WEEKDAY([sold], 2)": "7|4|7|",
    "YEAR([sold]) * 100 + MONTH([sold])": "202401|202402|202312|",
    "DAYS(DATE(2024,3,1), [sold])": "54|1|61|",
    "[sold] - DATE(2024,1,1)": "6|59|-0.25|",
    "1 + [sold] - 2": "2024-01-06|2024-02-28|2023-12-30 18:00:00|",
    '[sold] >= "2024-01-07"': "1|1|0|",
    "MAX([sold], DATE(2024,2,1))": "2024-02-01|2024-02-29|2024-02-01|",
    "LEN([Car name])": "16|10|4|",
    "LOWER(LEFT([Car name], 2)) & RIGHT([Car name])": "maI|hoy|aui|",
    "LEFT([n] * 100, 2)": "10|20|0|40",
    'TEXTBEFORE([Car name], " ")': "Maruti|Honda||",
    'TEXTAFTER([Car name], " ", -1)': "VDI|City||",
    'CONTAINS([Car name], "swift")': "1|0|0|",
}


@pytest.mark.parametrize("text", CONSTANTS, ids=lambda text: text[:30])
def test_a_constant_formula(text):
    assert computed(text).split("|") == [CONSTANTS[text]] * 4


@pytest.mark.parametrize("text", BY_ROW)
def test_a_formula_over_columns(text):
    assert computed(text) == BY_ROW[text]


def test_value_reads_every_cell_with_the_decimal_mark_that_the_column_proves():
    table = read_text("t.csv", 'size,y\n"a 1,5",1\n"b 1,250",2\n')
    assert computed('VALUE(TEXTAFTER([size], " "))', table) == "1.5|1.25"


def test_joined_text_is_bounded_in_each_cell_and_in_all(monkeypatch):
    monkeypatch.setattr(operators, "LONGEST_JOINED_CELL", 10)
    assert computed("[Car name] & [Car name]") == "||AudiAudi|"
    monkeypatch.setattr(operators, "MOST_JOINED_CHARACTERS", 50)
    with pytest.raises(ValueError, match="more than 50 characters"):
        computed("[Car name] & [Car name]")


def test_a_renamed_column_is_renamed_in_the_text_and_errors_still_point_at_it():
    step = formula_step("made", '(([N])) + LEN("[n]") * [n]', TABLE).renamed("n", "odd]name")
    assert step.text == '(([odd]]name])) + LEN("[n]") * [odd]]name]'
    assert step == formula_step("made", step.text, TABLE)
    wrong = step.renamed("odd]name", "Car name")
    with pytest.raises(ValueError) as caught:
        shown(wrong)
    cause = caught.value.__cause__
    assert isinstance(cause, FormulaError)
    assert wrong.text[cause.start : cause.end] == "[Car name]"


def test_a_number_with_a_unit_works_as_a_number_and_as_the_text_in_the_file():
    table = read_text("t.csv", "engine,y\n1248 CC,1\n998 CC,2\n1500 CC,3\n,4\n")
    assert computed("[engine] / 2", table) == "624|499|750|"
    assert computed('VALUE(TEXTBEFORE([engine], " "))', table) == "1248|998|1500|"
    assert computed("VALUE([engine])", table) == "1248|998|1500|"


def test_the_manual_lists_every_function():
    manual = (Path(__file__).parents[3] / "docs/reference/steps.md").read_text(encoding="utf-8")
    assert [name for name, each in FUNCTIONS.items() if each.signature not in manual] == []
