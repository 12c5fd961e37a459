"""Which column of a move log holds each field."""

import shlex
from collections.abc import Mapping, Sequence

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import SCHEMA
from nextmove.files.logs.options import LogOptions
from nextmove.files.tables.table import Table, key, quoted

GAME_FIELDS = ["game", "role", "matching"]
FIELDS = [
    *(name for name in SCHEMA if name != "matrix"),
    *("partner", "group", "partner_previous", "part", *GAME_FIELDS),
]
REQUIRED = ["player", "round", "move"]
PARTNER_FIELDS = ["partner_move", "partner_share", "partner", "group", "partner_previous"]

HEADINGS = {name: [name] for name in FIELDS} | {
    "match": ["match", "supergame"],
    "part": [],
    "automated": ["automated", "timeout", "timed_out", "timeout_happened"],
    "move_realized": ["move_realized", "move_realised", "player_realized"],
    "neighbors": ["neighbors", "neighbours"],
}
"""The columns that hold each field, unless an option names another. The first found is used."""

_LISTED_COLUMNS = 40


def chosen_fields(chosen: Mapping[str, str]) -> dict[str, str]:
    """The options' choice of columns, under the fields' own spelling."""
    named = {_field(name): heading for name, heading in chosen.items()}
    if len(named) < len(chosen):
        raise InvalidInputError("--column names a field twice: keep one")
    return named


def names_games(options: LogOptions) -> bool:
    """Whether the options say that the log's games are given by name or as matrices."""
    return bool(options.games or chosen_fields(options.columns).get("game"))


def find_columns(
    table: Table, headings: Mapping[str, Sequence[str]], chosen: Mapping[str, str]
) -> dict[str, str]:
    """The column for each field that the table has. A `chosen` column serves no other field."""
    named = chosen_fields(chosen)
    columns = {name: _chosen(table, name, heading) for name, heading in named.items() if heading}
    taken = set(columns.values())
    for name in (name for name in headings if name not in named):
        found = ([each for each in table.named(h) if each not in taken] for h in headings[name])
        if candidates := next(filter(None, found), None):
            columns[name] = _only(table, name, candidates)
    return columns


def check_complete(table: Table, columns: Mapping[str, str], stems: Sequence[str]) -> None:
    """Refuse a table that has no rows, or no column for a field that every log needs."""
    absent = [name for name in REQUIRED if name not in columns]
    if not any(name in columns for name in PARTNER_FIELDS):
        absent.append("partner_move")
    if absent:
        options = " ".join(f"--column {name}=NAME" for name in absent)
        other_ways = ", or a partner or group column" if "partner_move" in absent else ""
        if stems and {"round", "move"} <= set(absent):
            other_ways += (
                ". With a column for each round, leave out round, and name the others without "
                f"their number, as {quoted(stems[0])}"
            )
        if not columns:
            other_ways += '. If it is a game, write both payoffs in each cell, as "3, 0"'
        raise InvalidInputError(
            f"{table.source} has no column for {', '.join(absent)}: give {options}{other_ways}. "
            + _its_columns(table)
        )
    if table.rows.is_empty():
        raise InvalidInputError(f"{table.source} has a header but no rows")


def _field(name: str) -> str:
    for known in FIELDS:
        if key(known) == key(name):
            return known
    raise InvalidInputError(f"--column: {quoted(name)} is not one of {', '.join(FIELDS)}")


def _chosen(table: Table, name: str, heading: str) -> str:
    if candidates := table.named(heading):
        return _only(table, name, candidates)
    raise InvalidInputError(
        f"{table.source} has no column {quoted(heading)} for {name}. {_its_columns(table)}"
    )


def _only(table: Table, name: str, candidates: list[str]) -> str:
    if len(candidates) > 1:
        headings = " and ".join(map(quoted, candidates))
        raise InvalidInputError(
            f"{table.source}: the columns {headings} could each be {name}: "
            f"choose one, as in --column {shlex.quote(f'{name}={candidates[0]}')}"
        )
    return candidates[0]


def _its_columns(table: Table) -> str:
    names = [quoted(name) for name in table.rows.columns[:_LISTED_COLUMNS]]
    return f"Its columns are {', '.join(names)}{', ...' * (table.rows.width > len(names))}."
