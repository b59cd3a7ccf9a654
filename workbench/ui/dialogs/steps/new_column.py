"""The form for a computed column: two things combined, or a formula."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QFrame, QStackedWidget

from workbench.data.new_steps import formula_step
from workbench.model.insight.data.steps.combination import (
    DAYS,
    OPERATIONS,
    Operand,
    PlainFormula,
    plain_formula_in,
)
from workbench.model.insight.data.steps.draft import StepMaker
from workbench.runtime.errors import UserError
from workbench.runtime.formulas.terms import quoted_column
from workbench.runtime.steps import FormulaColumn
from workbench.ui.dialogs.steps.form import Form, FormContext, NameBox, labelled
from workbench.ui.dialogs.steps.formula_box import FormulaBox
from workbench.ui.widgets import Choice, boxed, column, row
from workbench.ui.widgets.switch import Switch

PLAIN = "plain"
FORMULA = "formula"
WAYS = {PLAIN: "Combine columns", FORMULA: "Formula"}
TYPED_EXAMPLES = {"number": "12.5", "date": "2024-01-31"}
LONGEST_FORMULA_AS_NAME = 30


def _name_for(formula: str) -> str:
    """A short formula says what its column holds, in every chart that names it."""
    words = " ".join(formula.replace("[", "").replace("]", "").lstrip("= ").split())
    return words if 0 < len(words) <= LONGEST_FORMULA_AS_NAME else "new column"


class OperandBox(QFrame):
    """A column, or a number or date that is typed."""

    def __init__(self, form: Form, name: str) -> None:
        super().__init__()
        self._form = form
        self.column = Choice(name, self._chosen, characters=14)
        self.typed = form.text_box(f"{name}, typed")
        self.setObjectName("plain")
        self.setLayout(row((self.column, 1), (self.typed, 1)))

    @property
    def operand(self) -> Operand:
        return Operand(self.column.value, self.typed.text())

    def offer(self, holding: str, *, preferred: int) -> None:
        """The columns of that type. It keeps its own if it can, or takes the `preferred` one."""
        names = self._form.context.names_where(lambda each: each.type == holding)
        own = [self.column.value] if self.column.options else []
        options = [*((name, name) for name in names), (None, f"a {holding}…")]
        self.column.offer(options, *own, *names[preferred : preferred + 1], None)
        self.typed.setPlaceholderText(f"such as {TYPED_EXAMPLES[holding]}")
        self.typed.setVisible(self.column.value is None)

    def show_operand(self, operand: Operand) -> None:
        self.column.offer(self.column.options, operand.column)
        self.typed.setText(operand.typed)
        self.typed.setVisible(operand.column is None)

    def _chosen(self, name: str | None) -> None:
        self.typed.setVisible(name is None)
        if name is None:
            self.typed.setFocus()
        self._form.changed.emit()


class NewColumnForm(Form):
    def __init__(self, context: FormContext) -> None:
        super().__init__(context)
        self.way = Switch(WAYS, self._show_way)
        self.name = NameBox(self)
        self.first = OperandBox(self, "First")
        self.operation = Choice("Operation", lambda _: self._offer_operands())
        self.operation.offer((key, operation.title) for key, operation in OPERATIONS.items())
        self.second = OperandBox(self, "Second")
        self.formula = FormulaBox(self, example="ROUND([weight] / [height] ^ 2, 1)")
        self.pages = QStackedWidget()
        self.pages.addWidget(boxed(column(self.first, self.operation, self.second, None)))
        self.pages.addWidget(self.formula)
        name = labelled({"New column": self.name})
        self.setLayout(column(row(self.way, None), name, (self.pages, 1), spacing=8))
        self._carried_over = ""  # the formula that the plain form last wrote
        self.changed.connect(self._suggest_name)
        self._offer_operands()

    def start_plain(self, name: str | None) -> None:
        if name is not None:
            if self.context.table.by_name[name].type == "date":
                self.operation.offer(self.operation.options, DAYS)
                self._offer_operands()
            self.first.show_operand(Operand(name))
            others = [other for other, _ in self.second.column.options if other != name]
            self.second.show_operand(Operand(others[0]))
        self.way.choose(PLAIN)

    def start_formula(self, name: str | None) -> None:
        self.way.choose(FORMULA)
        self.formula.edit.set_formula("" if name is None else quoted_column(name))

    def show_step(self, step: FormulaColumn) -> None:
        self.name.setText(step.name)
        combination = plain_formula_in(step, self.context.table)
        if combination is None:
            self.way.choose(FORMULA)
            self.formula.edit.set_formula(step.text)
            return
        self.operation.offer(self.operation.options, combination.operation)
        self._offer_operands()
        self.first.show_operand(combination.first)
        self.second.show_operand(combination.second)
        self.way.choose(PLAIN)

    def typed_formula(self) -> str:
        return "" if self.formula.text == self._carried_over else self.formula.text

    def still_needed(self) -> str:
        if self.way.value == FORMULA:
            return "" if self.formula.text.strip() else "Type a formula."
        if all(box.operand.words for box in (self.first, self.second)):
            return ""
        return f"Type the {OPERATIONS[self.operation.value].takes}, or choose a column."

    def step_maker(self) -> StepMaker:
        if self.way.value == FORMULA:
            return partial(formula_step, self.name.name, self.formula.text)
        return partial(self._combination().step, self.name.name)

    def shows_at_place(self, fault: str, place: tuple[int, int] | None) -> bool:
        return self.formula.shows_at_place(fault, place if self.way.value == FORMULA else None)

    def _combination(self) -> PlainFormula:
        return PlainFormula(self.first.operand, self.operation.value, self.second.operand)

    def _offer_operands(self) -> None:
        holding = OPERATIONS[self.operation.value].takes
        self.first.offer(holding, preferred=0)
        self.second.offer(holding, preferred=1)
        self.changed.emit()

    def _suggest_name(self) -> None:
        is_unchanged = self.way.value == PLAIN or self.formula.text == self._carried_over
        is_plain = is_unchanged and not self.still_needed()
        if is_plain:
            self.name.suggest(self._combination().suggested_name)
        else:
            self.name.suggest(_name_for(self.formula.text))

    def _show_way(self) -> None:
        is_formula = self.way.value == FORMULA
        self.pages.setCurrentIndex(list(WAYS).index(self.way.value))
        self.setFocusProxy(self.formula if is_formula else self.first.column)
        if is_formula and self.formula.text in ("", self._carried_over):
            with suppress(UserError):  # a plain form that is unfinished has no formula
                self._carried_over = self._plain_formula()
                self.formula.edit.set_formula(self._carried_over)
        self.setFocus()
        self.changed.emit()

    def _plain_formula(self) -> str:
        combination = self._combination()
        is_filled = combination.first.words and combination.second.words
        return combination.formula(self.context.table) if is_filled else ""
