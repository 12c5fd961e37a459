"""Each format of move log, against its library's own read plus reading the same log as CSV."""

import statistics
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import polars as pl
import pyreadstat
import rdata

from benchmarks.commands import write_log
from benchmarks.effort import Effort
from benchmarks.tables import Table, Target
from nextmove.files.logs.reading import read_logs_with_notes

_SMALL = 1000
_MOVES = ["move", "partner_move"]
_TEXTS = ["session", "player", *_MOVES]


class Format(NamedTuple):
    suffix: str
    write: Callable[[pl.DataFrame, Path], object]
    library_read: Callable[[Path], object]


def readers(effort: Effort) -> Table:
    rows, targets = [], []
    for size in (_SMALL, effort.decisions[-1]):
        with tempfile.TemporaryDirectory() as scratch:
            plain = write_log(Path(scratch), size)
            as_csv = _seconds(partial(_read, plain, size), effort)
            for name, (suffix, write, library_read) in _FORMATS.items():
                write(pl.read_csv(plain), path := Path(scratch, f"log{suffix}"))
                library = _seconds(partial(library_read, path), effort)
                ours = _seconds(partial(_read, path, size), effort)
                rows.append((name, size, *(1000 * each for each in (ours, library, as_csv))))
                if size > _SMALL:
                    measure = f"Reading {size:,} decisions, {name}, against its library and CSV"
                    targets.append(Target(measure, ours / (library + as_csv), at_most=2))
    columns = ["Format", "Decisions", "nextmove, ms", "Its library alone, ms", "As CSV, ms"]
    return Table("Reading move logs", columns, rows, targets)


def _seconds(work: Callable[[], object], effort: Effort) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=effort.repeats))


def _read(path: Path, size: int) -> None:
    decisions, _ = read_logs_with_notes([path])
    assert decisions.height == size


def _write_labelled(write: Callable, log: pl.DataFrame, path: Path) -> None:
    coded = log.with_columns((pl.col(_MOVES) == "C").cast(pl.Int32))
    write(coded, path, variable_value_labels={key: {1: "C", 0: "D"} for key in _MOVES})


def _write_r(log: pl.DataFrame, path: Path) -> None:
    table = pd.DataFrame({column.name: column.to_numpy() for column in log})
    for name in _TEXTS:
        table[name] = pd.Categorical(table[name], pd.Index(log[name].unique().to_list(), object))
    rdata.write_rds(path, table)


def _write_ztree(log: pl.DataFrame, path: Path) -> None:
    variables = pl.exclude("session", "match", "round", "player")
    cells = log.select(
        "session", "match", pl.lit("subjects"), pl.col("round", "player"), variables
    ).rename({"round": "Period", "player": "Subject"})
    names = "\t".join(cells.columns[3:])
    cells = cells.with_columns(lines=pl.concat_str(pl.all(), separator="\t"))
    periods = cells.group_by("session", "match", "Period").agg(pl.col("lines").str.join("\n"))
    header = "{}\t{}\tglobals\tPeriod\n{}\t{}\tglobals\t{}\n{}\t{}\tsubjects\t" + names + "\n{}\n"
    place = ["session", "match"]
    text = pl.format(header, *place, *place, "Period", *place, "lines")
    path.write_text(periods.sort(*place, "Period").select(text.str.join()).item())


def _write_wide(log: pl.DataFrame, path: Path) -> None:
    log.pivot("round", values=_MOVES).write_csv(path)


def _as_trials(log: pl.DataFrame) -> pl.DataFrame:
    welcome = log.select("session", "player", trial_type=pl.lit("instructions")).unique()
    return pl.concat([welcome, log.with_columns(trial_type=pl.lit("button"))], how="diagonal")


_read_text = partial(pl.read_csv, infer_schema=False)
_FORMATS = {
    "Stata": Format(
        ".dta",
        partial(_write_labelled, pyreadstat.write_dta),
        partial(pyreadstat.read_dta, output_format="polars"),
    ),
    "SPSS": Format(
        ".sav",
        partial(_write_labelled, pyreadstat.write_sav),
        partial(pyreadstat.read_sav, output_format="polars"),
    ),
    "R": Format(".rds", _write_r, rdata.read_rds),
    "z-Tree": Format(".xls", _write_ztree, partial(_read_text, separator="\t", skip_rows=2)),
    "a column for each round": Format(".csv", _write_wide, _read_text),
    "jsPsych's CSV": Format(".csv", lambda log, path: _as_trials(log).write_csv(path), _read_text),
    "jsPsych's JSON": Format(
        ".json",
        lambda log, path: _as_trials(log).write_json(path),
        partial(pl.read_json, infer_schema_length=None),
    ),
}
