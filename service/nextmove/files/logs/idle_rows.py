"""Rows that hold no decision: jsPsych's other trials, z-Tree's other treatments, and totals."""

from dataclasses import replace

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.fields import PARTNER_FIELDS
from nextmove.files.logs.source import Source
from nextmove.files.tables import ztree

_NO_DECISION = "rows that hold no decision"
_PLACE = ["session", "player", "part", "match", "round"]


def leave_out_idle_rows(source: Source) -> None:
    """Drop those rows, with a note that counts them."""
    if source.table.named(ztree.TREATMENT) and "part" in source:
        _leave_out_other_periods(source)
    if kinds := source.table.named("trial_type"):
        idle = _other_trials(source, kinds[0])
    elif (idle := source.blanks("round")).any():
        idle &= source.blanks("move")
    source.leave_out(idle, "move", _NO_DECISION)
    if source.table.rows.is_empty():
        raise InvalidInputError(f"{source.table.source}: no row has both a round and a move")


def _leave_out_other_periods(source: Source) -> None:
    """A treatment without the move's variable is another task, and practice ends at period 0."""
    treatment = _codes(source, ["session", "part"])
    rows = pl.DataFrame({"blank": source.blanks("move"), **treatment})
    idle = rows.select(pl.col("blank").all().over(*treatment)).to_series()
    source.leave_out(idle, "move", f"in other treatments, {_NO_DECISION}")
    if source.table.headings[source.columns["round"]] == "Period":
        practice = (source.numbers("round") < 1).fill_null(False)
        source.leave_out(practice, "round", "the rows of z-Tree's practice periods")


def _other_trials(source: Source, kind: str) -> pl.Series:
    """jsPsych has a row for every screen, and several screens may belong to one round."""
    place = _codes(source, _PLACE)
    trials = pl.DataFrame(
        {**place, "kind": source.table.rows[kind], "moved": ~source.blanks("move")}
    )
    in_a_round, moved = ~source.blanks("round"), pl.col("moved")
    # A round in which the player let the choice time out has the same screen, with no move.
    trials = trials.with_columns(missed=~moved & moved.any().over("kind"))
    missed = pl.col("missed")
    if (~trials["moved"] & in_a_round).any():
        _share_within_rounds(source, trials.select(list(place)))
        missed &= (~moved.any() & (missed.cum_sum() == 1)).over(*place)
    return ~trials.select((moved | missed) & in_a_round).to_series()


def _share_within_rounds(source: Source, rounds: pl.DataFrame) -> None:
    """What the partner did is often saved by the screen that shows it."""
    for name in (name for name in PARTNER_FIELDS if name in source):
        cells = source.table.rows[source.columns[name]]
        known = rounds.with_columns(known=pl.when(~source.blanks(name)).then(cells))
        first = pl.col("known").drop_nulls().first().over(rounds.columns)
        shared = known.select(pl.col("known").fill_null(first))
        rows = source.table.rows.with_columns(shared.to_series().alias(cells.name))
        source.table = replace(source.table, rows=rows)


def _codes(source: Source, names: list[str]) -> dict[str, pl.Series]:
    return {name: source.distinct(name).codes for name in names if name in source}
