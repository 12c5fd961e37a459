"""From a request's match, written in labels, to the bytes that the kernels replay."""

from math import inf

from nextmove import limits
from nextmove.errors import InvalidInputError
from nextmove.repeated.dilemma.packing import moves_as_numbers
from nextmove.repeated.matches import automated_flags, rounds_played
from nextmove.repeated.matrix.counts import UNSEEN
from nextmove.repeated.matrix.replay import PlayedMatch
from nextmove.repeated.matrix.seat import Seat
from nextmove.repeated.requests import Match
from nextmove.validation.choices import not_one_of


def played_match(match: Match, seat: Seat, field: str) -> PlayedMatch:
    """Raises for sides of different lengths, or for a move that the game does not have."""
    played = rounds_played(match, field, limits.REQUEST_ROUNDS)
    if match.player_realized is not None:
        actions_of(match, "player_realized", seat, field, played)
    automated = automated_flags(match, field, played) if match.automated else b""
    own = actions_of(match, "player", seat, field, played)
    return on_seat(seat, own, actions_of(match, "partner", seat, field, played), automated)


def on_seat(seat: Seat, own: bytes, partner: bytes, automated: bytes = b"") -> PlayedMatch:
    """These moves, in the game and under the conditions of `seat`."""
    is_random, last_round = seat.rules.matching == "random", seat.rules.rounds or inf
    return PlayedMatch(seat.table, own, partner, automated, is_random, float(last_round))


def actions_of(match: Match, side: str, seat: Seat, field: str, played: int) -> bytes:
    """One side's moves as the indices of their actions."""
    if (moves := getattr(match, side)) is None:
        return bytes([UNSEEN]) * played
    actions = seat.actions_by_move[side == "partner"]
    try:
        return bytes(map(actions.__getitem__, moves))
    except KeyError:
        if seat.rules.payoffs:  # a share of neighbours counts as the majority's move
            numbers = moves_as_numbers(moves, f"{field}.{side}")
            return bytes(UNSEEN if number < 0 else int(number < 0.5) for number in numbers)
        index = next(index for index, move in enumerate(moves) if move not in actions)
        labels = seat.partner_labels if side == "partner" else seat.labels
        message = not_one_of(moves[index], labels, "moves")
        raise InvalidInputError(message, f"{field}.{side}[{index}]") from None
