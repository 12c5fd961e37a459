"""A move log that has been read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import polars as pl

from nextmove.files.logs.columns import PLAYER, SCHEMA
from nextmove.files.logs.order import same_as_previous
from nextmove.files.tables.table import Table
from nextmove.schema import Note

if TYPE_CHECKING:
    from nextmove.repeated.matrix.seat import Seat

_BLOCK_ROWS = 2**18


@dataclass(frozen=True)
class Log:
    table: Table
    """The user's own rows and columns, less those that identify people."""
    compact: pl.DataFrame
    """The decisions, with only the columns that the log fills, and in narrow types."""
    seats: Sequence[Seat]
    """The games that `compact`'s `seat` is an index into."""
    notes: list[Note]
    withheld: Sequence[str]
    """The columns that identify people."""
    unknown_past: bool

    @cached_property
    def decisions(self) -> pl.DataFrame:
        """In the order of play. Its `row` is an index into `table`."""
        return self._in_full(self.compact)

    def blocks(self) -> Iterator[pl.DataFrame]:
        """The decisions of a few whole players at a time, with each row's `seat`."""
        starts = self.compact.select(~same_as_previous(PLAYER)).to_series().arg_true()
        cuts = starts.filter((starts // _BLOCK_ROWS).is_first_distinct())
        for start, end in pairwise([*cuts, self.compact.height]):
            block = self.compact[start:end]
            yield self._in_full(block).with_columns(seat=block["seat"] if self.seats else None)

    def _in_full(self, log: pl.DataFrame) -> pl.DataFrame:
        defaults = {"matches_before": None if self.unknown_past else 0}
        columns = {n: pl.col(n) if n in log else pl.lit(defaults.get(n)) for n in SCHEMA}
        full = log.select(*(columns[name].cast(SCHEMA[name]).alias(name) for name in SCHEMA), "row")
        # With a matrix, "?" could be a label.
        blank = pl.when(pl.col("matrix").is_null()).then(pl.lit("?"))
        is_share = pl.col("partner_share").is_not_null()
        return full.with_columns(
            pl.col("move").fill_null(blank),
            partner_move=pl.when(~is_share).then(pl.col("partner_move").fill_null(blank)),
        )
