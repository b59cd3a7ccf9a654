"""A wrong formula is refused before any row is computed, with the place and the way out."""

import subprocess
import sys
from dataclasses import replace

import pytest

from tests.data.formulas.small_table import TABLE, computed
from workbench.data.new_steps import filter_step, formula_step, name_and_formula
from workbench.runtime.errors import UserError
from workbench.runtime.formulas.terms import FormulaError

# The place stands between « and ».
FAULTS = {
    "«»=": "empty",
    "[n] «+»": "ends too soon",
    "[n] + «*» 2": "value is missing",
    "ABS«(»[n] + (1)": "never closed",
    "[n]«)»": "closes nothing",
    "[n] «[x]»": "operator",
    "[n] > 1 «and» [x] > 1": "AND(test, …)",
    "1 < [n] «<» 3": "AND(",
    "2 * «[n»": "no closing ]",
    '[n] & «"»abc': "no closing quote",
    "[Car name] = «'»Audi'": "double quotes",
    "[Car name] = «Audi»": "double quotes",
    "LEN(«car name»)": "[Car name]",
    "«[Car nmae]»": "Did you mean [Car name]?",
    "«ROUNDD»([x])": "Did you mean ROUND?",
    "«LEFT([Car name], 1, 2)»": "LEFT(text, count = 1)",
    "[n] / «MAX([n])»": "within a row",
    "[n] «==» 1": "single =",
    "[n] «!=» 1": "<>",
    "[x] > 10«%»": "without %",
    "«1e999»": "too large",
    "«__import__»(1)": "no function",
    "1 + «[Car name]»": "VALUE",
    '[n] = «"1"»': "no quotes",
    "«[Car name] = 1»": "compares text with a number",
    "YEAR(«[n]»)": "needs a date",
    "[sold] + «[sold]»": "needs a number",
    "«[sold]» * 2": "YEAR",
    '[sold] > «"01/02/2024"»': "DATE(2024, 1, 31)",
    "[sold] > «2024-01-31»": "DATE(2024, 1, 31)",
    "IF(«[Car name]», 1, 2)": "TRUE or FALSE",
    'IF([n] > 1, 1, «"none"»)': "one type",
    "[n] * «1,5»": "1.5 for a decimal",
    "[n] > «1,000»": "1000 for thousands",
    "ABS([n] * «1,5»)": "1.5 for a decimal",
    "IF([n] > «1,5», 1, 0)": "1.5 for a decimal",
    "MAX([n],«1,5»)": "with a space",
    "MIN([n] * «2,5», [x])": "with a space",
    "ROUND([n]*«1,19»)": "with a space",
    "IF([n] > «1,000»; 1; 0)": "thousands",
    "IF([n] > 1; 1«,» 0)": "both ; and ,",
}


@pytest.mark.parametrize("marked", FAULTS)
def test_the_error_points_at_the_place(marked):
    text = marked.replace("«", "").replace("»", "")
    with pytest.raises(FormulaError) as caught:
        formula_step("made", text, TABLE)
    error = caught.value
    assert f"{text[: error.start]}«{text[error.start : error.end]}»{text[error.end :]}" == marked
    assert FAULTS[marked] in error.reason


def test_commas_that_can_only_part_arguments_do_so():
    assert computed("IF([n]>1,5,0) + MAX(0,2*[n]) + ROUND([n]/4,1)") == "2.3|9.5|0|14"


def test_a_file_with_decimal_commas_makes_more_commas_doubtful():
    table = replace(TABLE, reading=replace(TABLE.reading, decimal=","))
    with pytest.raises(FormulaError, match="unclear"):
        formula_step("made", "ROUND([n]/4,1)", table)
    assert computed("MAX([n]; 1,500)", table) == "1.5|2|1.5|4"


def test_the_terminal_gets_carets_under_the_place():
    with pytest.raises(FormulaError) as caught:
        filter_step('"高" &\n[Car name]  =  [nn]', TABLE)
    assert str(caught.value).splitlines()[1:] == [
        '  "高" & [Car name]  =  [nn]',
        "                        ^^^^",
    ]


def test_a_filter_must_be_a_test():
    with pytest.raises(FormulaError, match="A filter needs TRUE or FALSE"):
        filter_step("[Car name]", TABLE)


@pytest.mark.parametrize("text", ["1+" * 3000 + "1", "ABS(" * 700 + "1" + ")" * 700])
def test_length_and_depth_are_limited(text):
    with pytest.raises(FormulaError, match="the limit is") as caught:
        formula_step("made", text, TABLE)
    assert len(str(caught.value)) < 300


def test_brackets_and_signs_alone_add_no_depth():
    assert computed("(" * 900 + "-" * 901 + "[n]" + ")" * 900) == "-1|-2|0|-4"


def test_a_name_is_split_from_its_formula():
    assert name_and_formula("is big = [n]=1") == ("is big", "[n]=1")
    assert name_and_formula("[a=b]==1") == ("a=b", "=1")
    assert name_and_formula("Weight [kg]=[t]*1000") == ("Weight [kg]", "[t]*1000")
    for nameless in ("[n]*2", "=[n]*2", "[n]>=2", "IF([n]=1,2,3)"):
        with pytest.raises(UserError, match="NAME=FORMULA"):
            name_and_formula(nameless)


def test_lark_is_not_imported_until_a_formula_is_parsed():
    script = "import sys, workbench.data.new_steps, workbench.data.preparation\n"
    script += "assert 'lark' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)
