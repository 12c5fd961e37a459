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
from nextmove.repeated.memory.encoding import decode_memory
from nextmove.repeated.schema import PlayerRequest

END, SPELLED = "|", "#"
MOVES = {**MOVE_OF_LETTER, **{letter.lower(): move for letter, move in MOVE_OF_LETTER.items()}}

_HEADER_FIELDS = ("earlier", "matches_played", "remembered", "seed")
HEADER = np.dtype([(name, "i8") for name in _HEADER_FIELDS])
"""A request's counts, -1 where absent; whether it has a memory; and its seed."""
CONDITION_COUNT = len(DilemmaRules._fields) + len(CONTEXT)

_pack_header = struct.Struct(f"{len(_HEADER_FIELDS)}q").pack
_pack_conditions = struct.Struct(f"{CONDITION_COUNT}d").pack
_NO_CONTEXT = (nan,) * len(CONTEXT)
_NO_MATCH = {"player": "", "partner": ""}
_SIDES = ("player", "partner", "player_realized")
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


def too_many_rounds(field: str) -> TooLargeError:
    message = f"a request may hold {limits.REQUEST_ROUNDS:,} rounds"
    return TooLargeError(f"{message}: send `memory` for older matches", field)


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
    sides = [side for side in _SIDES if side in match]
    played = len(match[sides[0]]) if sides else 0
    if played > most_rounds:
        raise too_many_rounds(field)
    for side in sides:
        if len(match[side]) != played:
            message = f"has {len(match[side])} moves, but the other side has {played}"
            raise InvalidInputError(f"{message}; write ? for a missing one", f"{field}.{side}")
    automated = [0.0] * played
    for number in match.get("automated", ()):
        if number > played:
            message = f"names round {number}, but the match has {played}"
            raise InvalidInputError(message, f"{field}.automated")
        automated[number - 1] = 1.0
    numbers.append(played)
    numbers.frombytes(conditions_of(rules_of(match.get("game", {}), f"{field}.game")))
    for side in _SIDES:
        numbers.extend([MOVES.get(move, move) for move in match.get(side, "?" * played)])
    numbers.extend(automated)
    return played
