"""From a log's columns to its decisions, in the order of play."""

from typing import TYPE_CHECKING

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs import otree
from nextmove.files.logs.columns import PLAYER
from nextmove.files.logs.fields import chosen_fields, names_games
from nextmove.files.logs.game import check_game, complete_game, read_circumstances
from nextmove.files.logs.labels import read_moves
from nextmove.files.logs.order import in_order, number_rounds, read_places, same_as_previous
from nextmove.files.logs.page_times import timed_out
from nextmove.files.logs.partners import partner_changes, with_partner_moves
from nextmove.files.logs.source import Source

if TYPE_CHECKING:
    from nextmove.repeated.matrix.seat import Seat


def read_decisions(source: Source) -> tuple[pl.DataFrame, list[Seat]]:
    """The columns that the log fills, and the games that their `seat` is an index into."""
    if names_games(source.options):
        return _of_named_games(source)
    options = source.options
    if options.role or options.row_role or options.matching or options.labels:
        raise InvalidInputError("--role, --row-role, --matching and --label need --game")
    log = _played(source, read_places(source) | read_moves(source))
    check_game(source, log)
    return log, []


def _of_named_games(source: Source) -> tuple[pl.DataFrame, list[Seat]]:
    # Imported late, so that reading a log of dilemmas does not load the model's code.
    from nextmove.files.logs.actions import read_actions
    from nextmove.files.logs.matrix_rows import is_matrix, with_matrices, with_stated_rules
    from nextmove.files.logs.seating import read_seats

    places = read_places(source)
    seats, seated = read_seats(source, places)
    flags = {
        "in_matrix": [is_matrix(seat) for seat in seats],
        "rematched": [is_matrix(seat) and seat.rules.matching == "random" for seat in seats],
    }
    columns = places | read_actions(source, seats, seated) | {"seat": seated}
    columns |= {
        name: pl.Series(each, dtype=pl.Boolean).gather(seated) for name, each in flags.items()
    }
    log = with_stated_rules(source, _played(source, columns), seats)
    check_game(source, log)
    return with_matrices(source, log, seats), seats


def _played(source: Source, columns: dict[str, pl.Series]) -> pl.DataFrame:
    from_otree = otree.is_export(source.table)
    columns |= read_circumstances(source) | {"automated": _automated(source, from_otree)}
    log = in_order(source, columns)
    named_groups = "group" in chosen_fields(source.options.columns)
    real_groups = named_groups or (from_otree and otree.has_groups(source))
    log = with_partner_moves(source, log, real_groups=real_groups)
    if "match" not in source:
        paired = "partner" in source or ("group" in source and (real_groups or not from_otree))
        log = _split_into_matches(source, log, paired=paired)
    return complete_game(source, number_rounds(source, log))


def _split_into_matches(source: Source, log: pl.DataFrame, *, paired: bool) -> pl.DataFrame:
    """A new game or side starts a match, and so does a new partner unless each round brings one."""
    changes = {}
    if paired:
        changes["partner"] = partner_changes(source, log)
    if paired and "seat" in log:
        changes["partner"] &= ~log["rematched"].fill_null(False)
    if "seat" in log:
        changes["game or role"] = log.select(
            same_as_previous(PLAYER) & ~same_as_previous(["seat"])
        ).to_series()
    causes = [cause for cause, rows in changes.items() if rows.any()]
    if not causes:
        if not paired and "part" not in source:
            source.note(
                "match", "no column names the match, so each player's rounds are read as one"
            )
        return log
    message = f"a match ends where a player's {' or '.join(causes)} changes (--column match=NAME)"
    source.note("match", message)
    starts = log.with_columns(starts=pl.any_horizontal(*changes.values()))
    later = pl.col("match").cast(pl.Float64) + pl.col("starts").cum_sum().over(PLAYER)
    return starts.with_columns(later).drop("starts")


def _automated(source: Source, from_otree: bool) -> pl.Series:
    flagged = pl.repeat(False, source.table.rows.height, eager=True)
    if "automated" in source:
        flagged = source.flags("automated")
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
