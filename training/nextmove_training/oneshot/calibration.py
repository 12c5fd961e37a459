"""Choosing how much say each part has in each size of game, on roles that the parts never saw."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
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
    symmetry: np.ndarray,
    weights: np.ndarray,
) -> list[SizeClass]:
    """`sizes` with the shares of least squared error.

    `parts` is [parts, all roles' actions], and `symmetry` has an entry for each of those actions.
    Symmetric games get shares of their own, since it is in them that laboratories differ most.
    """
    lengths = [len(each.frequencies) for each in observations]
    classes = np.repeat([class_of(sizes, e.game.shape).smallest for e in observations], lengths)
    observed = np.concatenate([each.frequencies for each in observations])
    rows = np.column_stack([parts.T, observed]) * np.sqrt(np.repeat(weights, lengths))[:, None]
    asymmetric, symmetric = (rows * np.sqrt(each)[:, None] for each in (1 - symmetry, symmetry))
    return [
        with_shares(
            size,
            _best(asymmetric[members], size.shares),
            _best(symmetric[members], size.shares_by_symmetry[1]),
        )
        if (members := classes == size.smallest).any()
        else size
        for size in sizes
    ]


def with_shares(size: SizeClass, shares: ArrayLike, symmetric_shares: ArrayLike) -> SizeClass:
    """`size` with these shares, rounded for the manifest."""
    usual, symmetric = map(tuple, np.round(np.array([shares, symmetric_shares]), 3).tolist())
    return size.model_copy(update={"shares": usual, "symmetric_shares": symmetric})


def _best(rows: np.ndarray, before: Sequence[float]) -> np.ndarray:
    """Least squares with no negative share. Each of `rows` is the parts' shares and the truth."""
    inertia = _INERTIA**0.5 * np.column_stack([np.eye(len(before)), before])
    system = np.vstack([rows, inertia, np.full(len(before) + 1, _ADDS_UP)])
    return nnls(system[:, :-1], system[:, -1])[0]
