"""From the table that a laboratory's software saved to one with a row for each decision."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from nextmove.errors import InvalidInputError
from nextmove.files.logs import otree, privacy, wide
from nextmove.files.logs.fields import (
    GAME_FIELDS,
    HEADINGS,
    check_complete,
    chosen_fields,
    find_columns,
    names_games,
)
from nextmove.files.logs.idle_rows import leave_out_idle_rows
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.source import Source
from nextmove.files.tables import ztree
from nextmove.files.tables.reading import read_table
from nextmove.files.tables.table import Table, key, quoted

_ZTREE_HEADINGS = HEADINGS | {
    "session": [ztree.SESSION],
    "part": [ztree.TREATMENT],
    "player": ["Subject"],
    "round": ["Period"],
}
_IDS = ["session", "player", "partner", "group"]


def open_source(path: Path, options: LogOptions) -> Source:
    """The file's decisions, and the column for each field."""
    table, withheld = _without_identities(_read(path, options), options)
    if from_otree := otree.is_export(table):
        table, options = otree.one_app(table, options)
    elif options.app or options.page_times:
        raise InvalidInputError(f"{path} is not an oTree export: leave out --app and --page-times")
    else:
        table = wide.with_a_row_for_each_round(table, options)
    columns = find_columns(table, _headings(table, options), options.columns)
    check_complete(table, columns, wide.stems(table))
    if from_otree:
        options = otree.with_usual_labels(options, columns["move"])
    source = Source(table, columns, options, withheld=withheld)
    if from_otree:
        otree.leave_out_tests(source)
    leave_out_idle_rows(source)
    return source


def _read(path: Path, options: LogOptions) -> Table:
    usual = [name for names in otree.OTREE_HEADINGS.values() for name in names]
    known = {key(name) for name in [*usual, *options.columns.values()]} - {""}

    def is_heading(cell: str) -> bool:
        stem, _ = wide.stem_and_round(cell) or (cell, 0)
        # A payoff's one letter and a number are more often an id, such as p1 or s2.
        return key(cell) in known or (len(stem) > 1 and key(stem) in known)

    return read_table(path, is_heading, options.sheet)


def _headings(table: Table, options: LogOptions) -> Mapping[str, Sequence[str]]:
    if otree.is_export(table):
        headings = otree.OTREE_HEADINGS
    else:
        headings = _ZTREE_HEADINGS if table.named(ztree.TREATMENT) else HEADINGS
    # Logs of dilemmas already use these names for other things.
    return headings if names_games(options) else headings | {name: [] for name in GAME_FIELDS}


def _without_identities(table: Table, options: LogOptions) -> tuple[Table, list[str]]:
    """A log may have no other ids than these, which then become pseudonyms. oTree always has."""
    identifying, needed = privacy.identifying(table), set()
    for name, heading in chosen_fields(options.columns).items():
        for column in set(table.named(heading) if heading else []) & set(identifying):
            if name not in _IDS or table.named("participant.code"):
                raise InvalidInputError(
                    f"{table.source}: {quoted(column)} can identify people, and no column that "
                    f"does is read: choose another for {name}"
                )
            needed.add(column)
    dropped = [column for column in identifying if column not in needed]
    return privacy.with_pseudonyms(table.without(dropped), needed), identifying
