"""Asking for a file."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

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


@runtime_checkable
class FolderKeeper(Protocol):
    """The window, which knows where its user's files are."""

    folder: Path | None


def file_name(title: str, suffix: str) -> str:
    """A name to suggest, from a title that may hold the user's own words."""
    stem = NOT_IN_A_NAME.sub(" ", title)[:LONGEST_NAME].strip(" .")
    return f"{stem}.{suffix}"


def _keeper_of(widget: QWidget | None) -> FolderKeeper | None:
    while widget is not None:
        if isinstance(widget, FolderKeeper):
            return widget
        widget = widget.parentWidget()
    return None


def _dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    if keeper := _keeper_of(parent):
        if keeper.folder:
            dialog.setDirectory(str(keeper.folder))
        dialog.fileSelected.connect(partial(_keep_folder, keeper))
    return dialog


def _keep_folder(keeper: FolderKeeper, chosen: str) -> None:
    keeper.folder = Path(chosen).parent


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def _suffix_of(kind: str) -> str:
    """The suffix in a filter such as "CSV (*.csv)"."""
    return kind.rpartition(".")[2].rstrip(")")


def ask_open_path(parent: QWidget, title: str, kinds: str) -> Path | None:
    dialog = _dialog(parent, title, kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_save_path(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    dialog = _dialog(parent, title, kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_suffix_of(kind)))
    dialog.selectFile(name)
    return _chosen(dialog)
