import pytest

from workbench.model.insight.data.steps.completion import completions_at, function_at

COLUMNS = ["model year", "year", "size [m]"]


def completed(typed):
    """What each option makes of a text, in which | is the cursor."""
    text = typed.replace("|", "")
    start, end, options = completions_at(text, typed.index("|"), COLUMNS)
    return [text[:start] + option + text[end:] for option in options]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("1 + [Ye|", ["1 + [year]", "1 + [model year]"]),
        ("ye|", ["YEAR(", "[year]", "[model year]"]),
        ("[si|x] * 2", ["[size [m]]] * 2"]),
        ("[mod| + [year]", ["[model year] + [year]"]),
        ("[year]|", []),
        ('"ye|', []),
        ("1e|", []),
    ],
)
def test_names_are_completed_at_the_cursor(typed, expected):
    assert completed(typed) == expected


def test_help_is_for_the_innermost_open_function():
    text = 'if(LEN("a)") > (2, round([year'
    assert function_at(text, len(text)).name == "ROUND"
    assert function_at(text, text.index("2")).name == "IF"
    assert function_at(text, 1) is None
