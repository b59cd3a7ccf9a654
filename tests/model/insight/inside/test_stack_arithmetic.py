import numpy as np
import pytest

from tests.making import LINEAR, TREE, block, mixed_frame, train
from workbench.engine.trees.walk import answer_compiled, sum_trees
from workbench.model.insight.inside.stack.inputs import final_inputs
from workbench.model.insight.inside.stack.leaning import alike_pairs, leaning, pushes, response
from workbench.model.insight.inside.stack.linear import formula_of
from workbench.runtime.answer import Answer
from workbench.runtime.nodes.stack import StackNode


def inputs_of(classes, **settings):
    run = train(mixed_frame(classes=classes), block("stacking", LINEAR, TREE, **settings))
    data = run.problem.data
    answers = run.model.member_answers(data.X, sum_trees)
    inputs = final_inputs(run.model, answers, data.X, data.features)
    return inputs, answer_compiled(run.model, data.X).values


def log_odds(probabilities, output):
    logs = np.log(probabilities)
    return logs[:, output] - np.delete(logs, output, axis=1).mean(axis=1)


def said(inputs, output):
    return np.array([answer.values[:, output] for answer in inputs.answers]).T


def test_the_formula_of_a_number_is_the_stacks_answer():
    inputs, expected = inputs_of(classes=0)
    formula = formula_of(inputs, output=0)
    assert formula.constant + said(inputs, 0) @ formula.weights == pytest.approx(expected[:, 0])


@pytest.mark.parametrize("output", [0, 1])
def test_the_formula_of_either_of_two_classes_is_its_log_odds(output):
    inputs, expected = inputs_of(classes=2)
    formula = formula_of(inputs, output)
    scores = formula.constant + said(inputs, output) @ formula.weights
    assert scores == pytest.approx(log_odds(expected, output))


@pytest.mark.parametrize(("classes", "passthrough"), [(2, True), (4, False), (4, True)])
def test_a_weight_is_the_change_in_log_odds_whatever_else_is_read(classes, passthrough):
    inputs, expected = inputs_of(classes, passthrough=passthrough)
    formula = formula_of(inputs, output=1)
    assert formula.score(inputs.matrix) == pytest.approx(log_odds(expected, 1))

    def score_if_the_tree_says(chance):
        values = np.full((len(expected), classes), (1 - chance) / (classes - 1))
        values[:, 1] = chance
        matrix = inputs.matrix.copy()
        matrix[:, inputs.members[1]] = values[:, 1:] if classes == 2 else values
        return log_odds(inputs.final_values(matrix), 1)

    change = score_if_the_tree_says(0.7) - score_if_the_tree_says(0.2)
    assert change == pytest.approx(0.5 * formula.weights[1])


@pytest.mark.parametrize("final", [TREE, block("knn"), block("neural_net", max_iter=5)])
def test_other_final_models_have_no_formula(final):
    inputs, _ = inputs_of(classes=2, final=final)
    assert formula_of(inputs, output=1) is None


def test_passed_columns_are_the_tables_own():
    inputs, _ = inputs_of(classes=0, passthrough=True)
    assert list(inputs.passed) == ["a", "b", "colour", "day"]
    parts = np.concatenate([*inputs.passed.values(), *inputs.members])
    assert parts.tolist() == list(range(inputs.matrix.shape[1]))


class Final:
    def __init__(self, formula):
        self.formula = formula

    def answer(self, X, summer):
        return Answer(self.formula(*X.T)[:, None])


def made_up(formula):
    says = np.random.default_rng(1).normal(size=(3, 2_000, 1))
    stack = StackNode(final=Final(formula), passthrough=False)
    return final_inputs(stack, [Answer(values) for values in says], says[0], features=())


def test_leaning_follows_the_size_of_each_effect():
    inputs = made_up(lambda first, second, third: 3 * first - second)
    assert leaning(inputs) == pytest.approx([0.75, 0.25, 0], abs=0.02)


def test_a_final_model_that_ignores_everything_leans_on_nothing():
    assert leaning(made_up(lambda first, *_: 0 * first + 5)).tolist() == [0, 0, 0]


def test_a_response_traces_the_final_models_own_shape():
    inputs = made_up(lambda first, second, third: first**2 + second)
    curve = response(inputs, member=0, output=0)
    assert curve.answers == pytest.approx(curve.says**2 + inputs.matrix[:, 1].mean())


def test_the_other_classes_share_what_a_member_has_left():
    inputs, _ = inputs_of(classes=4)
    values = inputs.with_member_saying(member=1, output=2, value=0.4)[:, inputs.members[1]]
    assert values[:, 2] == pytest.approx(0.4)
    assert values.sum(axis=1) == pytest.approx(1)


def test_pushes_halve_an_interaction_and_spare_a_member_that_is_ignored():
    inputs = made_up(lambda first, second, third: first * second)
    assert pushes(inputs, np.array([2.0, 3.0, 9.0]), 0) == pytest.approx([3, 3, 0], abs=0.1)


def test_pushes_lead_from_the_mean_to_the_stacks_answer():
    inputs, expected = inputs_of(classes=4, final=TREE, passthrough=True)
    total = expected[:, 3].mean() + pushes(inputs, inputs.matrix[7], output=3).sum()
    assert total == pytest.approx(expected[7, 3])


def test_only_members_that_move_together_are_alike():
    first, second = np.random.default_rng(0).normal(size=(2, 300, 1))
    close = first + second / 10
    steady = np.full((300, 1), 0.1)
    says = [first, second, close, -first, steady, steady]
    (pair,) = alike_pairs([Answer(values) for values in says])
    assert pair == pytest.approx((0, 2, np.corrcoef(first.T, close.T)[0, 1]))
