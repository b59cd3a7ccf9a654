"""The databases that a query is written for, and where they differ from what sqlglot writes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

DEFAULT_DIALECT = "sqlite"
DEFAULT_TABLE = "data"
MEGABYTE = 1_000_000

# As DuckDB spells them, for sqlglot to translate. _a, _b and _c stand for the arguments.
PHRASES = {
    "double": "CAST(_a AS DOUBLE)",
    "integer": "CAST(_a AS INT)",
    "text": "CAST(_a AS TEXT)",
    "date_text": "CAST(_a AS TEXT)",  # year first, if the column has a type for dates
    "whole_text": "CAST(CAST(_a AS BIGINT) AS TEXT)",
    "fraction_text": "CAST(_a AS TEXT)",  # to 15 digits
    "double_literal": "_a",
    "number": "TRY_CAST(CAST(_a AS TEXT) AS DOUBLE)",  # NULL unless it is a plain number
    "is_text": "1 = 0",  # for a database that cannot tell
    "length": "LENGTH(_a)",
    "part": "SUBSTRING(_a, _b, _c)",
    "rest": "SUBSTRING(_a, _b)",
    "position": "STRPOS(_a, _b)",
    "last_position": "(LENGTH(_a) + 1 - STRPOS(REVERSE(_a), _b))",  # of a character that it has
    "without_leading": "LTRIM(_a, _b)",
    "joined": "_a || _b",
    "character": "CHR(_a)",
    "matches": "REGEXP_MATCHES(_a, _b)",
    "floor": "FLOOR(_a)",
    "exp": "EXP(_a)",
    "ln": "LN(_a)",
    "sqrt": "SQRT(_a)",
    "power": "POWER(_a, _b)",
}
PLAIN_NUMBER = "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-2]?[0-9]?[0-9])? *$'"


@dataclass(frozen=True, kw_only=True)
class Dialect:
    id: str  # sqlglot's, and the value of --dialect
    title: str
    shape: str  # a key of `statement.SHAPES`
    is_tested: bool = False
    phrases: Mapping[str, str] = field(default_factory=dict)  # used as they are
    patterns: str = "regex"  # a key of `spelling.PATTERNS`
    fence: str = ""  # ends a subquery, so that its expressions are not copied into each use
    advice: str = ""  # for the header
    lateral: str = "CROSS JOIN LATERAL"
    least: str = "LEAST"
    greatest: str = "GREATEST"
    has_exp: bool = True
    has_national_text: bool = False  # whether a literal needs an N to hold any letter
    minds_case: bool = False  # in quoted names
    longest_name: int = 255  # bytes
    most_bytes: int = 4 * MEGABYTE
    most_columns: int = 1_600
    most_stages: int = 150

    @property
    def caution(self) -> str:
        if self.is_tested:
            return ""
        return (
            f"Queries for {self.title} are untried: none has been run there. "
            "Compare some rows with a scored file before you rely on it."
        )


_ALL_DIALECTS = (
    Dialect(
        id="sqlite",
        title="SQLite",
        is_tested=True,
        shape="json",
        patterns="glob",
        fence="LIMIT -1 OFFSET 0",
        least="MIN",
        greatest="MAX",
        has_exp=False,
        longest_name=MEGABYTE,
        phrases={
            # CAST alone makes 0 of any word. A comparison converts only text that is a number.
            "number": "CASE WHEN CAST(_a AS NUMERIC) = _a THEN CAST(_a AS REAL) END",
            "is_text": "TYPEOF(_a) = 'text'",
            "last_position": "LENGTH(RTRIM(_a, REPLACE(_a, _b, '')))",
            "matches": "_a GLOB _b",
            "floor": "(CAST(_a AS INTEGER) - (_a < CAST(_a AS INTEGER)) + 0.0)",
        },
    ),
    Dialect(
        id="duckdb",
        title="DuckDB",
        is_tested=True,
        shape="packed",
        longest_name=MEGABYTE,
        phrases={
            "is_text": "TYPEOF(_a) = 'VARCHAR'",
            "fraction_text": "PRINTF('%.15g', _a)",
            "whole_row": "STRUCT_PACK(*COLUMNS(*))",
        },
    ),
    Dialect(
        id="postgres",
        title="PostgreSQL",
        is_tested=True,
        shape="uncompiled",
        fence="OFFSET 0",
        advice="For millions of rows, first run SET jit = off, or it may be very slow to start.",
        minds_case=True,
        longest_name=63,
        phrases={
            "text": '(_a::text COLLATE "C")',  # so that LOWER does not follow the language
            "date_text": "(TO_JSON(_a) #>> '{}')",  # whatever the DateStyle
            "fraction_text": "_a::numeric::text",
            "double_literal": "_a::float8",
            "number": f"CASE WHEN _a::text ~ {PLAIN_NUMBER} THEN _a::text::float8 END",
            "is_text": "PG_TYPEOF(_a)::text IN ('text', 'character varying', 'character')",
        },
    ),
    Dialect(
        id="mysql",
        title="MySQL 8",
        shape="joined",
        fence="LIMIT 1",
        most_stages=60,  # it joins 61 tables
        phrases={
            # Its usual collation takes é for e.
            "text": "(CAST(_a AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_0900_bin)",
            "character": "CHAR(_a USING utf8mb4)",
            "number": f"CASE WHEN REGEXP_LIKE(_a, {PLAIN_NUMBER}) THEN CAST(_a AS DOUBLE) END",
            "without_leading": "REGEXP_REPLACE(_a, CONCAT('^[', _b, ']+'), '')",
        },
    ),
    Dialect(
        id="tsql",
        title="SQL Server 2022",
        shape="joined",
        lateral="CROSS APPLY",
        patterns="like",
        has_national_text=True,
        longest_name=128,
        phrases={
            "text": "(CAST(_a AS NVARCHAR(MAX)) COLLATE Latin1_General_100_BIN2)",
            "date_text": "CONVERT(NVARCHAR(100), _a, 121)",
            "fraction_text": "FORMAT(_a, 'G15', 'en-US')",
            "number": "CASE WHEN CONCAT(_a, '') LIKE '%[0-9]%' THEN TRY_CAST(_a AS FLOAT) END",
            "length": "(LEN(_a + '.') - 1)",
            "rest": "SUBSTRING(_a, _b, 1000000)",
            "last_position": "(LEN(_a + '.') - CHARINDEX(_b, REVERSE(_a)))",
            "matches": "_a LIKE _b",
        },
    ),
    Dialect(
        id="snowflake",
        title="Snowflake",
        shape="starred",
        minds_case=True,
        most_bytes=MEGABYTE,
        phrases={"number": "TRY_TO_DOUBLE(TO_VARCHAR(_a))"},
    ),
    Dialect(
        id="bigquery",
        title="BigQuery",
        shape="packed",
        most_bytes=MEGABYTE,
        phrases={"whole_row": "own_row"},
    ),
    Dialect(
        id="databricks",
        title="Databricks",
        shape="packed",
        phrases={"whole_row": "STRUCT(own_row.*)"},
    ),
)
DIALECTS = {dialect.id: dialect for dialect in _ALL_DIALECTS}


def is_sql_path(path: object) -> bool:
    return str(path).lower().endswith(".sql")
