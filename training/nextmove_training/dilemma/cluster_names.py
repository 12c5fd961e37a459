"""Naming clusters after their play, from the nine rates at their centres."""

import numpy as np
from scipy.optimize import linear_sum_assignment

_ANY = np.nan  # a situation that this kind of player seldom meets

# The chance of C in a first round, and after CC, CD, DC and DD.
_KINDS = {
    "defector": (0, _ANY, _ANY, 0, 0),
    "cooperator": (1, 1, 1, _ANY, _ANY),
    "tit_for_tat": (1, 1, 0, 1, 0),
    "grim": (1, 1, 0, 0, 0),
    "win_stay_lose_shift": (1, 1, 0, 0, 1),
    "follower": (0, 1, _ANY, 1, 0),
    "reciprocator": (0.7, 1, 0.3, 0.5, 0.1),
    "waverer": (0.5, 0.5, 0.5, 0.5, 0.5),
}
_SLIPS = 0.1  # nobody follows a rule every time
_LEAVER_REFUSALS = 0.4

# What a high and a low value of each rate say about a player.
_TRAITS = [
    ("trusting", "wary"),
    ("loyal", "fickle"),
    ("forgiving", "strict"),
    ("repentant", "unyielding"),
    ("hopeful", "resigned"),
    ("restless", "settled"),
    ("touchy", "patient"),
    ("fleeing", "lingering"),
    ("quitting", "persistent"),
]


def name_clusters(centres: np.ndarray) -> list[str]:
    """A unique name for each row of [k, 9]: the nearest kind, with a trait if that is shared."""
    kinds = np.array([_kind(centre) for centre in centres])
    names = kinds.tolist()
    for kind in set(names):
        namesakes = np.flatnonzero(kinds == kind)
        if len(namesakes) > 1:
            for index, trait in zip(namesakes, _telling_traits(centres[namesakes]), strict=True):
                names[index] = f"{trait}_{kind}"
    return names


def _kind(centre: np.ndarray) -> str:
    if centre[5:].max() > _LEAVER_REFUSALS:
        return "leaver"
    rates = np.clip(list(_KINDS.values()), _SLIPS, 1 - _SLIPS)
    return list(_KINDS)[np.nanmean((centre[:5] - rates) ** 2, axis=1).argmin()]


def _telling_traits(centres: np.ndarray) -> list[str]:
    """A different trait for each centre: where it stands furthest from the others."""
    excess = centres - centres.mean(axis=0)
    aptness = np.stack([excess, -excess], axis=2).reshape(len(centres), -1)
    _, chosen = linear_sum_assignment(aptness, maximize=True)
    return np.ravel(_TRAITS)[chosen].tolist()
