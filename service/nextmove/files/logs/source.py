"""A move log being read: which column holds each field, and the values in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import SCHEMA
from nextmove.files.logs.options import LogOptions
from nextmove.files.tables.numbers import is_missing, parse_numbers
from nextmove.files.tables.table import Table, key, quoted
from nextmove.schema import Note

FIELDS = [*SCHEMA, "partner", "group", "partner_previous"]
REQUIRED = ["player", "round", "move"]
PARTNER_FIELDS = ["partner_move", "partner_share", "partner", "group", "partner_previous"]

HEADINGS = {name: [name] for name in FIELDS} | {
    "match": ["match", "supergame"],
    "automated": ["automated", "timeout", "timed_out", "timeout_happened"],
    "move_realized": ["move_realized", "move_realised", "player_realized"],
    "neighbors": ["neighbors", "neighbours"],
}
"""The columns that hold each field, unless an option names another. The first found is used."""

_LISTED_COLUMNS = 40
_FLAGS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "f", "no", "n"], False
)


def assumed(name: str, message: str) -> Note:
    """Tells the user how something was read that might have been meant otherwise."""
    return {"code": "assumed", "field": name, "message": message}


class Distinct(NamedTuple):
    """A column as its few different texts. Work on those is cheap, however long the column is."""

    texts: pl.Series
    codes: pl.Series

    def spread(self, values: pl.Series) -> pl.Series:
        """One value for each text becomes one for each row."""
        return values.gather(self.codes)


@dataclass
class Source:
    table: Table
    columns: dict[str, str]
    options: LogOptions
    notes: list[Note] = field(default_factory=list)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def note(self, name: str, message: str) -> None:
        """Tell the user what was assumed about the field `name`."""
        self.notes.append(assumed(name, message))

    def error(self, name: str, index: int, message: str) -> InvalidInputError:
        """An error about the field `name` in row `index`."""
        return self.table.error(index, self.columns[name], message)

    def refuse(
        self, name: str, bad: pl.Series, message: str, rows: pl.Series | None = None
    ) -> None:
        """Raise for the first `bad` row. `rows` has their indices, if they have been reordered."""
        if bad.any():
            indices = bad.arg_true() if rows is None else rows.filter(bad).sort()
            raise self.error(name, indices[0], message)

    def distinct(self, name: str) -> Distinct:
        """The column's texts without stray spaces, "" for a blank."""
        cells = self._cells(name)
        if cells.dtype == pl.String:
            cells = cells.fill_null("")
            values = cells.unique()
            codes = cells.cast(pl.Enum(values)).to_physical()
        else:
            values = cells.unique()
            codes = cells.replace_strict(values, pl.int_range(len(values), eager=True))
        texts = values.cast(pl.String).fill_null("").str.strip_chars().str.normalize("NFC")
        if cells.dtype.is_float():
            texts = texts.str.strip_suffix(".0").replace("NaN", "")
        return Distinct(texts, codes)

    def numbers(self, name: str, remedy: str = "correct it, or leave it blank") -> pl.Series:
        """The column as Float64, null where it is blank."""
        cells = self._cells(name)
        if cells.dtype.is_numeric():
            numbers = cells.cast(pl.Float64).fill_nan(None)
            self.refuse(name, numbers.is_infinite(), f"{{value}} is not a finite number: {remedy}")
            return numbers
        cells = cells.cast(pl.String)
        numbers = parse_numbers(cells, self.table.separator)
        failed = (numbers.is_null() & cells.is_not_null()).arg_true()
        texts = cells.gather(failed)
        two_ways = "{value} could be a decimal or have a thousands mark: write it with no such "
        two_ways += "mark, and a decimal with other than three places"
        self.refuse(name, texts.str.contains(r"^\s*[+-]?\d+[.,]\d{3}\s*$"), two_ways, failed)
        self.refuse(name, ~is_missing(texts), f"{{value}} is not a number: {remedy}", failed)
        return numbers

    def flags(self, name: str) -> pl.Series:
        """The column as Boolean, false where it is blank."""
        column = self.distinct(name)
        flags = column.texts.str.to_lowercase().replace_strict(_FLAGS, default=None)
        flags = column.spread(flags.set(is_missing(column.texts), False))
        self.refuse(name, flags.is_null(), "{value} is not a yes or a no: write 1 or 0")
        return flags

    def _cells(self, name: str) -> pl.Series:
        cells = self.table.rows[self.columns[name]]
        if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
            raise self.error(name, 0, f"holds {cells.dtype}: give each cell one number or text")
        return cells if cells.dtype.is_numeric() else cells.cast(pl.String)


def find_columns(
    table: Table, headings: Mapping[str, Sequence[str]], chosen: Mapping[str, str]
) -> dict[str, str]:
    """The column for each field that the table has. A `chosen` column serves no other field."""
    named = {_field(name): heading for name, heading in chosen.items()}
    columns = {name: _chosen(table, name, heading) for name, heading in named.items() if heading}
    taken = set(columns.values())
    for name in (name for name in headings if name not in named):
        found = ([each for each in table.named(h) if each not in taken] for h in headings[name])
        if candidates := next(filter(None, found), None):
            columns[name] = _only(table, name, candidates)
    return columns


def check_complete(table: Table, columns: Mapping[str, str]) -> None:
    """Refuse a table that has no rows, or no column for a field that every log needs."""
    absent = [name for name in REQUIRED if name not in columns]
    if not any(name in columns for name in PARTNER_FIELDS):
        absent.append("partner_move")
    if absent:
        options = " ".join(f"--column {name}=NAME" for name in absent)
        other_ways = ", or a partner or group column" if "partner_move" in absent else ""
        if not columns:
            other_ways += '. If it is a game, write both payoffs in each cell, as "3, 0"'
        raise InvalidInputError(
            f"{table.source} has no column for {', '.join(absent)}: give {options}{other_ways}. "
            + _its_columns(table)
        )
    if table.rows.is_empty():
        raise InvalidInputError(f"{table.source} has a header but no rows")


def _field(name: str) -> str:
    for known in FIELDS:
        if key(known) == key(name):
            return known
    raise InvalidInputError(f"--column: {quoted(name)} is not one of {', '.join(FIELDS)}")


def _chosen(table: Table, name: str, heading: str) -> str:
    if candidates := table.named(heading):
        return _only(table, name, candidates)
    raise InvalidInputError(
        f"{table.source} has no column {quoted(heading)} for {name}. {_its_columns(table)}"
    )


def _only(table: Table, name: str, candidates: list[str]) -> str:
    if len(candidates) > 1:
        headings = " and ".join(quoted(table.headings[column]) for column in candidates)
        raise InvalidInputError(
            f"{table.source}: the columns {headings} could each be {name}: rename or remove one"
        )
    return candidates[0]


def _its_columns(table: Table) -> str:
    names = [quoted(name) for name in table.rows.columns[:_LISTED_COLUMNS]]
    return f"Its columns are {', '.join(names)}{', ...' * (table.rows.width > len(names))}."
