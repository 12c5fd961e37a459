"""Taking the latest move off a request, so that the model can be tested on it."""

from collections.abc import Container
from typing import Any, NamedTuple

from nextmove.repeated.matches import SIDES
from nextmove.repeated.schema import MoveRequest


class Hindsight(NamedTuple):
    """A move that was really made, and what was predicted for it."""

    p_cooperate: float
    baseline: float
    """The memory-one table's probability."""
    cooperated: bool


def roll_back(request: MoveRequest, inputs: Container[str]) -> tuple[MoveRequest, bool] | None:
    """The request as it stood a round ago, and whether the player then cooperated.

    None if the player did not choose that move, or if the model reads a part of `context`: that
    already reflects the move, and what it was before is not known.
    """
    history: Any = request.get("history", {})
    moves = history.get("player")
    automated = history.get("automated", [])
    if not moves or moves[-1] not in tuple("CDcd") or len(moves) in automated:
        return None
    if not request.get("monitor", True):
        return None
    if any(f"context.{name}" in inputs for name in request.get("context", ())):
        return None
    before = history | {side: history[side][:-1] for side in SIDES if side in history}
    return request | {"history": before}, moves[-1] in "Cc"
