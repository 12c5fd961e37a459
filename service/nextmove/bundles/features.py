"""A stored model names the features that it reads, so a release may add others anywhere.

A released feature keeps its name and its meaning. A changed one needs a new name.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nextmove.errors import BundleError


def feature_columns(stored: Sequence[str], computed: Sequence[str]) -> list[int]:
    """Where each feature of a stored model lies among those that this release computes."""
    if unknown := [name for name in stored if name not in computed]:
        raise BundleError(
            f"the bundle reads features that this release lacks, such as {unknown[0]}: "
            "upgrade nextmove"
        )
    return [computed.index(name) for name in stored]


def feature_selector(
    stored: Sequence[str], computed: Sequence[str], axis: int = -1
) -> Callable[[np.ndarray], np.ndarray]:
    """A function that cuts an axis of computed features down to a stored model's."""
    if tuple(stored) == tuple(computed):
        return lambda features: features
    columns = np.array(feature_columns(stored, computed))
    return lambda features: features.take(columns, axis)
