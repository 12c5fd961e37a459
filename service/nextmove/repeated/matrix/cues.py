"""The cues: simple rules that each point at some of a person's actions.

A cue is made of a guess and a way to act on it. The guess is at the person's own next move or at
their partner's, and comes from the last moves or from what followed moments like this one. None
reads a label, so a cue means the same in any game, as does the record of how often it was right.
"""

from typing import NamedTuple


class Context(NamedTuple):
    """A way to say that two moments are alike: the same last moves, this many of each side's."""

    name: str
    own: int
    partner: int
    keep: float
    """The weight that its counts keep at each new visit."""


CONTEXTS = (
    Context("always", 0, 0, 1.0),
    Context("lately", 0, 0, 0.9),
    Context("own_1", 1, 0, 0.98),
    Context("partner_1", 0, 1, 0.98),
    Context("both_1", 1, 1, 0.96),
    Context("own_2", 2, 0, 0.96),
    Context("partner_2", 0, 2, 0.96),
    Context("both_2", 2, 2, 0.9),
    Context("own_3", 3, 0, 0.9),
    Context("partner_4", 0, 4, 0.7),
    Context("both_4", 4, 4, 0.6),
    Context("own_6", 6, 0, 0.6),
)
ALWAYS, LATELY, OWN_1, PARTNER_1, BOTH_1 = range(5)
BOTH_2 = 7

SHARE_PARENTS = (-1, 0, 0, 0, 2, 2, 3, 4, 5)
"""For the leading contexts, whose shares are cues: the one whose share stands in for few counts."""

RUNS = ((11, 8, 5, 2), (9, 6, 3, 3), (10, 7, 4, 4))
"""Contexts from the longest down, of own moves, the partner's and both. The first met is used."""

GUESSES = (
    *("last", "second_last"),
    *(f"usual_{context.name}" for context in CONTEXTS[: BOTH_1 + 1]),
    *("after_own_run", "after_partner_run", "after_both_run"),
)
OWN_STEPS = ("own", "outguess", "outguess_twice")
"""Play the guessed move; the best reply to the partner's best reply to it; or that, twice over."""
PARTNER_STEPS = ("reply", "reply_outguess", "reply_outguess_twice")
"""The same three, starting from the best reply to the partner's guessed move."""

PULLS = (
    *("best_on_average", "safest", "boldest", "best_together", "fairest", "best_as_leader"),
    *("kindest", "best_against_average"),
)
"""What the payoffs alone recommend."""

CUES = (
    *(f"{step}_{guess}" for guess in GUESSES for step in (*OWN_STEPS, *PARTNER_STEPS)),
    *("own_third_last", "worst_reply_last", "joint_reply_last"),
    *PULLS,
    *(f"share_{context.name}" for context in CONTEXTS[: len(SHARE_PARENTS)]),
)
