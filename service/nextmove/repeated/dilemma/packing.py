"""Requests packed into a few byte strings, for the kernels to replay.

Most matches are two strings of letters, and are packed as they are, each followed by END. Any
other is spelled out as numbers, and leaves only SPELLED in their place.
"""

import struct
from array import array
from collections.abc import Sequence
from contextlib import suppress
from math import nan
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from nextmove import limits
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.repeated.dilemma.rules import CONTEXT, DilemmaRules, rules_of
from nextmove.repeated.dilemma.state import MOVE_OF_LETTER
from nextmove.repeated.matches import SIDES, automated_flags, rounds_played
from nextmove.repeated.memory.encoding import decode_memory
from nextmove.repeated.schema import PlayerRequest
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
_NO_MATCH = {"player": "", "partner": ""}
_player, _partner = itemgetter("player"), itemgetter("partner")
_ONLY_ENDS = bytes(byte if byte == ord(END) else 0 for byte in range(256))


class PackedRequests(NamedTuple):
    """The arguments of the replay kernels."""

    headers: bytes
    conditions: bytes
    players: bytes
    partners: bytes
    numbers: bytes
    memories: bytes


def conditions_of(rules: DilemmaRules, context: Any = None) -> bytes:
    """One CONDITIONS."""
    if not context:
        return _pack_conditions(*rules, *_NO_CONTEXT)
    if "accumulated_payoff" in context and rules.R != rules.R:
        raise InvalidInputError(
            "is in the units of the payoffs, so it needs `game.payoffs` or `game.mode`",
            "context.accumulated_payoff",
        )
    return _pack_conditions(*rules, *[context.get(name, nan) for name in CONTEXT])


def pack_requests(requests: Sequence[PlayerRequest], conditions: bytes) -> PackedRequests:
    """`conditions` holds one CONDITIONS for each request."""
    headers: list[bytes] = []
    memories = []
    matches: list[Any] = []
    for request in requests:
        earlier, remembered = request.get("earlier"), "memory" in request
        if remembered:
            try:
                memories.append(decode_memory(request["memory"]))
            except InvalidInputError as error:
                raise error.of_item(len(headers)) from None
        count = -1 if earlier is None else len(earlier)
        played, seed = request.get("matches_played", -1), request.get("seed", 0)
        headers.append(_pack_header(count, played, remembered, seed))
        matches += earlier or ()
        matches.append(request.get("history", _NO_MATCH))
    moves = _as_letters(matches) or _match_by_match(requests)
    return PackedRequests(b"".join(headers), conditions, *moves, b"".join(memories))


def _as_letters(matches: list[Any]) -> tuple[bytes, bytes, bytes] | None:
    """If each match is just two strings of one length. No line of Python runs for each."""
    if sum(map(len, matches)) == 2 * len(matches):
        with suppress(KeyError, TypeError):
            players = (END.join(map(_player, matches)) + END).encode()
            partners = (END.join(map(_partner, matches)) + END).encode()
            if players.translate(_ONLY_ENDS) == partners.translate(_ONLY_ENDS):
                _check_total(len(players) - len(matches))
                return players, partners, b""
    return None


def _match_by_match(requests: Sequence[PlayerRequest]) -> tuple[bytes, bytes, bytes]:
    letters: list[Any] = []
    numbers, rounds = array("d"), 0
    for index, request in enumerate(requests):
        matches: list[Any] = [*request.get("earlier", ()), request.get("history", _NO_MATCH)]
        most = rounds + limits.REQUEST_ROUNDS
        for position, match in enumerate(matches):
            player, partner = match.get("player"), match.get("partner")
            plain = len(match) == 2 and type(player) is type(partner) is str
            if plain and len(player) == len(partner):
                letters.append((player, partner))
                rounds += len(player)
                continue
            field = f"earlier[{position}]" if position < len(matches) - 1 else "history"
            try:
                rounds += _spell_out(match, field, most - rounds, numbers)
            except InvalidInputError as error:
                raise error.of_item(index) from None
            letters.append((SPELLED, SPELLED))
        _check_total(rounds)
    players, partners = ((END.join(side) + END).encode() for side in zip(*letters, strict=True))
    return players, partners, numbers.tobytes()


def _check_total(rounds: int) -> None:
    if rounds > limits.BATCH_ROUNDS:
        raise TooLargeError(f"a batch may hold {limits.BATCH_ROUNDS:,} rounds in all")


def _spell_out(match: Any, field: str, most_rounds: int, numbers: array) -> int:
    """Append the match's length, its conditions, and four columns with an entry a round."""
    played = rounds_played(match, field, most_rounds)
    automated = automated_flags(match, field, played)
    numbers.append(played)
    numbers.frombytes(conditions_of(rules_of(match.get("game", {}), f"{field}.game")))
    for side in SIDES:
        numbers.extend(moves_as_numbers(match.get(side, "?" * played), f"{field}.{side}"))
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
