from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.evaluation import metrics
from nextmove.evaluation.moves.baselines import (
    SITUATIONS,
    fit_memory_one,
    predict_memory_one,
    predict_repeat_last,
)
from nextmove.evaluation.moves.replay import situations
from nextmove.files.logs.columns import as_decisions
from tests.support.play import log_of, matches, validated


def match(moves, seen, **columns):
    table = {"player": "a", "match": 1, "round": range(1, len(moves) + 1)} | columns
    return as_decisions(pl.DataFrame(table | {"move": list(moves), "partner_move": list(seen)}))


def test_scores_of_a_worked_example():
    assert metrics.scores([0.9, 0.9, 0.2, 1.0], [True, False, False, True]) == pytest.approx(
        {
            "log_loss": -(log(0.9) + log(0.1) + log(0.8)) / 4,
            "brier": (0.01 + 0.81 + 0.04) / 4,
            "accuracy": 3 / 4,
            "calibration_error": (0.8 + 0.2) / 4,
        }
    )


@pytest.mark.parametrize("cooperated", [True, False])
def test_even_odds_earn_half_a_hit_whatever_is_played(cooperated):
    assert metrics.scores([0.5, 0.5], [cooperated] * 2)["accuracy"] == 0.5


def test_repeating_scores_a_log_and_its_mirror_alike():
    all_c, all_d = (
        metrics.scores(predict_repeat_last(match(move * 4, "CCCC")), [move == "C"] * 4)
        for move in "CD"
    )
    assert all_c["accuracy"] == all_d["accuracy"] == 3.5 / 4
    assert all_c["log_loss"] == pytest.approx(all_d["log_loss"])


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans(), st.integers(0, 3)), min_size=1))
def test_every_view_of_the_scores_agrees(rows):
    p, cooperated, players = map(np.array, zip(*rows, strict=True))
    scores, bins = (
        metrics.scores(p, cooperated),
        pl.DataFrame(metrics.calibration_bins(p, cooperated)),
    )
    gaps = (bins["predicted"] - bins["observed"]).abs() * bins["decisions"]
    assert scores["calibration_error"] == pytest.approx(gaps.sum() / len(p))
    assert scores["log_loss"] == pytest.approx(metrics.log_loss(p, cooperated))
    for name, estimate in metrics.scores_with_intervals(p, cooperated, players, draws=20).items():
        assert estimate.value == pytest.approx(scores[name])
        assert (estimate.low is None) == (len(set(players)) == 1)


def test_intervals_count_players_and_not_rows():
    players = np.repeat(np.arange(100), 50)
    accuracy = metrics.scores_with_intervals(np.full(5000, 0.9), players < 50, players)["accuracy"]
    assert accuracy == pytest.approx((0.5, 0.4, 0.6), abs=0.015)


def test_situations_stop_at_gaps_and_new_matches():
    decisions = match("CCDDXCCC", "CDCDCCCC", round=[1, 2, 3, 4, 5, 6, 8, 1], match=[1] * 7 + [2])
    assert situations(decisions).tolist() == [0, 1, 2, 3, 4, 4, 0, 0]


@given(matches(fewest=1))
def test_a_log_and_live_monitoring_agree_on_the_outcome_that_a_round_follows(predictor, played):
    history = played | {"player": played["player"][:-1] + "C", "automated": []}
    table = predictor.manifest.repeated["default"].memory_one
    [live] = predictor.repeated.hindsight(validated({"history": history}))
    assert predict_memory_one(table, log_of({"a": [history]}))[-1] == live.baseline


@pytest.mark.parametrize(("moves", "seen"), [("CXC", "CCC"), ("CDC", "CXC"), ("CXXC", "CDDD")])
def test_a_refused_round_leaves_the_last_outcome_standing(moves, seen):
    assert SITUATIONS[situations(match(moves, seen))[-1]] == "CC"


def test_half_of_the_neighbours_count_as_a_cooperating_partner():
    decisions = match("CCC", [None] * 3, partner_share=[0.5, 0.4, 1.0])
    assert situations(decisions).tolist() == [0, 1, 2]


def test_memory_one_learns_only_from_chosen_moves():
    decisions = match("CCCD", "CCCC", automated=[False, False, False, True])
    table = fit_memory_one(decisions)
    assert table == pytest.approx([2 / 3, 3 / 4, 0.5, 0.5, 0.5])
    assert predict_memory_one(table, decisions) == pytest.approx([2 / 3, *[3 / 4] * 3])


def test_repeating_is_as_sure_as_the_log_allows():
    p = predict_repeat_last(match("CCCDD", "CCCCC"))
    assert p == pytest.approx([0.5, 4 / 6, 4 / 6, 4 / 6, 2 / 6])
