"""A user's rows, in their own order, with the prediction for each."""

from pathlib import Path

import numpy as np
import polars as pl

from nextmove.evaluation.moves.added_columns import ROW, added_columns, in_usual_order
from nextmove.evaluation.moves.matrix_replay import by_model
from nextmove.evaluation.moves.notes import first_of_each, matrix_notes_on, notes_on
from nextmove.files.logs.log import Log
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import open_log
from nextmove.files.logs.source import assumed
from nextmove.files.tables.numbers import typed
from nextmove.files.tables.table import Table, quoted
from nextmove.files.tables.writing import TEXT_FORMATS, check_format, write_table
from nextmove.repeated.model import RepeatedModel
from nextmove.schema import Note


def score_log(
    path: Path, out: Path, options: LogOptions, model: RepeatedModel
) -> tuple[int, list[Note]]:
    """Write the scored rows to `out`. Returns how many there are, and the notes on them."""
    check_format(out)
    table, added, notes = _predicted(open_log(path, options), model)
    rows, added = table.labelled().rows, pl.DataFrame(_in_the_users_order(added))
    renamed = {name: _free_name(name, rows) for name in added.columns if name in rows}
    rows = rows.rename(renamed)
    scored = rows.hstack(added).lazy()
    if not table.typed and out.suffix.lower() not in TEXT_FORMATS:
        scored = scored.with_columns(map(_as_typed, rows))
    write_table(scored, out)
    kept: list[Note] = [
        {"code": "renamed", "field": old, "message": f"the log's own column is kept as {new}"}
        for old, new in renamed.items()
    ]
    return rows.height, [*notes, *kept]


def _predicted(log: Log, model: RepeatedModel) -> tuple[Table, pl.DataFrame, list[Note]]:
    """Block by block, since a long log's decisions would fill the memory if held in full."""
    parts, notes = [], []
    for block in log.blocks():
        dilemmas, others = by_model(block, model.matrix is not None)
        parts += added_columns(dilemmas, others, log.seats, model)
        notes += notes_on(dilemmas, model.dilemma) + matrix_notes_on(others)
    if log.withheld:
        names = ", ".join(map(quoted, log.withheld))
        notes.append(assumed("player", f"what can identify people is not copied: {names}"))
    return log.table, pl.concat(parts, how="diagonal"), [*log.notes, *first_of_each(notes)]


def _in_the_users_order(added: pl.DataFrame) -> list[pl.Series]:
    places = np.empty(added.height, np.uint32)
    places[added.drop_in_place(ROW).to_numpy()] = np.arange(len(places), dtype=np.uint32)
    return [added.drop_in_place(name).gather(places) for name in in_usual_order(added.columns)]


def _as_typed(texts: pl.Series) -> pl.Expr:
    dtype = typed(texts.unique().cast(pl.String)).dtype
    return pl.selectors.by_name(texts.name).cast(pl.String).cast(dtype)


def _free_name(name: str, rows: pl.DataFrame) -> str:
    while name in rows:
        name = f"input_{name}"
    return name
