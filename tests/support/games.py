"""One-shot games for tests, as arrays [2, rows, cols]."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

PRISONERS_DILEMMA = np.array([[[3.0, 0], [5, 1]], [[3, 5], [0, 1]]])
MATCHING_PENNIES = np.array([[[1.0, -1], [-1, 1]], [[-1, 1], [1, -1]]])
STAG_HUNT = np.array([[[4.0, 0], [3, 3]], [[4, 3], [0, 3]]])


def games(elements=None, most_actions=6):
    """By default full of ties, which is where exactness is hard."""
    actions = st.integers(1, most_actions)
    elements = st.integers(-3, 3) | st.integers(-100, 100) if elements is None else elements
    return arrays(
        float, st.tuples(st.just(2), actions, actions), elements=elements, fill=st.nothing()
    )


def request_for(payoffs, **more):
    return {"row_payoffs": payoffs[0].tolist(), "col_payoffs": payoffs[1].tolist(), **more}


def random_games(count, shape, seed=0):
    return np.random.default_rng(seed).integers(0, 100, (count, 2, *shape)).astype(float)


def parts_of(game):
    """A MatrixGame as plain lists, to compare."""
    return *game.payoffs.tolist(), game.row_actions, game.col_actions
