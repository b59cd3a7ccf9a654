from functools import cache

import numpy as np
import pandas as pd
import pytest

from tests.making import LINEAR, mixed_frame, problem_of, table_of
from tests.model.export.every_step import frame_and_steps
from tests.model.export.sql.comparing import assert_same_features, scored, train
from workbench.data.new_steps import formula_step, merge_step, split_step
from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.features.learning import learn_source
from workbench.model.export.sql.export import exact_query
from workbench.model.export.sql.formulas import TERM_WRITERS
from workbench.model.export.sql.functions import FUNCTION_WRITERS
from workbench.model.export.sql.inputs import FEATURE_WRITERS, REFUSED_ENCODERS, Matrix
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.statement import write_select
from workbench.model.export.sql.steps import STEP_WRITERS
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.runtime.date_cells import days_in_cells, holds_dates
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.encoders.registry import ENCODERS
from workbench.runtime.formulas.functions import FUNCTIONS
from workbench.runtime.pipeline import Pipeline
from workbench.runtime.steps import STEPS, ColumnStep, SplitColumn


def problem_with(cells, gap_words=(), **types):
    frame = pd.DataFrame({"x": cells * 12})
    frame["y"] = np.random.default_rng(0).normal(size=len(frame)).round(2)
    options = ReadOptions(gap_words=gap_words, types=types)
    return build_problem(
        read_text("made.csv", frame.to_csv(index=False), options), Setup(target="y")
    )


def column(cells):
    return pd.DataFrame({"x": pd.Series(cells, dtype=object)})


def test_every_encoder_step_and_function_is_carried_or_refused():
    assert sorted([*FEATURE_WRITERS, *REFUSED_ENCODERS]) == sorted(ENCODERS)
    assert set(STEP_WRITERS) == {
        kind for kind, step in STEPS.items() if issubclass(step, ColumnStep)
    }
    assert set(FUNCTION_WRITERS) == set(FUNCTIONS)
    assert set(TERM_WRITERS) == {"column", "flags", "call", "negate", "chain"}


# What training saw, and the text that the table holds.
TEXT_COLUMNS = {
    "numbers": (
        ["1.5", "2000", "-3"],
        ["7", " 2.5 ", "", " ", None, "n/a", "#DIV/0!", "1e3", "inf"],
    ),
    "money": (["$1,200.50", "$3.10"], ["$1,200.50", "(45)", "-$5", "12,345,678.5", "€ 7"]),
    "decimal commas": (["1,5", "2.000,25", "3,75"], ["1,5", "1.200", "1.234.567,5", "0,125"]),
    "percentages": (["28%", "5%", "71.5%"], ["28%", "30", "4.5 %"]),
    "units": (["74 bhp", "90.5 bhp", "120 bhp"], ["74 bhp", "80BHP", "55 kW", "60", "bhp", None]),
    "areas": (["74 m²", "90 m²", "120 m²"], ["74 m²", "80 sq. m", "81 m2", "700 sqft"]),
    "flags": (["0", "1"], ["TRUE", "false", "WAHR", "Faux", "ЛОЖЬ", "1", ""]),
    "dates": (
        ["2020-02-29 10:30", "1999-12-31 08:00", "2024-07-04 23:59"],
        [
            *("2024-02-29", "1900-03-01T07:05:09", "2000-12-31 23:59:59.25+02:00", "1969-12-31"),
            *("2024/1/5 1:02 PM", "2024-03-10 12:15 am", "2024-05", "", None, "unknown"),
        ],
    ),
    "dotted halves": (
        ["2020-02-29 10:30", "1999-12-31 08:00"],
        ["2024-03-10 10:30 p.m.", "2024-03-10 1:05 p. m.", "2024-03-10 12:15 a.m."],
    ),
    "day first": (["31/01/2020", "15/06/2021"], ["01/02/2024", "28.2.99", "13-12-05 08:00"]),
    "month first": (["01/31/2020", "06/15/2021"], ["01/02/2024", "2/28/99", "2024-01-02"]),
    "words": (
        ["New York", "Straße", "ÉTÉ", "Йошкар-Ола", "\uff21\uff22", "it's", "ΟΔΟΣ", "東京", ""],
        [
            *(" new   YORK\t", "New\xa0York", "new\r\nyork", "STRASSE", "été", "e\u0301te\u0301"),
            *("ЙОШКАР-ОЛА", "ab", "\uff21\uff22", "IT’S", "οδος", "東京", "ete", "new", "", None),
        ],
    ),
    "codes": (["007", "012", "A1", "1.50"], ["7", "7.0", "012", "a1", "1.5", "8", "", "0"]),
    "a word for none": (["None", "Some", "Many"], [None, "", "some"]),
}


