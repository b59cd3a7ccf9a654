from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtGui import QGuiApplication

from tests.making import mixed_frame
from tests.ui.driving import act, cells, choose, send_drop, settle
from workbench.ui.dialogs.import_preview import ImportPreview

AMBIGUOUS = "n;grade;y\n1,234;1;a\n2,500;2;b\n3,000;1;a\n"


def drop_file(window, path, text):
    """Returns the preview that opens."""
    path.write_text(text)
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    send_drop(window, mime, QPoint(600, 300))
    settle(window)
    return window.findChild(ImportPreview)


def retype(window, preview, *, position, kind):
    preview.columns.setCurrentIndex(preview.columns.items.index(position, 1))
    choose(window, preview.type, kind)


def test_a_dropped_file_is_previewed_and_its_reading_can_be_changed(make_window, tmp_path):
    window = make_window()
    preview = drop_file(window, tmp_path / "t.csv", AMBIGUOUS)
    assert cells(preview.rows)[0] == ["1.234", "1", "a"]
    assert "1,234" in preview.notices.toPlainText()

    choose(window, preview.controls.choices["decimal"], ".")
    retype(window, preview, position=1, kind="category")
    preview.use.click()
    amount, grade, _ = window.session.document.table.columns
    assert (amount.type, amount.text(0)) == ("number", "1234")
    assert (grade.type, grade.text(0)) == ("category", "1")


def test_chosen_types_last_until_the_columns_may_have_other_names(make_window, tmp_path):
    window = make_window()
    preview = drop_file(window, tmp_path / "t.csv", AMBIGUOUS)
    retype(window, preview, position=1, kind="category")
    choose(window, preview.controls.choices["decimal"], ".")
    assert preview.controls.options.types == {"grade": "category"}
    choose(window, preview.controls.choices["separator"], "|")
    assert preview.controls.options.types == {}


def test_a_paste_from_a_spreadsheet(make_window):
    window = make_window()
    copied = mixed_frame(30).to_csv(index=False, sep="\t", lineterminator="\r\n")
    QGuiApplication.clipboard().setText(copied)
    act(window, "paste")
    window.findChild(ImportPreview).use.click()
    assert window.session.document.table.rows == 30
