"""The checks that a match must pass in any game."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.repeated.requests import LETTERS, Match, PlayerRequest

SIDES = ("player", "partner", "player_realized")


def sides_of(match: Match) -> dict[str, Sequence[Any]]:
    """The moves of each of SIDES that the match has."""
    return {side: moves for side in SIDES if (moves := getattr(match, side)) is not None}


def rounds_played(match: Match, field: str, most: int) -> int:
    """The number of moves that each side has. `most` is what is left of the request's limit."""
    sides = sides_of(match)
    played = len(next(iter(sides.values()), ()))
    if played > most:
        raise too_many_rounds(field)
    for side, moves in sides.items():
        if isinstance(moves, str) and (rest := moves.lstrip(LETTERS)):
            found = f"has {rest[0]!r} at position {len(moves) - len(rest) + 1}"
            message = f"{found}, and may hold only C, D, X, ?: other moves go in a list"
            raise InvalidInputError(message, f"{field}.{side}")
        if len(moves) != played:
            message = f"has {len(moves)} moves, but the other side has {played}"
            remedy = f"write {'?' if isinstance(moves, str) else 'null'} for a missing one"
            raise InvalidInputError(f"{message}; {remedy}", f"{field}.{side}")
    return played


def automated_flags(match: Match, field: str, played: int) -> bytes:
    """1 for each round in which a time-out or a stand-in moved, and 0 for the others."""
    flags = bytearray(played)
    for number in match.automated or ():
        if number > played:
            message = f"names round {number}, but the match has {played}"
            raise InvalidInputError(message, f"{field}.automated")
        flags[number - 1] = 1
    return bytes(flags)


def in_character[RequestT: PlayerRequest](request: RequestT) -> RequestT:
    """A stand-in owns its moves. Rounds past the match stay listed, to be refused as usual."""
    history = request.history
    if not request.stand_in or not history.automated:
        return request
    unplayed = [number for number in history.automated if number > len(history.player or "")]
    return structs.replace(request, history=structs.replace(history, automated=unplayed))


def too_many_rounds(field: str) -> TooLargeError:
    """The error for the match that takes a request past its limit."""
    message = f"a request may hold {limits.REQUEST_ROUNDS:,} rounds"
    return TooLargeError(f"{message}: send `memory` for older matches", field)


def match_is_over() -> InvalidInputError:
    """The error for a `history` that has no next move."""
    message = "has reached `game.rounds`, so that match is over: move it to `earlier`"
    return InvalidInputError(message, "history")


def moves_beside_profile(request: PlayerRequest) -> InvalidInputError | None:
    """The error, if any, for a request that gives both a `profile` and what it stands for."""
    for field in ("history", "earlier", "memory", "matches_played"):
        if field in request.stated():
            return InvalidInputError(f"stands for the player's moves: drop `{field}`", "profile")
    return None


def endless_match() -> InvalidInputError:
    """The error for a bot that is asked to plan with a continuation of 1."""
    message = "must be below 1: a match that never ends has no total. Or give `game.rounds`"
    return InvalidInputError(message, "game.continuation")
