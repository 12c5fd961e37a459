"""oTree's page-times export, which alone says whether a decision timed out."""

import re
from pathlib import Path

import polars as pl

from nextmove.errors import InvalidInputError
from nextmove.files.logs.fields import find_columns
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.otree import OTREE_HEADINGS, one_of
from nextmove.files.logs.source import Source
from nextmove.files.tables.reading import read_table
from nextmove.files.tables.table import key, quoted

_DECISION_PAGE = re.compile(r"deci[sd]|choice|choose", re.IGNORECASE)
_WAIT_PAGE = "(?i)wait"

# A second name is that of TimeSpent.csv, which oTree wrote before version 3.
_HEADINGS = {
    "player": ["participant_code"],
    "app": ["app_name"],
    "page": ["page_name"],
    "round": ["round_number", "subsession_pk"],
    "timeout": ["timeout_happened", "auto_submitted"],
    "wait": ["is_wait_page"],
    "session": ["session_code", "session_id"],
}
_REQUIRED = ["player", "app", "page", "round", "timeout"]


def timed_out(source: Source, path: Path) -> pl.Series:
    """Whether each row's decision page timed out, in which case oTree exports a default move."""
    keys = {name: OTREE_HEADINGS[name][:1] for name in ["player", "round"]}
    columns = source.columns | find_columns(source.table, keys, {})
    decisions = _texts(Source(source.table, columns, source.options), "player")
    visits = _read_visits(path).join(decisions, on="player", how="semi")
    if visits.is_empty():
        raise InvalidInputError(f"{path} has none of the participants of {source.table.source}")
    late = _on_decision_page(visits, source, path).filter("timeout").unique(["player", "round"])
    marked = decisions.join(late, on=["player", "round"], how="left", maintain_order="left")
    if absent_players := decisions.join(visits, on="player", how="anti")["player"].n_unique():
        source.note("automated", f"{absent_players:,} participants are not in the page times")
    return marked["timeout"].fill_null(False)


def _read_visits(path: Path) -> pl.DataFrame:
    """Who left which page in which app and round, and whether by a time-out."""
    known = {key(heading) for headings in _HEADINGS.values() for heading in headings}
    table = read_table(path, lambda cell: key(cell) in known)
    times = Source(table, find_columns(table, _HEADINGS, {}), LogOptions())
    if absent := [_HEADINGS[name][0] for name in _REQUIRED if name not in times]:
        raise InvalidInputError(f"{path} is not oTree's page-times export: it has no {absent[0]}")
    names = [name for name in ["player", "app", "page", "session"] if name in times]
    visits = _texts(times, *names).with_columns(timeout=times.flags("timeout"))
    if key(times.columns["round"]) == key("subsession_pk"):
        # That is a key of the database, which rises with the round in each session.
        session = "session" if "session" in times else "player"
        visits = visits.with_columns(pl.col("round").rank("dense").over(session, "app").cast(float))
    waits = times.flags("wait") if "wait" in times else pl.col("page").str.contains(_WAIT_PAGE)
    return visits.filter(~waits, pl.col("app") != "")


def _texts(source: Source, *names: str) -> pl.DataFrame:
    columns = {name: source.distinct(name) for name in names}
    texts = {name: column.spread(column.texts) for name, column in columns.items()}
    return pl.DataFrame({**texts, "round": source.numbers("round").cast(pl.Float64)})


def _on_decision_page(visits: pl.DataFrame, source: Source, path: Path) -> pl.DataFrame:
    """A time-out on another page, or in another app, says nothing about the move."""
    apps = visits["app"].unique().sort().to_list()
    file = Path(source.table.source).name
    likely = [app for app in apps if re.match(rf"{re.escape(app)}(_\d|-\d|\.| )", file)]
    app = one_of(apps, likely, source.options.app, f"{path}: choose the app with --app")
    visits = visits.filter(app=app)
    pages, wanted = visits["page"].unique().sort().to_list(), source.options.decision_page
    if wanted is None and not visits["timeout"].any():
        return visits
    likely = [page for page in pages if _DECISION_PAGE.search(page)]
    request = f"{path}: choose the page on which players move with --decision-page"
    page = one_of(pages, likely, wanted, request)
    if wanted is None and len(pages) > 1:
        source.note(
            "automated", f"time-outs are those of the page {quoted(page)} (--decision-page)"
        )
    return visits.filter(page=page)
