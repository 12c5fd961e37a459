"""oTree's exports: one app's, the wide one of all apps, and the page times."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.source import HEADINGS, Source, find_columns
from nextmove.files.tables.table import Table, key, quoted, read_table

_Rounds = dict[int, dict[str, str]]
"""For each round of an app, what its columns in a wide export are called in the app's own."""

_MODELS = ["player", "group", "subsession", "session.config"]
_ROUND = "subsession.round_number"
_COOPERATE = ["player.cooperate", "player.cooperated"]
_WIDE_COLUMN = re.compile(r"(.+)[\W_](\d+)[\W_]((?:player|group|subsession)[\W_].+)", re.IGNORECASE)
_DECISION_PAGE = re.compile(r"deci[sd]|choice|choose", re.IGNORECASE)

OTREE_HEADINGS = {
    name: [f"{model}.{heading}" for model in _MODELS for heading in headings]
    for name, headings in HEADINGS.items()
} | {
    "session": ["session.code"],
    "player": ["participant.code"],
    "match": [f"{model}.{name}" for model in _MODELS[:3] for name in HEADINGS["match"]],
    "round": [_ROUND],
    "move": [*_COOPERATE, "player.decision", "player.choice", "player.move"],
    "partner": [],
    "group": ["group.id_in_subsession"],
}

_KEYS = {name: OTREE_HEADINGS[name] for name in ["player", "round"]}
_PAGE_TIMES = {
    "player": ["participant_code"],
    "app": ["app_name"],
    "page": ["page_name"],
    "round": ["round_number"],
    "timeout": ["timeout_happened"],
    "wait": ["is_wait_page"],
}


def is_export(table: Table) -> bool:
    """Whether the table has the columns that oTree's own exports do."""
    has_rounds = any(key(heading).endswith(key(_ROUND)) for heading in table.headings.values())
    return has_rounds and bool(table.named("participant.code"))


def identifying(table: Table) -> list[str]:
    """The columns that can tell who a participant is."""
    pattern = re.compile(r"participantlabel|(participant|session)?mturk")
    return [name for name, heading in table.headings.items() if pattern.match(key(heading))]


