"""Who may play with whom, and how partners share out their time.

A set of links is [2, links]: the players at either end of each.
"""

import numpy as np

_SHORTCUTS_PER_PLAYER = 2
_BARGAINING_STEPS = 4


def draw_links(players: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A ring in random order, so that nobody is alone, and shortcuts: four or so links each."""
    size = len(players)
    first, second = np.triu_indices(size, k=1)
    on_ring = (second - first == 1) | (second - first == size - 1)
    shortcut = rng.random(len(first)) < _SHORTCUTS_PER_PLAYER / max(size - 3, 1)
    return rng.permutation(players)[np.stack([first, second])[:, on_ring | shortcut]]


def share_time(links: np.ndarray, keenness: np.ndarray) -> np.ndarray:
    """The length of each link's game: the same for both partners, and at most 1 a player in all.

    Keener pairs get more. Time that a busy partner can't take is offered to the others.
    """
    time = keenness
    for _ in range(_BARGAINING_STEPS):
        time = time / np.sqrt(_booked(links, time).prod(axis=0))
    return time / _booked(links, time).max(axis=0)


def _booked(links: np.ndarray, time: np.ndarray) -> np.ndarray:
    """All the time that the player at each end of each link has promised."""
    return np.bincount(links.ravel(), np.tile(time, 2))[links]
