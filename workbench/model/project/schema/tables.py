"""A table as it was understood, with the user's reading choices."""

from __future__ import annotations

from workbench.data.table import Column, Reading, ReadOptions, Table
from workbench.model.project.schema.checks import check_table
from workbench.model.project.schema.fields import Fields, Record
from workbench.model.project.schema.table_files import FileLocator
from workbench.runtime.answer import Array


def table_record(table: Table, locator: FileLocator) -> Record:
    return {
        "name": table.name,
        "file": locator.file_record(table),
        "columns": [_column_record(column) for column in table.columns],
        "choices": _choices_record(table.options),
        "reading": _reading_record(table.reading),
        "notices": table.notices,
    }


def read_table(fields: Fields, locator: FileLocator) -> Table:
    path, file_mark = locator.read_file(fields.optional_part("file"))
    table = Table(
        name=fields.get("name", str),
        path=path,
        file_mark=file_mark,
        columns=tuple(_read_column(column) for column in fields.parts("columns")),
        options=_read_choices(fields.part("choices")),
        reading=_read_reading(fields.part("reading")),
        notices=fields.sequence("notices", str),
    )
    check_table(table)
    return table


def _column_record(column: Column) -> Record:
    return {
        "name": column.name,
        "type": column.type,
        "values": column.values,
        "levels": column.levels,
        "decimal": column.decimal,
        "day_first": column.day_first,
        "why_ignored": column.why_ignored,
        "is_declared_target": column.is_declared_target,
        "clock": column.clock,
        "percent_signs": column.percent_signs,
        "unit": column.unit,
        "spellings": [{"value": value, "text": text} for value, text in column.spellings],
    }


def _read_column(fields: Fields) -> Column:
    return Column(
        name=fields.get("name", str),
        type=fields.get("type", str),
        values=fields.get("values", Array),
        levels=fields.sequence("levels", str),
        decimal=fields.get("decimal", str, default="."),
        day_first=fields.get("day_first", bool, default=True),
        why_ignored=fields.get("why_ignored", str, default=""),
        is_declared_target=fields.get("is_declared_target", bool, default=False),
        clock=fields.get("clock", str, default=""),
        percent_signs=fields.get("percent_signs", str, default=""),
        unit=fields.get("unit", str, default=""),
        spellings=tuple(
            (part.get("value", float), part.get("text", str)) for part in fields.parts("spellings")
        ),
    )


def _choices_record(options: ReadOptions) -> Record:
    return {
        "encoding": options.encoding,
        "separator": options.separator,
        "decimal": options.decimal,
        "header_row": options.header_row,
        "day_first": options.day_first,
        "sheet": options.sheet,
        "gap_words": options.gap_words,
        "keep_all_rows": options.keep_all_rows,
        "types": options.types,
        "as_stored": options.as_stored,
    }


def _read_choices(fields: Fields) -> ReadOptions:
    return ReadOptions(
        encoding=fields.optional("encoding", str),
        separator=fields.optional("separator", str),
        decimal=fields.optional("decimal", str),
        header_row=fields.optional("header_row", int),
        day_first=fields.optional("day_first", bool),
        sheet=fields.optional("sheet", str),
        gap_words=fields.sequence("gap_words", str),
        keep_all_rows=fields.get("keep_all_rows", bool, default=False),
        types=fields.mapping("types", str),
        as_stored=fields.get("as_stored", bool, default=False),
    )


def _reading_record(reading: Reading) -> Record:
    return {
        "encoding": reading.encoding,
        "separator": reading.separator,
        "decimal": reading.decimal,
        "skip_lines": reading.skip_lines,
        "has_header": reading.has_header,
        "gap_words": reading.gap_words,
        "sheet": reading.sheet,
        "sheets": reading.sheets,
        "has_row_names": reading.has_row_names,
        "surplus_cells": reading.surplus_cells,
        "as_shown": reading.as_shown,
        "finds_units": reading.finds_units,
        "is_parquet": reading.is_parquet,
    }


def _read_reading(fields: Fields) -> Reading:
    return Reading(
        encoding=fields.get("encoding", str),
        separator=fields.get("separator", str),
        decimal=fields.get("decimal", str),
        skip_lines=fields.get("skip_lines", int),
        has_header=fields.get("has_header", bool),
        gap_words=fields.sequence("gap_words", str),
        sheet=fields.optional("sheet", str),
        sheets=fields.sequence("sheets", str),
        has_row_names=fields.get("has_row_names", bool, default=False),
        surplus_cells=fields.get("surplus_cells", bool, default=False),
        as_shown=fields.get("as_shown", bool, default=False),
        finds_units=fields.get("finds_units", bool, default=False),
        is_parquet=fields.get("is_parquet", bool, default=False),
    )
