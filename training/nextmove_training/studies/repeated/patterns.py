"""How soon the model picks up a simulated player's plain pattern."""

from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from nextmove.evaluation.report.section import Cell, Section, Table
from nextmove.predictor import Predictor

_ROUNDS, _LEARNING = 200, 40
_LONGEST_CYCLE = 6
_PARTNERS_OF_A_RULE = 20

_RULES: dict[str, Callable[[str, str], bool]] = {
    "Tit for two tats": lambda _, seen: seen[-2:] != "DD",
    "Two tits for a tat": lambda _, seen: "D" not in seen[-2:],
    "The opposite of the partner's last move": lambda _, seen: seen[-1:] == "D",
    "The partner's move of three rounds ago": lambda _, seen: seen[-3:-2] != "D",
    "Win-stay, lose-shift": lambda own, seen: own[-1:] == seen[-1:],
}
"""Whether to cooperate, given the player's moves so far and the partner's."""


def patterns(_: Path) -> Section:
    """The misses on every short cycle, and on some rules."""
    predictor, rng = Predictor(device="cpu"), np.random.default_rng(0)
    cycles = [
        ("".join(cycle) * _ROUNDS)[:_ROUNDS]
        for period in range(1, _LONGEST_CYCLE + 1)
        for cycle in product("CD", repeat=period)
    ]
    coins = ["".join(rng.choice(["C", "D"], _ROUNDS)) for _ in cycles]
    partners = {"a cooperator": ["C" * _ROUNDS], "a defector": ["D" * _ROUNDS], "a coin": coins}
    rows = [
        _row(predictor, f"Every cycle of up to {_LONGEST_CYCLE} moves", name, cycles, moves)
        for name, moves in partners.items()
    ]
    for name, rule in _RULES.items():
        players = [_following(rule, coin) for coin in coins[:_PARTNERS_OF_A_RULE]]
        rows.append(_row(predictor, name, "a coin", players, coins))
    columns = [
        *("Player", "Partner", f"Mean misses in rounds 1 to {_LEARNING}"),
        f"Most misses in rounds {_LEARNING + 1} to {_ROUNDS}",
    ]
    return Section(
        title="Next move: plain patterns",
        text="These players are simulated. A miss is a move that was predicted to be less likely.",
        tables=[Table(caption="Misses", columns=columns, rows=rows, decimals=1, tolerance=0.05)],
    )


def _following(rule: Callable[[str, str], bool], partner: str) -> str:
    own = ""
    for played in range(_ROUNDS):
        own += "C" if rule(own, partner[:played]) else "D"
    return own


def _row(
    predictor: Predictor, name: str, against: str, players: list[str], partners: list[str]
) -> list[Cell]:
    missed = np.array(
        [_missed(predictor, own, partners[n % len(partners)]) for n, own in enumerate(players)]
    )
    early, late = missed[:, :_LEARNING].sum(axis=1), missed[:, _LEARNING:].sum(axis=1)
    return [name, against, float(early.mean()), int(late.max())]


def _missed(predictor: Predictor, own: str, seen: str) -> list[bool]:
    asked: Any = [{"history": {"player": own[:n], "partner": seen[:n]}} for n in range(_ROUNDS)]
    return [
        answer["move"] != move
        for answer, move in zip(predictor.predict_move_batch(asked), own, strict=True)
    ]
