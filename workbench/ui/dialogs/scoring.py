"""Matching a file's columns to those that a model needs."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.controller.session import Session
from workbench.runtime.columns import MissingColumnsError
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.widgets import Choice, ElidedLabel, boxed, button, column, label, row, scrolling

Retry = Callable[[dict[str, str]], object]


def match_or_fail(window: QWidget, session: Session, retry: Retry, error: Exception) -> None:
    """For a file that could not be scored. It may only call some columns otherwise."""
    session.announced.emit("")
    if isinstance(error, MissingColumnsError) and error.spare:
        MatchColumns(window, error, retry)
    else:
        session.failed.emit(error)


class MatchColumns(Dialog):
    """Asks which of a file's spare columns stands for each one that the model misses."""

    def __init__(self, parent: QWidget, error: MissingColumnsError, retry: Retry) -> None:
        super().__init__(parent, "Match columns")
        self.choices: dict[str, Choice] = {}
        options = [(None, "Choose a column…"), *((spare, spare) for spare in error.spare)]
        form = QFormLayout()
        for name in error.missing:
            choice = Choice(f"The column for {name}", lambda _: self._refresh(), characters=20)
            choice.offer(options)
            form.addRow(ElidedLabel(name), choice)
            self.choices[name] = choice
        self.go = button("Score", self.accept, "primary")
        self.accepted.connect(lambda: retry(self._matches()))
        self._refresh()

        layout = column(
            label(str(error), wrap=True),
            (scrolling(boxed(form)), 1),
            row(None, button("Cancel", self.reject), self.go),
        )
        self.present(layout, width=520, height=300)

    def _matches(self) -> dict[str, str]:
        return {name: choice.value for name, choice in self.choices.items()}

    def _refresh(self) -> None:
        self.go.setEnabled(None not in self._matches().values())
