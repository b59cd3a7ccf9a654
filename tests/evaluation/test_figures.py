import pytest

from tests.making import LINEAR, mixed_frame, train
from workbench.cli.printing import run_text
from workbench.evaluation.figures import show_amount, show_score
from workbench.model.report.report import report_html
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0.000"),
        (0.5, "0.500"),
        (0.012345, "0.0123"),
        (-0.00004567, "−0.0000457"),
        (1.3424e-9, "0.00000000134"),
        (1.3424e-12, "1.34×10⁻¹²"),
        (1.23456, "1.235"),
        (123.456, "123.5"),
        (76_703.2, "76,703"),
        (-2.5e40, "−2.50×10⁴⁰"),
        (float("nan"), "–"),
    ],
)
def test_an_amount_keeps_three_digits_at_any_size(value, text):
    assert show_amount(value) == text


def test_a_score_keeps_three_decimals():
    assert show_score(0.84849) == "0.848"
    assert show_score(-1e-17, signed=True) == "+0.000"


def test_a_tiny_targets_errors_are_printed_and_reported():
    frame = mixed_frame(100, 0)
    run = train(frame.assign(y=frame.y * 1e-12), LINEAR)
    for metric in ("rmse", "mae"):
        figure = show_amount(run.result.scores[metric])
        assert "×10⁻¹" in figure
        assert figure in run_text(run)
        assert figure in report_html(run)
    assert "0.000" not in verdict_in_words(judge(run, "rmse"))
