import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError
from nextmove.repeated.markov import long_run_cooperation, long_run_outcomes, transition_matrix

MEMORY_ONE = {
    "ALLD": [0, 0, 0, 0, 0],
    "ALLC": [1, 1, 1, 1, 1],
    "GRIM": [1, 1, 0, 0, 0],
    "TFT": [1, 1, 0, 1, 0],
    "WSLS": [1, 1, 0, 0, 1],
}
SUSPICIOUS_TFT = [0, 1, 0, 1, 0]

players = st.lists(st.sampled_from([0, 1]) | st.floats(0.01, 0.99), min_size=5, max_size=5)


def test_the_partner_sees_each_outcome_from_the_other_side():
    matrix = transition_matrix([0.9, 0.2, 0.6, 0.1], [0.8, 0.3, 0.7, 0.4])
    np.testing.assert_allclose(matrix[1], [0.2 * 0.7, 0.2 * 0.3, 0.8 * 0.7, 0.8 * 0.3])


@pytest.mark.parametrize(
    ("player", "partner", "outcomes"),
    [
        (MEMORY_ONE["TFT"], "TFT", [1, 0, 0, 0]),
        (SUSPICIOUS_TFT, "TFT", [0, 0.5, 0.5, 0]),  # they echo each other for ever
        (MEMORY_ONE["WSLS"], "alld", [0, 0.5, 0, 0.5]),
        (MEMORY_ONE["ALLD"], "T2", [0, 0, 1 / 3, 2 / 3]),
        ([1, 0.999, 0, 0, 0], "GRIM", [0, 0, 0, 1]),  # one slip is enough, however rare
    ],
)
def test_matches_that_can_be_worked_out_by_hand(player, partner, outcomes):
    assert long_run_outcomes(player, partner) == pytest.approx(outcomes, abs=1e-9)


@given(players, st.sampled_from(list(MEMORY_ONE)))
def test_an_automaton_plays_as_its_memory_one_form_does(player, name):
    expected = long_run_outcomes(player, MEMORY_ONE[name])
    assert long_run_outcomes(player, name) == pytest.approx(expected, abs=1e-9)


@given(players, players)
def test_the_two_sides_agree_on_the_match(player, partner):
    cc, cd, dc, dd = long_run_outcomes(player, partner)
    assert long_run_outcomes(partner, player) == pytest.approx([cc, dc, cd, dd], abs=1e-9)
    assert cc + cd + dc + dd == pytest.approx(1)


def test_it_takes_a_profile_as_the_service_returns_it(predictor):
    history = {"player": "CCDCDDC", "partner": "CDCDDCC"}  # tit for tat
    profile = predictor.assign_cluster(history=history)["profile"]
    assert long_run_cooperation(profile, "ALLC") == pytest.approx(1)
    assert long_run_cooperation(profile, "ALLD") == pytest.approx(0)


@pytest.mark.parametrize(
    ("player", "partner", "field"),
    [
        ([1, 1, 0, 1, 0], "tit for tat", "partner"),
        ([1, 0, 1, 0], "TFT", "player"),
        ([1, 1, 0, 1, float("nan")], "TFT", "player"),
        ({"cluster": {}}, "TFT", "player"),
        ([1, 1, 0, 1, 0], [2, 0, 0, 0, 0], "partner"),
    ],
)
def test_bad_input_names_its_side(player, partner, field):
    with pytest.raises(InvalidInputError) as refusal:
        long_run_cooperation(player, partner)
    assert refusal.value.field == field
