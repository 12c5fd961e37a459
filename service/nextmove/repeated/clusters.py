"""A model's clusters, as requests name them and answers give them."""

from collections.abc import Sequence

import numpy as np

from nextmove.errors import InvalidInputError
from nextmove.repeated.schema import Membership


def memberships(names: Sequence[str], membership: np.ndarray) -> list[Membership]:
    """Each row of [n, clusters] as the `cluster` of an answer."""
    return [
        {"name": names[likeliest], "probabilities": dict(zip(names, row))}  # noqa: B905
        for row, likeliest in zip(membership.tolist(), membership.argmax(1).tolist())  # noqa: B905
    ]


def cluster_index(names: Sequence[str], name: str) -> int:
    """The place of the cluster that a request names."""
    if name not in names:
        raise InvalidInputError(f"must be one of {', '.join(names)}", "cluster")
    return names.index(name)
