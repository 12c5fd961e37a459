"""Which game each row of a log is of, and on which side of it the player sits."""

import polars as pl
from msgspec import structs

from nextmove.errors import InvalidInputError
from nextmove.files.games.catalog import UNNAMED, WELL_KNOWN, read_catalog
from nextmove.files.logs.fields import chosen_fields
from nextmove.files.logs.sides import read_matching, read_roles
from nextmove.files.logs.source import Source
from nextmove.files.tables.numbers import is_missing
from nextmove.files.tables.table import matching
from nextmove.repeated.matrix.seat import Seat, resolve_game
from nextmove.repeated.requests import Game
from nextmove.validation.choices import not_one_of


def read_seats(source: Source, places: dict[str, pl.Series]) -> tuple[list[Seat], pl.Series]:
    """The log's distinct seats, and each row's place among them: null where it names no game."""
    games, names = _read_games(source)
    stated = {"game": names, "role": read_roles(source), "matching": read_matching(source)}
    rows = pl.DataFrame(places).with_columns(**stated)
    if "match" in source:
        rows = _one_for_each_match(source, rows, list(stated))
    distinct = rows.select(*stated).drop_nulls("game").unique(maintain_order=True)
    seats = [_seat(source, games[name], role, how) for name, role, how in distinct.rows()]
    numbered = rows.select(*stated).join(
        distinct.with_row_index("seat"),
        list(stated),
        "left",
        nulls_equal=True,
        maintain_order="left",
    )
    return seats, numbered["seat"]


def _read_games(source: Source) -> tuple[dict[str, Game], pl.Expr]:
    own = read_catalog(source.options.games) if source.options.games else {}
    games, lone = WELL_KNOWN | own, next(iter(own)) if len(own) == 1 else None
    if "game" not in source:
        if lone is None:
            raise InvalidInputError(
                f"{source.table.source} does not say which of the games in {source.options.games} "
                "a row is of: name that column with --column game=NAME"
            )
        return games, pl.lit(lone, pl.Enum(list(games)))
    column, names = source.distinct("game"), [name for name in games if name != UNNAMED]
    found = [next(iter(matching(names, text)), None) for text in column.texts]
    known, blank = pl.Series(found, dtype=pl.Enum(list(games))), is_missing(column.texts)
    if (
        lone == UNNAMED
        and not known.count()
        and "game" not in chosen_fields(source.options.columns)
    ):
        source.note("game", "the column names no known game, so every row is of --game")
        return games, pl.lit(lone, known.dtype)
    for text in column.texts.filter(known.is_null() & ~blank)[:1]:
        choices = names if lone == UNNAMED else list(own) or names
        source.refuse(
            "game", column.spread(column.texts == text), not_one_of(text, choices, "games")
        )
    return games, pl.lit(column.spread(known.fill_null(lone) if lone == UNNAMED else known))


def _one_for_each_match(source: Source, rows: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """One row of a match may speak for the rest, which may not contradict it."""
    for name in (name for name in names if name in source):
        first = pl.col(name).drop_nulls().first().over("session", "player", "match")
        values = rows.select(first).to_series()
        message = f"{{value}} changes the {name} within a match: give these rounds their own match"
        source.refuse(name, values != rows[name], message)
        rows = rows.with_columns(values)
    return rows


def _seat(source: Source, game: Game, role: str | None, matching: str | None) -> Seat:
    stated = structs.replace(game, role=role or game.role, matching=matching or game.matching)
    seat = resolve_game(stated)
    assert seat is not None
    if not stated.role and not _is_symmetric(seat):
        raise InvalidInputError(
            f"{source.table.source}: the two sides of the game differ, so say which one each "
            "player has: --column role=NAME (in oTree, often player.id_in_group), or --role row "
            "or --role col for everyone"
        )
    return seat


def _is_symmetric(seat: Seat) -> bool:
    own, other = seat.game.payoffs
    return seat.labels == seat.partner_labels and bool((own == other.T).all())
