import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.bundles.bundle import open_bundle
from nextmove.errors import InvalidInputError
from tests.support.play import match, requests


def tallies(answer):
    return {name: (r["rate"], r["observations"]) for name, r in answer["profile"].items()}


def test_the_profile_counts_each_situation(predictor):
    profile = tallies(predictor.assign_cluster(history=match("CCXDDC", "CD?CDD")))
    assert profile["cooperate_first"] == (1, 1)
    assert profile["cooperate_after_cc"] == (1, 1)
    assert profile["cooperate_after_cd"] == (0, 1)
    assert profile["cooperate_after_dc"] == (0, 1)
    assert profile["cooperate_after_dd"] == (1, 1)
    assert profile["refuse_after_cd"] == (0.5, 2)


def test_an_automated_move_happened_but_is_not_the_players(predictor):
    profile = tallies(predictor.assign_cluster(history=match("CDC", "CCC", automated=[2])))
    assert profile["cooperate_after_cc"] == (0.9, 0)
    assert profile["cooperate_after_dc"] == (1, 1)


def test_a_newcomer_is_spread_over_the_clusters_as_people_are(predictor):
    spread = predictor.assign_cluster(earlier=[])["cluster"]["probabilities"]
    clusters = open_bundle().manifest.repeated["default"].clusters
    assert spread == pytest.approx({each.name: each.share for each in clusters}, abs=0.08)


def test_a_long_record_settles_the_cluster(predictor):
    cluster = predictor.assign_cluster(earlier=[match("DDDD", "CCDD")] * 20)["cluster"]
    assert cluster["name"] == "defector"
    assert cluster["probabilities"]["defector"] > 0.9


def test_strategies_that_the_moves_cannot_tell_apart_tie(predictor):
    posterior = predictor.assign_cluster(history=match("CCCC", "CCCC"))["strategies"]
    assert len({p for name, p in posterior.items() if name not in ("ALLD", "other")}) == 1
    assert posterior["ALLD"] < 0.001


@pytest.mark.parametrize(
    ("strategy", "moves"),
    [
        ("ALLD", "DDDDDDDD"),
        ("ALLC", "CCCCCCCC"),
        ("GRIM", "CCDDDDDD"),
        ("TFT", "CCDCCDDC"),
        ("WSLS", "CCDDDCDD"),
        ("T2", "CCDDCDDC"),
    ],
)
def test_each_strategy_is_recognised(predictor, strategy, moves):
    posterior = predictor.assign_cluster(earlier=[match(moves, "CDCCDDCC")] * 3)["strategies"]
    assert posterior[strategy] > 0.99


@given(seed=st.integers(0, 2**32 - 1), bias=st.floats(0.4, 0.6), rounds=st.integers(200, 2000))
def test_a_coin_follows_none_of_the_strategies(predictor, seed, bias, rounds):
    flips = np.where(np.random.default_rng(seed).random((2, rounds)) < bias, "C", "D")
    answer = predictor.assign_cluster(history=match(*map("".join, flips)))
    assert answer["strategies"]["other"] > 0.99
    assert predictor.assign_cluster(profile=answer["profile"])["strategies"]["other"] > 0.99


@pytest.mark.parametrize("tremble", [0, 0.05, 0.1])
def test_other_does_not_take_a_long_record_of_a_strategy(predictor, tremble):
    rng = np.random.default_rng(0)
    partner = rng.random(5001) < 0.5
    sides = partner[:-1] ^ (rng.random(5000) < tremble), partner[1:]
    history = match(*("".join(np.where(side, "C", "D")) for side in sides))
    assert predictor.assign_cluster(history=history)["strategies"]["TFT"] > 0.99


@given(requests)
def test_a_profile_gives_the_cluster_of_the_moves_behind_it(predictor, request_):
    answer = predictor.assign_cluster(request_)
    again = predictor.assign_cluster(profile=answer["profile"])
    assert again["profile"] == answer["profile"]
    expected = answer["cluster"]["probabilities"]
    assert again["cluster"]["probabilities"] == pytest.approx(expected, abs=1e-5)


def test_a_profile_and_moves_together_are_refused(predictor):
    profile = predictor.assign_cluster({})["profile"]
    with pytest.raises(InvalidInputError, match="drop `history`"):
        predictor.assign_cluster(profile=profile, history=match("C", "C"))
