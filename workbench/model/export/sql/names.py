"""The names of the table and its columns, and whether a database can tell them apart."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from workbench.model.export.sql.dialects import Dialect
from workbench.model.problem.problem import Problem
from workbench.model.scoring.added_columns import PREDICTION, probability_title
from workbench.runtime.errors import UserError

# In double quotes, square brackets or backticks, or bare up to a dot.
TABLE_PART = re.compile(r'"((?:[^"]|"")+)"|\[([^\]]+)\]|`([^`]+)`|([^.]+)')
MOST_TABLE_PARTS = 3


def table_parts(table: str) -> list[str]:
    """The names in such as sales.customers, or in "my.table"."""
    table = table.strip()
    found = list(TABLE_PART.finditer(table))
    is_whole = ".".join(part[0] for part in found) == table and "\0" not in table
    if not is_whole or not 0 < len(found) <= MOST_TABLE_PARTS:
        raise UserError(
            f"'{table}' is not a table's name. Write it as customers or sales.customers, "
            "with double quotes around a name that holds a dot."
        )
    return [(part[1] or "").replace('""', '"') or part[2] or part[3] or part[4] for part in found]


def added_names(problem: Problem) -> list[str]:
    return [PREDICTION, *map(probability_title, problem.class_names)]


def _key(name: str, dialect: Dialect) -> str:
    """Equal for names that the database takes for one."""
    encoded = name.encode(errors="replace")
    kept = encoded if dialect.minds_case else encoded.lower()
    return kept[: dialect.longest_name].decode(errors="ignore")


def check_names(problem: Problem, dialect: Dialect) -> None:
    columns = list(problem.table.by_name)
    _require_apart(problem.pipeline.readers, columns, dialect, "Rename one in the file")
    added = added_names(problem)
    _require_apart(added, added, dialect, "Rename one of those classes")


def _require_apart(
    names: Iterable[str], among: Sequence[str], dialect: Dialect, way_out: str
) -> None:
    by_key: dict[str, list[str]] = {}
    for name in among:
        by_key.setdefault(_key(name, dialect), []).append(name)
    for name in names:
        if "\0" in name:
            raise UserError(f"SQL cannot name the column {name!r}: it holds a NUL. Rename it.")
        for twin in by_key[_key(name, dialect)]:
            if twin != name:
                raise UserError(
                    f"{dialect.title} cannot tell the column '{name}' from '{twin}'. "
                    f"{way_out}, and train again."
                )


def listed_columns(problem: Problem, dialect: Dialect) -> dict[str, str]:
    """Empty, unless a column has an added one's name. Then each column's title, as in `predict`.

    A table of new rows may lack the target, so that is left out.
    """
    added = {_key(name, dialect) for name in added_names(problem)}
    names = list(problem.table.by_name)
    if all(_key(name, dialect) not in added for name in names):
        return {}
    taken = added | {_key(name, dialect) for name in names}
    titles = {}
    for name in names:
        title = name
        while _key(name, dialect) in added and _key(title, dialect) in taken:
            is_cut_off = _key(f"{title}_input", dialect) == _key(title, dialect)
            title = f"input_{title}" if is_cut_off else f"{title}_input"
        taken.add(_key(title, dialect))
        if name != problem.setup.target:
            titles[name] = title
    return titles
