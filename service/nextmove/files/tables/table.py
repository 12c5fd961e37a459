"""A file's rows under their column names, with the place of each for error messages."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import polars as pl
from pydantic_core import from_json, to_json

from nextmove.errors import InvalidInputError
from nextmove.files.tables.grid import SAMPLED_ROWS, Grid, read_bytes, read_grids, read_text

JSON_LINES = {".jsonl", ".ndjson", ".json"}
PARQUET = {".parquet", ".pq"}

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
    prefixes: pl.Series | None = None
    """Where one row of the file became several: what each one's column names began with."""

    def named(self, name: str) -> list[str]:
        """The columns headed exactly `name`, or failing that, in any case and spacing."""
        exact = [column for column, heading in self.headings.items() if heading == name]
        alike = [column for column, heading in self.headings.items() if key(heading) == key(name)]
        return exact or alike

    def without(self, columns: list[str]) -> Self:
        kept = {name: heading for name, heading in self.headings.items() if name not in columns}
        return replace(self, rows=self.rows[list(kept)], headings=kept)

    def error(self, index: int, column: str, message: str) -> InvalidInputError:
        """An error about one cell. `{value}` in the message stands for its content."""
        prefix = "" if self.prefixes is None else self.prefixes[index]
        place = f"{self.source}, row {self.numbers[index]}, column {quoted(prefix + column)}"
        value = quoted(self.rows[column][index])
        return InvalidInputError(f"{place}: {message.replace('{value}', value)}")


def key(name: str) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def quoted(value: object) -> str:
    """A user's value for a message: short, and with control characters spelled out."""
    text = "" if value is None else str(value).strip()
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def read_table(path: Path, is_heading: Callable[[str], bool], sheet: str | None = None) -> Table:
    """Read `path`. Its header is the row with the most cells that `is_heading` knows."""
    suffix = path.suffix.lower()
    if suffix not in PARQUET | JSON_LINES:
        return _below_header(_choose(read_grids(path), is_heading, sheet), is_heading)
    if sheet is not None:
        raise InvalidInputError(f"{path} has no sheets: leave out --sheet")
    rows, numbers = _read_parquet(path) if suffix in PARQUET else _read_json_lines(path)
    return Table(
        str(path), rows, numbers, {name: name.strip() for name in rows.columns}, typed=True
    )


def _read_parquet(path: Path) -> tuple[pl.DataFrame, pl.Series]:
    try:
        rows = pl.read_parquet(read_bytes(path))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InvalidInputError(f"{path} is not a readable Parquet file ({error})") from error
    return rows, _counting(1, rows.height)


def _read_json_lines(path: Path) -> tuple[pl.DataFrame, pl.Series]:
    """Polars reads columns of one type. Record by record, they may be of several."""
    text = read_text(path).rstrip()
    try:
        rows = pl.read_ndjson(f"\n{text}".encode(), infer_schema_length=None)
    except pl.exceptions.PolarsError:
        return _read_records(text, path)
    if rows.height != text.count("\n") + 1:
        return _read_records(text, path)
    return rows, _counting(1, rows.height)


def _read_records(text: str, path: Path) -> tuple[pl.DataFrame, pl.Series]:
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    records = [_record(line, f"{path}, row {number}") for number, line in lines.items()]
    names = dict.fromkeys(name for record in records for name in record)
    columns = {name: [_as_text(record.get(name)) for record in records] for name in names}
    return pl.DataFrame(columns, dict.fromkeys(names, pl.String)), pl.Series(list(lines))


def _record(line: str, place: str) -> dict[str, object]:
    remedy = "write each row as one JSON object on a line of its own"
    try:
        record = from_json(line)  # takes NaN, which Python writes for a missing value
    except ValueError as error:
        raise InvalidInputError(f"{place}: not JSON ({error}): {remedy}") from error
    if not isinstance(record, dict):
        raise InvalidInputError(f"{place}: not an object: {remedy}")
    return record


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value).decode()


def _choose(grids: list[Grid], is_heading: Callable[[str], bool], sheet: str | None) -> Grid:
    if sheet is not None and grids[0].sheet is None:
        raise InvalidInputError(f"{grids[0].source} has no sheets: leave out --sheet")
    if sheet is not None:
        chosen = [grid for grid in grids if key(grid.sheet or "") == key(sheet)]
    else:
        chosen = [grid for grid in grids if _header_of(grid, is_heading)[1] > 2] or grids
    if len(chosen) != 1:
        sheets = ", ".join(quoted(grid.sheet) for grid in chosen or grids)
        file = grids[0].source.removesuffix(f", sheet {grids[0].sheet}")
        raise InvalidInputError(f"{file}: choose one of the sheets {sheets} with --sheet")
    return chosen[0]


def _header_of(grid: Grid, is_heading: Callable[[str], bool]) -> tuple[int, int]:
    """The header's index and its number of known names. Among equals, the first of the fullest."""
    rows = [set(filter(None, row)) for row in grid.texts(SAMPLED_ROWS)]
    known = [sum(map(is_heading, row)) for row in rows]
    ranks = [(count if count > 1 else 0, len(row)) for count, row in zip(known, rows, strict=True)]
    index = ranks.index(max(ranks))
    return index, known[index]


def _below_header(grid: Grid, is_heading: Callable[[str], bool]) -> Table:
    header, _ = _header_of(grid, is_heading)
    body, numbers = grid.cells[header + 1 :], _counting(header + 2, grid.cells.height - header - 1)
    if (empty := _empty_rows(body)).len():
        kept = ~_counting(0, body.height).is_in(empty.implode())
        body, numbers = body.filter(kept), numbers.filter(kept)
    if header < len(grid.widths):
        _refuse_surplus(body[:, grid.widths[header] :], numbers, grid)
    columns, headings = {}, {}
    for place, (heading, cells) in enumerate(zip(grid.texts(header + 1)[-1], body, strict=True), 1):
        if heading or _filled(cells).any():
            name = heading if heading and heading not in columns else f"{heading} ({place})".strip()
            columns[name], headings[name] = cells, heading
    return Table(grid.source, pl.DataFrame(columns), numbers, headings, grid.separator)


def _empty_rows(cells: pl.DataFrame) -> pl.Series:
    """Each column is checked only in the rows that are empty so far."""
    first = cells.to_series()
    indices = (~first.is_between(pl.lit("!"), pl.lit("~")).fill_null(False)).arg_true()
    for column in cells:
        indices = indices.filter(~_filled(column.gather(indices)))
    return indices


def _refuse_surplus(beyond_header: pl.DataFrame, numbers: pl.Series, grid: Grid) -> None:
    for cells in beyond_header:
        if (rows := numbers.filter(_filled(cells))).len():
            raise InvalidInputError(
                f"{grid.source}, row {rows[0]}: more cells than the header has names: name every "
                f"column, and put quotation marks around a cell that contains {grid.separator!r}"
            )


def _filled(cells: pl.Series) -> pl.Series:
    return cells.str.contains(r"\S").fill_null(False)


def _counting(start: int, length: int) -> pl.Series:
    return pl.int_range(start, start + length, dtype=pl.UInt32, eager=True)
