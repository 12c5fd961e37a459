"""The checks that a match must pass in any game."""

from collections.abc import Mapping
from typing import Any

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError

SIDES = ("player", "partner", "player_realized")


def rounds_played(match: Mapping[str, Any], field: str, most: int) -> int:
    """The number of moves that each side has. `most` is what is left of the request's limit."""
    sides = [side for side in SIDES if side in match]
    played = len(match[sides[0]]) if sides else 0
    if played > most:
        raise too_many_rounds(field)
    for side in sides:
        if len(match[side]) != played:
            message = f"has {len(match[side])} moves, but the other side has {played}"
            remedy = (
                "write ? for a missing one"
                if isinstance(match[side], str)
                else "write null for a missing one"
            )
            raise InvalidInputError(f"{message}; {remedy}", f"{field}.{side}")
    return played


def automated_flags(match: Mapping[str, Any], field: str, played: int) -> bytes:
    """1 for each round in which a time-out or a stand-in moved, and 0 for the others."""
    flags = bytearray(played)
    for number in match.get("automated", ()):
        if number > played:
            message = f"names round {number}, but the match has {played}"
            raise InvalidInputError(message, f"{field}.automated")
        flags[number - 1] = 1
    return bytes(flags)


def in_character[RequestT: Mapping[str, Any]](request: RequestT) -> RequestT:
    """A stand-in owns its moves. Rounds past the match stay listed, to be refused as usual."""
    history = request.get("history", {})
    if not request.get("stand_in") or "automated" not in history:
        return request
    played = len(history.get("player", ""))
    unplayed = [number for number in history["automated"] if number > played]
    owned: Any = {**request, "history": history | {"automated": unplayed}}
    return owned


def too_many_rounds(field: str) -> TooLargeError:
    """The error for the match that takes a request past its limit."""
    message = f"a request may hold {limits.REQUEST_ROUNDS:,} rounds"
    return TooLargeError(f"{message}: send `memory` for older matches", field)


def match_is_over() -> InvalidInputError:
    """The error for a `history` that has no next move."""
    message = "has reached `game.rounds`, so that match is over: move it to `earlier`"
    return InvalidInputError(message, "history")


def moves_beside_profile(request: Mapping[str, Any]) -> InvalidInputError | None:
    """The error, if any, for a request that gives both a `profile` and what it stands for."""
    for field in ("history", "earlier", "memory", "matches_played"):
        if field in request:
            return InvalidInputError(f"stands for the player's moves: drop `{field}`", "profile")
    return None


def endless_match() -> InvalidInputError:
    """The error for a bot that is asked to plan with a continuation of 1."""
    message = "must be below 1: a match that never ends has no total. Or give `game.rounds`"
    return InvalidInputError(message, "game.continuation")
