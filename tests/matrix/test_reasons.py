"""Reasons follow the model: plant a way of playing, and it is the one that is named."""

import pytest

from tests.support.matrix import RPS, THROWS, against_chance, shifting, throws
from tests.support.play import GAME, match


def switching_after_losses(rounds):
    own, partner = ["rock"], throws(rounds)
    for seen in partner[:-1]:
        lost = (THROWS.index(seen) - THROWS.index(own[-1])) % 3 == 1
        own.append(THROWS[(THROWS.index(own[-1]) + lost) % 3])
    return match(own, [*partner[:-1], THROWS[(THROWS.index(own[-1]) + 1) % 3]])


@pytest.mark.parametrize(
    ("game", "history", "code", "words"),
    [
        (RPS, shifting(40)[0], "reply_to_last", "best reply to it 10 times in 10"),
        (RPS, switching_after_losses(60), "stay_or_switch", "After a loss they switch 10 times"),
        (
            RPS,
            against_chance(["rock", "rock", "paper", "scissors", "paper"] * 12),
            "pattern",
            "rock",
        ),
        ({"payoffs": {"R": 9, "S": 8, "T": 1, "P": 0}}, {}, "payoffs", "favour C"),
        (GAME, match("CCCD" * 12 + "CCC", "C" * 51), "pattern", "defecting"),
    ],
)
def test_the_planted_habit_is_among_the_first_reasons(predictor, game, history, code, words):
    reasons = predictor.predict_move(game=game, history=history, explain=True)["reasons"]
    [planted] = [reason for reason in reasons[:2] if reason["code"] == code]
    assert words in planted["message"]
    assert planted["effect"] > 0.05


def test_a_dilemma_players_habit_is_given_with_its_count(predictor):
    request = {"game": GAME, "earlier": [match("D", "C")] * 4, "explain": True}
    messages = [reason["message"] for reason in predictor.predict_move(request)["reasons"]]
    assert "In a first round they defect 4 times in 4 so far." in messages


@pytest.mark.parametrize(("game", "history"), [(RPS, shifting(20)[0]), (GAME, match("CCD", "CDD"))])
def test_explaining_changes_no_answer_and_a_bot_gets_the_same_reasons(predictor, game, history):
    explained = predictor.predict_move(game=game, history=history, explain=True)
    reasons = explained.pop("reasons")
    assert explained == predictor.predict_move(game=game, history=history)
    sides = {"human": history["player"], "bot": history["partner"]}
    assert (
        predictor.recommend_move(game=game, history=sides, explain=True)["reasons"] == reasons != []
    )
