"""Grouping players by their behaviour rates, and choosing how many groups there are.

`rates` is always [players, the rates of a profile].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from minisom import MiniSom
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score, silhouette_score

from nextmove.bundles.manifest import Cluster

Method = Literal["kmeans", "som"]

METHODS: tuple[Method, ...] = get_args(Method)
MOST_CLUSTERS = 10

_SOM_STEPS = 1500
_SILHOUETTE_PLAYERS = 1000  # the index compares every pair of players


@dataclass(frozen=True)
class Clustering:
    """Clusters, largest first. A player belongs to the one with the nearest centre."""

    centres: np.ndarray
    shares: np.ndarray

    def assign(self, rates: np.ndarray) -> np.ndarray:
        """The index of each player's cluster."""
        return _nearest(rates, self.centres)

    def entries(self, names: Sequence[str]) -> list[Cluster]:
        """The clusters as a manifest lists them."""
        return [
            Cluster(name=name, share=share, centre=centre.tolist())
            for name, share, centre in zip(names, self.shares, self.centres, strict=True)
        ]


@dataclass(frozen=True)
class Candidate:
    """One method and number of clusters. Only Davies–Bouldin is better when lower."""

    method: Method
    k: int
    silhouette: float
    davies_bouldin: float
    calinski_harabasz: float
    krzanowski_lai: float
    rank_score: float


@dataclass(frozen=True)
class Choice:
    method: Method
    k: int
    clustering: Clustering
    candidates: list[Candidate]


def fit_clusters(rates: np.ndarray, method: Method, k: int, seed: int) -> Clustering:
    """At most `k` clusters: one that attracts no player is dropped."""
    rates = np.asarray(rates, dtype=np.float64)
    k = min(k, _distinct(rates))
    if k == 1:
        return Clustering(rates.mean(axis=0, keepdims=True), np.ones(1))
    centres = _kmeans(rates, k, seed) if method == "kmeans" else _som(rates, k, seed)
    sizes = np.bincount(_nearest(rates, centres), minlength=k)
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return Clustering(centres[kept].clip(min(rates.min(), 0), 1), sizes[kept] / len(rates))


def choose_clusters(rates: np.ndarray, seed: int) -> Choice:
    """The method and k, from 2 to 10, with the best rank score; the silhouette breaks a tie.

    Players who are too few or too alike to be divided form one cluster.
    """
    rates = np.asarray(rates, dtype=np.float64)
    most = min(MOST_CLUSTERS, _distinct(rates), len(rates) - 1)
    if most < 2:
        return Choice("kmeans", 1, fit_clusters(rates, "kmeans", 1, seed), [])
    # Krzanowski–Lai needs the fits on either side of each k.
    fits = {
        method: [fit_clusters(rates, method, k, seed) for k in range(1, most + 2)]
        for method in METHODS
    }
    candidates = [each for method in METHODS for each in _rank(rates, method, fits[method], seed)]
    best = max(candidates, key=lambda each: (each.rank_score, each.silhouette))
    return Choice(best.method, best.k, fits[best.method][best.k - 1], candidates)


def choose_at_least(rates: np.ndarray, fewest: int, seed: int) -> Clustering:
    """The clustering with the best rank score, of those with at least `fewest` clusters."""
    choice = choose_clusters(rates, seed)
    if choice.k >= fewest:
        return choice.clustering
    allowed = [each for each in choice.candidates if each.k >= fewest]
    best = max(allowed, key=lambda each: (each.rank_score, each.silhouette))
    return fit_clusters(rates, best.method, best.k, seed)


def krzanowski_lai(within: np.ndarray, dimensions: int) -> np.ndarray:
    """The index for k = 2 … n − 1, from the within-cluster sums of squares for k = 1 … n."""
    scaled = np.arange(1, len(within) + 1) ** (2 / dimensions) * within
    gains = np.abs(np.diff(scaled))
    return gains[:-1] / np.maximum(gains[1:], np.finfo(np.float32).eps)


def rank_scores(indices: np.ndarray) -> np.ndarray:
    """Each row's points from [settings, indices], higher being better: 1 for the worst, and up."""
    return rankdata(indices, axis=0).sum(axis=1)


def _rank(rates: np.ndarray, method: Method, fits: list[Clustering], seed: int) -> list[Candidate]:
    labels = [fit.assign(rates) for fit in fits]
    within = np.array([_within_squares(rates, each) for each in labels])
    # A rate that never varies, such as a refusal rate in a log without any, is no dimension.
    dimensions = int(np.count_nonzero(np.ptp(rates, axis=0)))
    separations = [_separation(rates, each, seed) for each in labels[1:-1]]
    indices = np.column_stack([separations, krzanowski_lai(within, dimensions)])
    scores = np.column_stack([indices, rank_scores(indices * [1, -1, 1, 1])])
    return [Candidate(method, k, *row) for k, row in enumerate(scores.tolist(), start=2)]


def _separation(rates: np.ndarray, labels: np.ndarray, seed: int) -> tuple[float, float, float]:
    """Silhouette, Davies–Bouldin and Calinski–Harabasz."""
    sample = np.random.default_rng(seed).permutation(len(rates))[:_SILHOUETTE_PLAYERS]
    if np.ptp(labels[sample]) == 0:
        return -1.0, float(np.finfo(np.float32).max), 0.0
    return (
        silhouette_score(rates[sample], labels[sample]),
        davies_bouldin_score(rates, labels),
        calinski_harabasz_score(rates, labels),
    )


def _within_squares(rates: np.ndarray, labels: np.ndarray) -> float:
    groups = (rates[labels == label] for label in np.unique(labels))
    return sum(len(group) * group.var(axis=0).sum() for group in groups)


def _kmeans(rates: np.ndarray, k: int, seed: int) -> np.ndarray:
    return KMeans(k, n_init=4, random_state=seed).fit(rates).cluster_centers_


def _som(rates: np.ndarray, k: int, seed: int) -> np.ndarray:
    """A chain of k nodes. Its neighbourhood shrinks until each node follows its own players."""
    som = MiniSom(
        1,
        k,
        rates.shape[1],
        sigma=1.0,
        learning_rate=0.5,
        random_seed=seed,
        decay_function="linear_decay_to_zero",
    )
    som.random_weights_init(rates)
    som.train(rates[np.random.default_rng(seed).integers(len(rates), size=_SOM_STEPS)], _SOM_STEPS)
    return som.get_weights()[0]


def _nearest(rates: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return cdist(rates, centres, "sqeuclidean").argmin(axis=1)


def _distinct(rates: np.ndarray) -> int:
    return len(np.unique(rates.round(6), axis=0))
