"""The Words view of the Explain tab."""

from tests.features.text.reviews import reviews
from tests.making import LINEAR, mixed_frame
from tests.ui.driving import cells, choose, open_csv, panel, settle, train


def test_a_click_on_a_word_selects_its_rows_and_shows_their_texts(window, tmp_path):
    frame = reviews(classes=3)
    frame["review"] += " <b>"
    open_csv(window, frame, tmp_path / "reviews.csv")
    train(window, LINEAR)
    explain = panel(window, "explain")
    explain.shown.buttons["words"].click()
    settle(window)
    words = explain.words
    choose(window, words.outcome, 1)
    holders = frame.index[frame.review.str.contains("lovely")].tolist()
    assert cells(words.raising)[0] == ["lovely", "1.00", str(len(holders)), "100%"]

    words.raising.selectRow(0)
    settle(window)
    assert window.session.rows.tolist() == holders
    words.next.click()
    settle(window)
    assert words.text.toPlainText() == frame.review[holders[1]]

    open_csv(window, mixed_frame(), tmp_path / "numbers.csv")
    train(window, LINEAR)
    assert panel(window, "explain").shown.buttons["words"].isHidden()
