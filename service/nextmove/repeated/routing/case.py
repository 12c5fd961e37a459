"""Sorting a request's matches by the game that each was played in."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from nextmove.repeated.dilemma.packing import MOVES
from nextmove.repeated.matches import sides_of
from nextmove.repeated.matrix.seat import Seat, resolve_game
from nextmove.repeated.memory.parts import Memory, has_one_part
from nextmove.repeated.requests import NO_GAME, Game, Match, PlayerRequest, is_dilemma
from nextmove.repeated.routing.budget import Budget
from nextmove.repeated.schema import is_matrix_profile


class Kind(Enum):
    DILEMMA = auto()
    """In any spelling. So is a game with a `mode`, or with no payoffs at all."""
    OTHER_PAYOFFS = auto()
    """R, S, T and P that are no dilemma's."""
    MATRIX = auto()


class Past(NamedTuple):
    """A finished match."""

    position: int
    match: Match
    seat: Seat | None
    kind: Kind


@dataclass(slots=True)
class Case:
    """A request, with the game of each match worked out."""

    request: PlayerRequest
    seat: Seat | None
    kind: Kind
    inherits_game: bool
    """Whether the request has no game, and its latest match's has decided."""
    earlier: list[Past]
    memory: Memory


def is_plain_dilemma(request: PlayerRequest) -> bool:
    """Whether it is all dilemmas in C and D, as most are. Then there is nothing to sort."""
    if not _is_plain_game(request.game) or (request.profile and is_matrix_profile(request.profile)):
        return False
    if request.memory and not has_one_part(request.memory):
        return False
    for match in request.earlier or ():
        if match.game is not NO_GAME and not _is_plain_game(match.game):
            return False
    return True


def case_of(request: PlayerRequest, budget: Budget) -> Case:
    """Raises for a game that makes no sense, or for more work than one request may ask."""
    budget.begin_request()
    matches = request.earlier or ()
    stated = {
        position: budget.add_game(resolve_game(match.game, f"earlier[{position}].game"))
        for position, match in enumerate(matches)
        if match.game != NO_GAME
    }
    inherits_game = bool(stated) and request.game == NO_GAME
    seat = stated[max(stated)] if inherits_game else budget.add_game(resolve_game(request.game))
    earlier = []
    for position, match in enumerate(matches):
        has_no_game = inherits_game and _is_in_letters(match)
        played_in = stated.get(position, None if has_no_game else seat)
        earlier.append(Past(position, match, played_in, _kind_of(played_in)))
        budget.add_match(match, played_in, "earlier")
    budget.add_match(request.history, seat, "history")
    return Case(request, seat, _kind_of(seat), inherits_game, earlier, Memory.parse(request.memory))


def _kind_of(seat: Seat | None) -> Kind:
    if seat is None or seat.cooperation or seat.rules.mode:
        return Kind.DILEMMA
    return Kind.OTHER_PAYOFFS if seat.rules.payoffs else Kind.MATRIX


def _is_plain_game(game: Game) -> bool:
    if game.role or game.matching or game.has_matrix:
        return False
    return game.payoffs is None or is_dilemma(game.payoffs)


def _is_in_letters(match: Match) -> bool:
    moves = chain.from_iterable(sides_of(match).values())
    return all(move in MOVES or move is None or isinstance(move, float) for move in moves)
