import numpy as np
import pytest

from workbench.runtime.reading.cells import decimal_evidence, read_numbers


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u00a0234,5 €", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("-$1,200", ".", -1200),
        ("$-3", ".", -3),
        ("($45.10)", ".", -45.1),
        ("−2,5", ",", -2.5),
        ("12-", ".", -12),
        ("\uff0d\uff11\uff12\uff0e\uff15", ".", -12.5),
        ("12.5 %", ".", 12.5),
        ("1,5E+03", ",", 1500),
    ],
)
def test_numbers_as_they_are_typed(text, mark, value):
    assert read_numbers([text], mark)[0] == value


@pytest.mark.parametrize(
    "text", ["1,23", "1.2.3", "inf", "1e999", "(5", "$", "12 kg", "1_000", "3-4", "True"]
)
def test_what_is_no_number(text):
    assert np.isnan(read_numbers([text], ".")[0])


def test_evidence_for_the_decimal_mark():
    assert decimal_evidence(["1,234", "12"]) == ("", "1,234")
    assert decimal_evidence(["1,234", "0,125"]).proven == ","
    assert decimal_evidence(["1,234", "1,234,567"]).proven == "."
