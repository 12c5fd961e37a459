"""Eleven studies of repeated matrix games, as one decisions table.

They were converted to one form from their authors' files, so `nextmove data fetch` can't get them.
"""

import json
from pathlib import Path
from typing import NamedTuple

import polars as pl

from nextmove.bundles.manifest import DataSource
from nextmove.files.logs.columns import as_decisions


class Study(NamedTuple):
    credit: str
    licence: str
    family: str
    """Studies of one family played much the same game."""


_RPS, _NONE = "rock-paper-scissors", "none stated"
STUDIES = {
    "brockbank2021_dyads": Study("Brockbank and Vul 2021, pairs of people", _NONE, _RPS),
    "brockbank2024_stable_bots": Study("Brockbank and Vul 2024, stable bots", "CC0", _RPS),
    "brockbank2024_adaptive_bots": Study("Brockbank and Vul 2024, adaptive bots", "CC0", _RPS),
    "komai2022": Study("Komai et al. 2022", _NONE, _RPS),
    "wang2014": Study("Wang, Xu and Zhou 2014, through stratEst", "GPL-3 (the package)", _RPS),
    "friedman2022": Study("Friedman et al. 2022", _NONE, "chicken and a cyclic game"),
    "brocas2025_development": Study("Brocas et al. 2025", _NONE, "coordination"),
    "ferraz_inspection": Study("Ferraz et al., an inspection game", "MIT", "inspection"),
    "akata2025_bos": Study("Akata et al. 2025, battle of the sexes", "MIT", "coordination"),
    "bland_two_games": Study("Bland, two games at once", "MIT", "volunteer's dilemma"),
    "goeree2017": Study("Goeree et al. 2017", "MIT", "volunteer's dilemma"),
}
GAMES = "matrix/games.json"
FILES = (GAMES, *(f"matrix/{name}.csv" for name in STUDIES))


def load_matrix_corpus(folder: Path) -> pl.DataFrame:
    """With `study`, `game`, `partner_kind`, and `fold`: the session's number modulo 4."""
    games = json.loads((folder / GAMES).read_bytes())
    spelled = {
        f"{name}/{role}": json.dumps(game | {"role": role})
        for name, game in games.items()
        for role in ("row", "col")
    }
    rows = pl.concat(
        pl.read_csv(folder / f"matrix/{name}.csv", infer_schema=False).with_columns(
            study=pl.lit(name)
        )
        for name in STUDIES
    )
    return as_decisions(
        rows.drop("treatment").with_columns(
            matrix=pl.format("{}/{}", "game", "role").replace_strict(spelled),
            session=pl.format("{}/{}", "study", "session"),
            fold=pl.col("session").cast(pl.Int64) % 4,
            automated=pl.col("automated") == "1",
        )
    )


def sources_of(corpus: pl.DataFrame) -> list[DataSource]:
    """The studies in `corpus`, as a manifest credits them."""
    counts = dict(corpus.filter(~pl.col("automated")).group_by("study").len().iter_rows())
    return [
        DataSource(name=study.credit, licence=study.licence, decisions=counts[name])
        for name, study in STUDIES.items()
        if name in counts
    ]
