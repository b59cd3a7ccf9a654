"""A whole model as the values of the columns that `predict` adds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.model.export.sql.arithmetic import case, one_if, switch, total
from workbench.model.export.sql.dialects import Dialect
from workbench.model.export.sql.inputs import Matrix
from workbench.model.export.sql.names import added_names
from workbench.model.export.sql.nodes import write_node
from workbench.model.export.sql.query import Input, Query
from workbench.model.problem.problem import Problem
from workbench.runtime.encoders.encoder import CellRules
from workbench.runtime.nodes import Node


@dataclass(frozen=True)
class Scoring:
    query: Query
    added: dict[str, str]  # each added column's value, by its name

    @property
    def needed(self) -> list[str]:
        return self.query.needed_for(self.added.values())

    @property
    def expectations(self) -> dict[str, str]:
        """What each column that is read must hold."""
        query = self.query
        read = (value for value in self.needed if value in query.columns)
        holds = {query.columns[value]: query.expectations[value] for value in read}
        return {name: holds[name] for name in sorted(holds, key=str.casefold)}


def matrix_inputs(query: Query, problem: Problem) -> list[Input]:
    rules = CellRules(gap_words=problem.table.reading.gap_words)
    return Matrix(query, problem.pipeline, rules).inputs()


def class_labels(problem: Problem) -> list[str | int]:
    """As the file writes them. Whole numbers stay numbers, to compare with the table's own."""
    names = problem.class_names
    labels = problem.labels()
    if all(type(label) is int and str(label) in names for label in labels):
        return [int(label) for label in labels]
    return list(names)


def write_scoring(
    model: Node, problem: Problem, dialect: Dialect, block_titles: Mapping[Node, str]
) -> Scoring:
    query = Query(dialect, block_titles)
    answer = write_node(query, model, matrix_inputs(query, problem))
    results = list(answer.values)
    if answer.label is not None:
        with query.about(f"the column '{problem.setup.target}'"):
            labels = [
                query.text(label) if isinstance(label, str) else label
                for label in class_labels(problem)
            ]
        results.insert(0, query.let(switch(answer.label, list(enumerate(labels)))))
    results = _unless_misread(query, results)
    return Scoring(query, added=dict(zip(added_names(problem), results, strict=True)))


def _unless_misread(query: Query, results: list[str]) -> list[str]:
    read = [value for value in query.needed_for(results) if value in query.misreadings]
    if not read:
        return results
    n_misread = total(query, [query.let(one_if(query, query.misreadings[each])) for each in read])
    return [query.let(case((f"{n_misread} = 0", result))) for result in results]
