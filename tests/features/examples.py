"""The encoder and the step that docs/extending.md describes."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def documented_code(heading):
    """The code under a heading, by the file that it is to be appended to."""
    page = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(r"```python\n# (\S+)\n(.*?)```", section, re.DOTALL)
    return dict(blocks)


def target_mean_encoder():
    code = documented_code("Adding an encoder")["workbench/runtime/encoders/target_mean.py"]
    package = "workbench.runtime.encoders"
    names = {"__name__": package, "__package__": package}
    exec(code, names)
    return names["TargetMeanEncoder"]
