import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.support.matrix import chances, played_games

CLOSE = {"atol": 1e-4, "rtol": 0}


def renamed(moves, names):
    return [None if move is None else names[move] for move in moves]


@given(played_games(), st.integers(0, 99))
def test_relabelling_and_reordering_actions_permutes_the_answer(predictor, played, seed):
    payoffs, own, seen = played
    rows, cols = map(np.random.default_rng(seed).permutation, payoffs.shape[1:])
    mine, theirs = [*"X?CDé"], [*"vwxyz"]
    shuffled = chances(
        predictor,
        payoffs[:, rows][:, :, cols],
        renamed(own, mine),
        renamed(seen, theirs),
        row_actions=renamed(rows, mine),
        col_actions=renamed(cols, theirs),
    )
    assert_allclose(shuffled, chances(predictor, *played)[rows], **CLOSE)


@given(played_games())
def test_swapping_the_roles_changes_nothing(predictor, played):
    payoffs, own, seen = played
    assert_allclose(
        chances(predictor, payoffs[::-1].mT, own, seen, role="col"),
        chances(predictor, *played),
        **CLOSE,
    )


@given(played_games(), st.sampled_from([1e-9, 0.07, 3, 1e12]), st.integers(-1000, 1000))
def test_a_change_of_currency_changes_nothing(predictor, played, rate, gift):
    payoffs, own, seen = played
    assert_allclose(
        chances(predictor, (payoffs + gift) * rate, own, seen), chances(predictor, *played), **CLOSE
    )


@given(played_games())
def test_the_chances_add_up_and_rule_nothing_out(predictor, played):
    found = chances(predictor, *played)
    assert_allclose(found.sum(), 1)
    assert found.min() > 0
