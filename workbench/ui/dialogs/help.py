"""A one-page guide, with the help of every block, rule and metric."""

from __future__ import annotations

from PySide6.QtWidgets import QTextBrowser, QWidget

from workbench.model.design.reference import reference_page
from workbench.model.resources import resource
from workbench.ui.dialogs.messages import Dialog
from workbench.ui.widgets import button, column, row


class Help(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Guide")
        page = QTextBrowser(openLinks=False)
        page.setTabChangesFocus(True)
        page.setAccessibleName("Guide")
        page.setMarkdown(resource("guide.md").read_text(encoding="utf-8") + reference_page())
        foot = row(None, button("Close", self.accept, "primary"))
        self.present(column((page, 1), foot), width=860, height=640)
