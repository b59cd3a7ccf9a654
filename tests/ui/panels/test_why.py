from tests.making import VOTE
from tests.ui.driving import cells, panel, settle, train


def test_why_ends_at_the_rows_answer_and_follows_what_if(window):
    train(window, VOTE)
    explain = panel(window, "explain")
    explain.shown.buttons["why"].click()
    settle(window)
    one_row = explain.one_row
    plot = one_row.why.plot
    assert plot.isVisible()
    assert not one_row.votes.isVisible()
    figures = []
    for value in ("-3", "3"):
        one_row.edit("a", value)
        settle(window)
        assert plot.shown[1].name == f"a is {value}"
        assert plot.shown[-1].figure == cells(one_row.votes)[0][2]
        figures.append(plot.shown[1].figure)
    assert [figure[0] for figure in figures] == ["−", "+"]
