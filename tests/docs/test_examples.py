"""Every example runs. A page's examples run in order, in a folder of their own."""

import re
import shlex
import tomllib
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from tests.docs.pages import PAGES, ROOT, examples_in, prose_of, text_of
from workbench.cli.main import main
from workbench.data.new_steps import formula_step
from workbench.data.preparation import apply_steps
from workbench.data.reading.tables import read_text
from workbench.model.project.samples import SAMPLES

ROWS = 150
# test_extending.py accounts for the first. The second gives only the benchmarks' command.
RUN_ELSEWHERE = ("docs/extending.md", "docs/performance.md")
FOR_FORMULAS = read_text(
    "table.csv",
    "price,area,opened,closed,name,fuel,mileage,Support calls,Monthly bill\n"
    "9000,45,2024-01-05,2024-03-01,Honda City,Petrol,17.5 kmpl,3,80.5\n"
    "7500,30,2024-02-20,,Maruti Swift,CNG,26 km/kg,0,42\n",
)


def run_commands(code):
    for line in code.splitlines():
        match shlex.split(line, comments=True):
            case ["workbench", *arguments]:
                assert main(arguments) == 0, line
            case ["python3", "packaging/launch.py", *arguments]:
                launch_without_installing(arguments)
            case _:
                pytest.fail(f"No test runs this command: {line}")


def launch_without_installing(arguments):
    extras = set()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "packaging")
        launch = import_module("launch")
        patch.setattr(launch, "install_system_packages", lambda testing: None)
        patch.setattr(launch, "prepare", extras.update)
        patch.setattr(launch, "run_tests", len)
        patch.setattr(launch, "run_workbench", len)
        assert launch.main(arguments) == 0, "The launcher did not take all of these arguments"
    project = tomllib.loads(text_of("pyproject.toml"))["project"]
    assert extras <= set(project["optional-dependencies"])


def run_formulas(code):
    for text in code.splitlines():
        step = formula_step("made", text, FOR_FORMULAS)
        made = apply_steps(FOR_FORMULAS, [step]).table.column("made")
        assert len(set(made.texts()) - {""}) == 2, text


RUNNERS = {
    "sh": run_commands,
    "python": lambda code: exec(code, {}),
    "formula": run_formulas,
    "json": Path("design.json").write_text,
    "mermaid": lambda diagram: None,
}


@pytest.fixture
def with_tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draws = np.random.default_rng(0)
    for name, sample in {"churn": "churn", "newer": "churn", "rents": "rents"}.items():
        SAMPLES[sample].make(draws)[:ROWS].to_csv(f"{name}.csv", index=False)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples_in(page) and page not in RUN_ELSEWHERE]
)
def test_the_examples_run(page, with_tables):
    for language, code in examples_in(page):
        assert language in RUNNERS, f"No test runs an example marked '{language}'"
        RUNNERS[language](code)


@pytest.mark.parametrize("page", PAGES)
def test_a_design_is_followed_by_a_command_that_trains_it(page):
    examples = examples_in(page)
    for (language, _), (_, following) in pairwise([*examples, ("", "")]):
        assert language != "json" or "--design design.json" in following


@pytest.mark.parametrize("page", PAGES)
def test_no_command_hides_in_the_prose(page):
    assert re.findall(r"`workbench \w+ [^`]*`", prose_of(page)) == []
