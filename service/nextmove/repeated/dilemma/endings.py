"""How a player ends their matches: whether they kept cooperating, by the rounds that were left."""

import numpy as np

from nextmove.compiling import compiled

ENDING_ROUNDS = 16

_STEP = 0.25
_DOUBT = 3
"""A lean to this power is the trust in it: a fifth after three like endings, and 0.84 after ten."""


@compiled
def note_choice(match: np.record, chosen: float, own: float, partner: float) -> None:
    """Keep the lean `chosen` in this round, if it followed a C of the player's own.

    `own` and `partner` are the two sides' last leans. Nobody knows yet how many rounds are left.
    """
    place = match.played % ENDING_ROUNDS
    match.closing[place, 0] = chosen if own > 0 else 0
    match.closing[place, 1] = partner >= 0


@compiled
def learn_ending(record: np.record, match: np.record) -> None:
    """Fold the last rounds of a finished `match` into `record`."""
    for left in range(min(match.played, ENDING_ROUNDS)):
        place = (match.played - 1 - left) % ENDING_ROUNDS
        chosen, answered = match.closing[place, 0], match.closing[place, 1]
        if chosen != 0:
            record.endings[left, answered] += _STEP * (chosen - record.endings[left, answered])


@compiled
def ending_opinion(
    record: np.record, match: np.record, rules: np.record, own: float, partner: float
) -> tuple[float, float]:
    """The chance that the player's way of ending decides the next move, and does so with a C."""
    left = _last_round(record, rules) - match.played - 1
    if not (own > 0 and 0 <= left < ENDING_ROUNDS):
        return 0.0, 0.0
    lean = record.endings[int(left), int(partner >= 0)]
    trust = abs(lean) ** _DOUBT
    return trust, trust if lean > 0 else 0.0


@compiled
def _last_round(record: np.record, rules: np.record) -> float:
    """Where the game states no horizon, matches that all had one length stand for it."""
    unstated = np.isnan(rules.rounds) and np.isnan(rules.continuation)
    last, usual = record.length[0], record.length[1]
    return last if unstated and abs(last - usual) < 0.1 else rules.rounds
