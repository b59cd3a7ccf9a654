"""The encoder and the step that docs/extending.md describes."""

import re
import sys
from pathlib import Path
from types import ModuleType

from workbench.features.per_split import SPLIT_LEARNERS
from workbench.runtime.encoders.registry import ENCODERS

ROOT = Path(__file__).parents[2]


def documented_code(heading):
    """The code under a heading, by the file that it is to be appended to."""
    page = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(r"```python\n# (\S+)\n(.*?)```", section, re.DOTALL)
    return dict(blocks)


def add_target_means(monkeypatch):
    """Returns the learner, which is registered until the test ends."""
    code = documented_code("Adding an encoder")
    for package in ("workbench.runtime.encoders", "workbench.features"):
        module = ModuleType(f"{package}.target_mean")
        module.__package__ = package
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(code[module.__name__.replace(".", "/") + ".py"], vars(module))
    monkeypatch.setitem(ENCODERS, "target_mean", module.TargetMeanEncoder)
    monkeypatch.setitem(SPLIT_LEARNERS, "target_mean", module.TargetMeanLearner)
    return module.TargetMeanLearner
