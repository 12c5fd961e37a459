"""Requests packed into a few byte strings, for the kernels to replay.

Most matches are two strings of letters, and are packed as they are, each followed by END. Any
other is spelled out as numbers, and leaves only SPELLED in their place.
"""

import struct
from array import array
from collections.abc import Sequence
from math import isnan, nan
from typing import Any, NamedTuple

import numpy as np

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.repeated.dilemma.rules import CONTEXT, DilemmaRules, rules_of
from nextmove.repeated.dilemma.state import MOVE_OF_LETTER
from nextmove.repeated.matches import SIDES, automated_flags, rounds_played, sides_of
from nextmove.repeated.memory.encoding import decode_memory
from nextmove.repeated.requests import LETTERS, NO_GAME, Context, Match, PlayerRequest
from nextmove.validation.choices import not_one_of

END, SPELLED = "|", "#"
MOVES = {**MOVE_OF_LETTER, **{letter.lower(): move for letter, move in MOVE_OF_LETTER.items()}}

_HEADER_FIELDS = ("earlier", "matches_played", "remembered", "seed")
HEADER = np.dtype([(name, "i8") for name in _HEADER_FIELDS])
"""A request's counts, -1 where absent; whether it has a memory; and its seed."""
CONDITION_COUNT = len(DilemmaRules._fields) + len(CONTEXT)

_pack_header = struct.Struct(f"{len(_HEADER_FIELDS)}q").pack
_pack_conditions = struct.Struct(f"{CONDITION_COUNT}d").pack
_MOVE_OR_NULL: dict[Any, float] = {**MOVES, None: MOVES["?"]}
_NO_CONTEXT = (nan,) * len(CONTEXT)
_IN_NUMBERS = (SPELLED + END).encode()
_STRAY = 1
_OUTLINE = bytes(byte if chr(byte) == END else chr(byte) not in LETTERS for byte in range(256))
"""Leaves each END, and turns a letter into 0 and any other byte into _STRAY."""


class PackedRequests(NamedTuple):
    """The arguments of the replay kernels."""

    headers: bytes
    conditions: bytes
    players: bytes
    partners: bytes
    numbers: bytes
    memories: bytes


def conditions_of(rules: DilemmaRules, context: Context | None = None) -> bytes:
    """One CONDITIONS."""
    if context is None:
        return _pack_conditions(*rules, *_NO_CONTEXT)
    if context.accumulated_payoff is not None and isnan(rules.R):
        raise InvalidInputError(
            "is in the units of the payoffs, so it needs `game.payoffs` or `game.mode`",
            "context.accumulated_payoff",
        )
    stated = context.stated()
    return _pack_conditions(*rules, *[stated.get(name, nan) for name in CONTEXT])


def pack_requests(requests: Sequence[PlayerRequest], conditions: bytes) -> PackedRequests:
    """`conditions` holds one CONDITIONS for each request."""
    headers: list[bytes] = []
    memories = []
    matches: list[Match] = []
    for request in requests:
        earlier, memory, played = request.earlier, request.memory, request.matches_played
        if memory is not None:
            try:
                memories.append(decode_memory(memory))
            except InvalidInputError as error:
                raise error.of_item(len(headers)) from None
        count, played = -1 if earlier is None else len(earlier), -1 if played is None else played
        headers.append(_pack_header(count, played, memory is not None, request.seed or 0))
        matches += earlier or ()
        matches.append(request.history)
    moves = _as_letters(matches) or _match_by_match(requests)
    return PackedRequests(b"".join(headers), conditions, *moves, b"".join(memories))


def _as_letters(matches: list[Any]) -> tuple[bytes, bytes, bytes] | None:
    """If each match is just two strings of letters, of one length."""
    plain = [m for m in matches if m.player_realized is m.automated is None and m.game is NO_GAME]
    try:
        players = (END.join([match.player for match in plain]) + END).encode()
        partners = (END.join([match.partner for match in plain]) + END).encode()
    except TypeError, UnicodeError:
        return None
    outline = players.translate(_OUTLINE)
    if len(plain) == len(matches) == outline.count(ord(END)) and _STRAY not in outline:
        _check_total(len(players) - len(matches))
        if outline == partners.translate(_OUTLINE):
            return players, partners, b""
    return None


def _match_by_match(requests: Sequence[PlayerRequest]) -> tuple[bytes, bytes, bytes]:
    players, partners, numbers, rounds = bytearray(), bytearray(), array("d"), 0
    for index, request in enumerate(requests):
        matches = [*(request.earlier or ()), request.history]
        most = rounds + limits.REQUEST_ROUNDS
        for position, match in enumerate(matches):
            if letters := _as_letters([match]):
                rounds += len(letters[0]) - 1
            else:
                field = f"earlier[{position}]" if position < len(matches) - 1 else "history"
                try:
                    rounds += _spell_out(match, field, most - rounds, numbers)
                except InvalidInputError as error:
                    raise error.of_item(index) from None
            players += letters[0] if letters else _IN_NUMBERS
            partners += letters[1] if letters else _IN_NUMBERS
        _check_total(rounds)
    return bytes(players), bytes(partners), numbers.tobytes()


def _check_total(rounds: int) -> None:
    if rounds > limits.BATCH_ROUNDS:
        raise TooLargeError(f"a batch may hold {limits.BATCH_ROUNDS:,} rounds in all")


def _spell_out(match: Match, field: str, most_rounds: int, numbers: array) -> int:
    """Append the match's length, its conditions, and four columns with an entry a round."""
    played = rounds_played(match, field, most_rounds)
    automated = automated_flags(match, field, played)
    numbers.append(played)
    numbers.frombytes(conditions_of(rules_of(match.game, f"{field}.game")))
    sides = sides_of(match)
    for side in SIDES:
        numbers.extend(moves_as_numbers(sides.get(side, "?" * played), f"{field}.{side}"))
    numbers.extend(list(automated))
    return played


def moves_as_numbers(moves: Sequence[Any], field: str) -> list[float]:
    """Letters as the kernels take them. Only a partner's moves may be shares of neighbours."""
    numbers = [_MOVE_OR_NULL.get(move, move) for move in moves]
    takes_shares = field.endswith("partner")
    for index, move in enumerate(() if isinstance(moves, str) else moves):
        if move in _MOVE_OR_NULL:
            continue
        if isinstance(move, str) or not takes_shares:
            message = not_one_of(move, list("CDX?"), "moves")
            raise InvalidInputError(
                f"{message} (other labels need a game that has them)", f"{field}[{index}]"
            )
        if not 0 <= move <= 1:
            raise InvalidInputError("is a share, so it should be from 0 to 1", f"{field}[{index}]")
    return numbers
