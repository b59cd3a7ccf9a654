"""What `MainWindow.assemble` is made of. Importing this loads pandas and most of the program."""

from workbench.controller.session import Session
from workbench.controller.storage import Storage
from workbench.controller.trainer import Trainer
from workbench.ui.designer.palette import Palette
from workbench.ui.designer.pane import Designer
from workbench.ui.dialogs.export_dialogs import ExportDialogs
from workbench.ui.dialogs.opening import Opening
from workbench.ui.dialogs.settings import search_budget
from workbench.ui.dialogs.steps.editors import StepEditors
from workbench.ui.dialogs.two_models import FileTestDialogs
from workbench.ui.panels.tabs import Tabs
from workbench.ui.window.inspector import Inspector
from workbench.ui.window.menus import Menus
from workbench.ui.window.status_bar import StatusBar
from workbench.ui.window.suggestion_bar import SuggestionBar
from workbench.ui.window.toolbar import Toolbar
from workbench.ui.window.verdict_bar import VerdictBar

__all__ = [
    "Designer",
    "ExportDialogs",
    "FileTestDialogs",
    "Inspector",
    "Menus",
    "Opening",
    "Palette",
    "Session",
    "StatusBar",
    "StepEditors",
    "Storage",
    "SuggestionBar",
    "Tabs",
    "Toolbar",
    "Trainer",
    "VerdictBar",
    "search_budget",
]
