from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tests.ui.views.mouse import double_click, drag_through, pixel_of, turn_wheel
from workbench.ui import theme
from workbench.ui.views.plots.plot import Plot
from workbench.ui.views.plots.ruler import Scale
from workbench.ui.widgets import boxed, label, row


def draw(plot, up="Price"):
    plot.begin("Area", up, title="Prices & <b>areas</b>")
    plot.line([0, 10], [0, 9e6], theme.colours.text, "=fit")
    plot.grab()


@pytest.fixture
def plot(show, host):
    plot = Plot("Prices", host)
    show(boxed(row(label("Something else, beside it"), (boxed(row(plot)), 1))))
    draw(plot)
    return plot


def span(plot):
    return np.array(plot.box.viewRange())


def test_the_wheel_zooms_at_the_mouse_and_never_out_past_the_whole(plot):
    whole = span(plot)
    pixel = pixel_of(plot, 8, 2e6)
    under_mouse = plot.coordinates_at(pixel)
    turn_wheel(plot, 3, pixel)
    assert np.ptp(span(plot), axis=1) == pytest.approx(0.998**360 * np.ptp(whole, axis=1))
    assert plot.coordinates_at(pixel) == pytest.approx(under_mouse)
    turn_wheel(plot, -9)
    plot.grab()
    assert span(plot) == pytest.approx(whole)


def test_a_drag_moves_about_and_a_double_click_resets_without_clicking(plot, qtbot):
    whole = span(plot)
    clicks = []
    plot.clicked = lambda x, _y: clicks.append(x)
    turn_wheel(plot, 5)
    before = span(plot)
    drag_through(qtbot, plot, [pixel_of(plot, 5, 4e6), pixel_of(plot, 4, 4e6)])
    assert span(plot)[0] == pytest.approx(before[0] + 1, abs=0.05)
    double_click(qtbot, plot)
    qtbot.wait(QApplication.doubleClickInterval() + 50)
    assert span(plot) == pytest.approx(whole)
    assert clicks == []


def test_a_zoom_outlasts_a_redrawing_but_not_other_axes(plot):
    turn_wheel(plot, 3)
    zoomed = span(plot)
    draw(plot)
    assert span(plot) == pytest.approx(zoomed)
    draw(plot, up="Rent")
    assert not plot.zoom.is_in


def test_a_plot_goes_back_to_its_place_when_that_is_hidden(plot, qtbot):
    holder = plot.parentWidget()
    plot.toggle_fill()
    qtbot.waitUntil(lambda: plot.width() > holder.width())
    holder.hide()
    qtbot.waitUntil(lambda: plot.cover is None)
    holder.show()
    assert plot.parentWidget() is holder
    assert plot.isVisible()


def test_a_plot_goes_with_its_place_while_it_fills_the_panel(plot, qtbot):
    holder = plot.parentWidget()
    window = plot.window()
    plot.toggle_fill()
    holder.deleteLater()
    qtbot.waitUntil(lambda: window.findChildren(Plot) == [])


def test_a_slide_has_its_words_and_leaves_the_plot_as_it_was(plot, tmp_path):
    before = plot.grab().toImage()
    plot.save(tmp_path / "plot.svg")
    svg = ElementTree.parse(tmp_path / "plot.svg")
    words = {text.text.strip() for text in svg.iterfind(".//{*}text")}
    assert {"Prices & <b>areas</b>", "Area", "Price", "=fit", "8M"} <= words
    assert svg.getroot().get("viewBox") == "0 0 800 450"
    assert plot.grab().toImage() == before


def test_a_slide_is_light_and_the_same_whatever_the_theme(show, host, tmp_path, monkeypatch):
    for name, colours in (("light", theme.LIGHT), ("dark", theme.DARK)):
        monkeypatch.setattr(theme, "colours", colours)
        plot = show(Plot("Prices", host))
        draw(plot)
        plot.save(tmp_path / f"{name}.png")
    dark = QImage(tmp_path / "dark.png")
    assert dark.size().toTuple() == (1920, 1080)
    assert dark.pixelColor(1000, 900).name() == "#ffffff"
    assert dark == QImage(tmp_path / "light.png")


@pytest.mark.parametrize(
    ("scale", "low", "high", "ticks"),
    [
        (Scale.PLAIN, 0, 9e6, ["0", "2M", "4M", "6M", "8M"]),
        (Scale.PLAIN, 0, 9000, ["0", "2,000", "4,000"]),
        (Scale.PLAIN, 1995, 2025, ["2000", "2010", "2020"]),
        (Scale.PLAIN, -5e-5, 5e-5, ["−0.00002", "0", "0.00002"]),
        (Scale.PLAIN, 47.61, 47.6109, ["47.6102", "47.6104"]),
        (Scale.LOG, -6, -2, ["0.000001", "0.0001", "0.01"]),
        (Scale.LOG, 3, 7, ["1k", "100k", "10M"]),
        (Scale.LOG, 2.01, 2.05, ["104", "110"]),
        (Scale.PERCENT, 0, 1, ["0%", "20%", "100%"]),
        (Scale.DATE, 18_000, 19_500, ["2020", "2021", "2023"]),
        (Scale.DATE, 18_250, 18_400, ["2020-01", "2020-02"]),
    ],
)
def test_ticks_read_as_people_write_them(plot, scale, low, high, ticks):
    plot.begin("x", across_scale=scale)
    plot.box.setXRange(low, high, padding=0)
    ruler = plot.getAxis("bottom")
    texts = []
    for spacing, values in ruler.tickValues(low, high, 600):
        texts += ruler.tickStrings(values, 1, spacing)
    assert set(ticks) <= set(texts)
    assert len(set(texts)) == len(texts)
