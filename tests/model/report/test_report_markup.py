import pytest

from tests.making import ADABOOST, LINEAR, block, mixed_frame, table_of, train
from workbench.data.new_steps import filter_step, formula_step
from workbench.model.report.report import report_html


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_report_is_self_contained_and_escapes_users_text(classes):
    frame = mixed_frame(80, classes).rename(columns={"a": "<script>a</script>"})
    frame = frame.replace("red", "<img src=x>")
    stack = block("stacking", ADABOOST | {"name": "<i>mine"}, LINEAR)
    page = report_html(train(frame, stack, folds=2))
    for text in ("&lt;script&gt;", "&lt;i&gt;mine", "found hardest"):
        assert text in page
    for markup in ("<script", "<img", "<i>", "http:", "https:", "mid <b>"):
        assert markup not in page


def test_the_report_lists_the_steps_in_order():
    frame = mixed_frame(60)
    table = table_of(frame)
    steps = (formula_step("<i>", "=[a] * 2", table), filter_step("[a] < 2", table))
    page = report_html(train(frame, LINEAR, steps=steps, folds=1))
    assert "<ol><li>Compute &#x27;&lt;i&gt;&#x27; as [a] * 2.</li>" in page
    assert "<li>Keep rows where [a] &lt; 2.</li></ol>" in page
