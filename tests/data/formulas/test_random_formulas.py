"""Whatever is typed or stored, the outcome is a column or a clear error."""

import contextlib
import copy
import json
import os
import random

import pandas as pd
import pytest

from tests.data.formulas.small_table import TABLE
from workbench.data.new_steps import filter_step, formula_step
from workbench.data.preparation import apply_steps
from workbench.data.step_columns import frame_for_steps
from workbench.model.project.project import SIGNS_OF_DAMAGE
from workbench.runtime.errors import UserError
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.formulas.terms import FormulaError, quoted_column
from workbench.runtime.steps import compute_column, steps_from_records, steps_to_records

TRIES = int(os.environ.get("WORKBENCH_FORMULA_TRIES", "200"))
LEAVES = {
    "number": ["[n]", "[x]", "0", "1", "-1", "2.5", "2024", "1e308", "1e-320", "-1e18"],
    "text": ["[Car name]", '""', '" "', '"a"', '"İß(*"', '","', '"2024-01-31"', '"1,5"'],
    "date": ["[sold]", "DATE(9999, 12, 31)", "DATE(100, 1, 1)"],
    "truth": ["[new]", "TRUE", "FALSE"],
}
OPERATORS = ["+", "-", "*", "/", "^", "&", "=", "<>", "<", ">="]
PIECES = [
    *"()[]\",;.%@“”'\\{}\n\0 \ud800٣²高",
    *OPERATORS,
    *(f"{name}(" for name in FUNCTIONS),
    *map(quoted_column, TABLE.by_name),
    *(leaf for leaves in LEAVES.values() for leaf in leaves),
]


def random_formula(draws, wanted="any", depth=3):
    """Well formed, and mostly of the right types."""
    if wanted == "any" or draws.random() < 0.05:
        wanted = draws.choice(list(LEAVES))
    if depth == 0 or draws.random() < 0.2:
        return draws.choice(LEAVES[wanted])
    if wanted == "number" and draws.random() < 0.5:
        sides = [random_formula(draws, wanted, depth - 1) for _ in range(2)]
        return f"({draws.choice(OPERATORS).join(sides)})"
    function = draws.choice([each for each in FUNCTIONS.values() if each.gives in (wanted, "any")])
    types = [wanted if each.type == "any" else each.type for each in function.parameters]
    arguments = [random_formula(draws, each, depth - 1) for each in types]
    return f"{function.name}({', '.join(arguments)})"


def random_text(draws):
    if draws.random() < 0.5:
        return "".join(draws.choices(PIECES, k=draws.randint(0, 9)))
    text = random_formula(draws)
    cut = draws.randrange(len(text))
    return text[:cut] + draws.choice(PIECES) + text[cut + draws.randint(0, 2) :]


def test_random_text_is_a_formula_or_is_refused_at_a_place_within_it():
    draws = random.Random(0)
    for _ in range(3 * TRIES):
        text = random_text(draws)
        try:
            step = formula_step("made", text, TABLE)
        except FormulaError as error:
            assert 0 <= error.start <= error.end <= len(text), text
            assert str(error).startswith(error.reason)
        else:
            assert len(apply_steps(TABLE, [step]).table.column("made").values) == TABLE.rows


def test_a_random_formula_gives_each_row_its_value_alone_and_after_being_stored():
    draws = random.Random(1)
    frame = frame_for_steps(TABLE, TABLE.by_name)
    accepted = 0
    for _ in range(TRIES):
        try:
            step = formula_step("made", random_formula(draws), TABLE)
        except FormulaError:
            continue
        accepted += 1
        (stored,) = steps_from_records(json.loads(json.dumps(steps_to_records([step]))))
        assert stored == step
        row = draws.randrange(TABLE.rows)
        alone = compute_column(stored, frame.iloc[[row]])
        pd.testing.assert_series_equal(alone, compute_column(step, frame).iloc[[row]])
    assert accepted > TRIES / 2


def test_a_damaged_tree_is_refused_on_reading_or_still_works():
    draws = random.Random(2)
    text = 'IF(-[n] + 1 > 0, LEN([Car name] & "a"), [new]) > 0'
    (sound,) = steps_to_records([filter_step(text, TABLE)])
    wrong = [None, 7, 1.5, float("nan"), "eval", "call", "chain", "text", "n", [], ["&", "+"], {}]
    refused = 0
    for _ in range(TRIES):
        record = copy.deepcopy(sound)
        part = draws.choice(record["tree"])
        part[draws.choice(list(part))] = draws.choice(wrong)
        try:
            steps = steps_from_records([record])
        except SIGNS_OF_DAMAGE:
            refused += 1
            continue
        with contextlib.suppress(UserError):
            apply_steps(TABLE, steps)
    assert refused > TRIES / 2


def test_a_stored_tree_cannot_be_deeper_than_a_typed_one():
    (record,) = steps_to_records([formula_step("made", "-[n]", TABLE)])
    minus, column = record["tree"]
    record["tree"] = [*[minus] * 70, column]
    with pytest.raises(SIGNS_OF_DAMAGE, match="depth"):
        steps_from_records([record])
