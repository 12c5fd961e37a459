"""The `role` and `matching` of each row, from their columns and the options."""

from collections.abc import Mapping

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.source import Source
from nextmove.files.tables.numbers import is_missing
from nextmove.files.tables.table import key

_ROLES = {
    **dict.fromkeys(["row", "rowplayer", "1", "p1", "player1"], "row"),
    **dict.fromkeys(["col", "column", "columnplayer", "2", "p2", "player2"], "col"),
}
_MATCHINGS = {
    **dict.fromkeys(["fixed", "partner", "partners"], "fixed"),
    **dict.fromkeys(["random", "stranger", "strangers"], "random"),
}


def read_roles(source: Source) -> pl.Expr:
    """Row, col, or null where nothing says."""
    row_role, words = source.options.row_role, _ROLES
    if row_role is not None and "role" not in source:
        raise InvalidInputError("--row-role needs the column of roles: add --column role=NAME")
    if row_role is not None:
        texts = source.distinct("role").texts
        others = {key(text) for text in texts.filter(~is_missing(texts))} - {key(row_role)}
        words = {key(row_role): "row"} | dict.fromkeys(others if len(others) == 1 else (), "col")
    remedy = "write row or col, or say which of two roles has the rows with --row-role"
    return _read_words(source, "role", words, source.options.role, remedy)


def read_matching(source: Source) -> pl.Expr:
    """Fixed, random, or null where nothing says."""
    remedy = "write fixed or random"
    return _read_words(source, "matching", _MATCHINGS, source.options.matching, remedy)


def _read_words(
    source: Source, name: str, words: Mapping[str, str], given: str | None, remedy: str
) -> pl.Expr:
    dtype = pl.Enum(["row", "col", "fixed", "random"])
    if name not in source:
        return pl.lit(given, dtype)
    column = source.distinct(name)
    values = pl.Series([words.get(key(text)) for text in column.texts], dtype=dtype)
    message = f"{{value}} is not a {name}: {remedy}. If it means something else, --column {name}="
    source.refuse(name, column.spread(values.is_null() & ~is_missing(column.texts)), message)
    if given:
        message = f"{{value}} contradicts --{name} {given}: leave out one of them"
        source.refuse(name, column.spread(values != given), message)
    return pl.lit(given, dtype) if given else pl.lit(column.spread(values))
