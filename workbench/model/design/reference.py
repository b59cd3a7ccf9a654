"""The catalogue as a Markdown page, for docs/reference/blocks.md and the window's guide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from workbench.evaluation.metrics import METRICS
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BOTH, BlockSpec, Param
from workbench.model.design.design_json import templates
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.rules import RULES


def reference_page() -> str:
    sections = [
        "# Blocks, rules and metrics",
        *(_block_section(spec) for spec in CATALOGUE.values()),
        f"## Voting rules\n\n{_rules_table()}",
        f"## Templates\n\n{_templates_table()}",
        f"## Metrics\n\n{_metrics_table()}",
    ]
    return "\n\n".join(sections) + "\n"


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = "|" + "---|" * len(headers)
    return "\n".join([line(headers), rule, *map(line, rows)])


def _block_section(spec: BlockSpec) -> str:
    rows = [
        (param.title, f"`{param.name}`: {param.allowed()}", _default(param), _meaning(param))
        for param in spec.params
    ]
    table = _table(("Setting", "In JSON", "Default", "Meaning"), rows)
    return f"## {spec.name} (`{spec.id}`)\n\n{spec.help}\n\n{table}"


def _default(param: Param) -> str:
    for_classes = param.show(param.default_for(CLASSES))
    for_numbers = param.show(param.default_for(NUMBERS))
    if for_classes == for_numbers:
        return for_classes
    return f"{for_classes}; for numbers, {for_numbers.lower()}"


def _meaning(param: Param) -> str:
    if param.tasks == BOTH:
        return param.help
    targets = "classes" if CLASSES in param.tasks else "numbers"
    return f"{param.help} Only for {targets}."


def _rules_table() -> str:
    rows = [(rule.title, f"`{name}`", rule.applies_to, rule.help) for name, rule in RULES.items()]
    return _table(("Rule", "In JSON", "For", "Meaning"), rows)


def _templates_table() -> str:
    rows = [(template.title, f"`{name}`", template.help) for name, template in templates().items()]
    return _table(("Template", "For `--design`", "Meaning"), rows)


def _metrics_table() -> str:
    metrics = METRICS | {"pinball_90": METRICS["pinball_90"]}  # it stands for every quantile
    rows = [(metric.title, f"`{name}`", metric.help) for name, metric in metrics.items()]
    return _table(("Metric", "In JSON", "Meaning"), rows)
