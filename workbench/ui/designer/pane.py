"""The designer as a whole: its cards, and the menus and links around them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QFrame, QInputDialog, QMenu, QPushButton, QVBoxLayout

from workbench.controller.trainer import Trainer
from workbench.model.design.design import Place
from workbench.model.design.design_json import templates
from workbench.ui.designer.block_menu import BlockMenu
from workbench.ui.designer.commands import Commands
from workbench.ui.designer.palette import Picker
from workbench.ui.designer.standing import footnote
from workbench.ui.designer.view import DesignView
from workbench.ui.widgets import ElidedLabel, boxed, button, column, label, row, tip

OFFERED_TEMPLATES = 3


class Designer(QFrame):
    """`budget` gives the seconds that a search may take."""

    refusal_changed = Signal(str)  # why an edit is refused, or ""

    def __init__(self, trainer: Trainer, budget: Callable[[], float]) -> None:
        super().__init__()
        self.setObjectName("card")
        self.trainer = trainer
        self.session = trainer.session
        self._budget = budget

        self.commands = Commands(self.session, self)
        self.view = DesignView(trainer, self.commands)
        self.template_menu = self._make_template_menu()
        self.footnote = ElidedLabel("", "muted")
        self.details = button(
            "", self.view.toggle_details, "link", "Cards of one line, or of two with their settings"
        )
        self.build = button(
            "Build it for me", self.auto_build, "link", "Tries many models and combines the best"
        )
        self.setLayout(self._arrange())

        self.offers = self._make_offers()
        self.invitation = self._make_invitation()
        self.view.viewport().setLayout(column(self.invitation))
        self.block_menu = BlockMenu(self, self.commands, canvas=self.view)
        self._connect_parts()
        self._refresh_details_link()
        self.refresh()

    def _make_template_menu(self) -> QMenu:
        menu = QMenu("&Templates", self, toolTipsVisible=True)
        for name, template in templates().items():
            action = menu.addAction(template.title, partial(self.commands.use_template, name))
            action.setToolTip(tip(template.help))
        return menu

    def _arrange(self) -> QVBoxLayout:
        choose_template = button("Templates ▾", lambda: None, "link")
        choose_template.setMenu(self.template_menu)
        title = label("Design", "heading")
        head = row(title, None, self.build, choose_template, spacing=4)
        head.setContentsMargins(4, 2, 0, 2)
        foot = row((self.footnote, 1), self.details, spacing=2)
        foot.setContentsMargins(4, 0, 0, 0)
        foot.addStrut(self.details.sizeHint().height())  # whether or not that link shows
        return column(head, (self.view, 1), foot, spacing=0, margin=4)

    def _make_offers(self) -> dict[str, QPushButton]:
        offers = {}
        for name, template in list(templates().items())[:OFFERED_TEMPLATES]:
            use = partial(self.commands.use_template, name)
            offers[name] = button(template.title, use, hint=template.help)
        return offers

    def _make_invitation(self) -> QFrame:
        """What an empty canvas shows."""
        centred = column(
            None,
            row(None, label("Drag a model here from the left", "heading"), None),
            row(None, label("or start from a template", "muted"), None),
            row(None, column(*self.offers.values()), None),
            None,
        )
        return boxed(centred)

    def _connect_parts(self) -> None:
        self.view.arranged.connect(self._refresh_details_link)
        self.view.menu_requested.connect(self.block_menu.popup)
        self.view.picker_requested.connect(self.pick)
        self.view.rename_requested.connect(self.rename)
        self.block_menu.add_requested.connect(self.pick)
        self.block_menu.inner_model_requested.connect(self._pick_inner)
        self.block_menu.rename_requested.connect(self.rename)
        self.block_menu.tuning_requested.connect(self._tune)

        self.view.refusal_changed.connect(self.refusal_changed)
        self.commands.refused.connect(self.refusal_changed)

        self.session.edited.connect(self.refresh)
        self.trainer.run_changed.connect(self.refresh)
        self.session.problem_changed.connect(self.refresh)
        self.session.block_selected.connect(self.refresh)
        self.trainer.assessed.connect(self.refresh)
        self.trainer.began.connect(self.refresh)
        self.trainer.ended.connect(self.refresh)

    def auto_build(self) -> None:
        self.trainer.auto_build(self._budget())

    def _tune(self) -> None:
        if block := self.session.block:
            self.trainer.tune(block.uid, self._budget())

    def pick(self, place: Place | None = None, typed: str = "") -> None:
        """Ask which block to add. Without a place, it goes where it naturally would."""
        self.view.setFocus()
        picker = Picker(self.session, self, typed)
        picker.chosen.connect(lambda kind: self.commands.add(kind, place))
        picker.pop_up(self.view.mapToGlobal(QPoint(self.view.width() // 2, 10)))

    def _pick_inner(self) -> None:
        block = self.session.block
        if block and block.spec.members:
            self.pick(Place(block.uid, final=block.spec.final is not None))

    def rename(self) -> None:
        if block := self.session.block:
            title = block.numbered_title(self.session.task)
            name, accepted = QInputDialog.getText(self, "Rename", "Name of this block", text=title)
            if accepted and name != title:
                self.commands.rename(name)

    def _refresh_details_link(self) -> None:
        self.details.setText("Compact" if self.view.keeps_details else "Details")
        self.details.setVisible(self.view.overflows)

    def refresh(self) -> None:
        is_idle = self.trainer.live is None
        self.footnote.setText(footnote(self.trainer))
        self.build.setEnabled(self.session.document.table is not None and is_idle)
        self.invitation.setVisible(self.session.design.root is None)
        self.block_menu.refresh()
