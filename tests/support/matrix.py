"""Repeated matrix games for tests."""

import numpy as np
from hypothesis import strategies as st

from tests.support.games import games, request_for

RPS = {"name": "rock_paper_scissors"}
THROWS = ["rock", "paper", "scissors"]
STAG = {"payoffs": {"R": 4, "S": 0, "T": 3, "P": 2}}


def throws(rounds, seed=0):
    return np.random.default_rng(seed).choice(THROWS, rounds).tolist()


def against_chance(moves, seed=0):
    """A match of rock-paper-scissors in which the partner plays at random."""
    return {"player": list(moves), "partner": throws(len(moves), seed)}


def shifting(rounds, step=1, seed=0):
    """Somebody who always plays `step` ahead of their partner's last throw."""
    partner = throws(rounds, seed)
    replies = [THROWS[(THROWS.index(each) + step) % 3] for each in partner]
    return {"player": ["rock", *replies[:-1]], "partner": partner}, replies[-1]


@st.composite
def played_games(draw):
    """Payoffs [2, rows, cols], and each side's moves as indices or None."""
    payoffs = draw(games(most_actions=5))
    sides = (st.integers(0, count - 1) | st.none() for count in payoffs.shape[1:])
    rounds = draw(st.lists(st.tuples(*sides), max_size=25))
    return payoffs, [own for own, _ in rounds], [seen for _, seen in rounds]


def chances(predictor, payoffs, own, seen, **game):
    match = {"player": own, "partner": seen}
    answer = predictor.predict_move(
        game=request_for(payoffs, **game), history=match, earlier=[match]
    )
    return np.array(list(answer["probabilities"].values()))
