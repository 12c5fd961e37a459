"""The numbers in each version of `memory`.

Released fields never change. A new one goes in with the next version as its `since`, and a memory
from before then reads as having its `unknown` there.
"""

import sys
from typing import NamedTuple

import numpy as np

VERSION = 2
"""The one that this release writes."""

_AMOUNT, _COUNT = (-sys.float_info.max, sys.float_info.max), (0, 1e12)
_SUM, _FLAG, _LEAN = (-1e12, 1e12), (0, 1), (-1, 1)


class Field(NamedTuple):
    name: str
    shape: tuple[int, ...]
    bounds: tuple[float, float]
    """The values that play can lead to."""
    since: int = 1
    unknown: float = 0
    """Zero suits a tally, which carries its own number of observations."""
    format: str = "<f4"


DILEMMA_FIELDS = (
    Field("settled", (), _AMOUNT, format="<f8"),  # payoff from matches that stated their own game
    Field("unsettled", (5,), _COUNT),  # of the others: rounds, then outcomes CC to DD
    Field("past_known", (), _FLAG),
    Field("experience", (), _COUNT),  # finished matches, seen or not
    Field("matches", (), _COUNT),  # finished matches seen
    Field("profile", (9, 2), _COUNT),  # tallies behind the nine rates
    Field("cues", (55, 2, 2), _COUNT),  # for each cue, a plain and a recent tally
    Field("departures", (2, 6), _COUNT),  # from each strategy: plain and recent
    Field("switches", (2,), _COUNT),
    Field("partner_openings", (2,), _COUNT),
    Field("outcomes_by_opening", (2, 4), _COUNT),  # recent outcomes after opening with D, and C
    Field("length", (2,), _COUNT),  # of the last match, and a recent mean
    Field("calm_end", (3, 2), _COUNT),  # rounds from the first defection on: own, partner's, either
    Field("situation_leans", (5, 3), _LEAN),  # here and below: fast, medium and slow
    Field("own_leans", (3,), _LEAN),
    Field("partner_leans", (3,), _LEAN),
    Field("partner_opening_leans", (3,), _LEAN),
    Field("last_match", (3, 2), _LEAN),  # opening, mean and closing leans: own, partner's
    Field("patterns", (150,), _LEAN, since=2),  # the table of each cycle and each rule
    Field("pattern_odds", (15,), _COUNT, since=2),  # at zero a pattern has no say, as is unknown
    Field("endings", (16, 2), _LEAN, since=2),  # by rounds left, and the partner's last move
)

MATRIX_FIELDS = (
    Field("matches", (), _COUNT, since=2),
    Field(
        "profile", (6, 3), _COUNT, since=2
    ),  # for each rate: moves, those that fit, and by chance
    Field("choices", (4,), _COUNT, since=2),  # after a win, a tie and a loss, and in a first round
    Field("hits", (4, 80), _SUM, since=2),  # of each cue, over those choices
)


def layout_of(fields: tuple[Field, ...], version: int) -> np.dtype:
    """The record of those `fields` that `version` has."""
    return np.dtype([(f.name, f.format, f.shape) for f in fields if f.since <= version])


DILEMMA_RECORD = layout_of(DILEMMA_FIELDS, VERSION)


MATRIX_RECORD = layout_of(MATRIX_FIELDS, VERSION)
