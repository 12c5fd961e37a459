"""The solvers against exact arithmetic, on payoffs that span twelve orders of magnitude."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from nextmove import Predictor
from nextmove.games import nash as nash_module
from nextmove.games.level_k import level_k
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.nash import nash
from tests.formats.test_released_formats import BUNDLES
from tests.support.games import MATCHING_PENNIES, request_for

exact = np.frompyfunc(Fraction, 1, 1)


def wide_games(count, shape):
    """Of each kind in turn: every magnitude, a few disasters, and zero-sum, which forces mixing."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        spread = rng.choice([-1, 1], (2, *shape)) * 10 ** rng.uniform(0, 12, (2, *shape))
        yield spread
        yield np.where(rng.random(spread.shape) < 0.15, spread, 10 * rng.random(spread.shape))
        yield np.array([spread[0], -spread[0]])


def making_indifferent(own):
    """The mix over the columns of a square matrix at which its rows pay the same, or None."""
    rows = [[*(row - own[0]), 0] for row in own[1:]] + [[1] * (len(own) + 1)]
    system = exact(np.array(rows, object))
    for column in range(len(own)):
        usable = [row for row in range(column, len(own)) if system[row, column]]
        if not usable:
            return None
        system[[column, usable[0]]] = system[[usable[0], column]]
        unit = system[column] / system[column, column]
        system -= np.outer(system[:, column], unit)
        system[column] = unit
    return system[:, -1]


def support_enumeration(payoffs):
    """Every equilibrium of a game with no ties, in fractions."""
    of_row, of_col = exact(payoffs)
    rows, cols = of_row.shape
    for size in range(1, min(rows, cols) + 1):
        for mine, theirs in product(*(combinations(range(n), size) for n in (rows, cols))):
            cells = np.ix_(mine, theirs)
            mixes = making_indifferent(of_col[cells].T), making_indifferent(of_row[cells])
            if any(mix is None or mix.min() < 0 for mix in mixes):
                continue
            row, col = np.zeros(rows, object), np.zeros(cols, object)
            row[list(mine)], col[list(theirs)] = mixes
            values = of_row @ col, row @ of_col
            if values[0].max() == values[0][mine[0]] and values[1].max() == values[1][theirs[0]]:
                yield np.concatenate([row, col]).astype(float)


@pytest.mark.parametrize("shape", [(2, 2), (2, 4), (3, 3), (4, 4)])
def test_nash_is_one_of_the_equilibria_that_an_exact_solver_finds(shape):
    for payoffs in wide_games(25, shape):
        (found,) = np.hstack(nash([MatrixGame(payoffs)]))
        assert any(
            np.allclose(found, each, rtol=1e-6, atol=0) for each in support_enumeration(payoffs)
        ), payoffs.tolist()


@pytest.mark.parametrize("bundle", [None, BUNDLES["shipped"]])
def test_with_any_bundle_one_disaster_upsets_no_textbook_answer(bundle):
    ask = Predictor(bundle, device="cpu").predict_distribution
    answer = ask(row_payoffs=[[4, 4], [5, 5], [-1e6, 0]], col_payoffs=[[1, 2], [3, 1], [0, 0]])
    assert answer["best_response"]["row"] == {"index": 1, "label": None, "expected_payoff": 5}
    payoffs = np.array([[[2, 2, 7], [4, 5, 1], [1, 3, -1e7]], [[4, 2, 1], [3, 7, 4], [6, 6, 9]]])
    given = ask(request_for(payoffs, baselines=True))["baselines"]["nash"]
    assert given == {"row": [0, 1, 0], "col": [0, 1, 0]}


@pytest.mark.parametrize("bundle", [None, BUNDLES["shipped"]])
def test_with_any_bundle_the_best_response_is_the_exact_one(bundle):
    ask = Predictor(bundle, device="cpu").predict_distribution
    for payoffs in wide_games(30, (3, 4)):
        answer = ask(request_for(payoffs))
        of_row, of_col = exact(payoffs)
        values = {"row": of_row @ exact(answer["col"]), "col": exact(answer["row"]) @ of_col}
        for role, best in answer["best_response"].items():
            assert best["index"] == values[role].argmax()


def test_level_k_sees_a_small_gain_beside_a_disaster():
    payoffs = np.array([[[4, 4], [5, 5], [-1e12, 0]], np.zeros((3, 2))])
    assert level_k([MatrixGame(payoffs)], 0.3, 1.0)[0][0] == pytest.approx([0.1, 0.8, 0.1])


def test_a_large_game_with_a_disastrous_action_is_solved():
    own = np.random.default_rng(0).random((30, 30))
    payoffs = np.array([own, -own])
    payoffs[0, 0] = -1e12
    (row,), (col,) = nash([MatrixGame(payoffs)])
    assert row @ payoffs[0] @ col == pytest.approx((payoffs[0] @ col).max(), abs=1e-9)
    assert row @ payoffs[1] @ col == pytest.approx((row @ payoffs[1]).max(), abs=1e-9)


def test_what_fails_the_check_is_never_given(monkeypatch):
    for attempt in ("_traced", "_traced_exactly"):
        monkeypatch.setattr(nash_module, attempt, lambda _: np.array([0.5, 0.5, 0.500001, 0.5]))
    assert np.isnan(nash([MatrixGame(MATCHING_PENNIES)])).all()
