"""The report on a log's clusters: how they were chosen, who is in them and how they play."""

import numpy as np
from sklearn.manifold import TSNE

from nextmove.evaluation.moves.baselines import SITUATIONS
from nextmove.evaluation.report.section import Plot, Section, Series, Table
from nextmove.repeated.dilemma.strategies import STRATEGIES
from nextmove.repeated.markov import long_run_cooperation
from nextmove_training.dilemma.cluster_names import name_clusters
from nextmove_training.fitting.clustering import METHODS, Choice, Clustering
from nextmove_training.studies.paper.observations import Observations, sample_rows

_METHOD_NAMES = {"kmeans": "K-means", "som": "SOM"}
_INDICES = {
    "silhouette": "Silhouette",
    "davies_bouldin": "Davies–Bouldin",
    "calinski_harabasz": "Calinski–Harabasz",
    "krzanowski_lai": "Krzanowski–Lai",
    "rank_score": "Rank score",
}
_RATE_NAMES = [
    "C first",
    *(f"{move} after {last}" for move in ("C", "Refuse") for last in SITUATIONS[1:]),
]
_PICTURED_PLAYERS = 1000
_PERPLEXITY = 30


def cluster_section(title: str, observations: Observations, choice: Choice, seed: int) -> Section:
    rates, clustering = observations.player_rates, choice.clustering
    tables = [_centres(observations, clustering), _long_run(clustering)]
    if not choice.candidates:
        text = "The players are too few or too alike to be divided, so they form one cluster."
        return Section(title=title, text=text, tables=tables)
    text = (
        f"Each of {len(rates):,} players is described by nine rates over their whole record. Four "
        "indices rank each method's values of k, with one point for the worst; only "
        "Davies–Bouldin is better when lower. The highest total, and in a tie the silhouette, "
        f"picks {_METHOD_NAMES[choice.method]} with k = {choice.k}."
    )
    plots = [_picture(rates, clustering, seed), *(_curve(choice, index) for index in _INDICES)]
    return Section(title=title, text=text, tables=[*tables, _indices(choice)], plots=plots)


def _centres(observations: Observations, clustering: Clustering) -> Table:
    k, clusters = len(clustering.centres), clustering.assign(observations.whole_record)
    defected = ~observations.cooperated & ~observations.refused
    counted = (observations.first_rows, observations.cooperated, defected)
    counts = np.column_stack([np.bincount(clusters[rows], minlength=k) for rows in counted])
    shown = slice(None if observations.refused.any() else len(SITUATIONS))
    return Table(
        caption="Each cluster's size, and the rates at its centre",
        columns=["Cluster", "Players", "C moves", "D moves", *_RATE_NAMES[shown]],
        rows=[
            [name, *counts[index].tolist(), *clustering.centres[index, shown].tolist()]
            for index, name in enumerate(name_clusters(clustering.centres))
        ],
        decimals=2,
    )


def _long_run(clustering: Clustering) -> Table:
    return Table(
        caption="Long-run cooperation of each centre against a partner, from the memory-one chain",
        columns=["Cluster", *STRATEGIES, "Its own kind"],
        rows=[
            [name, *(long_run_cooperation(rates, partner) for partner in (*STRATEGIES, rates))]
            for name, rates in zip(
                name_clusters(clustering.centres), clustering.centres[:, :5], strict=True
            )
        ],
        decimals=2,
    )


def _indices(choice: Choice) -> Table:
    return Table(
        caption="The indices for each method and number of clusters",
        columns=["Method", "k", *_INDICES.values()],
        rows=[
            [_METHOD_NAMES[each.method], each.k, *(getattr(each, index) for index in _INDICES)]
            for each in choice.candidates
        ],
        decimals=2,
    )


def _curve(choice: Choice, index: str) -> Plot:
    series = [
        Series(
            label=_METHOD_NAMES[method],
            x=[each.k for each in choice.candidates if each.method == method],
            y=[getattr(each, index) for each in choice.candidates if each.method == method],
        )
        for method in METHODS
    ]
    return Plot(
        kind="line",
        title=_INDICES[index],
        x_label="Number of clusters, k",
        y_label=_INDICES[index],
        series=series,
    )


def _picture(rates: np.ndarray, clustering: Clustering, seed: int) -> Plot:
    rates = rates[sample_rows(len(rates), _PICTURED_PLAYERS, seed)]
    perplexity = min(_PERPLEXITY, len(rates) / 3)
    points = TSNE(perplexity=perplexity, random_state=seed).fit_transform(rates)
    clusters = clustering.assign(rates)
    series = []
    for index, name in enumerate(name_clusters(clustering.centres)):
        x, y = points[clusters == index].astype(np.float64).round(1).T.tolist()
        series.append(Series(label=name, x=x, y=y))
    return Plot(
        kind="scatter",
        title="The players' nine rates, mapped by t-SNE",
        x_label="t-SNE 1",
        y_label="t-SNE 2",
        series=series,
    )
