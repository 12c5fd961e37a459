"""One mode's cluster assigner and per-cluster classifiers, ready to run."""

from typing import NamedTuple

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.features import feature_selector
from nextmove.compiling import compiled
from nextmove.inference.runtime import Runtime
from nextmove.repeated.clusters import cluster_index, memberships
from nextmove.repeated.dilemma.features import FEATURES
from nextmove.repeated.schema import Membership

_SUREST = 1e-4


class Forecast(NamedTuple):
    """What the classifiers say of each row. `p_refuse` is None if they have seen no refusals."""

    membership: np.ndarray
    """[n, clusters]"""
    p_cooperate: np.ndarray
    p_refuse: np.ndarray | None


class Classifiers:
    def __init__(self, bundle: Bundle, mode: str, runtime: Runtime) -> None:
        self.entry = entry = bundle.manifest.repeated[mode]
        self._select = feature_selector(entry.features, FEATURES)
        self.names = [cluster.name for cluster in entry.clusters]
        self._assigner = runtime.load(f"{mode}-assigner", bundle.file(entry, "assigner"))
        self._graph = runtime.load(f"{mode}-moves", bundle.file(entry, "graph"))

    def assign(self, features: np.ndarray, forced: dict[int, int] | None = None) -> np.ndarray:
        """[n, clusters] probabilities. `forced` maps a row to the cluster that it must have."""
        (membership,) = self._assigner.run({"features": self._select(features)})
        return _force(membership, forced) if forced else membership

    def forecast(self, features: np.ndarray, forced: dict[int, int] | None = None) -> Forecast:
        """Each row's clusters, and its chances of cooperating and of refusing."""
        membership, cooperate, *refuse = self._graph.run({"features": self._select(features)})
        if forced:
            _force(membership, forced)
        p_refuse = mix(membership, refuse[0]) if refuse else None
        return Forecast(membership, mix(membership, cooperate), p_refuse)

    def memberships(self, membership: np.ndarray) -> list[Membership]:
        """Each row of [n, clusters] as the `cluster` of an answer."""
        return memberships(self.names, membership)

    def index_of(self, name: str) -> int:
        """The place of the cluster that a request names."""
        return cluster_index(self.names, name)


@compiled
def mix(membership: np.ndarray, by_cluster: np.ndarray) -> np.ndarray:
    """The clusters' probabilities weighted by membership, kept short of certainty."""
    mixed = np.zeros(len(membership))
    for row in range(len(membership)):
        for cluster in range(membership.shape[1]):
            mixed[row] += membership[row, cluster] * by_cluster[row, cluster]
        mixed[row] = min(max(mixed[row], _SUREST), 1 - _SUREST)
    return mixed


def _force(membership: np.ndarray, forced: dict[int, int]) -> np.ndarray:
    membership[list(forced)] = np.eye(membership.shape[1])[list(forced.values())]
    return membership
