"""All the repeated-game data as one training set, with each study in it once.

NV_games has no ids, but in three of its studies the order of the rows shows which matches one
person played. Linking them gives the model players with a past in noisy games and in games with a
known last round, which no other file has in full. The links are for training only.
"""

from pathlib import Path

import polars as pl

from nextmove.bundles.manifest import DataSource
from nextmove.files.logs.columns import ORDER, chosen_by_player
from nextmove_training.datasets import repeated as studies

FILES = (studies.DBF2011, studies.NV_GAMES, studies.AKATA, *studies.DEWEY.values())

_SOURCES = {
    "DF": ("Dal Bó and Fréchette 2011", "CC BY 4.0"),
    "FR": ("Fudenberg, Rand and Dreber 2012, through NV_games", "CC BY 4.0; collection MIT"),
    "Akata": ("Akata et al., Playing repeated games with large language models", "MIT"),
    "Dewey 1": ("Dewey et al. 2024, experiment 1", "MIT"),
    "Dewey 2": ("Dewey et al. 2024, experiment 2", "MIT"),
}
_OTHER_SOURCES = ("Nay and Vorobeychik 2016 (NV_games), six further studies", "MIT")

_FR_OPENING_LENGTHS = (8, 7, 10)
_AM_PLAYERS = 14


def load_corpus(folder: Path) -> pl.DataFrame:
    """The decisions table of every study. `nv_game` is a row's game in NV_games, if it has one."""
    nv = studies.load_nv_games(folder).with_columns(nv_game=pl.col("session").cast(pl.Int64))
    parts = [
        _with_nv_games(studies.load_dbf2011(folder), nv),
        link_players(nv.filter(pl.col("study") != "DF")),
        studies.load_akata(folder),
        *(studies.load_dewey(folder, experiment) for experiment in studies.DEWEY),
    ]
    return pl.concat(parts, how="diagonal").sort(ORDER)


def link_players(nv: pl.DataFrame) -> pl.DataFrame:
    """Rows of NV_games, with one `player` for a person's matches where the file's order tells.

    FR lists person after person, and everyone's first matches had the same three lengths. AM lists
    the same 14 people in each match. DB lists each person's run of matches in one game.
    """
    matches = nv.group_by("study", "session", "match").len().sort("match")
    study, length = pl.col("study"), pl.col("len")
    opens = pl.all_horizontal(length.shift(-i) == n for i, n in enumerate(_FR_OPENING_LENGTHS))
    person = (
        pl.when(study == "FR")
        .then(opens.fill_null(False).cum_sum())
        .when(study == "AM")
        .then(pl.col("match") % _AM_PLAYERS)
        .when(study == "DB")
        .then(pl.col("session").rle_id())
    )
    linked = nv.join(matches.select("match", person=person.cast(pl.String)), on="match")
    return (
        linked.with_columns(
            player=pl.coalesce("person", "player"),
            matches_before=pl.when(study.is_in(["FR", "AM"])).then(pl.lit(0, pl.Int64)),
        )
        .drop("person")
        .sort(ORDER)
    )


def sources_of(corpus: pl.DataFrame) -> list[DataSource]:
    """The studies in `corpus`, as a manifest credits them."""
    counts: dict[tuple[str, str], int] = {}
    for study, count in corpus.filter(chosen_by_player()).group_by("study").len().iter_rows():
        source = _SOURCES.get(study, _OTHER_SOURCES)
        counts[source] = counts.get(source, 0) + count
    return [
        DataSource(name=name, licence=licence, decisions=count)
        for (name, licence), count in sorted(counts.items())
    ]


def _with_nv_games(dbf: pl.DataFrame, nv: pl.DataFrame) -> pl.DataFrame:
    """NV_games holds the same study, each treatment as a game, in another currency."""
    treatment = {
        "reward": ((pl.col("R") - pl.col("S")) / (pl.col("T") - pl.col("S"))).round(3),
        "delta": pl.col("continuation"),
    }
    games = nv.filter(pl.col("study") == "DF").select("nv_game", **treatment).unique()
    return dbf.with_columns(**treatment).join(games, on=list(treatment)).drop(*treatment)
