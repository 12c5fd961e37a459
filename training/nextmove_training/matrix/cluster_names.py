"""Naming clusters after their play, from how far each rate at their centres lies above chance."""

import numpy as np
from scipy.optimize import linear_sum_assignment

# For each name, the rates that it suggests. They are, in order: repeating after a win, a tie and a
# loss; the best reply; switching back; and the favourite move.
_KINDS = {
    "unpredictable": (0, 0, 0, 0, 0, 0),
    "restless": (-0.25, -0.2, -0.2, -0.05, -0.15, -0.1),
    "stubborn": (0.8, 0.3, 0.7, 0, -0.1, 0.7),
    "habitual": (0.4, 0.15, 0.35, 0, -0.1, 0.4),
    "win_stay_lose_shift": (0.35, 0, -0.15, 0.2, -0.05, 0.1),
    "settler": (0.8, 0, 0, 0.7, 0, 0.7),
    "alternator": (-0.2, 0, 0, -0.1, 0.6, 0.05),
    "follower": (0, 0, -0.3, 0.5, -0.1, 0),
    "contrarian": (-0.3, 0, 0.1, -0.4, -0.1, -0.1),
    "cycler": (-0.45, -0.4, -0.4, 0, -0.4, -0.1),
    "streaky": (0.25, 0.25, 0.25, 0, -0.1, 0),
    "homing": (0.3, 0, 0, 0, 0.5, 0.5),
}


def name_clusters(centres: np.ndarray) -> list[str]:
    """A different name for each row of [k, 6], such that they fit as well as they can together."""
    distances = ((centres[:, None] - np.array(list(_KINDS.values()))) ** 2).sum(axis=2)
    return [list(_KINDS)[kind] for kind in linear_sum_assignment(distances)[1]]
