"""A request's `game`, in words."""

import hashlib
from collections.abc import Iterator
from typing import Any

from msgspec import convert

from nextmove.games.matrix_game import MatrixGame
from nextmove.games.named import NAMED_GAMES
from nextmove.games.requests import game_of
from nextmove.repeated.requests import Game

_MOST_CELLS = 16
_MOST_LABELS = 5
_RULES = {
    "mode": "{} mode",
    "continuation": "δ {:g}",
    "rounds": "ends after round {:,}",
    "noise": "noise {:g}",
    "matching": "{} partners",
}


def describe_game(game: dict[str, Any]) -> str:
    """Such as "R 3, S 0, T 5, P 1; δ 0.75"."""
    rules = [wording.format(game[name]) for name, wording in _RULES.items() if name in game]
    return "; ".join([_payoffs(game), *rules])


def _payoffs(game: Any) -> str:
    if "payoffs" in game:
        return ", ".join(f"{name} {game['payoffs'][name]:g}" for name in "RSTP")
    if "name" in game:
        return NAMED_GAMES[game["name"]].title
    if "row_payoffs" in game or "nfg" in game:
        return ", ".join(_matrix(game_of(convert(game, Game))))
    return "the mode's payoffs" if "mode" in game else "payoffs not stated"


def _matrix(game: MatrixGame) -> Iterator[str]:
    """A game that is too large to write out is told from others by a digest of its payoffs."""
    rows, columns = game.shape
    labels = game.row_actions or []
    actions = "/".join([*labels[:_MOST_LABELS], *["…"] * (len(labels) > _MOST_LABELS)])
    yield f"{rows} by {columns}" + (f" ({actions})" if any(labels) else "")
    if rows * columns > _MOST_CELLS:
        yield f"payoffs #{hashlib.sha256(game.payoffs.tobytes()).hexdigest()[:6]}"
        return
    for role, payoffs in zip(("row", "column"), game.payoffs.tolist(), strict=True):
        yield f"{role} gets " + " | ".join(" ".join(f"{p:g}" for p in row) for row in payoffs)
