from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sqlglot

from tests.making import LINEAR, TREE, block, frame_of, mixed_frame, problem_of, table_of
from tests.model.export.every_step import frame_and_steps
from tests.model.export.sql.comparing import assert_same_answers, matrix, scored, train
from workbench.data.new_steps import formula_step
from workbench.data.reading.tables import read_text
from workbench.data.table import ReadOptions
from workbench.evaluation.fits import Cache
from workbench.model.design.design_json import design_from_record
from workbench.model.export.sql import answers, trees
from workbench.model.export.sql.dialects import DIALECTS
from workbench.model.export.sql.export import exact_query
from workbench.model.export.sql.names import table_parts
from workbench.model.export.sql.query import Query, SqlRefusal
from workbench.model.export.sql.refusals import check_columns
from workbench.model.problem.building import build_problem
from workbench.model.problem.setup import Setup
from workbench.model.training.training import Training
from workbench.runtime.errors import UserError
from workbench.runtime.nodes.trees import answer_node

SQLITE = DIALECTS["sqlite"]
ODD_TEXTS = [
    "it's",
    'say "hi"',
    "back\\",
    "a -- b */ /*",
    "two\nlines; DROP TABLE data",
    "v_1 _a %s",
]


@cache
def odd_run():
    draws = np.random.default_rng(0)
    names = [*ODD_TEXTS, "v_2", "own_row", "value", "select", "é" * 40]
    frame = pd.DataFrame({name: draws.choice(ODD_TEXTS, 90) for name in names})
    written = frame.assign(y=draws.choice(ODD_TEXTS, 90)).to_csv(index=False)
    table = read_text("made.csv", written, ReadOptions(separator=",", header_row=1))
    problem = build_problem(table, Setup(target="y", folds=1))
    run = Training(problem, design_from_record(LINEAR), Cache()).run()
    return frame.set_axis(problem.input_names, axis=1), run


@cache
def plain_run():
    return train(mixed_frame(80), block("voting", LINEAR, TREE))


def test_names_categories_and_classes_stay_text(database):
    frame, run = odd_run()
    found = scored(database, exact_query(run, database.dialect, "data").text, frame)
    added = ["prediction", *(f"probability_{name}" for name in run.problem.class_names)]
    assert list(found.columns[frame.shape[1] :]) == added
    assert found.iloc[:, : frame.shape[1]].to_numpy().tolist() == frame.to_numpy().tolist()
    assert_same_answers(found, run.problem, answer_node(run.model, matrix(run.problem, frame)))


def test_columns_that_training_never_saw_come_through_whatever_their_names(database):
    run = plain_run()
    frame = mixed_frame(20).drop(columns="y")
    frame = frame.assign(**dict.fromkeys(["v_1", "v_9", "own_row", "step_1", "copies", "json"], 5))
    found = scored(database, exact_query(run, database.dialect, "data").text, frame)
    assert list(found) == [*frame, "prediction", "probability_no", "probability_yes"]
    assert_same_answers(found, run.problem, answer_node(run.model, matrix(run.problem, frame)))


@pytest.mark.parametrize("view", ["step_1", 'a "b"; --'])
def test_a_view_in_a_schema_is_scored_and_the_query_can_be_a_view(database, view):
    schema = "public" if database.dialect.id == "postgres" else "main"
    name = f'{schema}."{view.replace(chr(34), chr(34) * 2)}"'
    database.load(mixed_frame(9), table="beneath")
    database.connection.execute(f"CREATE VIEW {name} AS SELECT * FROM beneath")
    text = exact_query(plain_run(), database.dialect, name).text
    database.connection.execute(f"CREATE VIEW answers AS {text}")
    count = database.run("SELECT COUNT(prediction) FROM answers").iloc[0, 0]
    database.connection.execute("DROP VIEW answers")
    database.connection.execute(f"DROP VIEW {name}")
    database.connection.execute("DROP TABLE beneath")
    assert count == 9


def test_a_column_with_an_added_name_is_renamed_as_predict_does(database):
    frame = mixed_frame(60, classes=0).rename(columns={"a": "prediction"})
    run = train(frame, TREE)
    database.load(frame.drop(columns="y"))
    found = database.run(exact_query(run, database.dialect, "data").text)
    assert list(found) == ["prediction_input", "b", "colour", "day", "prediction"]
    assert sorted(found.prediction_input) == sorted(frame.prediction)


def test_postgres_thinks_the_query_too_cheap_to_compile(postgres):
    postgres.load(mixed_frame(9))
    text = exact_query(plain_run(), postgres.dialect, "data").text
    plan = postgres.run(f"EXPLAIN (FORMAT JSON) {text}").iloc[0, 0][0]["Plan"]
    assert plan["Total Cost"] / plan["Plan Rows"] < 0.1


