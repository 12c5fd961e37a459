import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from nextmove.api.workers.worker import LIGHT_WORK
from nextmove.endpoints import PREDICT_DISTRIBUTION
from nextmove.games.baselines import BASELINES
from nextmove.games.cognitive_hierarchy import cognitive_hierarchy
from nextmove.games.level_k import level_k
from nextmove.games.logit_qre import logit_qre
from nextmove.games.matrix_game import MatrixGame
from nextmove.games.nash import nash
from tests.support.games import (
    MATCHING_PENNIES,
    PRISONERS_DILEMMA,
    STAG_HUNT,
    games,
    random_games,
    request_for,
)

LOPSIDED_PENNIES = np.array([[[9.0, 0], [0, 1]], [[0, 1], [1, 0]]])


def solve(baseline, payoffs, *parameters):
    row, col = baseline([MatrixGame(payoffs)], *parameters)
    return row[0], col[0]


def assert_equilibrium(payoffs, row, col):
    for values, play in ((payoffs[0] @ col, row), (row @ payoffs[1], col)):
        assert play.min() >= 0
        assert play.sum() == pytest.approx(1)
        assert play @ values == pytest.approx(values.max(), abs=1e-6)


@pytest.mark.parametrize(
    ("payoffs", "row", "col"),
    [
        (PRISONERS_DILEMMA, [0, 1], [0, 1]),
        (MATCHING_PENNIES, [0.5, 0.5], [0.5, 0.5]),
        (LOPSIDED_PENNIES, [0.5, 0.5], [0.1, 0.9]),
        (STAG_HUNT, [0, 1], [0, 1]),
        (STAG_HUNT[:, ::-1, ::-1], [1, 0], [1, 0]),
    ],
)
def test_nash_finds_the_only_or_the_risk_dominant_equilibrium(payoffs, row, col):
    assert_allclose(solve(nash, payoffs.copy()), (row, col), atol=1e-9)


@given(games(st.integers(0, 1), most_actions=8) | games())
def test_nash_solves_degenerate_games(payoffs):
    assert_equilibrium(payoffs, *solve(nash, payoffs))


def test_nash_solves_a_long_travellers_dilemma():
    mine, theirs = np.mgrid[100:300, 100:300]
    own = np.minimum(mine, theirs) + 5.0 * np.sign(theirs - mine)
    row, col = solve(nash, np.array([own, own.T]))
    assert row[0] == col[0] == 1


@given(games(), st.floats(0.1, 20))
def test_a_logit_equilibrium_is_a_quantal_response_to_itself(payoffs, precision):
    row, col = solve(logit_qre, payoffs, precision)
    unit = (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)
    for values, play in ((unit[0] @ col, row), (row @ unit[1], col)):
        odds = np.exp(precision * values)
        assert_allclose(play, odds / odds.sum(), atol=1e-7)


@pytest.mark.parametrize("payoffs", [STAG_HUNT, LOPSIDED_PENNIES])
def test_the_logit_branch_leads_to_nash(payoffs):
    assert_allclose(solve(logit_qre, payoffs, 2000.0), solve(nash, payoffs), atol=0.02)


def test_only_level_0_cooperates():
    assert solve(level_k, PRISONERS_DILEMMA, 0.3, 1.0)[0][0] == pytest.approx(0.15)
    assert solve(cognitive_hierarchy, PRISONERS_DILEMMA, 0.3, 1.0, 1e4)[1][0] == pytest.approx(0.15)


def test_each_level_answers_the_one_below():
    poisson = np.array([2**level / math.factorial(level) for level in range(1, 6)])
    shares = np.array([0.2, *(0.8 * poisson / poisson.sum())])
    row, col = solve(level_k, LOPSIDED_PENNIES, 0.2, 2.0)
    assert row[0] == pytest.approx(shares @ [0.5, 1, 1, 0, 0, 1])
    assert col[0] == pytest.approx(shares @ [0.5, 0.5, 0, 0, 1, 1])


def test_a_request_gets_every_baseline(ask):
    answer = ask(PRISONERS_DILEMMA, baselines=True)
    assert list(answer["baselines"]) == list(BASELINES)
    assert answer["baselines"]["nash"] == {"row": [0, 1], "col": [0, 1]}


def test_a_baseline_that_is_too_costly_is_left_out_with_a_note(ask):
    own = random_games(1, (200, 200))[0, 0]
    answer = ask(np.array([own, -own]), baselines=True)
    assert list(answer["baselines"]) == ["uniform", "level_k", "cognitive_hierarchy"]
    notes = [note for note in answer["notes"] if note["code"] == "baseline_left_out"]
    assert [note["message"].split()[0] for note in notes] == ["nash", "logit_qre"]


@pytest.mark.parametrize("actions", [2, 3, 10])
def test_a_small_game_with_baselines_is_light_enough_for_the_worker(actions):
    request = request_for(np.zeros((2, actions, actions)), baselines=True)
    assert PREDICT_DISTRIBUTION.work(PREDICT_DISTRIBUTION.single.from_python(request)) <= LIGHT_WORK
