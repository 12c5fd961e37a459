"""Decisions as they would look late in one very long match.

No study has matches of 200 rounds. But a veteran's record is as long as such a match would make it,
so their mid-match decisions are shown with the divisions between their matches hidden.
"""

import numpy as np

from nextmove.repeated.dilemma.features import FEATURES, GROUPS

_OF_EARLIER_MATCHES = [
    FEATURES.index(name)
    for group in ("past", "openings", "last_match", "lessons", "unravelling")
    for name in GROUPS[group]
]
_NEWCOMER = [FEATURES.index(name) for name in ("past_known", "newcomer")]
_WHOLE_RECORD = {
    "match_odds": "outcome_odds",
    "match_evidence": "outcome_evidence",
    "own_match_lean": "own_slow",
    "partner_match_lean": "partner_slow",
}
"""In a single match, what was seen in the match is all that was ever seen."""


def as_one_long_match(features: np.ndarray, wanted: np.ndarray) -> None:
    """Rewrite, in place, the `wanted` rows that have earlier matches and three rounds to go on."""
    whole = dict(zip(FEATURES, features.T, strict=True))
    rows = np.flatnonzero(wanted & (whole["matches_seen"] > 0) & (whole["partner_lag_3"] != 0))
    changed = features[rows]
    column = dict(zip(FEATURES, changed.T, strict=True))
    changed[:, _OF_EARLIER_MATCHES] = 0
    changed[::2, _NEWCOMER] = 1  # and the other half have an unknown past
    for name, source in _WHOLE_RECORD.items():
        column[name][:] = column[source]
    for name in ("own_has_defected", "partner_has_defected"):
        column[name][column["evidence_dd"] > 0] = 1
    # What the features give in any late round, and for a player who has opened once.
    column["earliness"][:] = column["evidence_first"][:] = 1 / 6
    column["cooperate_first"][:] = 0.5 + column["own_opening"] / 4
    column["recent_first"][:] = column["own_opening"] / 5
    features[rows] = changed
