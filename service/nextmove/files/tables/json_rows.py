"""Rows in JSON: an object on each line, or an array of them as jsPsych saves."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from pydantic_core import from_json, to_json

from nextmove.errors import InvalidInputError
from nextmove.files.tables.opening import read_text
from nextmove.files.tables.table import Table

JSON = {".jsonl", ".ndjson", ".json"}

_REMEDY = "write the rows as one JSON array of objects, or each on a line of its own"


def read_json(path: Path) -> Table:
    """Polars reads columns of one type. Record by record, they may be of several."""
    text = read_text(path).rstrip()
    is_array = text.lstrip().startswith("[")
    try:
        read = pl.read_json if is_array else pl.read_ndjson
        rows = read(f"\n{text}".encode(), infer_schema_length=None)
    except pl.exceptions.PolarsError, pl.exceptions.PanicException:
        rows = pl.DataFrame()
    if rows.width and (is_array or rows.height == text.count("\n") + 1):
        return Table.of_typed(path, rows)
    return _from_records(_array(text, path) if is_array else _lines(text, path), path)


def _lines(text: str, path: Path) -> dict[int, object]:
    lines = enumerate(text.split("\n"), 1)
    return {n: _parse(line, f"{path}, row {n}") for n, line in lines if line.strip()}


def _array(text: str, path: Path) -> dict[int, object]:
    """A study's server may put one array after another, one for each participant."""
    arrays = _parse("[" + text.replace("]\n[", "],\n[") + "]", str(path))
    items = (item for array in arrays for item in (array if isinstance(array, list) else [array]))
    return dict(enumerate(items, 1))


def _from_records(items: dict[int, object], path: Path) -> Table:
    records = []
    for number, item in items.items():
        if not isinstance(item, dict):
            raise InvalidInputError(f"{path}, row {number}: not an object: {_REMEDY}")
        records.append(item)
    names = dict.fromkeys(name for record in records for name in record)
    columns = {name: [_as_text(record.get(name)) for record in records] for name in names}
    rows = pl.DataFrame(columns, dict.fromkeys(names, pl.String))
    return replace(Table.of_typed(path, rows), numbers=pl.Series(list(items)))


def _parse(text: str, place: str) -> Any:
    try:
        return from_json(text)  # takes NaN, which Python writes for a missing value
    except ValueError as error:
        raise InvalidInputError(f"{place}: not JSON ({error}): {_REMEDY}") from error


def _as_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else to_json(value).decode()
