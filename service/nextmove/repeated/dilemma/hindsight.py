"""Taking the latest move off a request, so that the model can be tested on it."""

from collections.abc import Container
from typing import NamedTuple

from msgspec import structs

from nextmove.repeated.matches import sides_of
from nextmove.repeated.requests import PlayerRequest


class Hindsight(NamedTuple):
    """A move that was really made, and what was predicted for it."""

    p_cooperate: float
    baseline: float
    """The memory-one table's probability."""
    cooperated: bool


def roll_back(request: PlayerRequest, inputs: Container[str]) -> tuple[PlayerRequest, bool] | None:
    """The request as it stood a round ago, and whether the player then cooperated.

    None if the player did not choose that move, or if the model reads a part of `context`: that
    already reflects the move, and what it was before is not known.
    """
    history, moves = request.history, request.history.player
    if not moves or moves[-1] not in tuple("CDcd") or len(moves) in (history.automated or ()):
        return None
    if not request.monitor:
        return None
    if request.context and any(f"context.{name}" in inputs for name in request.context.stated()):
        return None
    before = {side: played[:-1] for side, played in sides_of(history).items()}
    cooperated = moves[-1] in ("C", "c")
    return structs.replace(request, history=structs.replace(history, **before)), cooperated
