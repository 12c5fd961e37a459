"""Playing below one's best, by an amount that a game's maker can set."""

from collections.abc import Sequence

_STICKINESS = 0.4


def at_skill(
    best: Sequence[float], skill: float, sensible: Sequence[bool], last: int | None
) -> list[float]:
    """The chance of each action: `best` at skill 1, a novice's at 0, and in proportion between.

    A novice never reads their opponent. They often repeat their `last` move, and otherwise try any
    that is `sensible`.
    """
    sticks = _STICKINESS if last is not None and sensible[last] else 0
    share = (1 - sticks) / sum(sensible)
    return [
        skill * chance + (1 - skill) * (share * sensible[action] + sticks * (action == last))
        for action, chance in enumerate(best)
    ]
