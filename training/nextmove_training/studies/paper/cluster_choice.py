"""What a report says about clusters in any kind of game: who is in them, and why so many."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.manifold import TSNE

from nextmove.evaluation.report.section import Plot, Section, Series, Table
from nextmove.evaluation.report.words import counted, listed
from nextmove_training.fitting.clustering import METHODS, Choice
from nextmove_training.studies.paper.observations import sample_rows

EVERYONE = "All players"

_METHOD_NAMES = {"kmeans": "K-means", "som": "SOM"}
_INDICES = {
    "silhouette": "Silhouette",
    "davies_bouldin": "Davies–Bouldin",
    "calinski_harabasz": "Calinski–Harabasz",
    "krzanowski_lai": "Krzanowski–Lai",
    "rank_score": "Rank score",
}
_PICTURED_PLAYERS = 1000
_PERPLEXITY = 30


@dataclass(frozen=True)
class Grouping:
    """A log's players, in named clusters."""

    rates: np.ndarray
    """[players, the rates of a profile], smoothed."""
    choice: Choice
    names: Sequence[str]

    @property
    def clusters(self) -> np.ndarray:
        """Each player's."""
        return self.choice.clustering.assign(self.rates)

    @property
    def members(self) -> dict[str, np.ndarray]:
        """A mask of the players for each cluster and, if there are several, for EVERYONE."""
        clusters = self.clusters
        masks = {name: clusters == index for index, name in enumerate(self.names)}
        return masks | {EVERYONE: np.ones(len(clusters), bool)} if len(masks) > 1 else masks


def in_words(names: Sequence[str]) -> list[str]:
    """Clusters' names as a page writes them."""
    return [name.replace("_", " ") for name in names]


def grouping_section(
    title: str, grouping: Grouping, text: str, tables: Sequence[Table], seed: int
) -> Section:
    """`text` and `tables`, which say how the clusters play, and then how they were chosen."""
    choice = grouping.choice
    if not choice.candidates:
        finding = "The players are too few or too alike to be divided, so they form one cluster."
        return Section(title=title, findings=[finding], text=text, tables=tables)
    return Section(
        title=title,
        findings=[_finding(grouping)],
        text=f"{text}\n\n{_method(grouping)}",
        tables=[*tables, _indices(choice)],
        plots=[_picture(grouping, seed), *(_curve(choice, index) for index in _INDICES)],
    )


def _finding(grouping: Grouping) -> str:
    members = grouping.members
    sizes = [f"{name} ({members[name].sum():,})" for name in grouping.names]
    return (
        f"By how they play, {counted(len(grouping.rates), 'player')} fall into "
        f"{counted(len(sizes), 'cluster')}: {listed(sizes)}."
    )


def _method(grouping: Grouping) -> str:
    choice, used = grouping.choice, len(grouping.names)
    empty = f", of which only {used} attract any player" if used < choice.k else ""
    return (
        "Clusters are found, and named, from smoothed rates, in which a typical value stands for "
        "a situation that a player never met. K-means and a self-organising map (SOM) each try "
        "several numbers of clusters, and four indices rank them. The highest total, and in a tie "
        f"the silhouette, picks {_METHOD_NAMES[choice.method]} with {choice.k} centres{empty}."
    )


def _indices(choice: Choice) -> Table:
    return Table(
        caption="The indices for each method and number of clusters, k",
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
        title=f"{_INDICES[index]} by number of clusters",
        x_label="Number of clusters, k",
        y_label=_INDICES[index],
        series=series,
    )


def _picture(grouping: Grouping, seed: int) -> Plot:
    everyone = len(grouping.rates)
    shown = sample_rows(everyone, _PICTURED_PLAYERS, seed)
    perplexity = min(_PERPLEXITY, len(shown) / 3)
    points = TSNE(perplexity=perplexity, random_state=seed).fit_transform(grouping.rates[shown])
    series = []
    for index, name in enumerate(grouping.names):
        x, y = points[grouping.clusters[shown] == index].astype(np.float64).round(1).T.tolist()
        series.append(Series(label=name, x=x, y=y))
    sample = f"A random {len(shown):,} of the" if len(shown) < everyone else "The"
    return Plot(
        kind="scatter",
        title=f"{sample} {everyone:,} players, with those who play alike close together",
        x_label="t-SNE 1 (no unit)",
        y_label="t-SNE 2 (no unit)",
        series=series,
    )
