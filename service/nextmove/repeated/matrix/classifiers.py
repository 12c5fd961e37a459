"""The matrix model's cluster assigner and per-cluster classifiers, ready to run."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.features import feature_selector
from nextmove.bundles.manifest import MatrixEntry
from nextmove.compiling import compiled
from nextmove.inference.runtime import Runtime
from nextmove.inference.sessions import Feeds
from nextmove.repeated.matrix.cues import CUES
from nextmove.repeated.matrix.features import FEATURES, RECORDS, TRAITS, Inputs

_DOUBT = 2e-4
"""The share of each prediction that is spread over all actions, to keep it short of certainty."""


class Forecast(NamedTuple):
    membership: np.ndarray
    """[decisions, clusters]"""
    probabilities: np.ndarray
    """[decisions, actions]"""


class InputSelector:
    """Cuts this release's inputs down to those that a stored model names."""

    def __init__(self, entry: MatrixEntry) -> None:
        self.features = feature_selector(entry.features, FEATURES)
        self._records = feature_selector(entry.records, RECORDS, axis=1)
        self._cues = feature_selector(entry.cues, CUES)
        self._traits = feature_selector(entry.traits, TRAITS)

    def __call__(self, inputs: Inputs) -> Feeds:
        return {
            "features": self.features(inputs.features),
            "records": self._cues(self._records(inputs.records)),
            "cues": self._cues(inputs.cues),
            "traits": self._traits(inputs.traits),
        }


class MatrixClassifiers:
    def __init__(self, bundle: Bundle, entry: MatrixEntry, runtime: Runtime) -> None:
        self.entry = entry
        self.names = [cluster.name for cluster in entry.clusters]
        self._select = InputSelector(entry)
        self._assigner = runtime.load("matrix-assigner", bundle.file(entry, "assigner"))
        self._graph = runtime.load("matrix-moves", bundle.file(entry, "graph"))

    def assign(self, features: np.ndarray) -> np.ndarray:
        """[decisions, clusters] probabilities, from the profile's columns."""
        return self._assigner.run({"features": self._select.features(features)})[0]

    def forecast(self, inputs: Inputs, forced: Mapping[int, int] | None = None) -> Forecast:
        """`forced` maps a row to the cluster that it must have."""
        membership, by_cluster = self._graph.run(self._select(inputs))
        if forced:
            membership[list(forced)] = np.eye(len(self.names))[list(forced.values())]
        return Forecast(membership, _mix(membership, by_cluster))


@compiled
def _mix(membership: np.ndarray, by_cluster: np.ndarray) -> np.ndarray:
    """The clusters' play weighted by membership, in double precision so that it adds up to 1."""
    decisions, actions, clusters = by_cluster.shape
    mixed = np.zeros((decisions, actions))
    for row in range(decisions):
        total = 0.0
        for action in range(actions):
            for cluster in range(clusters):
                mixed[row, action] += membership[row, cluster] * by_cluster[row, action, cluster]
            total += mixed[row, action]
        for action in range(actions):
            mixed[row, action] = (1 - _DOUBT) * mixed[row, action] / total + _DOUBT / actions
    return mixed
