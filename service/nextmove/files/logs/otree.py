"""oTree's exports: one app's, and the wide one of all apps."""

import re
from dataclasses import replace

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.fields import HEADINGS, find_columns
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.source import Source
from nextmove.files.tables.stacking import Rounds, add_column, stacked
from nextmove.files.tables.table import Table, key, matching, quoted

_MODELS = ["player", "group", "subsession", "session.config"]
_ROUND, _GROUP = "subsession.round_number", "group.id_in_subsession"
_COOPERATE = ["player.cooperate", "player.cooperated"]
_WIDE_COLUMN = re.compile(r"(.+)[\W_](\d+)[\W_]((?:player|group|subsession)[\W_].+)", re.IGNORECASE)
_TESTS = {"bot": ["participant._is_bot"], "demo": ["session.is_demo"]}

_OWN_HEADINGS = {
    name: [f"{model}.{heading}" for model in _MODELS for heading in headings]
    for name, headings in HEADINGS.items()
} | {
    "session": ["session.code"],
    "player": ["participant.code"],
    "match": [f"{model}.{name}" for model in _MODELS[:3] for name in HEADINGS["match"]],
    "round": [_ROUND],
    "move": [*_COOPERATE, "player.decision", "player.choice", "player.move"],
    "partner": [],
    "group": [_GROUP],
}
OTREE_HEADINGS = {name: [*_OWN_HEADINGS[name], *HEADINGS[name]] for name in HEADINGS}
"""A column that the user has renamed or added goes by its name in any other log."""


def is_export(table: Table) -> bool:
    """Whether the table has a column that only oTree's exports do."""
    marks = (key(_ROUND), key(_GROUP))
    return any(key(heading).endswith(marks) for heading in table.headings.values())


def one_app(table: Table, options: LogOptions) -> tuple[Table, LogOptions]:
    """A wide export in the form of one app's export, with a row for each participant and round."""
    if not (apps := _apps(table)):
        return table, options
    app = _choose_app(table, apps, options)
    own = {column for names in apps[app].values() for column in names.values()}
    others = [name for name in table.headings if _WIDE_COLUMN.fullmatch(name) and name not in own]
    long = stacked(table.without(others), apps[app])
    if not long.named(_ROUND):
        raise InvalidInputError(f"{table.source} has no column {app}.1.{_ROUND}: export it again")
    # Participants of sessions that did not run this app, or ran fewer rounds, have blanks.
    played = long.rows[long.named(_ROUND)[0]].cast(pl.String).str.contains(r"\d").fill_null(False)
    return long.filter(played), replace(options, app=app)


def with_usual_labels(options: LogOptions, move_column: str) -> LogOptions:
    """oTree exports a boolean field as 1 or 0, so one called `cooperate` needs no option."""
    if options.cooperate or options.defect or key(move_column) not in map(key, _COOPERATE):
        return options
    return replace(options, cooperate=["1"], defect=["0"])


def leave_out_tests(source: Source) -> None:
    """Drop the demo sessions, and those in which only test bots played."""
    bots, demos = _flagged(source, "bot"), _flagged(source, "demo")
    if bots.any():
        sessions = source.distinct("session").codes if "session" in source else 0
        rows = bots.to_frame("bot").with_columns(session=sessions)
        bots = rows.select(pl.col("bot").all().over("session")).to_series()
    if (bots | demos).all():
        raise InvalidInputError(
            f"{source.table.source} holds only oTree's test bots and demo sessions, which are not "
            "people: pass --include-tests to read them all the same"
        )
    reason = "oTree's test bots and demo sessions are not people (--include-tests), so their rows"
    source.leave_out(bots | demos, "session", reason)


def played_by_bots(source: Source) -> pl.Series:
    """Among people, a test bot's moves are still what its partner saw."""
    bots = _flagged(source, "bot")
    if bots.any():
        source.note("automated", f"the moves of oTree's test bots are automated: {bots.sum():,}")
    return bots


def has_groups(source: Source) -> bool:
    """In an app without groups, such as one against a computer, everyone is in group 1."""
    return "group" in source and len(set(source.distinct("group").texts) - {""}) > 1


def one_of(names: list[str], likely: list[str], wanted: str | None, request: str) -> str:
    """The name that an option asks for, or else the only likely one."""
    chosen = matching(names, wanted) if wanted else likely or names
    if len(chosen) != 1:
        raise InvalidInputError(f"{request}, from {', '.join(map(quoted, names))}")
    return chosen[0]


def _flagged(source: Source, name: str) -> pl.Series:
    tests = Source(source.table, find_columns(source.table, _TESTS, {}), source.options)
    if name in tests and not source.options.include_tests:
        return tests.flags(name)
    return pl.repeat(False, source.table.rows.height, eager=True)


def _apps(table: Table) -> dict[str, Rounds]:
    apps: dict[str, Rounds] = {}
    spellings: dict[str, str] = {}
    for column, heading in table.headings.items():
        if parts := _WIDE_COLUMN.fullmatch(heading):
            app, name = (spellings.setdefault(key(part), part) for part in parts.group(1, 3))
            add_column(apps.setdefault(app, {}), int(parts[2]), name, column, table.source)
    return apps


def _choose_app(table: Table, apps: dict[str, Rounds], options: LogOptions) -> str:
    moves = {key(name) for name in [*OTREE_HEADINGS["move"], *options.columns.values()]}
    likely = [
        app
        for app, rounds in apps.items()
        if any(key(name) in moves for names in rounds.values() for name in names)
    ]
    return one_of(list(apps), likely, options.app, f"{table.source}: choose the app with --app")
