import pandas as pd
from PySide6.QtCore import Qt

from tests.ui.driving import cells, open_csv, panel, settle
from tests.ui.views.mouse import pixel_of

PLANS = pd.DataFrame(
    {
        "size": [1, 2, 3, None] * 30,
        "plan": [*["basic"] * 60, *["plus"] * 40, *["gold"] * 20],
        "y": [*["yes"] * 60, *["no"] * 60],
    }
)


def explore(make_window, tmp_path):
    window = make_window()
    open_csv(window, PLANS, tmp_path / "plans.csv")
    return window, panel(window, "explore")


def test_clicks_on_bars_select_rows_which_then_show_in_other_columns(make_window, tmp_path, qtbot):
    window, view = explore(make_window, tmp_path)
    assert cells(view.columns) == [["y", "target", ""], ["plan", ">99%", ""], ["size", "0%", "25%"]]

    def click(plot, bar, keys=Qt.KeyboardModifier.NoModifier):
        pixel = pixel_of(plot, 0.5, -bar)
        qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, keys, pixel)
        settle(window)
        return sorted(window.session.rows.tolist())

    control = Qt.KeyboardModifier.ControlModifier
    assert click(view.counts, 0) == list(range(60))
    assert click(view.levels, 2) == list(range(100, 120))
    assert click(view.levels, 1, control) == list(range(60, 120))
    assert click(view.levels, 2, control) == list(range(60, 100))
    view.columns.selectRow(2)
    settle(window)
    assert view.counts.selected.tolist() == [10, 10, 10, 10]
    view.clear.click()
    assert not len(window.session.rows)


def test_it_follows_the_setup_and_keeps_the_chosen_column(make_window, tmp_path):
    window, view = explore(make_window, tmp_path)
    view.columns.selectRow(2)
    window.session.edit_setup("Change", target="plan", hide_test=True)
    settle(window)
    assert (view.name.text(), view.level_title.text()) == ("size", "Classes of plan")
    assert view.note.text() == "96 rows, without the 24 of the final test."


def test_a_plot_saves_a_line_for_each_bar(make_window, tmp_path):
    window, view = explore(make_window, tmp_path)
    view.levels.save(tmp_path / "bars.csv")
    settle(window)
    saved = pd.read_csv(tmp_path / "bars.csv")
    assert saved.iloc[:, :3].to_numpy().tolist() == [
        ["basic", 60, 1],
        ["plus", 40, 0],
        ["gold", 20, 0],
    ]
