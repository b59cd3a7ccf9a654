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
    "reading/cells",
    "reading/months",
    "reading/dates",
    "reading/durations",
    "reading/percents",
    "columns",
    "reading/raw_table",
    "reading/orange",
    "reading/odd_rows",
    "reading/quotes",
    "reading/csv_files",
    "packing",
    "predictor",
)
