import pytest

from tests.making import LINEAR
from tests.ui.driving import design, train
from workbench.model.training.verdict import Comparison, Standing, Verdict
from workbench.ui.window.headline import Tone, tone_of


def comparison(standing):
    return Comparison(rival="", difference=None, standing=standing) if standing else None


@pytest.mark.parametrize(
    ("against_baseline", "against_member", "tone"),
    [
        (Standing.BETTER, Standing.BETTER, Tone.GOOD),
        (Standing.BETTER, None, Tone.GOOD),
        (Standing.BETTER, Standing.UNCLEAR, Tone.PLAIN),
        (Standing.BETTER, Standing.WORSE, Tone.WARNING),
        (Standing.UNCLEAR, Standing.BETTER, Tone.WARNING),
        (Standing.WORSE, Standing.BETTER, Tone.ERROR),
    ],
)
def test_the_colour_follows_the_answer(against_baseline, against_member, tone):
    verdict = Verdict(
        metric="auc",
        against_baseline=comparison(against_baseline),
        against_best_member=comparison(against_member),
        n_members=2,
    )
    assert tone_of(verdict) == tone


def test_a_good_verdict_does_not_outlast_its_design(window):
    train(window, LINEAR)
    assert window.verdict.property("tone") == Tone.GOOD
    design(window, {"block": "knn"})
    assert window.verdict.property("tone") == Tone.WARNING
