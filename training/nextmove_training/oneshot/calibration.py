"""Choosing how much say each part has in each size of game, on roles that the parts never saw."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from nextmove.bundles.manifest import SizeClass
from nextmove.files.games.observations import Observation, distinct_games
from nextmove.oneshot.blend import class_of

_SMALL_STUDY, _SMALL_SHARE = 100, 0.25
"""A study with no more roles than this, and no more than this share of all, is left out whole."""
_INERTIA = 0.3
"""The pull toward the shares before calibration. It is worth about ten observed roles."""
_ADDS_UP = 1e3


def left_out_groups(observations: Sequence[Observation], count: int) -> tuple[np.ndarray, ...]:
    """Each role's group, whether its whole study is in it, and what to keep from each group's net.

    The last is [groups, roles]: a group's roles, and those of any equal game. A large study is
    spread over the groups by game, since without it there would be little to learn from.
    """
    games = distinct_games(observations)
    roles = Counter(each.source for each in observations)
    most = min(_SMALL_STUDY, _SMALL_SHARE * len(observations))
    small = {study: place for place, study in enumerate(s for s in roles if roles[s] <= most)}
    studies = np.array([small.get(each.source, -1) for each in observations])
    groups = np.where(studies < 0, games, studies) % count
    kept_from = np.array([np.isin(games, games[groups == group]) for group in range(count)])
    return groups, studies >= 0, kept_from


def calibrated(
    sizes: Sequence[SizeClass],
    observations: Sequence[Observation],
    parts: np.ndarray,
    weights: np.ndarray,
) -> list[SizeClass]:
    """`sizes` with the shares of least squared error. `parts` is [parts, all roles' actions]."""
    lengths = [len(each.frequencies) for each in observations]
    classes = np.repeat([class_of(sizes, e.game.shape).smallest for e in observations], lengths)
    observed = np.concatenate([each.frequencies for each in observations])
    rows = np.column_stack([parts.T, observed]) * np.sqrt(np.repeat(weights, lengths))[:, None]
    return [
        with_shares(size, _best(rows[classes == size.smallest], size.shares))
        if size.smallest in classes
        else size
        for size in sizes
    ]


def with_shares(size: SizeClass, shares: Sequence[float] | np.ndarray) -> SizeClass:
    """`size` with these shares, rounded for the manifest."""
    return size.model_copy(update={"shares": tuple(np.round(shares, 3).tolist())})


def _best(rows: np.ndarray, before: Sequence[float]) -> np.ndarray:
    """Least squares with no negative share. Each of `rows` is the parts' shares and the truth."""
    inertia = _INERTIA**0.5 * np.column_stack([np.eye(len(before)), before])
    system = np.vstack([rows, inertia, np.full(len(before) + 1, _ADDS_UP)])
    return nnls(system[:, :-1], system[:, -1])[0]
