"""Internal. Prediction on numpy and pandas alone.

Exports carry these modules joined into one text, so they run on Python 3.9, import each other only as
`from .module import name`, and never repeat a top-level name.
"""

MODULES = (
    "errors",
    "answer",
    "rules",
    "trees",
    "learners",
    "nodes",
    "cells",
    "months",
    "dates",
    "durations",
    "percents",
    "columns",
    "raw_table",
    "orange",
    "odd_rows",
    "quotes",
    "csv_files",
    "packing",
    "predictor",
)
