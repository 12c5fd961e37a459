"""From a file of any supported format to the table that it holds."""

from collections.abc import Callable, Mapping
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables import ztree
from nextmove.files.tables.grid import Grid, read_grids
from nextmove.files.tables.headers import IsHeading, below_header, header_of
from nextmove.files.tables.json_rows import JSON, read_json
from nextmove.files.tables.opening import read_bytes
from nextmove.files.tables.r_files import R_FILES, read_r
from nextmove.files.tables.stata_spss import STATA_SPSS, read_stata_spss
from nextmove.files.tables.table import Table, matching, quoted

_PARQUET = {".parquet", ".pq"}
BINARY = {*_PARQUET, *STATA_SPSS, *R_FILES}


def read_table(path: Path, is_heading: IsHeading, sheet: str | None = None) -> Table:
    """Read `path`. Its header is the row with the most cells that `is_heading` knows."""
    suffix = path.suffix.lower()
    if suffix in _ONE_TABLE:
        _refuse_sheet(path, sheet)
        return _ONE_TABLE[suffix](path)
    if suffix in R_FILES:
        tables = read_r(path)
        return _choose(path, tables, lambda table: sum(map(is_heading, table.headings)), sheet)
    return _from_grids(path, read_grids(path), is_heading, sheet)


def _from_grids(path: Path, grids: list[Grid], is_heading: IsHeading, sheet: str | None) -> Table:
    if len(grids) == 1 and ztree.holds_tables(grids[0]):
        names = {name: name for name in ztree.table_names(grids[0])}
        name = _choose(path, names, lambda _: 0, sheet or ztree.DECISIONS)
        return ztree.one_table(grids[0], name)
    sheets = {grid.sheet or "": grid for grid in grids}
    grid = _choose(path, sheets, lambda grid: header_of(grid, is_heading)[1], sheet)
    return below_header(grid, is_heading)


def _choose[PartT](
    path: Path, parts: Mapping[str, PartT], known: Callable[[PartT], int], sheet: str | None
) -> PartT:
    """The part that `sheet` names, or else the only one with several `known` headings."""
    if "" in parts:
        _refuse_sheet(path, sheet)
    if sheet is not None:
        chosen = matching(list(parts), sheet)
    else:
        chosen = [name for name, part in parts.items() if known(part) > 2] or list(parts)
    if len(chosen) != 1:
        names = ", ".join(map(quoted, chosen or parts))
        raise InvalidInputError(f"{path}: choose one of the sheets {names} with --sheet")
    return parts[chosen[0]]


def _refuse_sheet(path: Path, sheet: str | None) -> None:
    if sheet is not None:
        raise InvalidInputError(f"{path} has no sheets: leave out --sheet")


def _read_parquet(path: Path) -> Table:
    try:
        return Table.of_typed(path, pl.read_parquet(read_bytes(path)))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InvalidInputError(f"{path} is not a readable Parquet file ({error})") from error


_ONE_TABLE: dict[str, Callable[[Path], Table]] = {
    **dict.fromkeys(_PARQUET, _read_parquet),
    **dict.fromkeys(JSON, read_json),
    **dict.fromkeys(STATA_SPSS, read_stata_spss),
}
