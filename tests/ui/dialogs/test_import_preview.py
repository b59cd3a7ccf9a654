from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtGui import QGuiApplication

from tests.making import mixed_frame
from tests.ui.driving import act, cells, choose, send_drop, settle
from workbench.ui.dialogs.import_preview import ImportPreview


def test_a_dropped_file_is_previewed_and_its_reading_can_be_changed(make_window, tmp_path):
    window, mime = make_window(), QMimeData()
    (tmp_path / "t.csv").write_text("n;grade;y\n1,234;1;a\n2,500;2;b\n3,000;1;a\n")
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "t.csv")])
    send_drop(window, mime, QPoint(600, 300))
    settle(window)
    preview = window.findChild(ImportPreview)
    assert (
        cells(preview.rows)[0] == ["1.234", "1", "a"] and "1,234" in preview.notices.toPlainText()
    )
    choose(window, preview.controls.choices["decimal"], ".")
    preview.columns.setCurrentIndex(preview.columns.items.index(1, 1))
    choose(window, preview.type, "category")
    preview.use.click()
    assert [(c.type, c.text(0)) for c in window.session.document.table.columns[:2]] == [
        ("number", "1234"),
        ("category", "1"),
    ]


def test_a_paste_from_a_spreadsheet(make_window):
    window = make_window()
    QGuiApplication.clipboard().setText(
        mixed_frame(30).to_csv(index=False, sep="\t", lineterminator="\r\n")
    )
    act(window, "paste")
    window.findChild(ImportPreview).use.click()
    assert window.session.document.table.rows == 30