@pytest.mark.parametrize("name", TEXT_COLUMNS)
def test_text_is_read_as_the_model_reads_it(database, name):
    seen, cells = TEXT_COLUMNS[name]
    types = {"x": "category"} if name == "codes" else {}
    assert_same_features(database, problem_with(seen, **types), column(cells))


# What training saw, a type for the column, its values, and how a file would have them.
TYPED_COLUMNS = [
    (["007", "012", "100"], "INTEGER", [7, 100, 5, None], ["007", "100", "5", ""]),
    (["007", "012", "100"], "DOUBLE PRECISION", [7.0, 12.0, None], ["007", "012", ""]),
    (["TRUE", "FALSE"], "BOOLEAN", [True, False, None], ["TRUE", "FALSE", ""]),
    (["Yes", "No"], "BOOLEAN", [True, False, None], ["Yes", "No", ""]),
    (["0", "1"], "BOOLEAN", [True, False, None], ["1", "0", ""]),
    (["1,5", "2.000,25"], "NUMERIC(9, 3)", [1.234, 1200.5], ["1,234", "1200,5"]),
    (["0.1", "0.3"], "REAL", [0.1, 0.7], ["0.1", "0.7"]),
    (["31/01/2020", "15/06/2021"], "DATE", ["2024-02-01", None], ["01/02/2024", ""]),
    (["2020-01-01 10:30", "2021-03-04 08:00"], "TIMESTAMP", *[["2024-02-01 13:30:05"]] * 2),
]


@pytest.mark.parametrize(("seen", "sql_type", "values", "texts"), TYPED_COLUMNS)
def test_typed_columns_are_read_as_their_text_would_be(database, seen, sql_type, values, texts):
    problem = problem_with(seen)
    assert_same_features(database, problem, column(values), as_file=column(texts), x=sql_type)


def test_a_formula_reads_a_typeset_minus_and_yen(database):
    frame = pd.DataFrame({"x": ["a|5", "b|7", "c|9"] * 12, "y": np.arange(36.0)})
    step = formula_step("amount", 'VALUE(TEXTAFTER([x], "|"))', table_of(frame))
    assert_same_features(database, problem_of(frame, steps=(step,)), column(["a|−5", "b|¥7"]))


def test_the_users_gap_words_are_gaps(database):
    problem = problem_with(["1", "5", "-999"], gap_words=("-999", "x9"))
    assert_same_features(database, problem, column(["-999", "X9", "2"]))
    assert_same_features(database, problem, pd.DataFrame({"x": [-999.0, 2.0]}))


@cache
def linear_run():
    return train(mixed_frame(80), LINEAR)


def test_digits_that_the_query_cannot_read_give_no_prediction(database):
    frame = mixed_frame(6).astype({"a": str})
    frame.loc[0:1, "a"] = ["1,5", "USD 12"]
    frame.loc[2:4, "day"] = ["5 Jan 2022", "2022-02-30", "45044"]
    found = scored(database, exact_query(linear_run(), database.dialect, "data").text, frame)
    assert found.prediction.isna().tolist() == [True] * 5 + [False]
    assert found.probability_yes.isna().tolist() == [True] * 5 + [False]


@cache
def many_categories():
    draws = np.random.default_rng(0)
    shop = draws.integers(90, size=2500)
    kind = draws.integers(np.where(draws.random(2500) < 0.1, 70, 3))
    effect = draws.normal(size=(90, 70))[shop, kind] + draws.normal(size=90)[shop]
    frame = pd.DataFrame(
        {"shop": [f"s{each}" for each in shop], "kind": [f"k{each}" for each in kind]}
    )
    frame.loc[::50, "shop"] = ""
    return frame[:200].copy(), problem_of(frame.assign(y=effect.round(2)), folds=1)


