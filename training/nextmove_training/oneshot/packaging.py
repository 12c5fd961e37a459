"""From a trained payoff net to its part of a bundle."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from nextmove.models.manifest import DataSource, OneShotEntry, SizeClass
from nextmove.oneshot.features import FEATURES
from nextmove.oneshot.game import size_of
from nextmove.oneshot.model import size_class
from nextmove_training.bundling import Trained, named_by_digest
from nextmove_training.exporting import to_safetensors
from nextmove_training.oneshot.baseline_fitting import Parameters
from nextmove_training.oneshot.network import PayoffNet, export_graph
from nextmove_training.oneshot.observations import Observation

PRIOR = "cognitive_hierarchy"

_SMALLEST = (1, 2, 3, 4, 8, 32)
_HALF_TRUSTED = 50
"""The number of observed roles of one size at which the net and its prior have an equal say."""
_FROM_OTHER_SIZES = 0.02
"""What a role in a game of another size is worth as evidence."""


def size_classes(
    observations: Sequence[Observation], earlier: Sequence[SizeClass] = ()
) -> list[SizeClass]:
    """How far to trust a net that has learned from `observations`, and before that `earlier`."""
    counts = np.bincount([_index_of(size_of(o.shape)) for o in observations], None, len(_SMALLEST))
    for each in earlier:
        counts[_index_of(each.smallest)] += each.observed
    evidence = counts + _FROM_OTHER_SIZES * (counts.sum() - counts)
    trust = (evidence / (evidence + _HALF_TRUSTED)).round(3)
    return [
        SizeClass(smallest=smallest, observed=counts[index], trust=trust[index])
        for index, smallest in enumerate(_SMALLEST)
    ]


def trusts(sizes: Sequence[SizeClass], observations: Sequence[Observation]) -> list[float]:
    return [size_class(size_of(each.shape), sizes).trust for each in observations]


def package(
    network: PayoffNet,
    baselines: Parameters,
    sizes: list[SizeClass],
    sources: list[DataSource],
) -> Trained[OneShotEntry]:
    files, contents = named_by_digest(
        {
            "graph": ("oneshot.onnx", export_graph(network)),
            "weights": ("oneshot.safetensors", to_safetensors(network)),
        }
    )
    entry = OneShotEntry(
        files=files,
        features=list(FEATURES),
        training_data=sources,
        prior=baselines[PRIOR],
        sizes=sizes,
        baselines=baselines,
    )
    return Trained(entry, contents)


def source_of(name: str, licence: str, observations: Sequence[Observation]) -> DataSource:
    counted = [each.decisions for each in observations if each.decisions]
    decisions = round(sum(counted)) if len(counted) == len(observations) else None
    return DataSource(name=name, licence=licence, decisions=decisions)


def _index_of(size: int) -> int:
    return bisect_right(_SMALLEST, size) - 1
