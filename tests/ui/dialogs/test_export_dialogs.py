import pickle

import pandas as pd
import pytest

from tests.making import LINEAR, VOTE, mixed_frame
from tests.making import train as train_alone
from tests.ui.driving import act, cells, choose, settle, train
from tests.ui.views.mouse import click_header
from workbench.model.export.export import export_model
from workbench.ui.dialogs.export_dialogs import ExportSummary
from workbench.ui.dialogs.scoring import MatchColumns


def test_an_export_scores_a_file_with_a_renamed_column(window, answers, tmp_path):
    train(window, VOTE)
    answers.append(tmp_path / "m.pkl")
    act(window, "export")
    window.findChild(ExportSummary).accept()

    mixed_frame().rename(columns={"a": "alpha"}).to_csv(tmp_path / "new.csv", index=False)
    answers += [tmp_path / "m.pkl", "Open it", tmp_path / "new.csv"]
    act(window, "score_export")
    matching = window.findChild(MatchColumns)
    choose(window, matching.choices["a"], "alpha")
    matching.go.click()
    settle(window)

    scored = window.tabs.panels[window.tabs.current]
    click_header(scored.table, "Chance of yes")
    settle(window)
    place = [field.title for field in scored.table.items.fields].index("Chance of yes")
    shown = [float(line[place].rstrip("%")) for line in cells(scored.table)]
    assert shown == sorted(shown, reverse=True)
    assert shown[0] > shown[-1]

    answers.append(tmp_path / "out.csv")
    scored.save.click()
    settle(window)
    model = pickle.loads((tmp_path / "m.pkl").read_bytes())
    expected = model.predict_proba(pd.read_csv(tmp_path / "data.csv"))[:, 1]
    saved = pd.read_csv(tmp_path / "out.csv").probability_yes
    assert saved.tolist() == pytest.approx(sorted(expected, reverse=True))


def test_a_report_is_written(window, answers, tmp_path):
    train(window, LINEAR)
    answers.append(tmp_path / "r.html")
    act(window, "report")
    assert "Predicting y" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("title", ["a", "day", "Prediction"])
def test_a_scored_file_is_saved_in_the_order_shown(window, answers, tmp_path, title):
    train(window, LINEAR)
    mixed_frame(seed=1).rename_axis("id").to_csv(tmp_path / "new.csv")
    answers += [tmp_path / "new.csv", tmp_path / "out.csv"]
    act(window, "score")
    scored = window.tabs.panels[window.tabs.current]
    click_header(scored.table, title)
    settle(window)
    shown_ids = [int(line[1]) for line in cells(scored.table)]
    scored.save.click()
    settle(window)
    saved = pd.read_csv(tmp_path / "out.csv")
    expected = saved.sort_values([title.lower(), "id"], ascending=[False, True])
    assert saved.id[: len(shown_ids)].tolist() == shown_ids
    assert saved.id.tolist() == expected.id.tolist()


def test_an_export_scores_a_file_while_no_table_is_open(make_window, answers, tmp_path):
    export_model(train_alone(mixed_frame(), LINEAR), tmp_path / "m.pkl")
    mixed_frame(30, seed=1).to_csv(tmp_path / "new.csv", index=False)
    window = make_window()
    answers += [tmp_path / "m.pkl", "Open it", tmp_path / "new.csv"]
    act(window, "score_export")
    table = window.tabs.panels["list"].table
    assert table.isVisible()
    assert len(cells(table)) == 30
