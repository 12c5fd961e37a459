"""Holding a long table in little memory: most of its columns repeat a few values."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

_REPEATS = 4
"""A column is worth encoding if each of its values comes this often."""


class Distinct(NamedTuple):
    """A column as its few different texts. Work on those is cheap, however long the column is."""

    texts: pl.Series
    codes: pl.Series

    def spread(self, values: pl.Series) -> pl.Series:
        """One value for each text becomes one for each row."""
        return values.gather(self.codes)


def joined(blocks: Iterator[pl.DataFrame]) -> pl.DataFrame:
    """The blocks as one table. If there are several, its repetitive columns are enums."""
    first, second = next(blocks), next(blocks, None)
    if second is None:
        return first
    repetitive = [cells.name for cells in first if cells.n_unique() * _REPEATS <= first.height]
    encodings = {name: pl.Categories.random() for name in repetitive}
    parts = [_encoded(block, encodings) for block in chain([first, second], blocks)]
    table = pl.concat(parts, how="diagonal")
    del first, second, parts
    for name, categories in encodings.items():
        texts = categories.to_series()
        values = texts.cast(pl.Enum(texts)).gather(table[name].to_physical())
        table = table.with_columns(values.alias(name))
    return table


def distinct_values(cells: pl.Series) -> Distinct:
    """The column's different values, of its own type if it holds numbers."""
    if cells.dtype == pl.String:
        cells = cells.fill_null("")
        values = cells.unique()
        return Distinct(values, cells.cast(pl.Enum(values)).to_physical())
    values = cells.unique()
    if not isinstance(cells.dtype, pl.Enum):
        return Distinct(values, cells.replace_strict(values, pl.int_range(len(values), eager=True)))
    known = values.drop_nulls()
    places = np.zeros(len(cells.dtype.categories), np.uint32)
    places[known.to_physical().to_numpy()] = np.arange(len(known))
    codes = pl.Series(places).gather(cells.to_physical()).fill_null(len(known))
    return Distinct(known.cast(pl.String).extend_constant(None, len(values) - len(known)), codes)


def for_each_text(cells: pl.Series, compute: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """`compute` of the cells as text. An enum's texts are worked on only once each."""
    if cells.dtype != pl.Enum:
        return compute(cells.cast(pl.String))
    column = distinct_values(cells)
    return column.spread(compute(column.texts))


def narrowed(numbers: pl.Series) -> pl.Series:
    """The same numbers in the smallest type that holds them exactly."""
    narrow = (numbers.cast(dtype, strict=False) for dtype in (pl.Int8, pl.Int16, pl.Float32))
    return next((each for each in narrow if each.cast(pl.Float64).equals(numbers)), numbers)


def _encoded(block: pl.DataFrame, encodings: dict[str, pl.Categories]) -> pl.DataFrame:
    return block.cast({n: pl.Categorical(each) for n, each in encodings.items() if n in block})
