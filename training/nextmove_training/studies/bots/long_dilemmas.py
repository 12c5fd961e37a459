"""The bot in one long dilemma, against players whom it should exploit and players it should not."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.predictor import Predictor

_ROUNDS = 200
_GAME = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "rounds": _ROUNDS}
_PAID = {"CC": 3, "CD": 0, "DC": 5, "DD": 1}


class Opponent(NamedTuple):
    name: str
    move: Callable[[str], str]
    """Given the bot's moves so far."""
    best: float
    """The most that can be earned a round."""
    faced: str = ""
    """Their partner's moves in an earlier match, in which they always cooperated."""


def _cycling(cycle: str) -> Callable[[str], str]:
    return lambda seen: cycle[len(seen) % len(cycle)]


def _tit_for_tat(seen: str) -> str:
    return seen[-1:] or "C"


_OPPONENTS = [
    Opponent("Alternator", _cycling("CD"), 3.0),
    Opponent("Three C and a D, over and over", _cycling("CCCD"), 4.0),
    Opponent("Cooperator, seen to bear 10 D in a row", _cycling("C"), 5.0, "D" * 10),
    Opponent("Cooperator, seen to bear 3 D in a row", _cycling("C"), 5.0, "D" * 3),
    Opponent("Cooperator, seen to bear a D in every other of 20", _cycling("C"), 5.0, "CD" * 10),
    Opponent("Cooperator, never seen", _cycling("C"), 5.0),
    Opponent("Tit for tat", _tit_for_tat, 3.01),
    Opponent("Tit for tat, but seen to bear 3 D in a row", _tit_for_tat, 3.01, "D" * 3),
    Opponent("Grim trigger", lambda seen: "D" if "D" in seen else "C", 3.01),
    Opponent("Defector", _cycling("D"), 1.0),
]


def long_dilemmas(_: Path) -> Section:
    """The bot's payoff against each opponent, beside the most that is possible."""
    predictor = Predictor(device="cpu")
    rows: list[list[Cell]] = [
        [each.name, _payoff(predictor, each), each.best] for each in _OPPONENTS
    ]
    columns = ["Opponent", "Bot", "Possible"]
    return Section(
        title="The bot in a long dilemma",
        text=f"This is a simulation: one match of {_ROUNDS} rounds, with R 3, S 0, T 5 and P 1.",
        tables=[Table(caption="Points a round", columns=columns, rows=rows, decimals=2)],
    )


def _payoff(predictor: Predictor, opponent: Opponent) -> float:
    history, earned = {"human": "", "bot": ""}, 0
    request: Any = {"game": _GAME, "history": history}
    if opponent.faced:
        request["earlier"] = [{"human": "C" * len(opponent.faced), "bot": opponent.faced}]
    for _ in range(_ROUNDS):
        own, other = predictor.recommend_move(request)["move"], opponent.move(history["bot"])
        earned += _PAID[own + other]
        history["bot"] += own
        history["human"] += other
    return earned / _ROUNDS
