"""Deciding whether a column holds numbers, dates, categories or text, and reading it as that.

Each `as_...` function returns None for a column that is not of its type. If the user chose the
type, the column is `forced`, and cells that do not fit become gaps.
"""
