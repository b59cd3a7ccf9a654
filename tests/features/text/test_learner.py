"""Free text as an input: it learns what the words tell, and nothing that they do not."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from tests.features.text.reviews import FILLERS, random_words, reviews
from tests.making import LINEAR, TREE, problem_of, train
from workbench.engine.core.scope import Cancelled, Stop, scoped
from workbench.features.text import fitting, term_matrix
from workbench.features.text.word_model import PENALTY, solve_ridge
from workbench.model.export.export import pickle_bytes
from workbench.runtime.encoders.registry import inputs_from_records, inputs_to_records

# Fillers, a word for each of two classes, and what stands between words.
SCRIPTS = {
    "French": ("été très déjà là où ça même après", "déçu", "ravie", " "),
    "Russian": ("это был наш заказ вчера очень товар пришёл", "УЖАСНО", "отлично", " "),
    "Arabic": ("هذا كان طلب أمس جدا منتج وصل اليوم", "سيئ", "رائع", " "),
    "Hindi": ("यह था हमारा सामान कल बहुत आया आज", "कमी", "कामी", " "),
    "Thai": ("อาหาร ร้าน วันนี้ มาก เรา สั่ง กิน ที่", "แย่", "อร่อย", ""),
    "Chinese": ("这个 东西 昨天 我们 收到 非常 衣服 真的", "不好", "好不", ""),
    "Japanese": ("これは 昨日 とても カメラ 届いた 私の 商品 です", "最悪", "最高", ""),
    "emoji": ("🙂 🚚 📦 👗 🛒 ⏰ 💬 🏠", "👎", "👍🏽", ""),
}


def encoder_of(frame, **setup):
    return problem_of(frame, **setup).inputs[0]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_telling_word_is_found_in_any_script(script):
    fillers, *telling, space = SCRIPTS[script]
    draws = np.random.default_rng(0)
    y = draws.integers(0, 2, 150)
    words = [[*draws.choice(fillers.split(), 6), telling[label]] for label in y]
    texts = [space.join(draws.permutation(text)) for text in words]
    problem = problem_of(pd.DataFrame({"said": texts, "y": y}))
    assert problem.table.column("said").type == "text"
    assert roc_auc_score(y, problem.data.X[:, 0]) > 0.95


@pytest.mark.parametrize(
    ("classes", "scores"),
    [
        (0, ["word score"]),
        (2, ["words for good"]),
        (3, ["words for bad", "words for good", "words for so-so"]),
    ],
)
def test_held_out_rows_get_the_features_that_new_rows_would(classes, scores):
    frame = reviews(classes=classes)
    frame.loc[::20, "review"] = ""
    problem = problem_of(frame)
    data = problem.data
    names = [f"review ({part})" for part in (*scores, "length in words")]
    assert [feature.name for feature in data.features] == names
    split = data.outer(0)
    rows = data.rows_of(0)
    (encoder,) = data.split_encoders(split)
    expected = np.column_stack(encoder.encode(frame.review.to_numpy()[rows]))
    assert data.for_split(split).X[rows] == pytest.approx(expected, abs=1e-12)
    assert expected[:, 0].std() > 0


def test_a_text_and_its_copies_are_scored_without_their_own_answers():
    frame = reviews(classes=0)
    frame = pd.concat([frame, frame[:1], frame[:1]], ignore_index=True)
    copies = [0, 240, 241]
    before = problem_of(frame).data.X[:, 0]
    frame.loc[copies, "y"] += 20
    after = problem_of(frame).data.X[:, 0]
    assert (after[copies] == before[copies]).all()
    assert (after != before).mean() > 0.7


def test_a_stock_phrase_is_learned_although_no_other_text_has_its_words():
    draws = np.random.default_rng(0)
    phrases = [" ".join(word + letter for letter in "abcdefg") for word in FILLERS]
    chosen = draws.integers(0, len(phrases), 1_000)
    frame = pd.DataFrame({"reason": np.array(phrases)[chosen], "y": chosen % 2})
    problem = problem_of(frame)
    assert problem.inputs[0].kind == "text"
    assert roc_auc_score(frame.y, problem.data.X[:, 0]) > 0.95


def test_random_words_score_at_chance_and_leave_other_columns_alone():
    draws = np.random.default_rng(0)
    frame = pd.DataFrame({"noise": random_words(draws, 600), "y": draws.integers(0, 2, 600)})
    run = train(frame, TREE)
    assert run.problem.inputs[0].terms == ()
    assert run.result.scores["auc"] == pytest.approx(0.5, abs=0.06)

    frame["x"] = frame.y + draws.normal(size=600).round(2)
    with_words = train(frame, LINEAR).result.scores["auc"]
    without = train(frame, LINEAR, roles={"noise": "ignored"}).result.scores["auc"]
    assert with_words == pytest.approx(without, abs=0.005)


def test_rare_words_and_long_numbers_stay_out_of_the_vocabulary():
    frame = reviews()
    frame.loc[:1, "review"] += " zebedee zebedee zebedee"
    frame.loc[2:7, "review"] = "sent by quillon to all"
    frame.loc[8:30, "review"] += " 5550123456"
    frame.loc[31:33, "review"] += " xylo"
    terms = encoder_of(frame).terms
    assert {"lovely", "xylo", "#" * 10} <= set(terms)
    assert not [term for term in terms if "zebe" in term or "quil" in term or "555" in term]


def test_the_vocabulary_is_bounded_and_keeps_the_words_of_its_pairs(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_FITTED_WEIGHTS", 3 * 70)
    frame = reviews(classes=3, seed=1)
    terms = encoder_of(frame.assign(review="dear shop " + frame.review)).terms
    assert len(terms) == 70
    pairs = [term.split() for term in terms if " " in term]
    assert pairs
    assert {word for pair in pairs for word in pair} <= set(terms)


def test_many_classes_keep_only_the_heaviest_weights(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_KEPT_WEIGHTS", 30)
    encoder = encoder_of(reviews(classes=3, seed=6))
    assert 25 < len(encoder.kept_weights) <= 30
    scores = encoder.encode(np.array(["awful", "lovely", "passable"], dtype=object))[:3]
    assert np.argmax(scores, axis=0).tolist() == [0, 1, 2]


def test_heavy_rows_decide_what_a_word_means():
    contrary = reviews(400, seed=2)
    contrary["y"] = contrary.y.map({"good": "bad", "bad": "good"})
    frame = pd.concat([reviews(150).assign(weight=50), contrary.assign(weight=1)])
    lovely = np.array(["lovely"], dtype=object)
    assert encoder_of(frame, weight="weight").encode(lovely)[0] > 0
    assert encoder_of(frame).encode(lovely)[0] < 0


def test_texts_are_cut_once_for_all_folds_and_stop_is_heard_meanwhile(monkeypatch):
    stop = Stop()
    cuts = []
    candidate_terms = term_matrix.candidate_terms

    def counted_cut(texts, row_counts):
        cuts.append(len(texts))
        stop.cancel()
        return candidate_terms(texts, row_counts)

    monkeypatch.setattr(term_matrix, "candidate_terms", counted_cut)
    with scoped(stop=stop), pytest.raises(Cancelled):
        problem_of(reviews(seed=5))
    train(reviews(seed=5), LINEAR)
    assert cuts == [240, 240]


def test_the_solver_agrees_with_scikit_learn():
    draws = np.random.default_rng(0)
    X = np.maximum(draws.normal(-0.5, 0.6, (60, 20)), 0)
    targets = draws.normal(size=(60, 2))
    weights = draws.uniform(0.5, 2, 60)
    scales = draws.uniform(0.5, 2, (20, 2))
    solution = solve_ridge(sparse.csr_array(X), targets, weights, scales, lambda: None)
    for found, target, scale in zip(solution.T, targets.T, scales.T, strict=True):
        ridge = Ridge(PENALTY, fit_intercept=False).fit(X * scale, target, weights)
        assert found == pytest.approx(ridge.coef_ * scale, abs=0.01)


def test_an_export_reads_any_new_text_and_says_that_it_holds_words():
    model = pickle.loads(pickle_bytes(train(reviews(), LINEAR, folds=1)))
    assert model.metadata["contains_training_words"]
    new = pd.DataFrame({"review": ["so LOVELY", "Awful!", None, "", 7, "unheard of " * 100_000]})
    assert model.predict(new)[:2].tolist() == ["good", "bad"]
    assert np.isfinite(model.predict_proba(new)).all()
    assert model.predict(new[:0]).shape == (0,)


def test_a_record_whose_terms_do_not_fit_its_weights_is_refused():
    (record,) = inputs_to_records(problem_of(reviews()).inputs)
    with pytest.raises(ValueError, match="do not fit their weights"):
        inputs_from_records([record | {"terms": record["terms"][:5]}])
