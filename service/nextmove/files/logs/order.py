"""Who played each row, and when."""

import numpy as np
import polars as pl

from nextmove import limits
from nextmove.files.logs.columns import ORDER, PLAYER
from nextmove.files.logs.source import Source, assumed
from nextmove.schema import Note

_COUNT = "number the rounds 1, 2, 3..."
_GAPS = "rounds that have no row count as not recorded"
_RUN_ON = assumed("round", "rounds are counted across matches, so each match restarts the count")


def read_places(source: Source) -> dict[str, pl.Series]:
    """`session`, `player`, `match` and `round`. Ids are enums, which sort as their text does."""
    rows = source.table.rows.height
    sessions = pl.repeat("", rows, dtype=pl.Enum([""]), eager=True)
    matches = pl.repeat(1, rows, dtype=pl.Int8, eager=True)
    places = {
        "session": _ids(source, "session") if "session" in source else sessions,
        "player": _ids(source, "player"),
        "match": _ordinals(source, "match", "matches") if "match" in source else matches,
        "round": _rounds(source),
    }
    if "part" in source:
        places["part"] = _ordinals(source, "part", "parts")
        pairs = pl.DataFrame({name: places[name] for name in ["part", "match"]}).to_struct()
        places["match"] = pairs.rank("dense").cast(pl.Float64)
    return places


def in_order(source: Source, columns: dict[str, pl.Series]) -> pl.DataFrame:
    """The `columns` in the order of play. `row` says where each row came from.

    It empties `columns` as it goes, so that a long log is never held twice.
    """
    order = pl.Series("row", sorting_order(pl.DataFrame({n: columns[n] for n in ORDER})), pl.UInt32)
    moved = (lambda column: column) if order.is_sorted() else (lambda column: column.gather(order))
    log = pl.DataFrame({"row": order, **{name: moved(columns.pop(name)) for name in [*columns]}})
    _refuse_duplicates(source, log)
    return log


def sorting_order(keys: pl.DataFrame) -> np.ndarray:
    """The stable order of the rows by each column of `keys` in turn."""
    return np.lexsort([_sort_key(column) for column in keys][::-1])


def same_as_previous(columns: list[str]) -> pl.Expr:
    """Whether a row has the same `columns` as the one above it."""
    same = [
        pl.col(name).to_physical().eq_missing(pl.col(name).to_physical().shift())
        for name in columns
    ]
    return pl.all_horizontal(same)


def number_rounds(source: Source, log: pl.DataFrame) -> pl.DataFrame:
    """Count each match's rounds from 1, and give each player's each match a `match_id`."""
    starts = ~same_as_previous([*PLAYER, "match"])
    log = log.with_columns(match_id=starts.cum_sum())
    later_match = starts & same_as_previous([*PLAYER, "part"] if "part" in log else PLAYER)
    runs_on = log.select((pl.col("round").diff() > 0).filter(later_match)).to_series()
    if runs_on.len() and runs_on.all():
        source.notes.append(_RUN_ON)
        log = _restarted(log, later_match)
    if log["round"].min() == 0:
        source.note("round", "where a match has a round 0, that is read as its first round")
        log = log.with_columns(pl.col("round") + (pl.col("round").first() == 0).over("match_id"))
    _check_gaps(source, log)
    return log


def join_rounds(log: pl.DataFrame, notes: list[Note]) -> tuple[pl.DataFrame, list[Note]]:
    """For several files' rows, with a `file` column: the count may run on from file to file."""
    in_a_later_file = same_as_previous(PLAYER) & ~same_as_previous(["file"])
    later_match = in_a_later_file & ~same_as_previous(["match"])
    runs_on = log.select((pl.col("round").diff() > 0).filter(later_match)).to_series()
    notes = [note for note in notes if not note["message"].startswith(_GAPS)]
    if runs_on.len() and runs_on.all():
        log, notes = _restarted(log, later_match), [*notes, _RUN_ON]
    return log, [*notes, *_gap_notes(_skipped(log, [*PLAYER, "match"]))]


def _restarted(log: pl.DataFrame, restarts: pl.Expr) -> pl.DataFrame:
    starts = ~same_as_previous([*PLAYER, "match"])
    before = pl.when(restarts).then(pl.col("round") - 1).when(starts).then(0)
    return log.with_columns(pl.col("round") - before.forward_fill())


def _skipped(log: pl.DataFrame, match: list[str]) -> pl.Series:
    """The rounds so far that have no row."""
    previous = pl.when(same_as_previous(match)).then(pl.col("round").shift()).otherwise(0)
    return log.select((pl.col("round") - previous - 1).cast(pl.Int64).cum_sum()).to_series()


def _gap_notes(skipped: pl.Series) -> list[Note]:
    return [assumed("round", f"{_GAPS}: {skipped[-1]:,}")] if skipped[-1] else []


def _check_gaps(source: Source, log: pl.DataFrame) -> None:
    message = f"{{value}} is past the limit of {limits.REQUEST_ROUNDS:,} rounds a match: {_COUNT}"
    source.refuse("round", log["round"] > limits.REQUEST_ROUNDS, message, log["row"])
    skipped = _skipped(log, ["match_id"])
    message = f"the log skips more than {limits.BATCH_ROUNDS:,} rounds in all: {_COUNT}"
    source.refuse("round", skipped > limits.BATCH_ROUNDS, message, log["row"])
    source.notes += _gap_notes(skipped)


def _sort_key(column: pl.Series) -> np.ndarray:
    """numpy sorts small whole numbers by radix, several times as fast as any others."""
    values = column.to_physical()
    small = values.cast(pl.UInt16, strict=False)
    return (small if small.eq_missing(values).all() else values).to_numpy()


def _ids(source: Source, name: str) -> pl.Series:
    column = source.distinct(name)
    blank = column.texts == ""
    if blank.any() and not (name == "session" and blank.all()):
        source.refuse(name, column.spread(blank), f"blank: give the {name} in every row")
    return column.spread(column.texts.cast(pl.Enum(column.texts.unique().sort())))


def _ordinals(source: Source, name: str, plural: str) -> pl.Series:
    remedy = f"number the {plural} in the order in which they were played"
    numbers = source.numbers(name, remedy)
    source.refuse(name, numbers.is_null(), f"no number, so no order: {remedy}")
    return numbers


def _rounds(source: Source) -> pl.Series:
    numbers = _ordinals(source, "round", "rounds")
    bad = ~numbers.is_between(0, 1e15) | (numbers != numbers.floor())
    source.refuse("round", bad, f"{{value}} is not a round: {_COUNT}")
    return numbers.cast(pl.Int32 if numbers.is_between(0, 1e9).all() else pl.Int64)


def _refuse_duplicates(source: Source, log: pl.DataFrame) -> None:
    repeats = log.select(same_as_previous(ORDER)).to_series().arg_true()
    if repeats.is_empty():
        return
    first, second = log["row"][repeats[0] - 1], log["row"][repeats[0]]
    remedies = ["remove one of the rows"]
    if "match" not in source:
        remedies.append("name the column that orders their matches with --column match=NAME")
    if "session" not in source:
        remedies.append("if ids restart in each session, name it with --column session=NAME")
    twice = f"this player already has round {{value}} in row {source.table.numbers[first]}"
    raise source.error("round", second, f"{twice}: {'; or '.join(remedies)}")
