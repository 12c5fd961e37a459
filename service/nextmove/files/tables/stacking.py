"""From a column for each round to a row for each round."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl
import polars.selectors as cs

from nextmove.errors import InvalidInputError
from nextmove.files.tables.table import Table, quoted

type Rounds = dict[int, dict[str, str]]
"""For each round, the wide table's column for each name."""


def add_column(rounds: Rounds, number: int, name: str, column: str, source: str) -> None:
    """Record that `column` holds `name` in round `number`, unless another one does too."""
    if (other := rounds.setdefault(number, {}).setdefault(name, column)) != column:
        raise InvalidInputError(
            f"{source}: {quoted(other)} and {quoted(column)} are one column twice: remove one"
        )


def stacked(table: Table, rounds: Rounds) -> Table:
    """All rows for the first round, then all for the next. Other columns are repeated."""
    in_order = [rounds[number] for number in sorted(rounds)]
    if not _labelled_alike(table, in_order):
        table = table.labelled()
    shared = table.without([column for names in in_order for column in names.values()])
    if clash := next((name for names in in_order for name in names if name in shared.rows), None):
        raise InvalidInputError(
            f"{table.source} has a column {quoted(clash)}, and one for each round too: rename it"
        )
    # Each round's enum has its own texts.
    own = table.rows.with_columns((cs.enum() - cs.by_name(shared.rows.columns)).cast(pl.String))
    parts = [
        pl.DataFrame([*shared.rows, *(own[old].alias(new) for new, old in names.items())])
        for names in in_order
    ]
    rows = pl.concat(parts, how="diagonal_relaxed")
    place = pl.int_range(rows.height, eager=True)
    return replace(
        table,
        rows=rows,
        numbers=table.numbers[place % table.rows.height],
        headings={name: shared.headings.get(name, name) for name in rows.columns},
        value_labels={**table.value_labels, **_labels_of(table, in_order[0])},
        origins=in_order,
        parts=place // table.rows.height,
    )


def _labels_of(table: Table, names: dict[str, str]) -> dict[str, Mapping[str, str]]:
    labels = table.value_labels
    return {name: labels[column] for name, column in names.items() if column in labels}


def _labelled_alike(table: Table, rounds: list[dict[str, str]]) -> bool:
    return all(_labels_of(table, names) == _labels_of(table, rounds[0]) for names in rounds)
