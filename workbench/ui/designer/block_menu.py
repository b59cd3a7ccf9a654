"""The menu of what can be done to the selected block, with its shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from workbench.model.design.blocks import CATALOGUE
from workbench.model.problem.tasks import CLASSES
from workbench.ui import theme
from workbench.ui.designer.commands import Commands
from workbench.ui.widgets import menu_text

Key = QKeySequence.StandardKey


class BlockMenu(QMenu):
    """A card's context menu. The window's Design menu shares its actions."""

    add_requested = Signal()
    inner_model_requested = Signal()
    rename_requested = Signal()
    tuning_requested = Signal()

    def __init__(self, parent: QWidget, commands: Commands, canvas: QWidget) -> None:
        super().__init__("&Design", parent)
        self._commands = commands
        self._canvas = canvas

        self._add("&Add a model…", self.add_requested.emit, "Ctrl+K")
        choose_inner = self._add_on_canvas(
            "Choose its &inner model…", self.inner_model_requested.emit, "Shift+Return"
        )
        self.addSeparator()
        self._for_any_block = [
            self._add_on_canvas("Re&name…", self.rename_requested.emit, "F2"),
            self._add("D&uplicate", commands.duplicate, "Ctrl+D"),
            self._add_on_canvas("Cu&t", commands.cut, Key.Cut),
            self._add_on_canvas("&Copy", commands.copy, Key.Copy),
            self._add_on_canvas("&Remove", commands.remove, Key.Delete, "Backspace"),
        ]
        self._for_members = [
            self._add_on_canvas("Switch &off or on", commands.switch, "Space"),
            self._add_on_canvas("Move u&p", commands.move_up, "Ctrl+Up", "Ctrl+Left"),
            self._add_on_canvas("Move &down", commands.move_down, "Ctrl+Down", "Ctrl+Right"),
        ]
        self.wrap_in = self.addMenu("&Wrap in")
        self.change_to = self.addMenu("C&hange to")
        self._list_ensembles()
        fold = self._add_on_canvas("Collapse or e&xpand", commands.collapse, "Ctrl+Return")
        tune = self._add("Tune this &block", self.tuning_requested.emit, "Ctrl+U")
        # Use offers these too, but only for classes, and a design outlives its table.
        self.calibrate = self._add("Calibrat&e probabilities", commands.switch_calibration)
        self.calibrate.setCheckable(True)
        self.clear_threshold = self._add("C&lear the threshold", commands.clear_threshold)
        self._for_any_block += [self.wrap_in.menuAction(), tune]
        self._for_ensembles = [choose_inner, fold]

    def refresh(self) -> None:
        session = self._commands.session
        block = session.block
        for action in self._for_any_block:
            action.setEnabled(block is not None)
        for action in self._for_members:
            action.setEnabled(block is not None and block is not session.design.root)
        for action in self._for_ensembles:
            action.setEnabled(block is not None and block.spec.members is not None)
        self.change_to.menuAction().setEnabled(block is not None and block.takes_many)
        decision = session.design.decision
        can_calibrate = session.task == CLASSES and session.design.root is not None
        self.calibrate.setEnabled(can_calibrate or decision.calibrated)
        self.calibrate.setChecked(decision.calibrated)
        self.clear_threshold.setEnabled(decision.applies)

    def _add(self, text: str, command: Callable[[], object], *keys: Key | str) -> QAction:
        action = self.addAction(text)
        action.triggered.connect(lambda: command())  # without Qt's `checked` argument
        action.setShortcuts([QKeySequence(key) for key in keys])
        return action

    def _add_on_canvas(self, text: str, command: Callable[[], object], *keys: Key | str) -> QAction:
        """For keys that elsewhere belong to text fields and tables."""
        action = self._add(text, command, *keys)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._canvas.addAction(action)
        return action

    def _list_ensembles(self) -> None:
        for spec in CATALOGUE.values():
            if spec.members is None:
                continue
            icon = theme.block_icon(spec)
            text = menu_text(spec.name)
            self.wrap_in.addAction(icon, text, partial(self._commands.wrap, spec.id))
            if spec.members.many:
                self.change_to.addAction(icon, text, partial(self._commands.change_to, spec.id))
