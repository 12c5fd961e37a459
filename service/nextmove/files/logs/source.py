"""A move log being read: which column holds each field, and the values in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions
from nextmove.files.tables.compaction import Distinct, distinct_values, for_each_text, narrowed
from nextmove.files.tables.formulas import restored
from nextmove.files.tables.numbers import is_missing, parse_numbers
from nextmove.files.tables.table import Table, as_texts
from nextmove.schema import Note

_FLAGS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "f", "no", "n"], False
)


def assumed(name: str, message: str) -> Note:
    """Tells the user how something was read that might have been meant otherwise."""
    return {"code": "assumed", "field": name, "message": message}


@dataclass
class Source:
    table: Table
    columns: dict[str, str]
    options: LogOptions
    notes: list[Note] = field(default_factory=list)
    withheld: Sequence[str] = ()
    """The file's columns that identify people, whose content `table` does not have."""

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

    def leave_out(self, rows: pl.Series, name: str, reason: str) -> None:
        """Drop these `rows`, with a note on the field `name` that counts them."""
        if rows.any():
            self.note(name, f"{reason} are left out: {rows.sum():,}")
            self.table = self.table.filter(~rows)

    def value_labels(self, name: str) -> Mapping[str, str]:
        """The label of each code in the column, where the file has such labels."""
        return self.table.value_labels.get(self.columns[name], {})

    def distinct(self, name: str, *, as_codes: bool = False) -> Distinct:
        """The column's texts or value labels without stray spaces, "" for a blank."""
        values, codes = distinct_values(self._cells(name))
        texts = as_texts(values).replace({} if as_codes else self.value_labels(name))
        texts = restored(texts.fill_null("").str.strip_chars())
        return Distinct(texts.str.strip_chars().str.normalize("NFC"), codes)

    def blanks(self, name: str) -> pl.Series:
        """Whether each cell of the column has no value."""
        column = self.distinct(name)
        return column.spread(is_missing(column.texts))

    def numbers(self, name: str, remedy: str = "correct it, or leave it blank") -> pl.Series:
        """The column as numbers, null where it is blank."""
        cells = self._cells(name)
        if labels := self.value_labels(name):
            cells = self._behind_labels(name, cells, labels)
        if cells.dtype.is_numeric():
            numbers = cells.cast(pl.Float64).fill_nan(None)
            self.refuse(name, numbers.is_infinite(), f"{{value}} is not a finite number: {remedy}")
            return numbers
        numbers = for_each_text(cells, lambda texts: self._parsed(texts, len(cells)))
        failed = (numbers.is_null() & cells.is_not_null()).arg_true()
        texts = cells.gather(failed).cast(pl.String)
        two_ways = "{value} could be a decimal or have a thousands mark: write it with no such "
        two_ways += "mark, and a decimal with other than three places"
        self.refuse(name, texts.str.contains(r"^\s*[+-]?\d+[.,]\d{3}\s*$"), two_ways, failed)
        self.refuse(name, ~is_missing(texts), f"{{value}} is not a number: {remedy}", failed)
        return numbers

    def flags(self, name: str) -> pl.Series:
        """The column as Boolean, false where it is blank."""
        labels = [label.lower() for label in self.value_labels(name).values()]
        column = self.distinct(name, as_codes=not set(labels) <= set(_FLAGS))
        flags = column.texts.str.to_lowercase().replace_strict(_FLAGS, default=None)
        flags = column.spread(flags.set(is_missing(column.texts), False))
        self.refuse(name, flags.is_null(), "{value} is not a yes or a no: write 1 or 0")
        return flags

    def _parsed(self, texts: pl.Series, rows: int) -> pl.Series:
        numbers = parse_numbers(texts, self.table.separator)
        return narrowed(numbers) if len(texts) < rows else numbers

    def _behind_labels(self, name: str, codes: pl.Series, labels: Mapping[str, str]) -> pl.Series:
        """The labels if they are numbers, as after Stata's `encode`, and otherwise the codes."""
        texts = pl.Series(list(labels.values()), dtype=pl.String)
        if (parse_numbers(texts).is_not_null() | is_missing(texts)).all():
            return as_texts(codes).replace(labels)
        self.note(name, "its codes are read as the numbers, and not their value labels")
        return codes

    def _cells(self, name: str) -> pl.Series:
        cells = self.table.rows[self.columns[name]]
        if cells.dtype.is_nested() or cells.dtype in (pl.Binary, pl.Duration):
            raise self.error(name, 0, f"holds {cells.dtype}: give each cell one number or text")
        return (
            cells if cells.dtype.is_numeric() or cells.dtype == pl.Enum else cells.cast(pl.String)
        )
