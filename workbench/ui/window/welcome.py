"""What the window offers before any data is open."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton

from workbench.model.project.samples import SAMPLES
from workbench.ui.dialogs.opening import Opening
from workbench.ui.widgets import boxed, button, column, label, menu_text, row

RECENT_SHOWN = 5


class Welcome(QFrame):
    def __init__(self, opening: Opening) -> None:
        super().__init__()
        self.setObjectName("card")
        self.opening, self.samples, grid = opening, dict[str, QPushButton](), QGridLayout()
        for at, (name, sample) in enumerate(SAMPLES.items()):
            tile = self.samples[name] = button("", partial(opening.open_sample, name), "tile")
            tile.setAccessibleName(f"Sample: {sample.title}. {sample.idea}")
            tile.setLayout(
                column(
                    label(sample.title, "heading"),
                    label(sample.idea, "muted", wrap=True),
                    None,
                    margin=12,
                    spacing=4,
                )
            )
            tile.setStyleSheet("#tile { min-height: 66px; }")
            grid.addWidget(tile, at // 2, at % 2)
        self.recent_title = label("Recent", "heading")
        self.recent = [
            button("", partial(self._open_recent, at), "link") for at in range(RECENT_SHOWN)
        ]
        self.open = button("Open data…", opening.open_data, "primary")
        content = boxed(
            column(
                label("Ensemble Workbench", "title"),
                label(
                    "Open a table, drag models into an ensemble, and see honestly how well it predicts.",
                    "muted",
                ),
                row(
                    self.open,
                    button("Open a project…", opening.open_project),
                    label("or drop a file here, or paste from a spreadsheet", "muted"),
                    None,
                ),
                label("\nTry a sample", "heading"),
                grid,
                self.recent_title,
                column(*(row(link, None) for link in self.recent), spacing=0),
                spacing=10,
            )
        )
        content.setFixedWidth(700)
        self.setLayout(row(content))
        self.layout().setAlignment(Qt.AlignmentFlag.AlignCenter)  # type: ignore[union-attr]
        opening.storage.changed.connect(self._list_recent)
        self._list_recent()

    def _open_recent(self, at: int) -> None:
        self.opening.open_path(self.paths[at])

    def _list_recent(self) -> None:
        self.paths = self.opening.storage.recent()
        self.recent_title.setVisible(bool(self.paths))
        for at, link in enumerate(self.recent):
            link.setVisible(at < len(self.paths))
            link.setText(menu_text(self.paths[at].name) if at < len(self.paths) else "Recent file")
