"""A user's rows, in their own order, with the prediction for each."""

from pathlib import Path

import numpy as np
import polars as pl

from nextmove.evaluation.moves.notes import notes_on
from nextmove.evaluation.moves.replay import predict_decisions
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import open_log
from nextmove.files.logs.source import assumed
from nextmove.files.tables.numbers import typed
from nextmove.files.tables.table import quoted
from nextmove.files.tables.writing import TEXT_FORMATS, check_format, write_table
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.schema import Note

_DECIMALS = 6


def score_log(
    path: Path, out: Path, options: LogOptions, model: DilemmaModel
) -> tuple[int, list[Note]]:
    """Write the scored rows to `out`. Returns how many there are, and the notes on them."""
    check_format(out)
    log = open_log(path, options)
    added = _added_columns(predict_decisions(log.decisions, model))
    places = np.empty(added.height, np.uint32)
    places[log.decisions["row"].to_numpy()] = np.arange(added.height)
    rows = log.table.labelled().rows
    if not log.table.typed and out.suffix.lower() not in TEXT_FORMATS:
        rows = pl.DataFrame([typed(column) for column in rows])
    renamed = {name: _free_name(name, rows) for name in added.columns if name in rows}
    write_table(rows.rename(renamed).hstack(added[places]), out)
    kept: list[Note] = [
        {"code": "renamed", "field": old, "message": f"the log's own column is kept as {new}"}
        for old, new in renamed.items()
    ]
    if log.withheld:
        names = ", ".join(map(quoted, log.withheld))
        kept.append(assumed("player", f"what can identify people is not copied: {names}"))
    return rows.height, [*log.notes, *kept, *notes_on(log.decisions, model)]


def _added_columns(predictions: pl.DataFrame) -> pl.DataFrame:
    likelier = pl.when(pl.col("p_cooperate") >= 0.5).then(pl.lit("C")).otherwise(pl.lit("D"))
    added = predictions.select(
        pl.col("p_cooperate").round(_DECIMALS),
        likelier.alias("predicted_move"),
        pl.col("p_refuse").round(_DECIMALS),
        "cluster",
    )
    return added if added["p_refuse"].count() else added.drop("p_refuse")


def _free_name(name: str, rows: pl.DataFrame) -> str:
    while name in rows:
        name = f"input_{name}"
    return name
