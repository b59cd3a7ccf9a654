import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint

from tests.ui.views.mouse import LEFT, drag_through, lasso, pixel_of
from workbench.model.insight.row_map import Axis, RowMap
from workbench.ui.views.plots.bar_plot import Bar, BarPlot
from workbench.ui.views.plots.cloud import DOT_ROWS, HEAVIEST_ROWS, Cloud
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.row_plot import RowPlot
from workbench.ui.views.plots.ruler import Scale


def diagonal(count):
    """Table rows 100, 101, … at (0, 0), (1, 1), …, in two alternating groups."""
    places = np.arange(count)
    row_map = RowMap(
        across=Axis("x", places.astype(float)),
        up=Axis("y", places.astype(float)),
        rows=100 + places,
        group=places % 2,
        group_names=["even", "odd"],
    )
    return Cloud(row_map)


@pytest.fixture
def plot(show, host):
    plot = show(Plot("Weights", host))
    plot.begin("Round", "Weight", up_scale=Scale.LOG)
    plot.line([1, 2, 3], [0, 1, 2], "#0072b2", "first")
    plot.grab()
    return plot


@pytest.fixture
def row_plot(show, host):
    plot = show(RowPlot("Rows", host))
    cloud = diagonal(5)
    plot.show_cloud(cloud, cloud.look(weight=np.array([1.0, 1, 3, 2, 1])))
    plot.grab()
    return plot


def test_a_csv_holds_the_values_and_not_their_logarithms(plot, tmp_path):
    plot.save(tmp_path / "plot.csv")
    assert pd.read_csv(tmp_path / "plot.csv").to_dict("list") == {
        "series": ["first"] * 3,
        "Round": [1, 2, 3],
        "Weight": [1, 10, 100],
    }


def test_a_plot_is_saved_as_a_picture(plot, tmp_path):
    plot.save(tmp_path / "plot.png")
    plot.save(tmp_path / "plot.svg")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "<path" in (tmp_path / "plot.svg").read_text()


def test_hovering_reads_out_the_nearest_point(plot):
    assert plot.describe(2.1, 0.9).splitlines() == ["first", "Round: 2", "Weight: 10"]


def test_hovering_names_a_row_its_group_and_its_weight(row_plot):
    assert row_plot.describe(3, 3).splitlines() == ["Row 104", "odd", "weight 2×"]


def test_a_click_selects_a_row_and_a_click_beside_it_none(row_plot, host, qtbot):
    qtbot.mouseClick(row_plot.viewport(), LEFT, pos=pixel_of(row_plot, 3, 3))
    assert host.rows.tolist() == [103]
    assert row_plot.dots.ringed.tolist() == [3]
    qtbot.mouseClick(row_plot.viewport(), LEFT, pos=pixel_of(row_plot, 1, 3))
    assert host.rows.tolist() == []


def test_a_shaky_click_is_no_lasso(row_plot, host, qtbot):
    dot = pixel_of(row_plot, 3, 3)
    shakes = [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (1, 2)]
    drag_through(qtbot, row_plot, [dot + QPoint(*shake) for shake in shakes])
    assert host.rows.tolist() == [103]


def test_a_lasso_selects_the_heaviest_first(row_plot, host, qtbot):
    lasso(qtbot, row_plot, [(0.5, 0.6), (0.5, 0.5), (3.5, 0.5), (3.5, 3.5), (0.5, 3.5)])
    assert host.rows.tolist() == [102, 103, 101]


def test_many_rows_become_a_density_with_the_heaviest_on_top():
    count = DOT_ROWS + 1
    look = diagonal(count).look(weight=np.arange(1.0, count + 1))
    assert sorted(look.shown) == list(range(count - HEAVIEST_ROWS, count))
    opacity = look.density[:, :, 3]
    assert np.array_equal(opacity > 0, np.eye(len(opacity), dtype=bool))


@pytest.mark.parametrize("as_dots", [False, True])
def test_a_bar_is_read_out_and_clicked(show, host, qtbot, as_dots):
    plot = show(BarPlot("Prices", host))
    clicks = []
    plot.bar_clicked = clicks.append
    plot.begin("Price")
    bars = [Bar("Flat", 2e6), Bar("House", 9e6, interval=(8e6, 9.5e6)), Bar("Barn", np.nan)]
    plot.show_bars(bars, as_dots=as_dots)
    plot.grab()
    assert plot.describe(0, -1.2).splitlines() == ["House", "9,000,000 (8,000,000 to 9,500,000)"]
    qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel_of(plot, 5e6, -1))
    qtbot.mouseClick(plot.viewport(), LEFT, pos=pixel_of(plot, 5e6, -3))
    assert clicks == [1]
