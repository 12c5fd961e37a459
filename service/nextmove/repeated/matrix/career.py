"""What a person's finished matches say about them in any game: hit records, and a profile."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from nextmove.compiling import compiled
from nextmove.repeated.matrix.cues import CUES
from nextmove.repeated.matrix.state import CUE_COUNT, OPENING
from nextmove.repeated.memory.layouts import MATRIX_RECORD

CAREER = MATRIX_RECORD
"""It is stored in `memory`, whose layouts list its fields."""

_AFTER_A_ROUND = tuple(range(OPENING))
_RATES = {
    "repeat_after_win": ("own_last", (0, 1)),
    "repeat_after_tie": ("own_last", (2, 3)),
    "repeat_after_loss": ("own_last", (4, 5)),
    "best_reply": ("reply_last", _AFTER_A_ROUND),
    "switch_back": ("own_second_last", (0, 2, 4)),
    "favourite": ("own_usual_always", _AFTER_A_ROUND),
}
"""The cue that each rate of a profile follows, and the situations in which it is counted."""
RATES = tuple(_RATES)
RATE_COUNT = len(RATES)

_RATE_CUES = np.array([CUES.index(cue) for cue, _ in _RATES.values()])
_COUNTED = np.array([[each in met for each in _AFTER_A_ROUND] for _, met in _RATES.values()])
_SWITCH_BACK = RATES.index("switch_back")
_KEEP = 0.85
"""What the hit records keep of earlier matches at the end of each new one."""


@compiled
def match_tally(match: np.record, actions: int, rate: int) -> tuple[float, float, float]:
    """The moves behind one rate in this match, those that followed its cue, and those by chance."""
    moves = hits = 0.0
    for situation in range(OPENING):
        if _COUNTED[rate, situation] and actions > 1:
            moves += match.choices[situation]
            hits += match.hits[situation, _RATE_CUES[rate]]
    if rate == _SWITCH_BACK and actions > 1:
        moves = max(moves - match.second_choices, 0.0)
    return moves, max((hits * (actions - 1) + moves) / actions, 0.0), moves / actions


@compiled
def finish_match(career: np.record, match: np.record, actions: int) -> None:
    """Fold `match` into `career`."""
    career.matches += 1
    if match.played == 0:
        return
    for rate in range(RATE_COUNT):
        moves, followed, by_chance = match_tally(match, actions, rate)
        career.profile[rate, 0] += moves
        career.profile[rate, 1] += followed
        career.profile[rate, 2] += by_chance
    for group in range(len(career.choices)):  # each result, and then the opening
        last = min(2 * group + 1, OPENING)
        career.choices[group] *= _KEEP
        for cue in range(CUE_COUNT):
            career.hits[group, cue] *= _KEEP
        for situation in range(2 * group, last + 1):
            career.choices[group] += match.choices[situation]
            for cue in range(CUE_COUNT):
                career.hits[group, cue] += match.hits[situation, cue]


@register_jitable
def excess_rate(moves: Any, followed: Any, by_chance: Any) -> Any:
    """A rate as 0 at chance and 1 for always, whatever the size of the game; shrunk toward 0."""
    return (followed - by_chance) / (moves - by_chance + 2)
