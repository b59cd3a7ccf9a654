"""A table, and steps over it that use every kind and every function."""

import numpy as np

from tests.making import mixed_frame, table_of
from workbench.data.new_steps import (
    filter_step,
    formula_step,
    merge_step,
    plain_filter_step,
    repeats_step,
    split_step,
)
from workbench.data.preparation import apply_steps

FORMULAS = {
    "a": "ROUND(ABS([a]) ^ 0.5 + LN([power]) / SQRT(MAX([b], 1)), 2)",
    "due": "MIN([day] + 30, DATE(YEAR([day]), MONTH([day]) + 1, 1))",
    "wait": "IF(OR(ISBLANK([b]), AND([new], NOT([b] > 0))), DAYS([due], [day]), -WEEKDAY([day]))",
    "code": 'LOWER(LEFT([zip], 2) & RIGHT(TRIM([colour]))) & CONTAINS([name], "o")',
    "size": 'VALUE(TEXTAFTER([name], " ", -1)) * LEN(TEXTBEFORE([name], " "))',
}


def frame_and_steps():
    draws = np.random.default_rng(0)
    frame = mixed_frame(90, classes=3)
    frame["name"] = draws.choice(["Maruti Swift 1.2", "Honda City 1.5", "HONDA  city 1.5", ""], 90)
    frame["power"] = [f"{power} bhp" for power in draws.integers(50, 200, 90)]
    frame["zip"] = draws.choice(["00123", "04567", "12345"], 90)
    frame["new"] = draws.choice(["TRUE", "FALSE"], 90)
    table = table_of(frame)
    steps = [
        filter_step("[a] > -1.5", table),
        plain_filter_step("day", "at_least", ["2021-02-01"], table),
        repeats_step(["power", "zip"], table),
        split_step("make", "name", " ", "first", table),
        split_step("litres", "name", " ", "last", table),
        merge_step("colour", ["red", "None"], "warm", table),
    ]
    for name, text in FORMULAS.items():
        steps.append(formula_step(name, text, apply_steps(table, steps).table))
    return frame, tuple(steps)
