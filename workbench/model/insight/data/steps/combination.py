"""The plain form of a formula: two columns, or a column and a value, and one operation."""

from __future__ import annotations

from typing import NamedTuple

from workbench.data.new_steps import formula_step, stored_value
from workbench.data.table import Column, Table
from workbench.runtime.errors import UserError
from workbench.runtime.formulas.terms import Term, quoted_column, quoted_text
from workbench.runtime.reading.cells import number_text
from workbench.runtime.steps import FormulaColumn

DAYS = "DAYS"


class Operation(NamedTuple):
    title: str
    word: str  # in a suggested name
    takes: str = "number"  # the type of both sides


OPERATIONS = {
    "+": Operation("+  plus", "plus"),
    "-": Operation("−  minus", "minus"),
    "*": Operation("×  times", "times"),
    "/": Operation("÷  divided by", "per"),
    DAYS: Operation("days until", "to", takes="date"),
}


class Operand(NamedTuple):
    column: str | None
    typed: str = ""  # the number or date, where it is no column

    @property
    def words(self) -> str:
        return self.typed.strip() if self.column is None else self.column


class PlainFormula(NamedTuple):
    first: Operand
    operation: str  # a key of OPERATIONS
    second: Operand

    @property
    def suggested_name(self) -> str:
        name = f"{self.first.words} {OPERATIONS[self.operation].word} {self.second.words}"
        return f"days from {name}" if self.operation == DAYS else name

    def formula(self, table: Table) -> str:
        names = [side.column for side in (self.first, self.second) if side.column is not None]
        if not names:
            raise UserError("Choose a column on at least one side.")
        beside = table.column(names[0])
        first = _in_formula(self.first, beside)
        second = _in_formula(self.second, beside)
        if self.operation == DAYS:
            return f"DAYS({second}, {first})"
        return f"{first} {self.operation} {second}"

    def step(self, name: str, table: Table) -> FormulaColumn:
        return formula_step(name, self.formula(table), table)


def _in_formula(operand: Operand, beside: Column) -> str:
    """A typed value is read as the column on the other side would be."""
    if operand.column is not None:
        return quoted_column(operand.column)
    value = stored_value(operand.typed.strip(), beside)
    return quoted_text(value) if beside.type == "date" else value


def plain_formula_in(step: FormulaColumn, table: Table) -> PlainFormula | None:
    """None for a formula that the plain form cannot hold."""
    tree = step.tree
    if tree.kind == "call" and tree.value == DAYS:
        operation = DAYS
        parts = tree.parts[::-1]
    elif tree.kind == "chain" and len(tree.parts) == 2 and tree.value[0] in OPERATIONS:
        operation = tree.value[0]
        parts = tree.parts
    else:
        return None
    first, second = (_operand_in(part, OPERATIONS[operation].takes, table) for part in parts)
    if first is None or second is None or not step.reads:
        return None
    return PlainFormula(first=first, operation=operation, second=second)


def _operand_in(term: Term, wanted: str, table: Table) -> Operand | None:
    if term.kind == "column":
        column = table.by_name.get(term.value)
        return Operand(term.value) if column is not None and column.type == wanted else None
    if wanted == "date":
        return Operand(None, term.value) if term.kind == "text" else None
    if term.kind == "negate" and term.parts[0].kind == "number":
        return Operand(None, number_text(-term.parts[0].value))
    return Operand(None, number_text(term.value)) if term.kind == "number" else None
