import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextmove.repeated.dilemma.endings import ENDING_ROUNDS
from nextmove.repeated.dilemma.patterns import ENTRIES, PATTERNS
from nextmove.repeated.dilemma.state import RECORD
from tests.formats.test_released_formats import read_lines
from tests.support.play import GAME, match

ROUNDS = 200
seeds = st.integers(0, 2**32 - 1)


def coin(seed, rounds=ROUNDS):
    return "".join(np.random.default_rng(seed).choice(["C", "D"], rounds))


def misses(predictor, player, partner, first, **fields):
    requests = [{"history": match(player[:n], partner[:n]), **fields} for n in range(first, ROUNDS)]
    answers = predictor.predict_move_batch(requests)
    return sum(a["move"] != move for a, move in zip(answers, player[first:], strict=True))


@given(
    cycle=st.text("CD", min_size=1, max_size=6),
    partner=st.sampled_from("CD?").map(lambda move: move * ROUNDS) | seeds.map(coin),
    game=st.sampled_from([{}, GAME, {"rounds": ROUNDS}]),
)
def test_a_short_cycle_is_never_missed_after_forty_rounds(predictor, cycle, partner, game):
    assert misses(predictor, (cycle * ROUNDS)[:ROUNDS], partner, 40, game=game) == 0


@given(table=st.text("CD", min_size=16, max_size=16), seed=seeds)
def test_any_rule_on_the_last_two_rounds_is_learned(predictor, table, seed):
    player, partner = "CC", coin(seed)
    for n in range(2, ROUNDS):
        seen = player[-2:] + partner[n - 2 : n]
        player += table[int(seen.replace("C", "0").replace("D", "1"), 2)]
    assert misses(predictor, player, partner, 100) <= 2


def test_a_slip_costs_one_miss_and_a_new_cycle_is_soon_learned(predictor):
    slipping = "CCCD" * 25 + "DCCD" + "CCCD" * 24
    assert misses(predictor, slipping, "C" * ROUNDS, 40) == 1
    assert misses(predictor, "CCCD" * 25 + "DDC" * 33 + "D", "C" * ROUNDS, 125) == 0


def test_a_pattern_carries_over_from_earlier_matches(predictor):
    earlier = [match("CCCDCCCD", "C" * 8)] * 6
    answer = predictor.predict_move(earlier=earlier, history=match("CCC", "CCC"))
    assert answer["p_cooperate"] < 0.1


def test_no_pattern_is_seen_in_a_coin(predictor):
    histories = [match(coin(seed), coin(seed + 1000)) for seed in range(100)]
    answers = predictor.predict_move_batch([{"history": each} for each in histories])
    assert np.mean([abs(answer["p_cooperate"] - 0.5) for answer in answers]) < 0.2


def test_long_cooperation_says_nothing_of_the_reply_to_a_defection(predictor):
    assert predictor.predict_move(history=match("C" * 200, "C" * 199 + "D"))["p_cooperate"] < 0.8


@given(rounds=st.integers(5, 200), early=st.integers(1, 4), stated=st.booleans())
def test_a_way_of_ending_matches_is_expected_again(predictor, rounds, early, stated):
    calm = rounds - early
    fields = {
        "earlier": [match("C" * calm + "D" * early, "C" * rounds)] * 10,
        "game": {"rounds": rounds} if stated else {},
    }
    before, then = (
        predictor.predict_move(fields, history=match("C" * n, "C" * n))["p_cooperate"]
        for n in (calm - 1, calm)
    )
    assert before > 0.7
    assert then < 0.3


def test_a_random_end_cannot_be_seen_coming(predictor):
    earlier, history = [match("C" * 49 + "D", "C" * 50)] * 10, match("C" * 49, "C" * 49)
    assert predictor.predict_move(earlier=earlier, history=history, game=GAME)["p_cooperate"] > 0.8


@pytest.mark.parametrize("stored", read_lines("memory-m1.jsonl"))
def test_an_m1_memory_leaves_the_patterns_to_be_learned(predictor, stored):
    assert misses(predictor, "CCD" * 66 + "CC", "C" * ROUNDS, 40, memory=stored["memory"]) == 0


def test_the_record_has_room_for_the_patterns_and_endings():
    shapes = [RECORD[name].shape for name in ("patterns", "pattern_odds", "endings")]
    assert shapes == [(ENTRIES,), (PATTERNS,), (ENDING_ROUNDS, 2)]
