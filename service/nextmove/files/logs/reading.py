"""Reading a user's move log into the decisions table."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs import otree
from nextmove.files.logs.columns import ORDER, SCHEMA
from nextmove.files.logs.game import complete_game, read_circumstances
from nextmove.files.logs.labels import read_moves
from nextmove.files.logs.layouts import open_source
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.order import (
    in_order,
    join_rounds,
    number_rounds,
    read_places,
    same_as_previous,
)
from nextmove.files.logs.page_times import timed_out
from nextmove.files.logs.partners import split_where_partners_change, with_partner_moves
from nextmove.files.logs.source import Source
from nextmove.files.tables.table import Table, key
from nextmove.schema import Note

logger = logging.getLogger(__name__)

_PLAIN = LogOptions()


@dataclass(frozen=True)
class Log:
    table: Table
    """The user's own rows and columns, less those that identify people."""
    decisions: pl.DataFrame
    """In the order of play. Its `row` is an index into `table`."""
    notes: list[Note]
    withheld: Sequence[str]
    """The columns that identify people."""


def read_log(path: Path, options: LogOptions = _PLAIN) -> pl.DataFrame:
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
    from_otree = otree.is_export(source.table)
    columns = read_places(source) | read_moves(source) | read_circumstances(source)
    log = pl.DataFrame(columns).with_columns(automated=_automated(source, from_otree))
    log = in_order(source, log)
    real_groups = otree.has_groups(source) if from_otree else "group" in map(key, options.columns)
    log = with_partner_moves(source, log, real_groups=real_groups)
    paired = "partner" in source or ("group" in source and (real_groups or not from_otree))
    if "match" not in source and paired:
        log = split_where_partners_change(source, log)
    elif "match" not in source and "part" not in source:
        source.note("match", "no column names the match, so each player's rounds are read as one")
    log = complete_game(source, number_rounds(source, log))
    return Log(source.table, _as_schema(log, options), source.notes, source.withheld)


def _automated(source: Source, from_otree: bool) -> pl.Expr:
    flagged = pl.lit(source.flags("automated") if "automated" in source else False)
    if from_otree:
        flagged |= otree.played_by_bots(source)
    if source.options.page_times:
        return flagged | timed_out(source, source.options.page_times)
    if source.options.decision_page:
        raise InvalidInputError("--decision-page needs --page-times")
    if from_otree and "automated" not in source:
        message = "oTree exports a time-out as if it were a choice: mark them with --page-times"
        source.note("automated", message)
    return flagged


def _as_schema(log: pl.DataFrame, options: LogOptions) -> pl.DataFrame:
    is_share = pl.col("partner_share").is_not_null()
    log = log.with_columns(
        pl.col("move").fill_null("?"),
        partner_move=pl.when(~is_share).then(pl.col("partner_move").fill_null("?")),
    )
    defaults = {"matches_before": None if options.unknown_past else 0}
    columns = {name: pl.col(name) if name in log else pl.lit(defaults.get(name)) for name in SCHEMA}
    return log.select(*(columns[name].cast(SCHEMA[name]).alias(name) for name in SCHEMA), "row")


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
