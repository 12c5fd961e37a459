"""Writing a table whole or not at all, with its text kept as text in a spreadsheet."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl
import polars.selectors as cs

from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.files.tables.formulas import defused

TEXT_FORMATS = {".csv", ".tsv"}

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 1_048_575, 16_384, 32_767


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file beside `path`, which takes its place once the block has succeeded."""
    target = path.resolve()
    scratch = target.with_name(f".nextmove-{secrets.token_hex(4)}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.touch(target.stat().st_mode if target.exists() else 0o666)
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInputError(f"can't write {path}: {error.strerror or error}") from error


def write_text(text: str, path: Path) -> None:
    """Write `text` whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_table(table: pl.DataFrame | pl.LazyFrame, path: Path) -> None:
    """Write `table` in the format that the suffix of `path` names."""
    check_format(path)
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](table.lazy(), scratch)


def check_format(path: Path) -> None:
    """Refuse a path whose suffix names no format that can be written."""
    if path.suffix.lower() not in _WRITERS:
        raise InvalidInputError(f"{path} names no format: end it with {', '.join(_WRITERS)}")


def _write_separated(rows: pl.LazyFrame, path: Path, separator: str) -> None:
    table = rows.collect(engine="in-memory")
    names = defused(pl.Series(table.columns))
    if names.is_duplicated().any():
        raise InvalidInputError(f"two columns would be called {names.mode()[0]}: rename one")
    columns = {name: defused(_flattened(each)) for name, each in zip(names, table, strict=True)}
    pl.LazyFrame(columns).sink_csv(path, separator=separator)


def _flattened(column: pl.Series) -> pl.Series:
    """One plain value in each cell: lists and records become JSON."""
    if column.dtype.is_nested():
        records = column.to_frame("value").to_struct(column.name).struct.json_encode()
        return records.str.strip_prefix('{"value":').str.strip_suffix("}")
    if column.dtype == pl.Binary:
        return column.bin.encode("hex")
    if column.dtype == pl.Duration:
        return column.dt.to_string()
    return column


def _decoded(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.with_columns((cs.enum() | cs.categorical()).cast(pl.String))


def _write_workbook(rows: pl.LazyFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

    flat = pl.DataFrame([_flattened(column) for column in _decoded(rows).collect()])
    too_long = [c.name for c in flat.select(cs.integer()) if (c.cast(float).abs() >= 1e15).any()]
    flat = flat.with_columns((cs.temporal() | cs.by_name(too_long)).cast(pl.String))
    cut = any((texts.str.len_chars() > _CELL_LENGTH).any() for texts in flat.select(cs.string()))
    if cut or flat.height > _SHEET_ROWS or flat.width > _SHEET_COLUMNS:
        raise TooLargeError("the table does not fit in a worksheet: write .csv or .parquet")
    with Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, Worksheet.write_string)
        sheet.write_row(0, 0, flat.columns)
        for number, row in enumerate(flat.iter_rows(), start=1):
            sheet.write_row(number, 0, row)


_WRITERS: dict[str, Callable[[pl.LazyFrame, Path], object]] = {
    ".csv": partial(_write_separated, separator=","),
    ".tsv": partial(_write_separated, separator="\t"),
    ".xlsx": _write_workbook,
    ".parquet": lambda rows, path: _decoded(rows).sink_parquet(path),
    ".jsonl": lambda rows, path: _decoded(rows).sink_ndjson(path),
}
