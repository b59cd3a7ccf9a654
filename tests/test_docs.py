"""The manual's commands and code run, and its generated page is current."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.making import mixed_frame
from workbench.cli.main import main
from workbench.model.design.reference import reference_page
from workbench.model.project.samples import SAMPLES

ROOT = Path(__file__).parents[1]


def fenced(page, language):
    return re.findall(
        f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def examples(heading):
    page = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall("```python\n(.*?)```", section, re.DOTALL)


def test_the_reference_page_is_current():
    assert (ROOT / "docs" / "blocks.md").read_text(encoding="utf-8") == reference_page()


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for target in re.findall(r"\]\(([^)#:\"]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_commands_and_the_python_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SAMPLES["churn"].make(np.random.default_rng(0))[:300].to_csv("churn.csv", index=False)
    Path("design.json").write_text(*fenced("command-line.md", "json"))
    for line in "".join(fenced("command-line.md", "sh")).splitlines():
        assert main(shlex.split(line)[1:]) == 0, line
    for code in (*fenced("exports.md", "python"), *fenced("algorithms.md", "python")):
        exec(code, {})


def test_a_learner_and_a_rule_can_be_added_as_described(tmp_path):
    for name in ("workbench", "resources"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for code in (*examples("Adding a learner"), *examples("Adding a voting rule")):
        with (tmp_path / code.splitlines()[0].removeprefix("# ")).open(
            "a", encoding="utf-8"
        ) as file:
            file.write(code)
    mixed_frame(80, 0).to_csv(tmp_path / "data.csv", index=False)
    design = {
        "block": "voting",
        "params": {"rule": "midrange"},
        "members": [{"block": "lasso"}, {"block": "linear"}],
    }
    (tmp_path / "design.json").write_text(json.dumps(design))
    command = [
        sys.executable,
        "-m",
        "workbench",
        *[
            "train",
            "data.csv",
            "--target",
            "y",
            "--design",
            "design.json",
            "--export",
            "m.pkl",
            "--json",
        ],
    ]
    found = json.loads(
        subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout
    )
    assert found["members"][0]["name"] == "Lasso" and found["scores"]["r2"] > 0.6
