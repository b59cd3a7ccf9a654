"""From each older format to the next, on plain records, before any object is built.

A migration describes files that exist, so it must not depend on today's classes or defaults.
"""

from __future__ import annotations

from typing import Any

from workbench.model.project.migrations.format_1 import from_format_1
from workbench.model.soundness import require

FORMAT = 2
MIGRATIONS = {1: from_format_1}  # by the format that each reads


def migrate(contents: dict[str, Any], version: int) -> dict[str, Any]:
    require(version == FORMAT or version in MIGRATIONS, "its format")
    for older in range(version, FORMAT):
        contents = MIGRATIONS[older](contents)
    return contents
