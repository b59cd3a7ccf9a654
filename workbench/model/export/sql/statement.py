"""A query's values as one SELECT: a chain of subqueries, each of which reads the one before.

The table's own columns are not known, so they cannot be listed. Each shape is one database's way
to set the answer beside them, and to leave out the values in between.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap

from workbench.model.export.sql.arithmetic import MOST_ARGUMENTS, chunks
from workbench.model.export.sql.query import Query

OWN_ROW = "own_row"
NEW_AT_ONCE = 250  # values in one subquery; more wait for the next, which keeps them all narrow


@dataclass(frozen=True)
class Stage:
    carried: list[str]  # the names of earlier values that later stages need
    new: dict[str, str]  # the SQL of each value

    def select(self, *first: str, carries: bool = True) -> str:
        passed = [*first, *(self.carried if carries else ())]
        lines = wrap(", ".join(passed) + ",", width=96) if passed else []
        lines += [f"{sql} AS {name}," for name, sql in self.new.items()]
        return "SELECT\n  " + "\n  ".join(lines).removesuffix(",")


@dataclass(frozen=True, kw_only=True)
class Statement:
    query: Query
    stages: list[Stage]
    source: str  # the table, under the name OWN_ROW
    added: dict[str, str]  # the value of each added column, by its quoted name
    own: str  # the table's columns, as the outermost SELECT lists them

    @property
    def last_step(self) -> str:
        return f"step_{len(self.stages)}"

    def select(self, *, own: str = "", added: Sequence[str] = ()) -> str:
        """The outermost, with other SQL for the table's columns or the added ones if given."""
        values = added or [f"scored.{value}" for value in self.added.values()]
        items = [f"{sql} AS {name}" for sql, name in zip(values, self.added, strict=True)]
        return "SELECT\n  " + ",\n  ".join([own or self.own, *items])

    def chained(self, selects: Sequence[str], last: str, ending: str = "") -> str:
        """A subquery that selects `last`. Each SELECT but the first reads the one before it."""
        steps = []
        for number, select in enumerate(selects, start=1):
            source = f"\nFROM step_{number - 1}" if number > 1 else ""
            body = f"{select}{source} {self.query.dialect.fence}".rstrip()
            steps.append(f"step_{number} AS ({body})")
        chain = ",\n".join(steps)
        return f"(WITH\n{chain}\nSELECT {last} FROM {self.last_step}{ending})"


def _through_json(statement: Statement) -> str:
    """SQLite has no LATERAL, but a table-valued function may read the row beside it."""
    groups = chunks(list(statement.added.values()), MOST_ARGUMENTS)
    arrays = ", ".join(f"JSON_ARRAY({', '.join(group)})" for group in groups)
    added = [
        f"JSON_EXTRACT(scored.value, '$[{number}][{position}]')"
        for number, group in enumerate(groups)
        for position in range(len(group))
    ]
    selects = [stage.select() for stage in statement.stages]
    one_row = statement.chained(selects, last=f"JSON_ARRAY(JSON_ARRAY({arrays}))")
    outermost = statement.select(added=added)
    return f"{outermost}\nFROM {statement.source}, JSON_EACH({one_row}) AS scored"


def _uncompiled(statement: Statement) -> str:
    """PostgreSQL compiles a query that it thinks costly, which for trees takes many minutes.

    It takes the first of a million copies to cost a millionth, and never makes the others.
    """
    selects = [stage.select() for stage in statement.stages]
    copies = "*, GENERATE_SERIES(1, 1000000) AS copies"
    one_row = statement.chained(selects, last=copies, ending=" LIMIT 1")
    return f"{statement.select()}\nFROM {statement.source} CROSS JOIN LATERAL {one_row} AS scored"


def _joined(statement: Statement) -> str:
    """Each stage is joined to the row, and sees all that are before it."""
    dialect = statement.query.dialect
    lines = [statement.select(added=list(statement.added.values())), f"FROM {statement.source}"]
    for number, stage in enumerate(statement.stages, start=1):
        body = f"{stage.select(carries=False)} {dialect.fence}".rstrip()
        lines.append(f"{dialect.lateral} ({body}) AS step_{number}")
    return "\n".join(lines)


