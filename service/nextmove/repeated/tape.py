"""Requests packed into a few byte strings, and the kernel that replays them.

Most matches are two strings of letters, and go on the tape as they are: the player's, the
partner's, then END. Any other is spelled out as numbers, and leaves only SPELLED and END.
"""

import struct
from array import array
from collections.abc import Sequence
from math import nan
from typing import Any, NamedTuple

import numpy as np

from nextmove import limits
from nextmove.compiling import compiled
from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.repeated.game import CONDITIONS, CONTEXT, Rules, rules_of
from nextmove.repeated.memory import decode_memory
from nextmove.repeated.schema import EarlierMatch, PlayerRequest
from nextmove.repeated.state import (
    BLANK_MATCH,
    BLANK_RECORD,
    MOVE_OF_LETTER,
    RECORD,
    UNKNOWN,
    finish_match,
    observe,
)

_HEADER_FIELDS = ("letters", "numbers", "memory", "earlier", "matches_played", "seed")
HEADER = np.dtype([(name, "i8") for name in _HEADER_FIELDS])
"""Where a request starts in each part of the tape, and its counts. Absent is -1."""

_CONDITION_COUNT = len(Rules._fields) + len(CONTEXT)
_pack_header = struct.Struct(f"{len(_HEADER_FIELDS)}q").pack
_pack_conditions = struct.Struct(f"{_CONDITION_COUNT}d").pack
_NO_CONTEXT = (nan,) * len(CONTEXT)
_NO_RULES = np.full(_CONDITION_COUNT, nan).view(CONDITIONS)
_NO_MATCH: EarlierMatch = {"player": "", "partner": ""}
_END, _SPELLED = b"|#"
_MOVES = {**MOVE_OF_LETTER, **{letter.lower(): move for letter, move in MOVE_OF_LETTER.items()}}
_MOVE_OF_BYTE = np.array([_MOVES.get(chr(byte), UNKNOWN) for byte in range(256)])


class Tape(NamedTuple):
    headers: bytes
    conditions: bytes
    letters: bytes
    numbers: bytes
    memories: bytes
    spelled_out: list[bool]
    """For each request, whether any of its matches is."""

    @property
    def parts(self) -> tuple[bytes, ...]:
        """What the kernels take."""
        return self[:-1]


def record_tape(requests: Sequence[PlayerRequest], rules: Sequence[Rules]) -> Tape:
    """Pack `requests`, each under its rules, and refuse any that contradicts itself."""
    headers, conditions = [], []
    memories: list[bytes] = []
    letters: list[str] = []
    numbers = array("d")
    position = total_rounds = 0
    for index, request in enumerate(requests):
        try:
            earlier = request.get("earlier")
            headers.append(
                _pack_header(
                    position,
                    len(numbers),
                    len(memories) if "memory" in request else -1,
                    -1 if earlier is None else len(earlier),
                    request.get("matches_played", -1),
                    request.get("seed", 0),
                )
            )
            if "memory" in request:
                memories.append(decode_memory(request["memory"]))
            context = _context(request, rules[index]) if "context" in request else _NO_CONTEXT
            conditions.append(_pack_conditions(*rules[index], *context))
            matches = [*(earlier or ()), request.get("history", _NO_MATCH)]
            text, rounds = _write_matches(matches, numbers, rules[index].rounds)
            total_rounds += rounds
            if total_rounds > limits.BATCH_ROUNDS:
                raise TooLargeError(f"a batch may hold {limits.BATCH_ROUNDS:,} rounds in all")
        except InvalidInputError as error:
            error.item = index
            raise
        letters.append(text)
        position += len(text)
    return Tape(
        b"".join(headers),
        b"".join(conditions),
        "".join(letters).encode(),
        numbers.tobytes(),
        b"".join(memories),
        ["#" in text for text in letters],
    )


def _context(request: PlayerRequest, rules: Rules) -> list[Any]:
    context = request["context"]
    if "accumulated_payoff" in context and rules.R != rules.R:
        raise InvalidInputError(
            "is in the units of the payoffs, so it needs `game.payoffs` or `game.mode`",
            "context.accumulated_payoff",
        )
    return [context.get(name, nan) for name in CONTEXT]


