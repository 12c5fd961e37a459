"""Reading a text table or a workbook into cells of text, before any of them has a meaning."""

import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import fastexcel
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.compaction import joined
from nextmove.files.tables.opening import opening, read_blocks, read_bytes
from nextmove.files.tables.separated import first_widths, separator_of, split_blocks, split_ztree

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_WORKBOOK_OPENINGS = (b"PK", b"\xd0\xcf")
_ZTREE_OPENING = re.compile(r"\s*[^\t\n]+\t\d+\t(globals|subjects)\tPeriod\t")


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
    blocks = read_blocks(path)
    first = next(blocks)
    if _ZTREE_OPENING.match(first):
        return [Grid(str(path), split_ztree("".join([first, *blocks]), path), "\t")]
    separator = separator_of(first)
    widths = tuple(first_widths(first, separator))
    cells = joined(split_blocks(chain([first], blocks), separator, max([1, *widths]), path))
    return [Grid(str(path), cells, separator, widths=widths)]


def _is_workbook(path: Path) -> bool:
    """z-Tree, among others, saves text under the suffix .xls."""
    suffix = path.suffix.lower()
    return suffix in WORKBOOKS and (suffix != ".xls" or opening(path, 2) in _WORKBOOK_OPENINGS)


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
