"""Asking for a file."""

from __future__ import annotations

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

DATA = (
    "Tables (*.csv *.tsv *.txt *.data *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet *.pq *.gz *.zip);;"
    "All files (*)"
)
TABLES = "CSV (*.csv);;Excel workbook (*.xlsx);;Parquet (*.parquet)"
PROJECTS = "Projects (*.ewb)"
DESIGNS = "Designs (*.json)"
NOT_IN_A_NAME = re.compile(r'[\x00-\x20<>:"/\\|?*]+')  # on Windows, which is the strictest
LONGEST_NAME = 80


def file_name(title: str, suffix: str) -> str:
    """A name to suggest, from a title that may hold the user's own words."""
    stem = NOT_IN_A_NAME.sub(" ", title)[:LONGEST_NAME].strip(" .")
    return f"{stem}.{suffix}"


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def _suffix_of(kind: str) -> str:
    """The suffix in a filter such as "CSV (*.csv)"."""
    return kind.rpartition(".")[2].rstrip(")")


def ask_open_path(parent: QWidget, title: str, kinds: str) -> Path | None:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_suffix_of(kind)))
    dialog.selectFile(name)
    return _chosen(dialog)
