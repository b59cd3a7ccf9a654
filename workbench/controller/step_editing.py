"""Putting a change of the steps into the open document."""

from __future__ import annotations

from dataclasses import replace

from workbench.controller.session import Session
from workbench.model.problem.step_edits import StepEdit


def edit_steps(session: Session, text: str, edit: StepEdit) -> None:
    """`text` names the edit in the Undo menu."""
    session.edit(text, replace(session.document, setup=edit.setup))
    if edit.consequences:
        session.announced.emit(" ".join(edit.consequences))
