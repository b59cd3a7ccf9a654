from PySide6.QtGui import QGuiApplication

from tests.making import TREE, block
from tests.ui.driving import act, choose, settle, train
from workbench.model.export.sql import imitation
from workbench.ui.dialogs.sql_export import SqlQuestions, SqlSummary


def questions_for(window, answers, path):
    answers.append(path)
    act(window, "export")
    return window.findChild(SqlQuestions)


def press_export(window, questions):
    questions.go.click()
    settle(window)


def test_a_query_is_written_for_the_chosen_database_and_copied(window, answers, tmp_path):
    train(window, TREE)
    questions = questions_for(window, answers, tmp_path / "m.sql")
    choose(window, questions.database, "tsql")
    assert "untried" in questions.caution.text()
    questions.table.setText("a..b")
    press_export(window, questions)
    assert "not a table's name" in questions.message.text()

    questions.table.setText("sales.new rows")
    press_export(window, questions)
    summary = window.findChild(SqlSummary)
    summary.copy.click()
    summary.accept()
    text = (tmp_path / "m.sql").read_text(encoding="utf-8")
    assert "FROM [sales].[new rows]" in text
    assert QGuiApplication.clipboard().text() == text


def test_an_imitation_is_written_only_once_it_is_accepted(window, answers, tmp_path, monkeypatch):
    monkeypatch.setattr(imitation, "ROUNDS", 30)
    monkeypatch.setattr(imitation, "FEWEST_ROWS", 0)
    train(window, block("knn"))
    questions = questions_for(window, answers, tmp_path / "m.sql")
    press_export(window, questions)
    assert "Nearest neighbours" in questions.message.text()
    assert "held-out AUC" in questions.message.text()
    assert not (tmp_path / "m.sql").exists()

    press_export(window, questions)
    window.findChild(SqlSummary).accept()
    assert "IMITATION" in (tmp_path / "m.sql").read_text(encoding="utf-8")
