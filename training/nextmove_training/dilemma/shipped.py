"""The recipe of the shipped next-move model. Every published score comes from it."""

from dataclasses import replace

import polars as pl

from nextmove.bundles.manifest import DEFAULT_MODE, RepeatedEntry
from nextmove_training.datasets.repeated_corpus import sources_of
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.dilemma.fitting import FROM_SCRATCH, descend, fresh_network
from nextmove_training.dilemma.levelling import level
from nextmove_training.dilemma.own_record import OwnRecord
from nextmove_training.dilemma.packaging import package
from nextmove_training.dilemma.players import find_clusters, with_clusters
from nextmove_training.fitting.bundling import Trained
from nextmove_training.fitting.progress import with_progress

WIDTHS = (96, 48)

_RECIPE = replace(FROM_SCRATCH, boosts_context=False, takes_opinions=False)
_EPOCHS = 22
_FEWEST_CLUSTERS = 4
"""The rank score alone gives two, cooperators and defectors, which tells a client little."""
_GAME_BALANCE = 0.7
"""A game's rows are weighted by its size to this negative power, so that small ones are heard."""
_OPENING_WEIGHT = 3
"""How people change their opening decides where a whole session of stand-ins ends up."""


def train_shipped(corpus: pl.DataFrame, seed: int = 0) -> Trained[RepeatedEntry]:
    """`corpus` is the table from `load_corpus`, or the part of it that a fold may learn from."""
    clustering = find_clusters(corpus, seed, _FEWEST_CLUSTERS)
    weight = pl.len().over("study", "nv_game") ** -_GAME_BALANCE
    opening = (pl.col("round") == 1) & pl.col("matches_before").is_not_null()
    weight *= pl.when(opening).then(_OPENING_WEIGHT).otherwise(1)
    rows = with_clusters(corpus, clustering).with_columns(weight=weight / weight.mean())
    network = fresh_network(rows, len(clustering.centres), WIDTHS, seed)
    stops = [epoch * len(rows) // _RECIPE.batch for epoch in range(1, _EPOCHS + 1)]
    averages = descend(network, rows, _RECIPE, stops, seed)
    for _ in with_progress(stops, "Next-move network"):
        network = next(averages)
    network.own_record = OwnRecord()
    level(network, corpus)
    network.takes_opinions = True
    return package(
        network,
        clustering.entries(name_clusters(clustering.centres)),
        corpus,
        sources_of(corpus),
        mode=DEFAULT_MODE,
    )
