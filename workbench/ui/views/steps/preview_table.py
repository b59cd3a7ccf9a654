"""A step's rows: what it reads beside what it makes, or those that it keeps and leaves out."""

from __future__ import annotations

from PySide6.QtWidgets import QFrame

from workbench.model.insight.data.steps.preview import StepPreview
from workbench.ui import theme
from workbench.ui.views.tables.field_view import FieldView
from workbench.ui.views.tables.fields import Field, cell_field, row_number_field
from workbench.ui.views.tables.prepared_rows import made_cell_field
from workbench.ui.widgets import ElidedLabel, column, row
from workbench.ui.widgets.switch import Switch

GROUPS = ("first", "second")


class PreviewTable(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.preview: StepPreview | None = None
        self.heading = ElidedLabel("Preview", "heading")
        self.group = Switch(dict.fromkeys(GROUPS, "Rows"), self._show_rows)
        self.rows = FieldView("Preview")
        self.group.hide()
        self.setObjectName("plain")
        self.heading.setMinimumHeight(self.group.sizeHint().height())  # so that the rows stay put
        self.setLayout(column(row((self.heading, 1), self.group), (self.rows, 1), spacing=4))

    def show_preview(self, preview: StepPreview) -> None:
        self.preview = preview
        for option, group in zip(self.group.buttons.values(), preview.groups, strict=False):
            option.setText(f"{group.title} ({len(group.rows):,})")
        self.group.setVisible(len(preview.groups) > 1)
        self.group.choose(self.group.value if len(preview.groups) > 1 else GROUPS[0])

    def _show_rows(self) -> None:
        if self.preview is None:
            return
        rows = self.preview.groups[GROUPS.index(self.group.value)].rows
        fields = [row_number_field(rows, theme.colours.muted)]
        fields += [cell_field(source, rows) for source in self.preview.columns]
        if self.preview.result is not None:
            fields.append(_as_result(made_cell_field(self.preview.result, rows)))
        self.rows.show_items(fields, len(rows))
        self.rows.fit_columns()
        if self.preview.result is not None:
            self.rows.horizontalScrollBar().setValue(self.rows.horizontalHeader().length())


def _as_result(field: Field) -> Field:
    return field._replace(title=f"→ {field.title}", colour=lambda _: theme.colours.good)
