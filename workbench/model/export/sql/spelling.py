"""Names, literals and phrases, as sqlglot spells them for one dialect.

It is asked about each piece and not about the whole query, which may have a million parts.
"""

from __future__ import annotations

import re
from functools import cache, reduce

import sqlglot
from sqlglot import exp

from workbench.model.export.sql.dialects import PHRASES, Dialect

ARGUMENT = re.compile(r"\b_([abc])\b")
# An editor may change these or hide them, so they are written by their codes.
CONTROL_CHARACTER = re.compile(r"([\x01-\x1f])")
LARGEST_DOUBLE = 1e308
# From a pattern of *, [sets] and plain characters, which must match the whole text.
PATTERNS = {
    "glob": lambda pattern: pattern,
    "like": lambda pattern: pattern.replace("*", "%"),
    "regex": lambda pattern: "^" + pattern.replace("*", ".*") + "$",
}


def number(value: float) -> str:
    """Without an exponent, it would be an integer to some databases and a decimal to others."""
    text = repr(min(max(float(value), -LARGEST_DOUBLE), LARGEST_DOUBLE))
    return text if "e" in text else text.removesuffix(".0") + "e0"


@cache
def _translated(phrase: str, dialect: str) -> str:
    return sqlglot.transpile(PHRASES[phrase], read="duckdb", write=dialect)[0]


class Spelling:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self._generator = sqlglot.Dialect.get_or_raise(dialect.id).generator()

    def name(self, name: str) -> str:
        return self._generator.sql(exp.Identifier(this=name, quoted=True))

    def text(self, text: str) -> str:
        pieces = [self._piece(piece) for piece in CONTROL_CHARACTER.split(text) if piece]
        return self.joined(*pieces) if pieces else "''"

    def _piece(self, piece: str) -> str:
        if CONTROL_CHARACTER.match(piece):
            return self.phrase("character", ord(piece))
        literal = self._generator.sql(exp.Literal.string(piece))
        return f"N{literal}" if self.dialect.has_national_text else literal

    def double(self, value: float) -> str:
        """A literal that makes a double of the CASE or the sum that it is in."""
        return self.phrase("double_literal", number(value))

    def phrase(self, phrase: str, *arguments: object) -> str:
        """An argument that holds an operator needs brackets, unless commas set it apart."""
        template = self.dialect.phrases.get(phrase) or _translated(phrase, self.dialect.id)
        return ARGUMENT.sub(lambda found: str(arguments["abc".index(found[1])]), template)

    def joined(self, *texts: str) -> str:
        whole = reduce(lambda left, right: self.phrase("joined", left, right), texts)
        return f"({whole})" if len(texts) > 1 else whole

    def matches(self, text: str, pattern: str) -> str:
        return self.phrase("matches", text, self.text(PATTERNS[self.dialect.patterns](pattern)))
