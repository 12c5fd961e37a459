"""Splitting a text table into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from nextmove.errors import InvalidInputError, TooLargeError

MOST_CELLS = 200_000_000
SAMPLED_ROWS = 100

# The comma comes last and so loses a tie: it is also a decimal mark.
_SEPARATORS = "\t;|,"
_ZTREE_HEADER = re.compile(r"\tPeriod\t.*")


def separator_of(text: str) -> str:
    """The separator that splits the most rows into the same number of cells."""

    def agreeing_rows(separator: str) -> int:
        widths = Counter(width for width in first_widths(text, separator) if width > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreeing_rows)


def first_widths(text: str, separator: str) -> list[int]:
    """How many cells each of the first rows has."""
    lines = io.StringIO(text[: csv.field_size_limit()])
    return [len(row) for row in islice(csv.reader(lines, delimiter=separator), SAMPLED_ROWS)]


def split_blocks(
    blocks: Iterable[str], separator: str, width: int, path: Path
) -> Iterator[pl.DataFrame]:
    """Polars splits what a program wrote. The csv module also takes what a person typed."""
    above = 0
    for text in blocks:
        _check_size(above + text.count("\n"), width, path)
        try:
            cells = None if f'{separator} "' in text else _split(text, width, separator=separator)
        except pl.exceptions.PolarsError:
            cells = None
        if cells is None:
            cells = _split_leniently(text, separator, path, above)
        above += cells.height
        yield cells


def split_ztree(text: str, path: Path) -> pl.DataFrame:
    """Its tables differ in width, and a chat message may hold a tab or a lone quotation mark."""
    width = 4 + max(header.count("\t") for header in _ZTREE_HEADER.findall(text))
    _check_size(text.count("\n"), width, path)
    return _split(text, width, separator="\t", quote_char=None, truncate_ragged_lines=True)


def _split(text: str, width: int, **dialect: Any) -> pl.DataFrame:
    # Polars takes text that starts with "x^" for compressed data, hence the first line.
    content, schema = f"\n{text}".encode(), _text_columns(width)
    cells = pl.read_csv(
        content, has_header=False, schema=schema, missing_columns="insert", **dialect
    )
    return cells[1:]


def _split_leniently(text: str, separator: str, path: Path, above: int) -> pl.DataFrame:
    rows: list[list[str]] = []
    try:
        rows += csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
    except csv.Error as error:
        raise InvalidInputError(
            f"{path}, row {above + len(rows) + 1}: a quotation mark is out of place ({error}): "
            "close it at the end of its cell, or remove it"
        ) from error
    width = max(map(len, rows))
    _check_size(above + len(rows), width, path)
    padded = [row + [""] * (width - len(row)) for row in rows]
    return pl.DataFrame(padded, schema=_text_columns(width), orient="row")


def _text_columns(width: int) -> pl.Schema:
    return pl.Schema({str(index): pl.String for index in range(width)})


def _check_size(height: int, width: int, path: Path) -> None:
    if height * width > MOST_CELLS:
        raise TooLargeError(
            f"{path} has {height:,} rows of up to {width:,} cells, and the limit is "
            f"{MOST_CELLS:,} cells: split the file, or drop the columns that it doesn't need"
        )
