"""No payoff that is beside the point may flatten the ones that matter."""

from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from nextmove.games.scaling import by_stakes
from tests.support.games import PRISONERS_DILEMMA, games, random_games

SHAPES = [(2, 2), (2, 4), (3, 2), (3, 3), (5, 4), (12, 12)]


def shares(answer):
    """Of both players, by the model and by the baselines that have a precision."""
    plays = [answer, *(answer["baselines"][name] for name in ("logit_qre", "cognitive_hierarchy"))]
    return np.array([play["row"] + play["col"] for play in plays])


def ruined(payoffs, how, loss):
    """The game with the last row made awful."""
    payoffs, losses = payoffs.copy(), -loss * np.linspace(1, 2, payoffs.shape[2])
    match how:
        case "in every cell":
            payoffs[0, -1] = -loss
        case "in one cell":
            payoffs[0, -1, 0] = -loss * payoffs.shape[2]
        case "for both":
            payoffs[:, -1] = losses
        case "and a windfall for the other":
            payoffs[:, -1] = losses, -losses
    return payoffs


@pytest.mark.parametrize("other", [np.zeros((3, 3)), random_games(1, (3, 3))[0, 1]])
def test_an_awful_action_leaves_the_best_one_plainly_best(ask, other):
    best, worse, awful = ask([[[10] * 3, [0] * 3, [-1000] * 3], other])["row"]
    assert best > 0.75
    assert awful < min(worse, 0.03)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("how", "loss"),
    [
        ("in every cell", 150),
        ("in one cell", 300),
        ("for both", 2000),
        ("and a windfall for the other", 2000),
    ],
)
def test_making_an_awful_action_a_million_times_worse_moves_no_share(ask, shape, how, loss):
    for payoffs in random_games(10, shape):
        bad, worse = (ruined(payoffs, how, each) for each in (loss, 1e6 * loss))
        for as_rows in (lambda game: game, lambda game: game[::-1].mT):
            before, after = (shares(ask(as_rows(game), baselines=True)) for game in (bad, worse))
            assert_allclose(after, before, atol=0.05, rtol=0)


@given(st.sampled_from([(2, 2), (2, 3), (3, 2), (3, 3)]), st.data())
def test_nor_does_it_where_the_other_payoffs_tie(ask, shape, data):
    cells = st.lists(st.integers(0, 3), min_size=2 * prod(shape), max_size=2 * prod(shape))
    payoffs = np.reshape(data.draw(cells), (2, *shape)).astype(float)
    bad, worse = (ask(ruined(payoffs, "for both", loss)) for loss in (80, 8e7))
    assert_allclose(worse["row"] + worse["col"], bad["row"] + bad["col"], atol=0.05, rtol=0)


def test_an_awful_alternative_to_a_sure_payoff_does_not_flatten_the_other_players_choice(ask):
    assert ask([[[5, 5], [-900, -900]], [[2, 8], [-900, -900]]])["col"][1] > 0.75


def test_its_depth_is_nothing_to_a_player_with_nothing_else_at_stake(ask):
    payoffs = np.array([[[2, 7], [4, 8], [0, 0]], [[5, 5], [5, 5], [0, 0]]], float)
    bad, worse = (ask(ruined(payoffs, "for both", loss)) for loss in (8, 8e6))
    assert_allclose(worse["row"] + worse["col"], bad["row"] + bad["col"], atol=0.05, rtol=0)


def test_a_disaster_is_not_outweighed_by_an_actions_other_payoffs(ask):
    own = [[5, 6, 5], [4, 4, 7], [30, 30, -1e6]]
    assert ask([own, random_games(1, (3, 3))[0, 1] / 10])["row"][2] < 0.03


def test_awful_actions_of_many_magnitudes_hide_nothing(ask):
    own = [[10, 10], [0, 0], *([-(10.0**power)] * 2 for power in (3, 6, 9, 12))]
    assert ask([own, np.zeros((6, 2))])["row"][0] > 0.7


@pytest.mark.parametrize(("scale", "shift"), [(1e3, 0), (1e9, 0), (1e-3, 0), (1, 1e6), (1, -1e6)])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_other_players_currency_leaves_a_dominant_action_dominant(ask, shape, scale, shift):
    for own, other in random_games(10, shape):
        own[0] = own.max(axis=0) + 25
        before, after = (ask([own, each])["row"] for each in (other, scale * other + shift))
        assert np.argmax(after) == 0
        assert after[0] > before[0] - 0.1


def test_a_dilemma_is_the_same_in_two_currencies(ask):
    own, other = PRISONERS_DILEMMA
    assert ask([own, 1000 * other])["row"] == pytest.approx(ask([own, other])["row"], abs=1e-6)


@given(games(), st.sampled_from([1e4, 1e8]))
def test_once_currencies_are_far_apart_their_ratio_changes_little(ask, payoffs, scale):
    own, other = payoffs
    far, farther = (ask([own, each * other], baselines=True) for each in (scale, 1000 * scale))
    assert_allclose(shares(farther), shares(far), atol=0.05, rtol=0)


@pytest.mark.parametrize(
    "payoffs",
    [
        [[[4, 19], [5, 9]], [[41, 15], [42, 4]]],
        [[[3, 4], [22, 26]], [[13, 12], [6, 4]]],
    ],
)
def test_an_ordinary_game_in_which_two_payoffs_lie_close_is_read_as_it_stands(payoffs):
    game = np.array([payoffs], float)
    assert_allclose(by_stakes(game)[0][0, 0].argsort(None), game[0, 0].argsort(None))
    assert np.corrcoef(by_stakes(game)[0][0, 0].ravel(), game[0, 0].ravel())[0, 1] > 0.99
