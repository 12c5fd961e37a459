"""Reading a user's move log into the decisions table."""

import logging
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import ORDER, SCHEMA
from nextmove.files.logs.decisions import read_decisions
from nextmove.files.logs.layouts import open_source
from nextmove.files.logs.log import Log
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.order import (
    join_rounds,
    same_as_previous,
)
from nextmove.schema import Note

logger = logging.getLogger(__name__)

_PLAIN = LogOptions()


def read_log(path: Path, options: LogOptions = _PLAIN) -> pl.DataFrame:
    """The decisions table of one file."""
    return read_logs([path], options)


def read_logs(paths: Sequence[Path], options: LogOptions = _PLAIN) -> pl.DataFrame:
    """One decisions table for all of `paths`. Notes on how they were read are logged."""
    decisions, notes = read_logs_with_notes(paths, options)
    for note in notes:
        logger.warning("note: %s: %s", note["field"], note["message"])
    return decisions


def read_logs_with_notes(
    paths: Sequence[Path], options: LogOptions = _PLAIN
) -> tuple[pl.DataFrame, list[Note]]:
    """One decisions table for all of `paths`, and the notes on how they were read."""
    logs = [open_log(path, options) for path in paths]
    decisions, notes = logs[0].decisions, [note for log in logs for note in log.notes]
    if len(logs) > 1:
        decisions, notes = join_rounds(_joined(logs), notes)
    distinct = {tuple(note.values()): note for note in notes}
    return decisions.select(SCHEMA.names()), list(distinct.values())


def open_log(path: Path, options: LogOptions = _PLAIN) -> Log:
    """One file's decisions, beside the rows that they came from."""
    source = open_source(path, options)
    decisions, seats = read_decisions(source)
    return Log(source.table, decisions, seats, source.notes, source.withheld, options.unknown_past)


def _joined(logs: list[Log]) -> pl.DataFrame:
    """A player's matches may be spread over files, but no round may be in two."""
    parts = [log.decisions.with_columns(file=index) for index, log in enumerate(logs)]
    decisions = pl.concat(parts).sort(ORDER, maintain_order=True)
    repeats = decisions.select(same_as_previous(ORDER)).to_series().arg_true()
    if repeats.is_empty():
        return decisions
    places = [
        f"{logs[file].table.source}, row {logs[file].table.numbers[row]}"
        for file, row in decisions.slice(repeats[0] - 1, 2).select("file", "row").rows()
    ]
    raise InvalidInputError(
        f"{places[0]} and {places[1]} are the same player, match and round: leave out one file, "
        "or, if these are different people, give the files a session column that tells them apart"
    )
