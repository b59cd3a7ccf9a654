import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.model.insight.results.confusion import confusion_table, without_shared_beginning


def test_counts_and_shares_are_scikit_learns(four_classes):
    confusion = confusion_table(four_classes)
    y = four_classes.y
    labels = four_classes.result.answer.labels
    assert np.array_equal(confusion.counts, confusion_matrix(y, labels))
    assert confusion.shares == pytest.approx(confusion_matrix(y, labels, normalize="true"))


def test_a_cell_gives_table_rows_of_its_class_with_the_worst_first(four_classes):
    run = four_classes
    confusion = confusion_table(run)
    rows = confusion.rows_in(actual=1, predicted=2)
    assert len(rows) == confusion.counts[1, 2] > 1
    assert set(run.problem.table.column("y").texts(rows)) == {"b"}
    chance = dict(zip(run.problem.rows[run.rows], run.result.answer.values[:, 1], strict=True))
    assert [chance[row] for row in rows] == sorted(chance[row] for row in rows)
    assert len(confusion.rows_in(actual=1, predicted=None)) == confusion.counts[1].sum()


def test_unanswered_rows_have_a_column_of_their_own():
    run = train(mixed_frame(), block("voting", LINEAR, TREE, rule="unanimous"))
    confusion = confusion_table(run)
    unanswered = run.result.answer.labels < 0
    assert len(confusion.prediction_names) == 3
    assert confusion.counts[:, 2].sum() == unanswered.sum() > 0
    assert set(confusion.rows_in(actual=0, predicted=2)) == set(run.rows[unanswered & (run.y == 0)])


def test_the_mix_ups_are_the_wrong_cells_with_the_commonest_first(four_classes):
    confusion = confusion_table(four_classes)
    sizes = [cell.rows for cell in confusion.mix_ups]
    assert sizes == sorted(sizes, reverse=True)
    assert sum(sizes) == (four_classes.result.answer.labels != four_classes.y).sum()
    assert sizes == [confusion.counts[cell.actual, cell.predicted] for cell in confusion.mix_ups]


def test_only_a_long_shared_beginning_is_left_off_the_names():
    long_names = ["Customer segment 101", "Customer segment 102"]
    assert without_shared_beginning(long_names) == ["…101", "…102"]
    assert without_shared_beginning(["Type 1", "Type 2"]) == ["Type 1", "Type 2"]
