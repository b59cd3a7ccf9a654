"""The words that matter, and a text in the other views."""

import numpy as np
import pytest

from tests.features.text.reviews import random_words, reviews
from tests.making import LINEAR, train
from workbench.model.insight.explain.account import account_for
from workbench.model.insight.explain.weighed_text import weigh_text
from workbench.model.insight.explain.words import word_lists, word_scores
from workbench.model.insight.inside.plane import plane_of
from workbench.model.insight.inside.telling_columns import telling_columns
from workbench.model.report.report import report_html


@pytest.mark.parametrize(("positive", "raising"), [("good", "lovely"), ("bad", "awful")])
def test_the_lists_follow_the_positive_class_and_count_trained_rows(positive, raising):
    frame = reviews()
    frame.loc[:9, "y"] = None
    (lists,) = word_lists(train(frame, LINEAR, folds=1, positive=positive), "review")
    word = lists.raising[0]
    assert {word.text, lists.lowering[0].text} == {"lovely", "awful"}
    assert word.text == raising
    holders = frame[10:][frame.review[10:].str.contains(raising)]
    assert word.table_rows.tolist() == holders.index.tolist()
    assert word.mean == 1
    assert lists.overall_mean == pytest.approx((frame.y[10:] == positive).mean())


def test_each_of_several_classes_has_its_words_and_a_number_has_means():
    by_class = word_lists(train(reviews(classes=3), LINEAR, folds=1), "review")
    tops = {lists.outcome.name: lists.raising[0].text for lists in by_class}
    assert tops == {"bad": "awful", "good": "lovely", "so-so": "passable"}

    frame = reviews(classes=0)
    (lists,) = word_lists(train(frame, LINEAR, folds=1), "review")
    assert lists.raising[0].mean == pytest.approx(frame.y[frame.review.str.contains("lov")].mean())


def test_a_rows_pieces_are_its_text_and_sum_to_its_score():
    frame = reviews()
    texts = ["LOVELY, lovely…  bak\nbom didn\u2019t 质量很好 awful-ish ❤️ ½", "", "-"]
    frame.loc[:2, "review"] = texts
    run = train(frame, LINEAR, folds=1)
    scores = run.problem.inputs[0].encode(np.array(texts, dtype=object))[0]
    (outcome,) = word_scores(run)
    for row, text in enumerate(texts):
        pieces = weigh_text(run, "review", outcome, row).pieces
        assert "".join(piece.text for piece in pieces) == run.problem.table.columns[0].text(row)
        assert sum(piece.weight for piece in pieces) == pytest.approx(outcome.sign * scores[row])
        assert bool(pieces) == bool(text)


def test_what_if_the_text_were_another():
    run = train(reviews(), LINEAR, folds=1)
    says = [account_for(run, 0, {"review": text}).says[0] for text in ("Lovely!", "so AWFUL")]
    assert says == ["good", "bad"]


def test_a_map_lays_a_text_out_by_its_score():
    problem = train(reviews(), LINEAR, folds=1).problem
    plane = plane_of(problem, telling_columns(problem))
    assert plane.across.axis.title == "review (words for good)"
    assert plane.X[:, 0] == pytest.approx(plane.across.values)


def test_the_report_lists_words_and_says_when_they_tell_nothing():
    frame = reviews().rename(columns={"review": "<i>"})
    frame["noise"] = random_words(np.random.default_rng(1), len(frame))
    page = report_html(train(frame, LINEAR, folds=1))
    assert f"<td>lovely</td><td>{frame['<i>'].str.contains('lovely').sum()}</td>" in page
    assert page.count("no more than chance") == 1
    assert "<i>" not in page


def test_terms_are_shown_as_people_write_them():
    frame = reviews()
    phones = "call " + (5_550_000 + frame.index).astype(str)
    frame["review"] = frame.review.str.replace("awful", "很差").where(frame.y == "bad", phones)
    (lists,) = word_lists(train(frame, LINEAR, folds=1, positive="good"), "review")
    assert {word.text for word in lists.raising} == {"call", "(7 digits)", "call (7 digits)"}
    assert "很差" in [word.text for word in lists.lowering[:3]]


def test_digits_within_a_word_are_named_too():
    frame = reviews()
    prices = (10 + frame.index % 90).astype(str) + "p"
    frame["review"] = [
        text.replace("lovely", price) for text, price in zip(frame.review, prices, strict=True)
    ]
    (lists,) = word_lists(train(frame, LINEAR, folds=1, positive="good"), "review")
    assert lists.raising[0].text == "(2 digits)p"
