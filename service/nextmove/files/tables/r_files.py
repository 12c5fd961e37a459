"""The data frames in R's .rds and .RData files, with their factors and value labels."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.tables.opening import read_bytes
from nextmove.files.tables.stata_spss import by_code
from nextmove.files.tables.table import Table

R_FILES = {".rds", ".rda", ".rdata"}

type _Attributes = Mapping[str, Any]


class _Labelled(NamedTuple):
    codes: Any
    labels: dict[str, str]


class _Frame(NamedTuple):
    columns: Any
    names: Any


def read_r(path: Path) -> dict[str, Table]:
    """Each data frame under its name, which is "" where the file is that frame alone."""
    objects = _load(path)
    named = objects if isinstance(objects, dict) else {"": objects}
    frames = {str(name): each for name, each in named.items() if isinstance(each, _Frame)}
    if not frames:
        raise InvalidInputError(f"{path} holds no data frame")
    return {
        name: _table(f"{path}, table {name}" if name else str(path), frame)
        for name, frame in frames.items()
    }


def _load(path: Path) -> object:
    import rdata

    content = io.BytesIO(read_bytes(path))
    try:
        # It warns of each class that it has no constructor for, such as a tibble's, and moves on.
        with warnings.catch_warnings(action="ignore"):
            return rdata.read_rda(content, constructor_dict=_CLASSES, default_encoding="utf-8")
    except Exception as error:  # A damaged file can fail in any step of the library.
        raise InvalidInputError(f"{path} is not a readable R file ({error})") from error


def _table(source: str, frame: _Frame) -> Table:
    if len(frame.columns) < len(frame.names):
        raise InvalidInputError(f"{source} has two columns of one name: see make.unique() in R")
    columns, labels = {}, {}
    for name, column in zip(map(str, frame.names), frame.columns.values(), strict=False):
        if isinstance(column, _Labelled):
            column, labels[name] = column
        columns[name] = _series(column)
    if len({len(column) for column in columns.values()}) > 1:
        raise InvalidInputError(f"{source} has a table inside a column: flatten it in R")
    return replace(Table.of_typed(source, pl.DataFrame(columns)), value_labels=labels)


def _series(column: Any) -> pl.Series:
    """One of R's vectors, with null for NA. The items of a list or a matrix become text."""
    if isinstance(column, pl.Series):
        return column
    if isinstance(column, _Frame | _Labelled):
        return pl.Series()
    if isinstance(column, list | dict) or np.ndim(column) != 1 or np.iscomplexobj(column):
        items = column.values() if isinstance(column, dict) else column
        return pl.Series([str(item) for item in items], dtype=pl.String)
    values = np.asarray(column)
    if values.dtype.kind in "OU":
        return pl.Series(values.tolist(), dtype=pl.String, strict=False)
    return pl.Series(values, nan_to_null=True).set(pl.Series(np.ma.getmaskarray(column)), None)


def _factor(codes: Any, attributes: _Attributes) -> pl.Series:
    places = _series(codes) - 1
    return _series(attributes["levels"]).gather(places.set(places < 0, None))


def _labelled(codes: Any, attributes: _Attributes) -> _Labelled:
    """What the haven package makes of a Stata or SPSS variable."""
    labels = attributes.get("labels", ())
    names = labels.coords["dim_0"].values if hasattr(labels, "coords") else []
    pairs = zip(np.ravel(labels).tolist(), names, strict=False)
    return _Labelled(codes, by_code(dict(pairs)))


_CLASSES: dict[str | bytes, Any] = {
    "data.frame": lambda columns, attributes: _Frame(columns, attributes.get("names", ())),
    "factor": _factor,
    "haven_labelled": _labelled,
    "Date": lambda days, _: _series(days).cast(pl.Int32, strict=False).cast(pl.Date),
    "POSIXct": lambda seconds, _: (_series(seconds) * 1e3).cast(pl.Datetime("ms", "UTC")),
}
