import os
import re
import subprocess
import sys

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from scipy import ndimage

from tests.making import LINEAR, mixed_frame
from tests.making import train as train_alone
from tests.ui.driving import act, train
from workbench.model.report.charts import Series, plot
from workbench.model.report.report import report_html
from workbench.ui.views.pdf import document_of

PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"


def count_pages(path):
    contents = path.read_bytes()
    assert contents.startswith(b"%PDF")
    return len(re.findall(rb"/Type /Page\b", contents))


def test_users_text_stays_text_and_every_chart_is_a_picture(qapp):
    name = "<svg a></svg><figure>"
    page = report_html(train_alone(mixed_frame(classes=3).rename(columns={"a": name}), LINEAR))
    text = document_of(page).toPlainText()
    assert f"{name}: the chance" in text
    assert "mid <b>" in text
    assert text.count(PICTURE) == page.count("<svg ") > 0


def test_the_window_writes_a_pdf(window, answers, tmp_path):
    train(window, LINEAR)
    answers.append(tmp_path / "r.pdf")
    act(window, "report")
    assert count_pages(tmp_path / "r.pdf") >= 2


def test_the_command_writes_one_without_a_display(tmp_path):
    mixed_frame(60, classes=0).to_csv(tmp_path / "data.csv", index=False)
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    command = [sys.executable, "-m", "workbench", "train", tmp_path / "data.csv", "--target", "y"]
    command += ["--design", "linear", "--report", tmp_path / "R.PDF"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert count_pages(tmp_path / "R.PDF") >= 2


def test_a_chart_of_dots_shows_them_all(qapp):
    steps = np.arange(10.0)
    page = plot("Dots", [Series("", x=steps, y=steps)], across="x", up="y", dots=True)
    document = document_of(page)
    name = re.search(r'src="(.*?)"', document.toHtml())[1]
    picture = document.resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
    pixels = np.frombuffer(picture.constBits(), dtype=np.uint8).reshape(picture.height(), -1, 4)
    is_blue = pixels[:, :, 0].astype(int) - pixels[:, :, 2] > 50
    _, n_dots = ndimage.label(is_blue)
    assert n_dots == 10