def test_many_categories_and_their_pairs_are_looked_up(database):
    frame, problem = many_categories()
    assert any(encoder.partners for encoder in problem.inputs)
    frame.loc[1:4, "shop"] = ["new", None, "#N/A", "S7"]
    frame.loc[4:6, "kind"] = ["new", None, ""]
    assert_same_features(database, problem, frame)


@cache
def every_step():
    frame, steps = frame_and_steps()
    return frame, problem_of(frame, steps=steps)


def test_every_step_is_carried_and_removes_no_row(database):
    frame, problem = every_step()
    assert len(problem.rows) < len(frame)
    assert_same_features(database, problem, frame.assign(zip=frame.zip.astype(int)))


FORMULAS = [
    "[n] / [m] + [n] ^ [m] - ([n] > 0) / (([m] > 0) + 1 + ([n] < 9))",
    "ROUND([n], 2) + ROUND([n] * 100, -1) + MAX([n], [m], 1)",
    "[n] + 0.2 = 0.3",
    '[n] & "|" & [d] & "|" & ([n] > [m])',
    'IF([n], [d] + [m], "")',
    'IF([t] = "", "none", IF([t] <> "été À b", RIGHT([t], [m]), LOWER([t])))',
    '([d] >= "2024-01-01") + ([d] - "2020-01-01") + WEEKDAY([d], 3)',
    "DAYS([d], DATE(2000, [m], [n]))",
    'MIN([d], "2021-05-05")',
    'CONTAINS([t], "É") + LEN([t]) * 10',
    'TEXTAFTER([t], "à", -1) & TEXTBEFORE([t], " ", 2)',
    'VALUE(TEXTAFTER([t], "x", -2)) ',
    'VALUE(TEXTAFTER([t], "X", -1), ",")',
    "OR([n] > 1, [m] > 1) + 2 * AND([n] > 1, [m] > 1)",
]
STEP_CELLS = pd.DataFrame(
    {
        "n": [1.005, -2.5, 0, np.nan, 0.1, 1234567, 3, -8],
        "m": [2, 3, 0, 5, np.nan, -1, 14, 0.5],
        "t": ["Été à b", "a à b À c d", "", "1x2,5", "x$1,200", "ax1.5", "é", "5--2024-01-31--z"],
        "d": [
            "2024-02-29",
            "1999-12-31 18:30:00",
            "",
            *["2020-01-01", "2021-06-15"] * 2,
            "1950-03-01",
        ],
    }
)


@cache
def made_columns():
    table = table_of(pd.concat([STEP_CELLS] * 3))
    steps = [formula_step(f"f{at}", text, table) for at, text in enumerate(FORMULAS)]
    steps += [split_step(part, "t", " ", part, table) for part in ("first", "last", "rest")]
    steps += [
        SplitColumn(name="nth", column="t", separator="--", part="nth", position=2, holds="date"),
        merge_step("t", ["ÉTÉ à b", ""], "it's merged", table),
    ]
    sources = tuple(learn_source(each) for each in table.columns)
    pipeline = Pipeline(inputs=(), steps=tuple(steps), sources=sources)
    return pipeline, pipeline.made_columns(STEP_CELLS, CellRules(), "", notices=[])


def test_formulas_and_splits_give_what_they_do_in_python(database):
    pipeline, expected = made_columns()
    query = Query(database.dialect)
    matrix = Matrix(query, pipeline, CellRules())
    added = {f"made_{name}": matrix.computed(name).sql for name in expected}
    found = scored(database, write_select(query, added, table=["data"]), STEP_CELLS)
    for name, cells in expected.items():
        made = found[f"made_{name}"]
        if cells.dtype == object:
            assert made.fillna("").tolist() == cells.tolist(), name
        else:
            values = days_in_cells(cells) if holds_dates(cells) else cells
            np.testing.assert_allclose(made.astype(float), values, rtol=1e-13, err_msg=name)
