"""A request's `game`, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

UNSTATED = "payoffs not stated"


def describe_game(game: Mapping[str, Any]) -> str:
    """Such as "R 3, S 0, T 5, P 1; δ 0.75"."""
    return "; ".join([_payoffs(game), *_rules(game)])


def _payoffs(game: Mapping[str, Any]) -> str:
    if "payoffs" in game:
        return ", ".join(f"{name} {game['payoffs'][name]:g}" for name in "RSTP")
    return "the mode's payoffs" if "mode" in game else UNSTATED


def _rules(game: Mapping[str, Any]) -> Iterator[str]:
    wordings = {
        "mode": "{} mode",
        "continuation": "δ {:g}",
        "rounds": "ends after round {:,}",
        "noise": "noise {:g}",
    }
    return (wording.format(game[name]) for name, wording in wordings.items() if name in game)
