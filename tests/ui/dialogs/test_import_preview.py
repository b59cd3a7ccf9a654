from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QGuiApplication

from tests.making import mixed_frame
from tests.ui.driving import act, cells, choose, open_csv, send_drop, settle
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


SALES = "churned,day,amount\nno,2024-01-05,1.5 kg\nno,2024-01-06,\nyes,2024-01-07,4 kg\n"


def test_enter_opens_the_file_with_the_likeliest_target(make_window, tmp_path, qtbot):
    window = make_window()
    preview = drop_file(window, tmp_path / "t.csv", SALES)
    assert preview.question.meaning.text() == "2 classes: “no” 67%, “yes” 33%."
    qtbot.keyClick(preview.question.choice, Qt.Key.Key_Return)
    assert window.session.document.setup.target == "churned"


def test_the_chosen_target_outlasts_another_reading(make_window, tmp_path):
    window = make_window()
    preview = drop_file(window, tmp_path / "t.csv", SALES + "no,2024-01-08,2 kg\n")
    choose(window, preview.question.choice, "day")
    assert preview.question.meaning.text().startswith("Dates cannot be predicted.")
    choose(window, preview.question.choice, "amount")
    choose(window, preview.controls.choices["decimal"], ".")
    assert preview.question.meaning.text() == (
        "An amount, from 1.5 to 4 kg. 1 blank row is left out."
    )
    assert cells(preview.columns)[2][1:5] == ["amount", "number", "kg", "target"]
    preview.use.click()
    assert window.session.document.setup.target == "amount"


def test_import_options_start_from_the_target_in_use(make_window, tmp_path):
    window = make_window()
    drop_file(window, tmp_path / "t.csv", SALES).use.click()
    window.session.edit_setup("Change the target", target="amount", task="classification")
    settle(window)
    before = window.session.document
    window.opening.import_options()
    settle(window)
    preview = window.findChildren(ImportPreview)[-1]
    assert preview.question.target == "amount"
    preview.use.click()
    assert window.session.document.setup == before.setup


def test_a_file_that_skips_the_preview_says_that_its_target_is_a_guess(make_window, tmp_path):
    window = make_window()
    said = []
    window.session.announced.connect(said.append)
    open_csv(window, mixed_frame(30), tmp_path / "t.csv")
    assert "Opened t.csv. “y” is a guess: check it beside Predict." in said


def test_several_columns_are_given_a_type_at_once(make_window, tmp_path):
    window = make_window()
    preview = drop_file(window, tmp_path / "t.csv", AMBIGUOUS)
    preview.columns.selectAll()
    assert preview.type.currentText() == "mixed"
    choose(window, preview.type, "category")
    assert {column.type for column in preview.table.columns} == {"category"}
