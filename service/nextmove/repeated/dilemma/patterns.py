"""Plain patterns in a player's moves: short cycles, and rules on the last few rounds.

A pattern is a small table of what the player did at each place in a cycle, or after each course of
the last rounds. Its odds say how much better it has predicted them than their usual rates have.
Together they are a Bayesian mixture, in which anyone may take up a pattern or drop it at any time.
"""

from math import lcm

import numpy as np

from nextmove.compiling import compiled

PERIODS = range(1, 9)
REACTIONS = ((0, 1), (0, 2), (0, 3), (0, 4), (1, 1), (2, 2), (3, 3))
"""How many of the player's own last moves a rule reads, and how many of the partner's."""

_DEPTH = max(map(max, REACTIONS))
_COURSES, _PHASES = 4**_DEPTH, lcm(*PERIODS)
_CYCLES = len(PERIODS)
_SIZES = [*PERIODS, *(2 ** sum(reads) for reads in REACTIONS)]
PATTERNS, ENTRIES = len(_SIZES), sum(_SIZES)

_STEP = 0.4
"""How far a move shifts its entry. One decides a blank entry, and two turn a firm one."""
_TREMBLE = 0.02
_LEAST_ODDS, _MOST_ODDS = 2e-4, 1000.0
"""A pattern starts from the least. The most, for all together, lets a few misses end one."""


def _reading(course: int, own: int, partner: int) -> int:
    """The moves that a rule reads in `course`, as the digits of a number."""
    places = [*range(1, 2 * own, 2), *range(0, 2 * partner, 2)]
    return sum((course >> place & 1) << digit for digit, place in enumerate(places))


_STARTS = np.cumsum([0, *_SIZES[:-1]])
_CYCLE_ENTRY = (_STARTS[:_CYCLES] + np.arange(_PHASES)[:, None] % PERIODS).astype(np.uint8)
_REACTION_ENTRY = (
    _STARTS[_CYCLES:] + [[_reading(n, *reads) for reads in REACTIONS] for n in range(_COURSES)]
).astype(np.uint8)
_ROUNDS_NEEDED = np.array([0] * _CYCLES + [max(reads) for reads in REACTIONS])


@compiled
def extend_course(match: np.record, own: float, partner: float) -> None:
    """Add a round's leans to the course: two bits a round, latest lowest, and 1 for C."""
    match.course = (4 * match.course + 2 * (own > 0) + (partner > 0)) % _COURSES
    match.course_rounds = match.course_rounds + 1 if own != 0 and partner != 0 else 0


@compiled
def learn_patterns(record: np.record, match: np.record, chosen: float, usual: float) -> None:
    """Score each pattern on the lean `chosen`, and teach it. `usual` is the rates' chance of C."""
    likelihood = 0.5 + chosen * (usual - 0.5)
    surprise = 1 / min(max(likelihood, _TREMBLE), 1 - _TREMBLE)
    phase, total = match.played % _PHASES, 0.0
    for pattern in range(PATTERNS):
        if match.course_rounds >= _ROUNDS_NEEDED[pattern]:
            entry = _entry(pattern, phase, match.course)
            vote = _vote(record.patterns[entry])
            ratio = 1 - abs(vote) + surprise * (abs(vote) / 2 + (0.5 - _TREMBLE) * vote * chosen)
            record.pattern_odds[pattern] = ratio * max(record.pattern_odds[pattern], _LEAST_ODDS)
            record.patterns[entry] += _STEP * (chosen - record.patterns[entry])
        total += record.pattern_odds[pattern]
    if total > _MOST_ODDS:
        for pattern in range(PATTERNS):
            record.pattern_odds[pattern] *= _MOST_ODDS / total


@compiled
def pattern_opinion(record: np.record, match: np.record) -> tuple[float, float]:
    """The chance that a pattern decides the next move, and that it does so with a C.

    A pattern that has never met this moment leaves its share to whoever else has an opinion.
    """
    phase, total, trust, for_c = match.played % _PHASES, 1.0, 0.0, 0.0
    for pattern in range(PATTERNS):
        if match.course_rounds >= _ROUNDS_NEEDED[pattern]:
            odds = record.pattern_odds[pattern]
            vote = _vote(record.patterns[_entry(pattern, phase, match.course)])
            total += odds
            trust += odds * abs(vote)
            for_c += odds * max(vote, 0.0)
    return trust / total, for_c / total


@compiled
def _entry(pattern: int, phase: int, course: int) -> int:
    if pattern < _CYCLES:
        return _CYCLE_ENTRY[phase, pattern]
    return _REACTION_ENTRY[course, pattern - _CYCLES]


@compiled
def _vote(lean: float) -> float:
    return min(max(lean * (1 / _STEP), -1.0), 1.0)
