"""A log with a column for each round, such as move_1, move.1, move1 or r1_move."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl

from nextmove.files.logs.fields import HEADINGS, chosen_fields
from nextmove.files.logs.options import LogOptions
from nextmove.files.tables.numbers import is_missing
from nextmove.files.tables.stacking import Rounds, add_column, stacked
from nextmove.files.tables.table import Table, as_texts, key

_NUMBER = r"(?P<number>\d{1,6})"
_ROUND = r"(?:round|period|trial|r|t)[\W_]*"
_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:{_ROUND})?{_NUMBER}[\W_]*(?P<stem>[^\W\d_].*)",
        rf"(?P<stem>.*?[^\W_])[\W_]+{_ROUND}{_NUMBER}\)?",
        rf"(?P<stem>.*?[^\W\d_])[\W_]*{_NUMBER}\)?",
    )
]


def stem_and_round(heading: str) -> tuple[str, int] | None:
    """What a heading says without its round's number, and that number, if it has one."""
    parts = next(filter(None, (each.fullmatch(heading) for each in _SPELLINGS)), None)
    return (parts["stem"], int(parts["number"])) if parts else None


def with_a_row_for_each_round(table: Table, options: LogOptions) -> Table:
    """The table in the usual form, if it has no `round` and several numbered moves."""
    chosen = chosen_fields(options.columns)
    move, families = chosen.get("move", "move"), _families(table)
    if table.named(chosen.get("round", "round")) or table.named(move) or key(move) not in families:
        return table
    fields = {key(name) for names in [*HEADINGS.values(), chosen.values()] for name in names}
    numbers = {number for _, number, _ in families[key(move)]}
    rounds: Rounds = {}
    for stem, members in families.items():
        # Columns with other numbers than the rounds', such as a survey's, stay as they are.
        if stem in fields or numbers == {number for _, number, _ in members}:
            for _, number, column in members:
                add_column(rounds, number, members[0][0], column, table.source)
    return _until_play_ends(stacked(table, rounds), rounds)


def stems(table: Table) -> list[str]:
    """The names that several columns share, but for a number."""
    return [members[0][0] for members in _families(table).values() if len(members) > 1]


def _families(table: Table) -> dict[str, list[tuple[str, int, str]]]:
    families = defaultdict(list)
    for column, heading in table.headings.items():
        if parts := stem_and_round(heading):
            families[key(parts[0])].append((*parts, column))
    return families


def _until_play_ends(long: Table, rounds: Rounds) -> Table:
    """Number the rounds, and drop the blanks that follow a match shorter than the longest."""
    assert long.parts is not None
    filled = np.zeros(long.rows.height, bool)
    for name in {name for names in rounds.values() for name in names}:
        distinct = long.rows[name].unique()  # Far fewer to read than the cells.
        blanks = distinct.filter(is_missing(as_texts(distinct))).implode()
        filled |= ~long.rows[name].is_in(blanks, nulls_equal=True).to_numpy()
    goes_on = np.logical_or.accumulate(filled.reshape(len(rounds), -1)[::-1])[::-1]
    numbers = pl.Series(sorted(rounds)).gather(long.parts)
    rows = long.rows.with_columns(round=numbers.set(pl.Series(~goes_on.ravel()), None))
    goes_on[0] = True  # A row of blanks stays once, with no round, to be counted in a note.
    numbered = replace(long, rows=rows, headings={**long.headings, "round": "round"})
    return numbered.filter(pl.Series(goes_on.ravel()))
