"""The catalogue as a Markdown page, for docs/blocks.md and the window's guide."""

from __future__ import annotations

from workbench.evaluation.metrics import METRICS
from workbench.model.design.blocks import CATALOGUE
from workbench.model.design.blocks.spec import BOTH, BlockSpec, Param
from workbench.model.design.design_json import templates
from workbench.model.problem.tasks import CLASSES, NUMBERS
from workbench.runtime.rules import RULES


def _default(param: Param) -> str:
    usual, for_numbers = (param.show(param.default_for(task)) for task in (CLASSES, NUMBERS))
    return usual if usual == for_numbers else f"{usual}; for numbers, {for_numbers.lower()}"


def _block(spec: BlockSpec) -> list[str]:
    lines = [
        f"## {spec.name} (`{spec.id}`)",
        "",
        spec.help,
        "",
        "| Setting | In JSON | Default | Meaning |",
        "|---|---|---|---|",
    ]
    for param in spec.params:
        only = (
            ""
            if param.tasks == BOTH
            else f" Only for {'classes' if CLASSES in param.tasks else 'numbers'}."
        )
        lines.append(
            f"| {param.title} | `{param.name}`: {param.allowed()} | {_default(param)} | {param.help}{only} |"
        )
    return [*lines, ""]


def reference_page() -> str:
    lines = ["# Blocks, rules and metrics", ""]
    for spec in CATALOGUE.values():
        lines += _block(spec)
    lines += ["## Voting rules", "", "| Rule | In JSON | For | Meaning |", "|---|---|---|---|"]
    lines += [
        f"| {rule.title} | `{name}` | {rule.applies_to} | {rule.help} |"
        for name, rule in RULES.items()
    ]
    lines += ["", "## Templates", "", "| Template | For `--design` | Meaning |", "|---|---|---|"]
    lines += [
        f"| {template.title} | `{name}` | {template.help} |"
        for name, template in templates().items()
    ]
    lines += ["", "## Metrics", "", "| Metric | In JSON | Meaning |", "|---|---|---|"]
    lines += [f"| {metric.title} | `{name}` | {metric.help} |" for name, metric in METRICS.items()]
    return "\n".join(lines) + "\n"
