"""What must not matter, for the model and for the baselines that have only one answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.support.games import games, random_games, request_for

EXACT = {"atol": 1e-6, "rtol": 0}


def plays(answer):
    unique = ("level_k", "cognitive_hierarchy")
    each = [answer, *(answer["baselines"][name] for name in unique)]
    return (np.array([play[role] for play in each]) for role in ("row", "col"))


@given(games(), st.integers(0, 2**32))
def test_relabelling_actions_permutes_the_answer(ask, payoffs, seed):
    rows, cols = map(np.random.default_rng(seed).permutation, payoffs.shape[1:])
    row, col = plays(ask(payoffs, baselines=True))
    new_row, new_col = plays(ask(payoffs[:, rows][:, :, cols], baselines=True))
    assert_allclose(new_row, row[:, rows], **EXACT)
    assert_allclose(new_col, col[:, cols], **EXACT)


@given(games())
def test_swapping_roles_swaps_the_answer(ask, payoffs):
    answer, swapped = ask(payoffs), ask(payoffs[::-1].mT)
    assert_allclose(swapped["row"], answer["col"], **EXACT)
    assert_allclose(swapped["col"], answer["row"], **EXACT)
    assert swapped["best_response"]["row"]["index"] == answer["best_response"]["col"]["index"]


@pytest.mark.parametrize(
    ("scale", "shift"),
    [(1e-9, 0), (1e-9, 3.3e-7), (0.1, -7.7), (1, 1e12), (1e12, -1e12), (1e306, 0)],
)
@given(games())
def test_the_currency_changes_nothing(ask, scale, shift, payoffs):
    answer, converted = ask(payoffs), ask(scale * payoffs + shift)
    for role in ("row", "col"):
        assert_allclose(converted[role], answer[role], **EXACT)
        best, new_best = answer["best_response"][role], converted["best_response"][role]
        assert new_best["index"] == best["index"]
        expected = scale * best["expected_payoff"] + shift
        assert new_best["expected_payoff"] == pytest.approx(expected, rel=1e-14, abs=1e-4 * scale)


@given(games())
def test_identical_actions_get_equal_shares(ask, payoffs):
    answer = ask(np.hstack([payoffs, payoffs[:, :1]]), baselines=True)
    for play in (answer, *answer["baselines"].values()):
        assert play["row"][-1] == pytest.approx(play["row"][0], abs=1e-7)


@given(games(st.floats(allow_nan=False, allow_infinity=False), most_actions=4))
def test_any_finite_payoffs_give_distributions(ask, payoffs):
    answer = ask(payoffs, baselines=True)
    for role, actions in zip(("row", "col"), payoffs.shape[1:], strict=True):
        assert np.isfinite(answer["best_response"][role]["expected_payoff"])
        for play in (answer, *answer["baselines"].values()):
            assert len(play[role]) == actions
            assert 0 <= min(play[role]) <= max(play[role]) <= 1
            assert sum(play[role]) == pytest.approx(1, abs=1e-9)


@given(st.lists(st.tuples(games(most_actions=3), st.booleans()), min_size=1, max_size=6))
def test_a_batch_of_mixed_sizes_matches_single_requests(predictor, items):
    requests = [request_for(payoffs, baselines=baselines) for payoffs, baselines in items]
    for request, answer in zip(
        requests, predictor.predict_distribution_batch(requests), strict=True
    ):
        alone = predictor.predict_distribution(request)
        assert answer.keys() == alone.keys()
        assert answer["notes"] == alone["notes"]
        assert_allclose(answer["row"] + answer["col"], alone["row"] + alone["col"], **EXACT)
        for name, play in alone.get("baselines", {}).items():
            assert_allclose(answer["baselines"][name]["row"], play["row"], **EXACT)


def test_a_batch_of_several_runs_keeps_its_order(predictor, ask):
    payoffs = random_games(45, (40, 40))
    answers = predictor.predict_distribution_batch(map(request_for, payoffs))
    for position in (0, 19, 20, 44):
        assert_allclose(answers[position]["col"], ask(payoffs[position])["col"], **EXACT)
