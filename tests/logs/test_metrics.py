from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove_training import metrics
from nextmove_training.logs.columns import as_decisions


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


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans(), st.integers(0, 3)), min_size=1))
def test_every_view_of_the_scores_agrees(rows):
    p, cooperated, players = map(np.array, zip(*rows, strict=True))
    scores, bins = metrics.scores(p, cooperated), metrics.calibration_bins(p, cooperated)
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
    assert metrics.situations(decisions).tolist() == [0, 1, 2, 3, 4, 0, 0, 0]


def test_half_of_the_neighbours_count_as_a_cooperating_partner():
    decisions = match("CCC", [None] * 3, partner_share=[0.5, 0.4, 1.0])
    assert metrics.situations(decisions).tolist() == [0, 1, 2]


def test_memory_one_learns_only_from_chosen_moves():
    decisions = match("CCCD", "CCCC", automated=[False, False, False, True])
    table = metrics.fit_memory_one(decisions)
    assert table == pytest.approx([2 / 3, 3 / 4, 0.5, 0.5, 0.5])
    assert metrics.predict_memory_one(table, decisions) == pytest.approx([2 / 3, *[3 / 4] * 3])


def test_repeating_is_as_sure_as_the_log_allows():
    p = metrics.predict_repeat_last(match("CCCDD", "CCCCC"))
    assert p == pytest.approx([0.5, 4 / 6, 4 / 6, 4 / 6, 2 / 6])
