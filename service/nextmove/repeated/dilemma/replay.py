"""Replaying packed requests: to each player's state, and to their next move's features."""

from math import nan

import numpy as np

from nextmove import limits
from nextmove.compiling import compiled
from nextmove.errors import InvalidInputError
from nextmove.repeated.dilemma.features import blank_features, write_features
from nextmove.repeated.dilemma.packing import (
    CONDITION_COUNT,
    END,
    HEADER,
    MOVES,
    SPELLED,
    PackedRequests,
)
from nextmove.repeated.dilemma.rules import CONDITIONS
from nextmove.repeated.dilemma.state import (
    BLANK_MATCH,
    BLANK_RECORD,
    MATCH,
    RECORD,
    UNKNOWN,
    finish_match,
    has_refused,
    observe,
)
from nextmove.repeated.matches import match_is_over, too_many_rounds

_SOUND, _LONG_PAST, _LONG_HISTORY, _FEW_MATCHES, _MATCH_OVER = range(5)
_CURSOR = np.dtype([(name, "i8") for name in ("letter", "number", "memory", "rounds")])
"""The place in the packed moves, and the rounds of the present request so far."""

_END, _SPELLED = ord(END), ord(SPELLED)
_MOVE_OF_BYTE = np.array([MOVES.get(chr(byte), UNKNOWN) for byte in range(256)])
_NO_RULES = np.full(CONDITION_COUNT, nan).view(CONDITIONS)
_MOST_ROUNDS = limits.REQUEST_ROUNDS


def move_inputs(packed: PackedRequests) -> tuple[np.ndarray, np.ndarray, list[int]]:
    """Each request's features and seeded uniform draw, and the requests that hold a refusal."""
    features, draws, refusals, fault, item = _move_inputs(*packed)
    if fault:
        raise _error(fault).of_item(item)
    return features, draws, refusals


def player_states(packed: PackedRequests) -> tuple[np.ndarray, np.ndarray]:
    """Each request's RECORD now and before its match in progress, [n, 2], and that MATCH, [n]."""
    records, matches, fault, item = _player_states(*packed)
    if fault:
        raise _error(fault).of_item(item)
    return records, matches


def _error(fault: int) -> InvalidInputError:
    if fault == _FEW_MATCHES:
        return InvalidInputError("is fewer than the matches that were given", "matches_played")
    if fault == _MATCH_OVER:
        return match_is_over()
    return too_many_rounds("earlier" if fault == _LONG_PAST else "history")


@compiled
def _move_inputs(
    headers: bytes, conditions: bytes, *moves: bytes
) -> tuple[np.ndarray, np.ndarray, list[int], int, int]:
    header_of: np.ndarray = np.frombuffer(headers, HEADER)
    conditions_of: np.ndarray = np.frombuffer(conditions, CONDITIONS)
    features, rows = blank_features(len(header_of))
    draws, refusals = np.empty(len(header_of)), [0][:0]
    records, matches, cursor = np.empty(1, RECORD), np.empty(1, MATCH), np.zeros(1, _CURSOR)
    for index, header in enumerate(header_of):
        fault = _replay(header, conditions_of[index].rounds, moves, cursor[0], records, matches)
        if fault:
            return features, draws, refusals, fault, index
        write_features(rows[index], records[0], matches[0], conditions_of[index])
        draws[index] = _draw(header.seed, int(records[0].experience), matches[0].played)
        if has_refused(records[0], matches[0]):
            refusals.append(index)
    return features, draws, refusals, _SOUND, 0


@compiled
def _player_states(
    headers: bytes, conditions: bytes, *moves: bytes
) -> tuple[np.ndarray, np.ndarray, int, int]:
    header_of: np.ndarray = np.frombuffer(headers, HEADER)
    conditions_of: np.ndarray = np.frombuffer(conditions, CONDITIONS)
    records, matches = np.empty((len(header_of), 2), RECORD), np.empty(len(header_of), MATCH)
    cursor = np.zeros(1, _CURSOR)
    for index, header in enumerate(header_of):
        last_round = conditions_of[index].rounds
        fault = _replay(header, last_round, moves, cursor[0], records[index], matches[index:])
        if fault:
            return records, matches, fault, index
    return records, matches, _SOUND, 0


@compiled
def _replay(
    header: np.record,
    last_round: float,
    moves: tuple[bytes, ...],
    cursor: np.record,
    records: np.ndarray,
    matches: np.ndarray,
) -> int:
    """Replay the next request into `records[0]` and `matches[0]`, and say what is wrong with it.

    A second place in `records` gets the record as it was before the match in progress.
    """
    players, partners, numbers, memories = moves
    values = np.frombuffer(numbers, np.float64)
    remembered = np.frombuffer(memories, RECORD)
    records[0] = remembered[cursor.memory] if header.remembered else BLANK_RECORD[0]
    cursor.memory += header.remembered
    cursor.rounds = 0
    record, match = records[0], matches[0]
    for _ in range(max(header.earlier, 0)):
        rules = _NO_RULES[0]
        if players[cursor.letter] == _SPELLED:
            stated = values[cursor.number + 1 : cursor.number + 1 + CONDITION_COUNT]
            rules = np.frombuffer(stated, CONDITIONS)[0]
        matches[0] = BLANK_MATCH[0]
        if not _replay_match(record, match, players, partners, values, cursor):
            return _LONG_PAST
        finish_match(record, match, rules)
    if 0 <= header.matches_played < record.experience:
        return _FEW_MATCHES
    record.experience = max(record.experience, header.matches_played)
    if header.earlier >= 0 or header.matches_played >= 0:
        record.past_known = 1
    if len(records) > 1:
        records[1] = records[0]
    matches[0] = BLANK_MATCH[0]
    if not _replay_match(record, match, players, partners, values, cursor):
        return _LONG_HISTORY
    return _MATCH_OVER if match.played >= last_round else _SOUND


@compiled
def _replay_match(
    record: np.record,
    match: np.record,
    players: bytes,
    partners: bytes,
    values: np.ndarray,
    cursor: np.record,
) -> bool:
    """False, with nothing replayed, if this match takes the request past its limit of rounds."""
    start = end = cursor.letter
    while players[end] != _END:
        end += 1
    spelled = players[start] == _SPELLED
    played = int(values[cursor.number]) if spelled else end - start
    cursor.letter = end + 1
    cursor.rounds += played
    if cursor.rounds > _MOST_ROUNDS:
        return False
    if spelled:
        start = cursor.number + 1 + CONDITION_COUNT
        cursor.number = start + 4 * played
        for at in range(start, start + played):
            move, partner, realized = values[at], values[at + played], values[at + 2 * played]
            observe(record, match, move, partner, realized, values[at + 3 * played] > 0)
    else:
        for at in range(start, end):
            move, partner = _MOVE_OF_BYTE[players[at]], _MOVE_OF_BYTE[partners[at]]
            observe(record, match, move, partner, UNKNOWN, False)
    return True


@compiled
def _draw(seed: int, matches: int, played: int) -> float:
    """Uniform on [0, 1): SplitMix64's finaliser, applied after each of the three is added."""
    bits = np.uint64(0)
    for part in (seed, matches, played):
        bits += np.uint64(part) + np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return float(bits >> np.uint64(11)) / 2.0**53
