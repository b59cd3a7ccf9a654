"""What cards, and the note beneath them, say of a model of counts."""

from tests.making import block, mixed_frame
from tests.ui.driving import settle, train
from workbench.model.problem.tasks import NUMBERS


def test_the_loss_that_an_exposure_chose_and_its_score_are_named(open_frame):
    frame = mixed_frame(classes=0)
    window = open_frame(frame.assign(years=1 + frame.index % 3, y=frame.y.abs().round()))
    window.session.edit_setup("Choose", target="y", task=NUMBERS, exposure="years", folds=2)
    settle(window)
    train(window, block("gradient_boosting", n_estimators=3))
    cards = window.designer.view.cards
    assert cards.summary(cards.layout.cards[0]).endswith("Poisson loss")
    assert window.designer.footnote.text() == "Scores are held-out Poisson deviance"