def _write_matches(matches: list[Any], numbers: array, last_round: float) -> tuple[str, int]:
    """The letters of `matches`, of which the last is in progress, and their number of rounds."""
    parts = []
    rounds = played = 0
    for match in matches:
        player, partner = match.get("player"), match.get("partner")
        if len(match) == 2 and type(player) is type(partner) is str and len(player) == len(partner):
            played = len(player)
            parts.append(f"{player}{partner}|")
        else:
            field = f"earlier[{len(parts)}]" if len(parts) < len(matches) - 1 else "history"
            played = _spell_out(match, field, numbers)
            parts.append("#|")
        rounds += played
        if rounds > limits.REQUEST_ROUNDS:
            _refuse_rounds("earlier" if len(parts) < len(matches) else "history")
    if played >= last_round:
        raise InvalidInputError(
            f"has {played} rounds, so a match of {last_round:.0f} is over: move it to `earlier`",
            "history",
        )
    return "".join(parts), rounds


def _refuse_rounds(field: str) -> None:
    raise TooLargeError(
        f"a request may hold {limits.REQUEST_ROUNDS:,} rounds: send `memory` for older matches",
        field,
    )


def _spell_out(match: Any, field: str, numbers: array) -> int:
    """Append the match's length, its conditions, and four columns with an entry a round."""
    sides = [side for side in ("player", "partner", "player_realized") if side in match]
    played = len(match[sides[0]]) if sides else 0
    if played > limits.REQUEST_ROUNDS:
        _refuse_rounds(field)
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
    numbers.extend((played, *rules_of(match.get("game", {}), f"{field}.game"), *_NO_CONTEXT))
    for side in ("player", "partner", "player_realized"):
        numbers.extend([_MOVES.get(move, move) for move in match.get(side, "?" * played)])
    numbers.extend(automated)
    return played


@compiled
def open_tape(headers: bytes, conditions: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Each request's HEADER and CONDITIONS."""
    return np.frombuffer(headers, HEADER), np.frombuffer(conditions, CONDITIONS)


@compiled
def replay(
    header: np.record,
    letters: bytes,
    numbers: bytes,
    memories: bytes,
    records: np.ndarray,
    matches: np.ndarray,
) -> bool:
    """Replay one request, and say whether `matches_played` is at least the matches given.

    Leaves the player's present state in `records[0]` and `matches[0]`, and their record as it was
    before the match in progress in `records[1]`.
    """
    remembered = header.memory >= 0
    records[0] = np.frombuffer(memories, RECORD)[header.memory] if remembered else BLANK_RECORD[0]
    record, match = records[0], matches[0]
    values = np.frombuffer(numbers, np.float64)
    letter, number = header.letters, header.numbers
    for _ in range(max(header.earlier, 0)):
        matches[0] = BLANK_MATCH[0]
        if letters[letter] == _SPELLED:
            rules = np.frombuffer(values[number + 1 : number + 1 + _CONDITION_COUNT], CONDITIONS)[0]
            letter, number = letter + 2, _replay_numbers(record, match, values, number)
            finish_match(record, match, rules)
        else:
            letter = _replay_letters(record, match, letters, letter)
            finish_match(record, match, _NO_RULES[0])
    consistent = header.matches_played < 0 or header.matches_played >= record.experience
    record.experience = max(record.experience, header.matches_played)
    if header.earlier >= 0 or header.matches_played >= 0:
        record.past_known = 1
    records[1] = records[0]
    matches[0] = BLANK_MATCH[0]
    if letters[letter] == _SPELLED:
        _replay_numbers(record, match, values, number)
    else:
        _replay_letters(record, match, letters, letter)
    return consistent


@compiled
def _replay_letters(record: np.record, match: np.record, letters: bytes, start: int) -> int:
    end = start
    while letters[end] != _END:
        end += 1
    played = (end - start) // 2
    for at in range(start, start + played):
        move, partner = _MOVE_OF_BYTE[letters[at]], _MOVE_OF_BYTE[letters[at + played]]
        observe(record, match, move, partner, UNKNOWN, False)
    return end + 1


@compiled
def _replay_numbers(record: np.record, match: np.record, values: np.ndarray, start: int) -> int:
    played = int(values[start])
    start += 1 + _CONDITION_COUNT
    for at in range(start, start + played):
        move, partner, realized = values[at], values[at + played], values[at + 2 * played]
        observe(record, match, move, partner, realized, values[at + 3 * played] > 0)
    return start + 4 * played