def one_app(table: Table, options: LogOptions) -> tuple[Table, LogOptions]:
    """A wide export in the form of one app's export, with a row for each participant and round."""
    if not (apps := _apps(table)):
        return table, options
    app = _choose_app(table, apps, options)
    shared = table.rows[[name for name in table.rows.columns if not _WIDE_COLUMN.fullmatch(name)]]
    rounds = sorted(apps[app].items())
    own = [table.rows[list(names)].rename(names) for _, names in rounds]
    rows = pl.concat([shared.hstack(each) for each in own], how="diagonal_relaxed")
    prefixes = pl.Series([f"{app}.{number}." for number, _ in rounds])
    place = pl.int_range(rows.height, eager=True)
    long = replace(table, rows=rows, headings={name: name for name in rows.columns})
    if not long.named(_ROUND):
        raise InvalidInputError(f"{table.source} has no column {app}.1.{_ROUND}: export it again")
    # Participants of sessions that did not run this app, or ran fewer rounds, have blanks.
    played = place.filter(rows[long.named(_ROUND)[0]].cast(pl.String).str.contains(r"\d"))
    numbers, prefixes = table.numbers[played % shared.height], prefixes[played // shared.height]
    long = replace(long, rows=rows[played], numbers=numbers, prefixes=prefixes)
    return long, replace(options, app=app)


def with_usual_labels(options: LogOptions, move_column: str) -> LogOptions:
    """oTree exports a boolean field as 1 or 0, so one called `cooperate` needs no option."""
    if options.cooperate or options.defect or key(move_column) not in map(key, _COOPERATE):
        return options
    return replace(options, cooperate=["1"], defect=["0"])


def timed_out(source: Source, path: Path) -> pl.Series:
    """Whether each row's decision page timed out, in which case oTree exports a default move."""
    table = read_table(path, lambda cell: key(cell) in {key(h) for [h] in _PAGE_TIMES.values()})
    times = Source(table, find_columns(table, _PAGE_TIMES, {}), LogOptions())
    if absent := [heading for name, [heading] in _PAGE_TIMES.items() if name not in times]:
        raise InvalidInputError(f"{path} is not oTree's page-times export: it has no {absent[0]}")
    export = Source(source.table, find_columns(source.table, _KEYS, {}), source.options)
    decisions = _visits(export)
    visits = _visits(times, "app", "page").with_columns(timeout=times.flags("timeout"))
    visits = visits.filter(~times.flags("wait"), pl.col("app") != "").join(
        decisions, on="player", how="semi"
    )
    if visits.is_empty():
        raise InvalidInputError(f"{path} has none of the participants of {source.table.source}")
    late = _on_decision_page(visits, source, path).filter("timeout").unique(["player", "round"])
    marked = decisions.join(late, on=["player", "round"], how="left", maintain_order="left")
    if absent_players := decisions.join(visits, on="player", how="anti")["player"].n_unique():
        source.note("automated", f"{absent_players:,} participants are not in the page times")
    return marked["timeout"].fill_null(False)


def _apps(table: Table) -> dict[str, _Rounds]:
    apps: dict[str, _Rounds] = {}
    spellings: dict[str, str] = {}
    for column in table.rows.columns:
        if parts := _WIDE_COLUMN.fullmatch(column):
            app, name = (spellings.setdefault(key(part), part) for part in parts.group(1, 3))
            names = apps.setdefault(app, {}).setdefault(int(parts[2]), {})
            if name in names.values():
                raise InvalidInputError(f"{table.source}: column {quoted(column)} is there twice")
            names[column] = name
    return apps


def _visits(source: Source, *extra: str) -> pl.DataFrame:
    columns = {name: source.distinct(name) for name in ["player", *extra]}
    texts = {name: column.spread(column.texts) for name, column in columns.items()}
    return pl.DataFrame({**texts, "round": source.numbers("round")})


def _choose_app(table: Table, apps: dict[str, _Rounds], options: LogOptions) -> str:
    moves = {key(name) for name in [*OTREE_HEADINGS["move"], *options.columns.values()]}
    likely = [
        app
        for app, rounds in apps.items()
        if any(key(name) in moves for names in rounds.values() for name in names.values())
    ]
    return _one_of(list(apps), likely, options.app, f"{table.source}: choose the app with --app")


def _on_decision_page(visits: pl.DataFrame, source: Source, path: Path) -> pl.DataFrame:
    """A time-out on another page, or in another app, says nothing about the move."""
    apps = visits["app"].unique().sort().to_list()
    file = Path(source.table.source).name
    likely = [app for app in apps if re.match(rf"{re.escape(app)}(_\d|-\d|\.| )", file)]
    app = _one_of(apps, likely, source.options.app, f"{path}: choose the app with --app")
    visits = visits.filter(app=app)
    pages, wanted = visits["page"].unique().sort().to_list(), source.options.decision_page
    if wanted is None and not visits["timeout"].any():
        return visits
    likely = [page for page in pages if _DECISION_PAGE.search(page)]
    request = f"{path}: choose the page on which players move with --decision-page"
    page = _one_of(pages, likely, wanted, request)
    if wanted is None and len(pages) > 1:
        source.note(
            "automated", f"time-outs are those of the page {quoted(page)} (--decision-page)"
        )
    return visits.filter(page=page)


def _one_of(names: list[str], likely: list[str], wanted: str | None, request: str) -> str:
    chosen = [name for name in names if key(name) == key(wanted)] if wanted else likely or names
    if len(chosen) != 1:
        raise InvalidInputError(f"{request}, from {', '.join(map(quoted, names))}")
    return chosen[0]
