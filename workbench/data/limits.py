"""The largest inputs that are accepted. docs/reference/files.md states them."""

FILE_BYTES = 4 * 2**30
WORKBOOK_BYTES = 2**30  # unpacked
SHEET_CELLS = 100_000_000
PARQUET_CELLS = 500_000_000  # 4 GB as numbers
COLUMNS = 10_000
CLASSES = 200
