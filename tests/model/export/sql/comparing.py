"""What a query gives in a database, beside what the runtime gives."""

import numpy as np

from tests.making import train as train_in_folds
from workbench.model.export.sql.query import Query
from workbench.model.export.sql.scoring import class_labels, matrix_inputs, write_scoring
from workbench.model.export.sql.statement import write_select
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.nodes.trees import answer_node
from workbench.runtime.pipeline import features_of


def train(frame, record, **setup):
    return train_in_folds(frame, record, folds=1, **setup)


def scored(database, text, frame, **types):
    """In the frame's order, which a database need not keep."""
    database.load(frame.assign(line=range(len(frame))), **types)
    return database.run(text).sort_values("line").drop(columns="line").reset_index(drop=True)


def matrix(problem, frame):
    rules = CellRules(gap_words=problem.table.reading.gap_words)
    return problem.pipeline.transform(frame, rules)[0]


def assert_same_answers(found, problem, answer):
    numbers = found.iloc[:, -answer.values.shape[1] :].to_numpy(dtype=float, na_value=np.nan)
    np.testing.assert_allclose(numbers, answer.values, rtol=1e-9, atol=1e-12)
    if answer.labels is not None:
        labels = np.array([*class_labels(problem), None], dtype=object)[answer.labels]
        predictions = found.prediction.astype(object).where(found.prediction.notna(), None)
        assert predictions.tolist() == labels.tolist()


def assert_same_model(database, model, problem, frame):
    scoring = write_scoring(model, problem, database.dialect, block_titles={})
    found = scored(database, write_select(scoring.query, scoring.added, table=["data"]), frame)
    assert_same_answers(found, problem, answer_node(model, matrix(problem, frame)))


def assert_same_features(database, problem, frame, *, as_file=None, **types):
    """`as_file` holds the same cells as the model would be given them."""
    query = Query(database.dialect)
    added = {f"feature_{at}": each.sql for at, each in enumerate(matrix_inputs(query, problem))}
    found = scored(database, write_select(query, added, table=["data"]), frame, **types)
    expected = matrix(problem, frame if as_file is None else as_file)
    for name, feature, values in zip(added, features_of(problem.inputs), expected.T, strict=True):
        numbers = found[name].to_numpy(dtype=float, na_value=np.nan)
        np.testing.assert_allclose(numbers, values, rtol=1e-13, err_msg=feature.name)
