"""Small workbooks for tests."""

from typing import NamedTuple

import xlsxwriter


class Shown(NamedTuple):
    value: object
    number_format: str


def write_sheet(book, rows, name=None, merges=()):
    """`merges` are (top, left, bottom, right), from 0."""
    sheet = book.add_worksheet(name)
    for merge in merges:
        sheet.merge_range(*merge, None)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if isinstance(cell, Shown):
                style = book.add_format({"num_format": cell.number_format})
                sheet.write(row, column, cell.value, style)
            else:
                sheet.write(row, column, cell)
    return sheet


def write_book(path, rows, merges=(), **options):
    with xlsxwriter.Workbook(path, options) as book:
        write_sheet(book, rows, merges=merges)
    return path


def contents(table):
    return {column.name: column.texts().tolist() for column in table.columns}
