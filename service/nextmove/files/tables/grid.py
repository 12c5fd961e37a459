"""Reading a text table or a workbook into cells of text, before any of them has a meaning."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import fastexcel
import polars as pl

from nextmove.errors import InvalidInputError, TooLargeError

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
MOST_CELLS = 200_000_000
SAMPLED_ROWS = 100

# The comma comes last and so loses a tie: it is also a decimal mark.
_SEPARATORS = "\t;|,"
_WORKBOOK_OPENINGS = (b"PK", b"\xd0\xcf")
_ZTREE_OPENING = re.compile(r"\s*[^\t\n]+\t\d+\t(globals|subjects)\tPeriod\t")
_ZTREE_HEADER = re.compile(r"\tPeriod\t.*")


@dataclass(frozen=True)
class Grid:
    """Row i of `cells` is row i + 1 as a spreadsheet shows it. An empty cell is null or ""."""

    source: str
    cells: pl.DataFrame
    separator: str | None = None
    sheet: str | None = None
    widths: tuple[int, ...] = ()
    """How many cells each of the first rows of a text table has."""

    def texts(self, limit: int | None = None) -> list[list[str]]:
        """The cells of the first `limit` rows without stray spaces, "" where empty."""
        return [[(cell or "").strip() for cell in row] for row in self.cells[:limit].iter_rows()]


def read_grids(path: Path) -> list[Grid]:
    """The grid of a text table, or of each visible sheet of a workbook that has content."""
    if _is_workbook(path):
        return _read_workbook(path)
    text = read_text(path)
    if _ZTREE_OPENING.match(text):
        return [Grid(str(path), _split_ztree(text, path), "\t")]
    separator = _separator_of(text)
    widths = tuple(_first_widths(text, separator))
    cells = _split(text, separator, max([1, *widths]), path)
    return [Grid(str(path), cells, separator, widths=widths)]


def read_bytes(path: Path) -> bytes:
    """The file's content. One that is unreadable or empty is refused."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"can't read {path}: {error.strerror}") from error
    if not content or content.isspace():
        raise InvalidInputError(f"{path} is empty")
    return content


def read_text(path: Path) -> str:
    """The file without its byte-order mark, and with every kind of line end as a newline."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(
            f"{path}, row {line}: this is not UTF-8 text: save the file as UTF-8 "
            '("CSV UTF-8" in Excel), or as .xlsx'
        ) from error


def opening(path: Path, size: int) -> bytes:
    """The first bytes of the file, and none if it is unreadable."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _is_workbook(path: Path) -> bool:
    """z-Tree, among others, saves text under the suffix .xls."""
    suffix = path.suffix.lower()
    return suffix in WORKBOOKS and (suffix != ".xls" or opening(path, 2) in _WORKBOOK_OPENINGS)


def _separator_of(text: str) -> str:
    """The separator that splits the most rows into the same number of cells."""

    def agreeing_rows(separator: str) -> int:
        widths = Counter(width for width in _first_widths(text, separator) if width > 1)
        return max(widths.values(), default=0)

    return max(_SEPARATORS, key=agreeing_rows)


def _first_widths(text: str, separator: str) -> list[int]:
    lines = io.StringIO(text[: csv.field_size_limit()])
    return [len(row) for row in islice(csv.reader(lines, delimiter=separator), SAMPLED_ROWS)]


def _split(text: str, separator: str, width: int, path: Path) -> pl.DataFrame:
    """Polars splits what a program wrote. The csv module also takes what a person typed."""
    if f'{separator} "' in text:
        return _split_leniently(text, separator, path)
    try:
        return _split_strictly(text, width, path, separator=separator)
    except pl.exceptions.PolarsError:
        return _split_leniently(text, separator, path)


def _split_ztree(text: str, path: Path) -> pl.DataFrame:
    """Its tables differ in width, and a chat message may hold a tab or a lone quotation mark."""
    width = 4 + max(header.count("\t") for header in _ZTREE_HEADER.findall(text))
    dialect = {"separator": "\t", "quote_char": None, "truncate_ragged_lines": True}
    return _split_strictly(text, width, path, **dialect)


def _split_strictly(text: str, width: int, path: Path, **dialect: Any) -> pl.DataFrame:
    _check_size(text.count("\n"), width, path)
    # Polars takes text that starts with "x^" for compressed data, hence the first line.
    content, schema = f"\n{text}".encode(), _text_columns(width)
    cells = pl.read_csv(
        content, has_header=False, schema=schema, missing_columns="insert", **dialect
    )
    return cells[1:]


def _split_leniently(text: str, separator: str, path: Path) -> pl.DataFrame:
    rows: list[list[str]] = []
    try:
        rows += csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
    except csv.Error as error:
        raise InvalidInputError(
            f"{path}, row {len(rows) + 1}: a quotation mark is out of place ({error}): "
            "close it at the end of its cell, or remove it"
        ) from error
    width = max(map(len, rows))
    _check_size(len(rows), width, path)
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


def _read_workbook(path: Path) -> list[Grid]:
    try:
        book = fastexcel.read_excel(read_bytes(path))
        sheets = {name: _read_sheet(book, name) for name in book.sheet_names}
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InvalidInputError(f"{path} is not a readable workbook ({reason})") from error
    used = {name: cells for name, cells in sheets.items() if not cells.is_empty()}
    if not used:
        raise InvalidInputError(f"{path} is empty")
    return [Grid(f"{path}, sheet {name}", cells, sheet=name) for name, cells in used.items()]


def _read_sheet(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if sheet.visible != "visible":
        return pl.DataFrame()
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    columns = map(_at_full_precision, sheet.to_polars(), numbers, strict=False)
    return pl.DataFrame({str(index): column for index, column in enumerate(columns)})


def _at_full_precision(texts: pl.Series, numbers: pl.Series) -> pl.Series:
    """Read as text, a number is rounded to nine decimals."""
    rounded = (texts.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    return numbers.cast(pl.String).zip_with(rounded, texts) if rounded.any() else texts
