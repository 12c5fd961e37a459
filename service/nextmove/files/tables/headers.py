"""Finding the header in a grid of cells, and the table below it."""

from collections.abc import Callable

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.compaction import for_each_text
from nextmove.files.tables.grid import Grid
from nextmove.files.tables.separated import SAMPLED_ROWS
from nextmove.files.tables.table import Table, counting, told_apart

type IsHeading = Callable[[str], bool]


def header_of(grid: Grid, is_heading: IsHeading) -> tuple[int, int]:
    """The header's index and its number of known names. Among equals, the first of the fullest."""
    rows = [set(filter(None, row)) for row in grid.texts(SAMPLED_ROWS)]
    known = [sum(map(is_heading, row)) for row in rows]
    ranks = [(count if count > 1 else 0, len(row)) for count, row in zip(known, rows, strict=True)]
    index = ranks.index(max(ranks))
    return index, known[index]


def below_header(grid: Grid, is_heading: IsHeading) -> Table:
    """The rows below the grid's header, less the empty ones."""
    header, _ = header_of(grid, is_heading)
    body, numbers = grid.cells[header + 1 :], counting(header + 2, grid.cells.height - header - 1)
    if (empty := _empty_rows(body)).len():
        kept = ~counting(0, body.height).is_in(empty.implode())
        body, numbers = body.filter(kept), numbers.filter(kept)
    if header < len(grid.widths):
        _refuse_surplus(body[:, grid.widths[header] :], numbers, grid)
    columns, headings = named_columns(grid.texts(header + 1)[-1], body)
    return Table(grid.source, columns, numbers, headings, grid.separator)


def named_columns(header: list[str], body: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, str]]:
    """The columns that have a heading or content, under distinct names, and each one's heading."""
    columns, headings = {}, {}
    for name, heading, cells in zip(told_apart(header), header, body, strict=True):
        if heading or is_filled(cells).any():
            columns[name], headings[name] = cells, heading
    return pl.DataFrame(columns), headings


def _empty_rows(cells: pl.DataFrame) -> pl.Series:
    """Each column is checked only in the rows that are empty so far."""
    # Comparing is far quicker than matching, and rules out nearly every row.
    plainly_filled = for_each_text(
        cells.to_series(), lambda t: t.is_between(pl.lit("!"), pl.lit("~"))
    )
    indices = (~plainly_filled.fill_null(False)).arg_true()
    for column in cells:
        indices = indices.filter(~is_filled(column.gather(indices)))
    return indices


def _refuse_surplus(beyond_header: pl.DataFrame, numbers: pl.Series, grid: Grid) -> None:
    for cells in beyond_header:
        if (rows := numbers.filter(is_filled(cells))).len():
            raise InvalidInputError(
                f"{grid.source}, row {rows[0]}: more cells than the header has names: name every "
                f"column, and put quotation marks around a cell that contains {grid.separator!r}"
            )


def is_filled(cells: pl.Series) -> pl.Series:
    """Whether each cell holds more than spaces."""
    return cells.cast(pl.String).str.contains(r"\S").fill_null(False)
