"""One self-contained HTML page about a run, for someone who was not there."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Callable
from html import escape
from pathlib import Path
from string import Template

from workbench import __version__
from workbench.data.writing.safe_writing import atomic_write
from workbench.model.design.design_json import design_record
from workbench.model.insight.explain.importance import column_ranking
from workbench.model.insight.use.campaign import Campaign, plan_campaign
from workbench.model.insight.use.ranking import ranking_of
from workbench.model.problem.problem import Problem
from workbench.model.problem.stakes import Stakes
from workbench.model.report import first_page, sections
from workbench.model.report.cautions import warnings_about
from workbench.model.report.command import needs_project, repeat_command
from workbench.model.report.drivers import drivers
from workbench.model.resources import resource
from workbench.model.scoring.scoring import Scored
from workbench.model.training.run import Run
from workbench.model.training.verdict import judge
from workbench.model.training.verdict_wording import verdict_in_words
from workbench.runtime.errors import counted

RANKED_COLUMNS = 10
COLUMNS_BESIDE_HARDEST_ROWS = 5
STEPS_IN_PROJECT = "It takes the steps from the project, saved there as project.ewb."
MADE_BY_HAND = "This run also rests on work done in the window, which only its project file holds."


def _data_in_words(problem: Problem) -> str:
    rows = counted(len(problem.rows), "row")
    inputs = counted(len(problem.inputs), "input")
    names = ", ".join(problem.input_names)
    return f"{rows} of {problem.table.name} were used, with {inputs}: {names}."


def _caveat(run: Run) -> str:
    if not _command_repeats(run):
        return MADE_BY_HAND
    return STEPS_IN_PROJECT if needs_project(run.problem) else ""


def _command_repeats(run: Run) -> bool:
    """No flag stands for row edits, a table without a file, or a training that was cut short."""
    setup = run.problem.setup
    if setup.excluded or setup.corrections:
        return False
    return bool(run.problem.table.files) and run.complete


def _texts(run: Run, metric: str, campaign: Campaign | None) -> dict[str, str]:
    """The template's fields that are plain text."""
    verdict = judge(run, metric)
    problem = run.problem
    today = dt.date.today().isoformat()
    return {
        "title": f"Predicting {problem.setup.target}",
        "subtitle": f"{problem.table.name} · {today} · Ensemble Workbench {__version__}",
        "question": first_page.question(run),
        "how_good": first_page.how_good(run, verdict),
        "what_to_do": first_page.what_to_do(run, verdict, campaign),
        "verdict": verdict_in_words(verdict),
        "promise": problem.promise,
        "method": f"Every score is from rows that the model had not seen: {run.how_checked()}.",
        "data": _data_in_words(problem),
        "command": repeat_command(problem),
        "caveat": _caveat(run),
        "design_json": json.dumps(design_record(run.design), ensure_ascii=False),
    }


def _markup(
    run: Run, metric: str, campaign: Campaign | None, scored: Scored | None
) -> dict[str, str]:
    """The template's fields that are HTML already."""
    ranking = column_ranking(run, metric)
    ranked = ranking.columns[:RANKED_COLUMNS]
    leading_columns = [column.name for column in ranked[:COLUMNS_BESIDE_HARDEST_ROWS]]
    return {
        "drivers": sections.items(drivers(run, ranking)),
        "warnings": sections.items(warnings_about(run, scored)),
        "design": sections.design_card(run, run.root, metric),
        "scores": sections.scores(run, metric),
        "leading_plot": sections.leading_plot(run, campaign),
        "plots": sections.plots(run),
        "importance": sections.importance(ranked, ranking.metric),
        "words": sections.words(run),
        "heaviest": sections.hardest(run, leading_columns),
        "steps": sections.steps(run.problem),
        "notices": sections.items(run.all_notices),
    }


def report_html(
    run: Run, metric: str | None = None, stakes: Stakes | None = None, scored: Scored | None = None
) -> str:
    """`metric` and `stakes` may be newer than the run's own. `scored` is a file that it scored."""
    metric = run.leading_metric(metric or run.problem.setup.metric)
    campaign = None
    if len(run.problem.class_names) == 2:
        campaign = plan_campaign(ranking_of(run), stakes or run.problem.setup.stakes)
    escaped = {field: escape(text) for field, text in _texts(run, metric, campaign).items()}
    template = Template(resource("report.html").read_text(encoding="utf-8"))
    return template.substitute(escaped | _markup(run, metric, campaign, scored))


def write_report(
    run: Run,
    path: str | Path,
    *,
    to_pdf: Callable[[str], bytes],
    metric: str | None = None,
    stakes: Stakes | None = None,
    scored: Scored | None = None,
) -> None:
    """`to_pdf` lays the page out if the name ends in .pdf. It needs Qt, which this layer lacks."""
    page = report_html(run, metric, stakes, scored)
    contents = to_pdf(page) if Path(path).suffix.lower() == ".pdf" else page.encode()
    with atomic_write(path, [run.problem.table.path]) as stream:
        stream.write(contents)
