"""A file's rows under their column names, with the place of each for error messages."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from nextmove.errors import InvalidInputError

_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Table:
    source: str
    rows: pl.DataFrame
    numbers: pl.Series
    """Each row's number as a spreadsheet or an editor shows it."""
    headings: dict[str, str]
    """Each column's name as written, which may be blank or repeated."""
    separator: str | None = None
    typed: bool = False
    """Whether the file's format tells numbers from text."""
    value_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For a column of codes, the label of each code that has one."""
    parts: pl.Series | None = None
    """Where one row of the file became several: which of them each row is."""
    origins: Sequence[Mapping[str, str]] = ()
    """For each of those parts, what the file calls its columns."""

    @classmethod
    def of_typed(cls, source: object, rows: pl.DataFrame) -> Self:
        """The table of a format that has its own column names and types."""
        headings = {name: name.strip() for name in rows.columns}
        return cls(str(source), rows, counting(1, rows.height), headings, typed=True)

    def named(self, name: str) -> list[str]:
        """The columns that `name` stands for: as a message lists them, or else by their heading."""
        listed = [column for column in self.headings if name in (column, _shortened(column))]
        exact = [column for column, heading in self.headings.items() if heading == name]
        alike = [column for column, heading in self.headings.items() if key(heading) == key(name)]
        return listed or exact or alike or matching(list(self.headings), name)

    def without(self, columns: Sequence[str]) -> Self:
        """The table less these columns."""
        kept = {name: heading for name, heading in self.headings.items() if name not in columns}
        return replace(self, rows=self.rows[list(kept)], headings=kept)

    def filter(self, kept: pl.Series) -> Self:
        """The table's `kept` rows, which remember their place in the file."""
        if kept.all():
            return self
        parts = None if self.parts is None else self.parts.filter(kept)
        rows, numbers = self.rows.filter(kept), self.numbers.filter(kept)
        return replace(self, rows=rows, numbers=numbers, parts=parts)

    def labelled(self) -> Self:
        """The table with each value label in the place of its code."""
        labelled = [
            as_texts(self.rows[name]).replace(labels)
            for name, labels in self.value_labels.items()
            if name in self.rows
        ]
        return replace(self, rows=self.rows.with_columns(labelled), value_labels={})

    def error(self, index: int, column: str, message: str) -> InvalidInputError:
        """An error about one cell. `{value}` in the message stands for its content."""
        origin = None if self.parts is None else self.origins[self.parts[index]].get(column)
        place = f"{self.source}, row {self.numbers[index]}, column {quoted(origin or column)}"
        value = quoted(replace(self, rows=self.rows[index]).labelled().rows[column][0])
        return InvalidInputError(f"{place}: {message.replace('{value}', value)}")


def key(name: str) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def quoted(value: object) -> str:
    """A user's value for a message: short, on one line, and with control characters spelled out."""
    return repr(_shortened("" if value is None else str(value)))


def told_apart(names: Sequence[str]) -> list[str]:
    """`names`, with its place after each that is blank or repeated, as in "ID (5)"."""
    counts = Counter(names)
    distinct = [
        name if name and counts[name] == 1 else f"{name} ({place})".strip()
        for place, name in enumerate(names, 1)
    ]
    return distinct if len(set(distinct)) == len(names) else told_apart(distinct)


def matching(names: Sequence[str], wanted: str) -> list[str]:
    """The names that a user means by `wanted`: as a message lists them, or in any spelling."""
    listed = [name for name in names if wanted in (name, _shortened(name))]
    return listed or [name for name in names if key(name) == key(wanted)]


def as_texts(cells: pl.Series) -> pl.Series:
    """The cells as text, in which a whole number has no decimals."""
    if not cells.dtype.is_float():
        return cells.cast(pl.String)
    return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")


def counting(start: int, length: int) -> pl.Series:
    """`length` row numbers from `start`."""
    return pl.int_range(start, start + length, dtype=pl.UInt32, eager=True)


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
