import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError
from nextmove.repeated.dilemma.packing import conditions_of, pack_requests
from nextmove.repeated.dilemma.replay import move_inputs
from nextmove.repeated.dilemma.rules import rules_of
from nextmove.repeated.dilemma.state import RECORD
from nextmove.repeated.memory.encoding import encode_memory
from nextmove.repeated.requests import Payoffs, is_dilemma
from tests.support.play import GAME, games, match, matches, validated

past = st.lists(matches() | matches().map(lambda each: each | {"game": GAME}), max_size=4)


dilemmas = games.filter(
    lambda game: "payoffs" not in game or is_dilemma(Payoffs(**game["payoffs"]))
)


def features(request):
    [checked] = validated(request)
    return move_inputs(pack_requests([checked], conditions_of(rules_of(checked.game))))[0]


@given(older=past, newer=past, history=matches(), game=dilemmas)
def test_memory_stands_for_the_matches_that_it_summarises(predictor, older, newer, history, game):
    first = predictor.assign_cluster(earlier=older, history=history)["memory"]
    both = predictor.assign_cluster(memory=first, earlier=newer)["memory"]
    now = {"history": history, "game": game, "seed": 1}
    in_full = now | {"earlier": older + newer}
    for short in (now | {"memory": first, "earlier": newer}, now | {"memory": both}):
        np.testing.assert_array_equal(features(short), features(in_full))
        answer, expected = predictor.predict_move(short), predictor.predict_move(in_full)
        assert answer | {"notes": []} == expected | {"notes": []}


def test_memory_keeps_an_unknown_past_unknown_and_a_count_of_unseen_matches(predictor):
    for request in ({}, {"earlier": []}, {"earlier": [match("C", "D")], "matches_played": 30}):
        memory = predictor.assign_cluster(request)["memory"]
        assert predictor.predict_move(memory=memory) == predictor.predict_move(request)


def test_memory_has_one_size(predictor):
    sizes = {
        len(predictor.assign_cluster(earlier=[match("CD", "DC")] * count)["memory"])
        for count in (0, 1, 5000)
    }
    assert len(sizes) == 1


@given(st.data())
def test_a_damaged_memory_is_refused(predictor, data):
    memory = predictor.assign_cluster(earlier=[match("CCD", "CDD")])["memory"]
    at = data.draw(st.integers(0, len(memory) - 4))
    patch = data.draw(st.text(max_size=3).filter(lambda text: text != memory[at]))
    with pytest.raises(InvalidInputError) as refusal:
        predictor.predict_move(memory=memory[:at] + patch + memory[at + 1 :])
    assert refusal.value.field == "memory"


@given(st.dictionaries(st.integers(0, RECORD.itemsize // 4 - 1), st.floats(width=32), max_size=6))
def test_a_forged_memory_is_refused_or_gives_a_probability(predictor, forged):
    numbers = np.full(RECORD.itemsize // 4, 0.5, np.float32)
    numbers[list(forged)] = list(forged.values())
    with contextlib.suppress(InvalidInputError):
        answer = predictor.predict_move(memory=encode_memory(numbers.tobytes()), game=GAME)
        assert 0 < answer["p_cooperate"] < 1
