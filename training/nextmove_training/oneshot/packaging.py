"""From a trained payoff net to its part of a bundle."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from nextmove.bundles.manifest import DataSource, OneShotEntry, SizeClass
from nextmove.files.games.observations import Observation
from nextmove.games.matrix_game import size_of
from nextmove.oneshot.features import FEATURES
from nextmove_training.fitting.bundling import Trained, named_by_digest
from nextmove_training.fitting.exporting import to_safetensors
from nextmove_training.oneshot.baseline_fitting import Textbook
from nextmove_training.oneshot.network import PayoffNet, export_graph

_SMALLEST = (1, 4, 6, 9, 10, 50, 1000)
"""In cells. 2×2 and 3×3 games each have a class to themselves."""
_HALF_TRUSTED = 65
"""The observed roles of one size at which the net and the textbook model have an equal say."""
_FROM_OTHER_SIZES = 0.02
"""What a role in a game of another size is worth. Features carry over, and cells do not."""
_MOST_FROM_CELLS = 0.3


def size_classes(
    observations: Sequence[Observation], earlier: Sequence[SizeClass] = ()
) -> list[SizeClass]:
    """How far to trust a net that has learned from `observations`, and before that `earlier`."""
    counts = np.bincount(
        [_index_of(size_of(o.game.shape)) for o in observations], None, len(_SMALLEST)
    )
    for each in earlier:
        counts[_index_of(each.smallest)] += each.observed
    learned = _trust(counts + _FROM_OTHER_SIZES * (counts.sum() - counts)).round(3)
    from_cells = (_MOST_FROM_CELLS * _trust(counts)).round(3)
    shares = np.column_stack([learned - from_cells, from_cells, 1 - learned]).round(3).tolist()
    return [
        SizeClass(smallest=smallest, observed=count, shares=tuple(share))
        for smallest, count, share in zip(_SMALLEST, counts.tolist(), shares, strict=True)
    ]


def package(
    network: PayoffNet,
    textbook: Textbook,
    sizes: list[SizeClass],
    sources: list[DataSource],
) -> Trained[OneShotEntry]:
    """The net's files and its entry for a manifest."""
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
        prior=textbook.prior,
        sizes=sizes,
        baselines=textbook.baselines,
    )
    return Trained(entry, contents)


def source_of(name: str, licence: str, observations: Sequence[Observation]) -> DataSource:
    """A study as a manifest credits it."""
    counted = [each.decisions for each in observations if each.decisions]
    decisions = round(sum(counted)) if len(counted) == len(observations) else None
    return DataSource(name=name, licence=licence, decisions=decisions)


def _trust(evidence: np.ndarray) -> np.ndarray:
    return 1 - 1 / (1 + (evidence / _HALF_TRUSTED) ** 2)


def _index_of(size: int) -> int:
    return bisect_right(_SMALLEST, size) - 1
