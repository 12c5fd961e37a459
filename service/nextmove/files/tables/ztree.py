"""z-Tree's results, in which the rows of several tables alternate.

Each line starts with the session, the treatment's number and the table's name. A table repeats
its header in every period, and its variables may change from one treatment to the next.
"""

from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.grid import Grid
from nextmove.files.tables.headers import is_filled, named_columns
from nextmove.files.tables.separated import SAMPLED_ROWS
from nextmove.files.tables.table import Table, counting

DECISIONS = "subjects"
SESSION, TREATMENT = "ztree.session", "ztree.treatment"

_NAME, _FIRST_VARIABLE = 2, 3


def holds_tables(grid: Grid) -> bool:
    """Whether the grid has a header of one of the tables that every treatment has."""
    starts = (row[_NAME : _FIRST_VARIABLE + 1] for row in grid.texts(SAMPLED_ROWS))
    return any(start in (["globals", "Period"], [DECISIONS, "Period"]) for start in starts)


def table_names(grid: Grid) -> list[str]:
    """The tables that have a row for a period."""
    names = _words(grid.cells[:, _NAME]).filter(_is_header(grid.cells))
    return names.drop_nulls().unique(maintain_order=True).to_list()


def one_table(grid: Grid, name: str) -> Table:
    """The table `name` over all periods and treatments, with every variable that it ever has."""
    own = _words(grid.cells[:, _NAME]).eq_missing(name)
    cells, numbers = (
        grid.cells.filter(own).cast(pl.String),
        counting(1, grid.cells.height).filter(own),
    )
    is_header = _is_header(cells)
    if not is_header[0]:
        raise InvalidInputError(f"{grid.source}, row {numbers[0]}: no header comes before this row")
    parts, headings = [], dict[str, str]()
    for start, end in _runs_of_one_header(cells, is_header):
        is_data = ~is_header[start:end]
        body = cells[start:end].filter(is_data)
        header = [(cell or "").strip() for cell in cells.row(start)]
        _refuse_surplus(header, body, numbers[start:end].filter(is_data), grid.source)
        body = body.drop(body.columns[_NAME])
        part, named = named_columns([SESSION, TREATMENT, *header[_FIRST_VARIABLE:]], body)
        parts.append(part)
        headings |= named
    rows = pl.concat(parts, how="diagonal")
    return Table(grid.source, rows, numbers.filter(~is_header), headings, grid.separator)


def _runs_of_one_header(cells: pl.DataFrame, is_header: pl.Series) -> Iterator[tuple[int, int]]:
    headers = cells[:, _FIRST_VARIABLE:].filter(is_header)
    changes = headers.select(pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))).to_series()
    return pairwise([*is_header.arg_true().filter(changes), cells.height])


def _refuse_surplus(header: list[str], body: pl.DataFrame, numbers: pl.Series, source: str) -> None:
    for heading, cells in list(zip(header, body, strict=True))[_FIRST_VARIABLE:]:
        if not heading and (rows := numbers.filter(is_filled(cells))).len():
            raise InvalidInputError(
                f"{source}, row {rows[0]}: more cells than its header has names"
            )


def _is_header(cells: pl.DataFrame) -> pl.Series:
    return _words(cells[:, _FIRST_VARIABLE]).eq_missing("Period")


def _words(cells: pl.Series) -> pl.Series:
    return cells.cast(pl.String).str.strip_chars()
