"""What the window offers before any data is open."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QVBoxLayout

from workbench.controller.home import recent_files
from workbench.model.project.sample_cards import CARDS
from workbench.ui.widgets import boxed, button, column, label, menu_text, row
from workbench.ui.window.requests import Requests

RECENT_SHOWN = 5
TILES_PER_ROW = 2
PURPOSE = "Open a table, drag models into an ensemble, and see honestly how well it predicts."


class Welcome(QFrame):
    def __init__(self, requests: Requests, settings: QSettings) -> None:
        super().__init__()
        self.setObjectName("card")
        self._requests = requests
        self._settings = settings
        self._recent_paths: list[Path] = []

        self.open = button("Open data…", requests.open_data, "primary")
        self.samples = {name: self._sample_tile(name) for name in CARDS}
        self.recent_title = label("Recent", "heading")
        self.recent = [
            button("", partial(self._open_recent, position), "link")
            for position in range(RECENT_SHOWN)
        ]
        content = boxed(self._arrange())
        content.setFixedWidth(780)
        centred = row(content)
        centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(centred)
        self.list_recent()

    def _sample_tile(self, name: str) -> QPushButton:
        sample = CARDS[name]
        tile = button("", partial(self._requests.open_sample, name), "tile")
        tile.setAccessibleName(f"Sample: {sample.title}. {sample.idea}")
        title = label(sample.title, "heading")
        idea = label(sample.idea, "muted", wrap=True)
        tile.setLayout(column(title, idea, None, margin=10, spacing=2))
        tile.setStyleSheet("#tile { min-height: 68px; }")
        return tile

    def _arrange(self) -> QVBoxLayout:
        ways_to_open = row(
            self.open,
            button("Open a project…", self._requests.open_project),
            label("or drop a file here, or paste from a spreadsheet", "muted"),
            None,
        )
        tiles = QGridLayout()
        for position, tile in enumerate(self.samples.values()):
            tiles.addWidget(tile, position // TILES_PER_ROW, position % TILES_PER_ROW)
        links = [row(link, None) for link in self.recent]
        return column(
            label("Ensemble Workbench", "title"),
            label(PURPOSE, "muted"),
            ways_to_open,
            label("\nTry a sample", "heading"),
            tiles,
            self.recent_title,
            column(*links, spacing=0),
            spacing=10,
        )

    def _open_recent(self, position: int) -> None:
        self._requests.open_path(self._recent_paths[position])

    def list_recent(self) -> None:
        paths = recent_files(self._settings)
        self._recent_paths = paths
        self.recent_title.setVisible(bool(paths))
        for position, link in enumerate(self.recent):
            is_used = position < len(paths)
            link.setVisible(is_used)
            link.setText(menu_text(paths[position].name) if is_used else "Recent file")
