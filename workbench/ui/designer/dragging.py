"""What a drag carries: the id of a block in the catalogue, or the uid of one in the design."""

from __future__ import annotations

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtGui import QDrag, QIcon
from PySide6.QtWidgets import QWidget

MIME = "application/x-ensemble-workbench-block"


def mime_for(name: str) -> QMimeData:
    mime = QMimeData()
    mime.setData(MIME, name.encode())
    return mime


def dragged(mime: QMimeData) -> str:
    """Empty for a drag of anything else."""
    return bytes(mime.data(MIME).data()).decode()


def start_drag(source: QWidget, name: str, icon: QIcon) -> None:
    drag = QDrag(source)
    drag.setMimeData(mime_for(name))
    drag.setPixmap(icon.pixmap(26, 26))
    drag.setHotSpot(QPoint(-10, -10))  # beside the pointer, where it hides nothing
    drag.exec(Qt.DropAction.CopyAction)
