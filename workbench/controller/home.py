"""What is kept for the user between one start and the next."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QStandardPaths

LOG_NAME = "workbench.log"
RECENT = "recent"


def home() -> Path:
    """Where settings, the log and recovery files live."""
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("WORKBENCH_HOME") or Path(data, "ensemble-workbench"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def open_settings(parent: QObject) -> QSettings:
    """Within the program, all of these show each other's changes at once."""
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat, parent)


def listed(settings: QSettings, setting: str) -> list[str]:
    lines = str(settings.value(setting, "")).split("\n")
    return [line for line in lines if line]


def recent_files(settings: QSettings) -> list[Path]:
    return [Path(path) for path in listed(settings, RECENT)]


def chosen_theme(settings: QSettings) -> str:
    return str(settings.value("theme", "system"))


def chosen_scheduler(settings: QSettings) -> str:
    return str(settings.value("scheduler", ""))