def test_a_wide_model_stays_within_the_limits_on_columns(postgres):
    draws = np.random.default_rng(0)
    frame = frame_of(draws.normal(size=(30, 600)).round(1), draws.normal(size=30))
    run = train(frame, LINEAR)
    found = scored(postgres, exact_query(run, postgres.dialect, "data").text, frame)
    assert_same_answers(found, run.problem, answer_node(run.model, matrix(run.problem, frame)))


@cache
def stepped_run():
    frame, steps = frame_and_steps()
    return train(frame, LINEAR, steps=steps)


@pytest.mark.parametrize("name", [name for name, each in DIALECTS.items() if not each.is_tested])
def test_an_untried_dialect_says_so_and_parses_as_one_select(name):
    dialect = replace(DIALECTS[name], most_stages=150)
    text = exact_query(stepped_run(), dialect, "sales.data").text
    (statement,) = sqlglot.parse(text, read=name)
    assert statement.key == "select"
    assert "untried" in text


@pytest.mark.parametrize(("name", "shape"), [("postgres", "joined"), ("duckdb", "starred")])
def test_the_shapes_of_untried_dialects_work_where_they_can_be_run(request, name, shape):
    database = request.getfixturevalue(name)
    run = plain_run()
    frame = mixed_frame(20)
    text = exact_query(run, replace(database.dialect, shape=shape), "data").text
    found = scored(database, text, frame)
    assert list(found) == [*frame, "prediction", "probability_no", "probability_yes"]
    assert_same_answers(found, run.problem, answer_node(run.model, matrix(run.problem, frame)))


@pytest.mark.parametrize(
    ("table", "parts"),
    [("a.b", ["a", "b"]), ("my table", ["my table"]), ('[a b]."c.""d"', ["a b", 'c."d'])],
)
def test_a_tables_name_has_parts(table, parts):
    assert table_parts(table) == parts


@pytest.mark.parametrize("table", ["", "a..b", "a.", "a.b.c.d"])
def test_a_malformed_table_is_refused(table):
    with pytest.raises(UserError, match="not a table's name"):
        table_parts(table)


@pytest.mark.parametrize(
    ("names", "refusing", "taking"),
    [
        (["Age", "age"], "sqlite", "postgres"),
        (["x" * 63 + "a", "x" * 63 + "b"], "postgres", "duckdb"),
    ],
)
def test_names_that_a_database_takes_for_one_are_refused(names, refusing, taking):
    run = train(mixed_frame(60).rename(columns=dict(zip("ab", names, strict=True))), LINEAR)
    with pytest.raises(UserError, match=f"cannot tell the column '{names[0]}' from"):
        exact_query(run, DIALECTS[refusing], "data")
    assert exact_query(run, DIALECTS[taking], "data").rows_compared == 60


def test_a_block_that_sql_cannot_carry_is_named_unless_it_has_no_say():
    neighbours = block("knn") | {"name": "Lookalikes"}
    run = train(mixed_frame(60), block("voting", TREE, neighbours))
    with pytest.raises(SqlRefusal, match="the block 'Lookalikes'"):
        exact_query(run, SQLITE, "data")
    silenced = replace(run, model=replace(run.model, weights=np.array([1.0, 0.0])))
    assert exact_query(silenced, SQLITE, "data").rows_compared == 60


def test_a_column_that_sql_cannot_carry_is_named():
    frame = mixed_frame(60)
    steps = (formula_step("late", '[colour] > "m"', table_of(frame)),)
    with pytest.raises(SqlRefusal, match=r"the column 'late'.*orders text"):
        check_columns(problem_of(frame, steps=steps), SQLITE)
    frame["start"] = [f"{8 + row % 9}:{10 + row % 50}:00" for row in range(60)]
    with pytest.raises(SqlRefusal, match=r"the column 'start'.*times of day"):
        check_columns(problem_of(frame), SQLITE)
    with pytest.raises(SqlRefusal, match="NUL"):
        Query(SQLITE).text("a\0b")


def test_a_large_forest_is_refused_by_name_before_a_tree_is_written(monkeypatch):
    run = train(mixed_frame(200), block("voting", LINEAR, block("random_forest", n_estimators=40)))
    monkeypatch.delattr(trees, "_TreeWriter")
    with pytest.raises(SqlRefusal, match=r"the block 'Random forest': the limit is 0\.03 MB"):
        exact_query(run, replace(SQLITE, most_bytes=30_000), "data")


def test_a_query_that_predicts_differently_is_refused(monkeypatch):
    monkeypatch.setitem(answers.LINK_WRITERS, "probability", answers.from_scores)
    with pytest.raises(SqlRefusal, match="predicted differently"):
        exact_query(plain_run(), DIALECTS["postgres"], "data")


def test_a_column_that_the_query_misreads_is_named():
    frame = mixed_frame(60)
    frame["fee"] = [f"USD {row % 7}" + " flat"[: row % 2 * 5] for row in range(60)]
    steps = (formula_step("amount", "VALUE([fee])", table_of(frame)),)
    with pytest.raises(SqlRefusal, match="the column 'amount'"):
        exact_query(train(frame, LINEAR, steps=steps), SQLITE, "data")
