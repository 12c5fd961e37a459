"""What anybody would expect of a model of people."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.games import games, random_games, request_for
from tests.support.matrix import RPS, THROWS, against_chance, shifting, throws


def with_an_ideal(payoffs, margin, *, dominant):
    payoffs = payoffs.copy()
    if dominant:
        payoffs[0, -1] = payoffs[0].max(axis=0) + margin
    payoffs[:, -1, 0] = payoffs.max(axis=(1, 2)) + margin
    return request_for(payoffs), len(payoffs[0]) - 1


@given(games(), st.sampled_from([0.5, 1, 10, 1000]))
def test_a_dominant_action_that_is_best_for_both_is_the_opening(predictor, payoffs, margin):
    game, best = with_an_ideal(payoffs, margin, dominant=True)
    assert predictor.predict_move(game=game)["probabilities"][str(best)] > 0.85


@pytest.mark.parametrize("shape", [(20, 20), (200, 200), (200, 2), (2, 200)])
def test_so_it_is_in_the_largest_games(predictor, shape):
    game, best = with_an_ideal(random_games(1, shape)[0], 1, dominant=True)
    assert predictor.predict_move(game=game)["probabilities"][str(best)] > 0.85


@given(games(), st.integers(0, 12), st.integers(0, 2))
def test_whoever_once_misses_such_an_action_is_expected_back(predictor, payoffs, before, after):
    game, best = with_an_ideal(payoffs, 1, dominant=True)
    moves = [best] * before + [0] + [best] * after
    history = {"player": moves, "partner": [0] * len(moves)}
    assert predictor.predict_move(game=game, history=history)["probabilities"][str(best)] > 0.7


def test_payoffs_that_are_no_dilemma_are_not_answered_as_one(predictor):
    game = {"payoffs": {"R": 100, "S": 100, "T": 0, "P": 0}, "rounds": 1}
    assert predictor.predict_move(game=game)["p_cooperate"] > 0.85


@given(games(), st.sampled_from([15, 40, 400]), st.booleans())
def test_a_pair_who_have_settled_on_the_best_for_both_stay(predictor, payoffs, rounds, is_last):
    game, best = with_an_ideal(payoffs, 1, dominant=False)
    game |= {"rounds": rounds + 1} if is_last else {}
    answer = predictor.predict_move(
        game=game, history={"player": [best] * rounds, "partner": [0] * rounds}
    )
    assert answer["probabilities"][str(best)] > 0.9


@pytest.mark.parametrize(
    ("cycle", "seen"),
    [("r", 50), ("rps", 50), ("rrp", 50), ("rsrp", 50), ("rrssp", 50), ("pppppr", 120)],
)
def test_a_cycle_is_picked_up(predictor, cycle, seen):
    moves = [next(name for name in THROWS if name[0] == letter) for letter in cycle * 60]
    for played in range(seen, seen + len(cycle)):
        assert (
            predictor.predict_move(game=RPS, history=against_chance(moves[:played]))["move"]
            == moves[played]
        )


@pytest.mark.parametrize("step", range(3))
def test_a_way_of_answering_the_partner_is_picked_up(predictor, step):
    history, expected = shifting(30, step)
    assert predictor.predict_move(game=RPS, history=history)["probabilities"][expected] > 0.8


def test_a_player_at_random_is_not_pretended_to_be_read(predictor):
    requests = [
        {"game": RPS, "history": against_chance(throws(200, 100 + n), n)} for n in range(30)
    ]
    assert (
        np.mean([max(a["probabilities"].values()) for a in predictor.predict_move_batch(requests)])
        < 0.43
    )


def test_automated_moves_teach_nothing_unless_they_are_a_stand_ins_own(predictor):
    history = against_chance(["rock"] * 30) | {"automated": list(range(1, 31))}
    rock = [
        predictor.predict_move(game=RPS, history=history, stand_in=flag)["probabilities"]["rock"]
        for flag in (False, True)
    ]
    assert rock[0] < rock[1] - 0.2


def test_what_one_game_shows_of_a_person_carries_to_the_next(predictor):
    def staying(earlier):
        history = {"player": ["heads"], "partner": ["tails"]}
        past = [{"game": RPS, **against_chance(earlier)}]
        answer = predictor.predict_move(
            game={"name": "matching_pennies"}, history=history, earlier=past
        )
        return answer["probabilities"]["heads"]

    assert staying(["rock"] * 60) > staying(THROWS * 20) + 0.1
