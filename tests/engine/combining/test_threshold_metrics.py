import numpy as np
import pytest
from sklearn import metrics as theirs

from workbench.engine.combining.combiners.protocol import Evidence
from workbench.engine.combining.combiners.threshold import ThresholdCombiner
from workbench.engine.core.sample import Sample
from workbench.runtime.answer import from_probabilities

SCORERS = {
    None: theirs.accuracy_score,
    "f1": theirs.f1_score,
    "balanced_accuracy": theirs.balanced_accuracy_score,
}


@pytest.mark.parametrize("metric", SCORERS)
def test_no_threshold_has_a_better_weighted_score_than_the_learned_one(metric):
    random = np.random.default_rng(0)
    probability = random.random(200).round(1)
    y = (random.random(200) < probability**3).astype(int)
    weights = random.lognormal(0, 1.5, 200)
    answer = from_probabilities(np.column_stack([1 - probability, probability]))
    evidence = Evidence(Sample(None, y, np.arange(2), weights), [answer])
    learned = ThresholdCombiner(positive=1, threshold=None, metric=metric).learn(evidence)

    def score_at(threshold):
        return SCORERS[metric](y, probability >= threshold, sample_weight=weights)

    assert score_at(learned.threshold) == max(score_at(cut) for cut in np.arange(12) / 10)
