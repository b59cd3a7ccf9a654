"""Reading a workbook with its number formats, beside libraries that only hand over its cells."""

import tempfile
import time
from pathlib import Path

import numpy as np
import openpyxl
import xlsxwriter
from python_calamine import CalamineWorkbook

from tests.benchmarks.tables import print_table
from workbench.data.reading.tables import read_table

ROWS = 50_000


def _write(path):
    """Twelve columns of amounts, two of percents, one of codes, one of dates and four of words."""
    draws = np.random.default_rng(0)
    columns = [(draws.uniform(0, 100, ROWS).round(2), "General") for _ in range(12)]
    columns += [(draws.random(ROWS).round(4), "0%") for _ in range(2)]
    columns.append((100 * draws.integers(0, 200, ROWS), "00000"))
    columns.append((draws.integers(45_000, 46_000, ROWS), "d/m/yy"))
    columns += [(draws.choice(["north", "south", "west"], ROWS), "General") for _ in range(4)]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for position, (values, code) in enumerate(columns):
            sheet.write(0, position, f"c{position}")
            style = book.add_format({"num_format": code})
            sheet.write_column(1, position, values.tolist(), style)


def _calamine(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def _openpyxl(path):
    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    formats = {cell.number_format for row in book.active.iter_rows() for cell in row}
    book.close()
    return formats


def _cpu_seconds(read, path):
    started = time.process_time()
    read(path)
    return time.process_time() - started


def workbook():
    readers = {
        "calamine, cells without formats": _calamine,
        "openpyxl, cells and formats": _openpyxl,
        "Ours, to a typed table": read_table,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.xlsx")
        _write(path)
        rounds = [[_cpu_seconds(read, path) for read in readers.values()] for _ in range(2)]
    fastest = np.min(rounds, axis=0)
    print_table(["50,000 × 20 .xlsx", "CPU seconds"], zip(readers, fastest, strict=True))