def _packed(statement: Statement) -> str:
    """The table's row travels through the subqueries as one value."""
    first, *later = statement.stages
    packing = f"{statement.query.phrase('whole_row')} AS {OWN_ROW}"
    selects = [f"{first.select(packing)}\nFROM {statement.source}"]
    selects += [stage.select(OWN_ROW) for stage in later]
    return f"{statement.select()}\nFROM {statement.chained(selects, last='*')} AS scored"


def _starred(statement: Statement) -> str:
    selects = [stage.select("*", carries=False) for stage in statement.stages]
    selects[0] += f"\nFROM {statement.source}"
    own = statement.own
    if own == f"{OWN_ROW}.*":
        own += f" EXCLUDE ({', '.join(name for stage in statement.stages for name in stage.new)})"
    outermost = statement.select(own=own, added=list(statement.added.values()))
    return f"{outermost}\nFROM {statement.chained(selects, last='*')} AS {OWN_ROW}"


SHAPES: dict[str, Callable[[Statement], str]] = {
    "json": _through_json,
    "uncompiled": _uncompiled,
    "joined": _joined,
    "packed": _packed,
    "starred": _starred,
}


def _stage_numbers(query: Query, needed: Sequence[str]) -> dict[str, int]:
    """Each value comes in the first stage that has room, after all that it needs."""
    numbers: dict[str, int] = {}
    filled: Counter[int] = Counter()
    for name in needed:
        number = max((numbers[need] + 1 for need in query.definitions[name].needs), default=0)
        while filled[number] >= NEW_AT_ONCE and name not in query.columns:
            number += 1
        numbers[name] = number
        filled[number] += 1
    return numbers


def _stages(query: Query, results: Sequence[str], stand_ins: Mapping[str, str]) -> list[Stage]:
    numbers = _stage_numbers(query, query.needed_for(results))
    n_stages = max(numbers.values()) + 1
    dialect = query.dialect
    if n_stages > dialect.most_stages:
        raise query.too_large(f"{dialect.most_stages} subqueries")
    last_use = dict.fromkeys(results, n_stages)
    for name, number in numbers.items():
        for need in query.definitions[name].needs:
            last_use[need] = max(last_use.get(need, 0), number)

    stages = [Stage(carried=[], new={}) for _ in range(n_stages)]
    for name, number in numbers.items():
        sql = query.definitions[name].sql
        if name in query.columns:
            column = query.columns[name]
            sql = f"{OWN_ROW}.{query.name(stand_ins.get(column, column))}"
        stages[number].new[name] = sql
        for stage in stages[number + 1 : last_use[name]]:
            stage.carried.append(name)
    if any(len(stage.carried) + len(stage.new) > dialect.most_columns for stage in stages):
        raise query.too_large(f"{dialect.most_columns:,} values at a time")
    return stages


def write_select(
    query: Query,
    added: Mapping[str, str],
    *,
    table: Sequence[str],
    listed: Mapping[str, str] | None = None,
    stand_ins: Mapping[str, str] | None = None,
) -> str:
    """`added` has the value of each added column, and `table` the parts of the table's name.

    `listed` are the table's columns to give in place of all, each with its title. `stand_ins` are
    other names under which to find the model's columns.
    """
    own = f"{OWN_ROW}.*"
    if listed:
        items = (f"{OWN_ROW}.{query.name(old)} AS {query.name(new)}" for old, new in listed.items())
        own = ",\n  ".join(items)
    statement = Statement(
        query=query,
        stages=_stages(query, list(added.values()), stand_ins or {}),
        source=f"{'.'.join(map(query.name, table))} AS {OWN_ROW}",
        added={query.name(name): value for name, value in added.items()},
        own=own,
    )
    return SHAPES[query.dialect.shape](statement)
