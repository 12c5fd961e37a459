"""Sorting a request's matches by the game that each was played in."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from typing import Any, NamedTuple

from nextmove.repeated.dilemma.packing import MOVES
from nextmove.repeated.matches import SIDES
from nextmove.repeated.matrix.seat import MATRIX_FIELDS, Seat, is_dilemma, resolve_game
from nextmove.repeated.memory.parts import Memory, has_one_part
from nextmove.repeated.routing.budget import Budget
from nextmove.repeated.schema import is_matrix_profile

_NOT_PLAIN = MATRIX_FIELDS | {"role", "matching"}


class Kind(Enum):
    DILEMMA = auto()
    """In any spelling. So is a game with a `mode`, or with no payoffs at all."""
    OTHER_PAYOFFS = auto()
    """R, S, T and P that are no dilemma's."""
    MATRIX = auto()


class Past(NamedTuple):
    """A finished match."""

    position: int
    match: Mapping[str, Any]
    seat: Seat | None
    kind: Kind


@dataclass(slots=True)
class Case:
    """A request, with the game of each match worked out."""

    request: Any
    seat: Seat | None
    kind: Kind
    inherits_game: bool
    """Whether the request has no game, and its latest match's has decided."""
    earlier: list[Past]
    memory: Memory


def is_plain_dilemma(request: Any) -> bool:
    """Whether it is all dilemmas in C and D, as most are. Then there is nothing to sort."""
    if "game" in request and not _is_plain_game(request["game"]):
        return False
    if "memory" in request and not has_one_part(request["memory"]):
        return False
    if "profile" in request and is_matrix_profile(request["profile"]):
        return False
    earlier = request.get("earlier")
    if earlier and "game" in chain.from_iterable(earlier):
        return all(_is_plain_game(match.get("game", {})) for match in earlier)
    return True


def case_of(request: Any, budget: Budget) -> Case:
    """Raises for a game that makes no sense, or for more work than one request may ask."""
    budget.begin_request()
    matches = request.get("earlier", ())
    stated = {
        position: budget.add_game(resolve_game(match["game"], f"earlier[{position}].game"))
        for position, match in enumerate(matches)
        if match.get("game")
    }
    inherits_game = not request.get("game") and bool(stated)
    seat = (
        stated[max(stated)]
        if inherits_game
        else budget.add_game(resolve_game(request.get("game", {})))
    )
    earlier = []
    for position, match in enumerate(matches):
        has_no_game = inherits_game and _is_in_letters(match)
        played_in = stated.get(position, None if has_no_game else seat)
        earlier.append(Past(position, match, played_in, _kind_of(played_in)))
        budget.add_match(match, played_in, "earlier")
    budget.add_match(request.get("history", {}), seat, "history")
    return Case(
        request, seat, _kind_of(seat), inherits_game, earlier, Memory.parse(request.get("memory"))
    )


def _kind_of(seat: Seat | None) -> Kind:
    if seat is None or seat.cooperation or "mode" in seat.stated:
        return Kind.DILEMMA
    return Kind.OTHER_PAYOFFS if "payoffs" in seat.stated else Kind.MATRIX


def _is_plain_game(game: Any) -> bool:
    return _NOT_PLAIN.isdisjoint(game) and ("payoffs" not in game or is_dilemma(game["payoffs"]))


def _is_in_letters(match: Mapping[str, Any]) -> bool:
    moves = chain.from_iterable(match.get(side, ()) for side in SIDES)
    return all(move in MOVES or move is None or isinstance(move, float) for move in moves)
