"""From a workbook to the text of one sheet, as its user sees it."""
