"""Which groups of a model's inputs moved a prediction most."""

from collections.abc import Callable, Sequence

import numpy as np

from nextmove.repeated.schema import Reason

_MOST_REASONS = 3
_SMALLEST_EFFECT = 0.005


def group_switches(groups: int) -> np.ndarray:
    """[trials, groups]: which groups each trial keeps. All, none, all but each, and each alone."""
    alone = np.eye(groups, dtype=bool)
    return np.vstack([np.ones(groups, bool), np.zeros(groups, bool), ~alone, alone])


def strongest_reasons(
    chances: np.ndarray, codes: Sequence[str], sentence: Callable[[str, float], str]
) -> list[Reason]:
    """From the chance of the likeliest move in each trial of `group_switches`.

    Groups often say the same thing, so that none is missed when it alone is taken away. An effect
    is therefore the mean of what a group adds to all of the others, and to none of them.
    """
    without, alone = chances[2:].reshape(2, -1)
    effects = (chances[0] - without + alone - chances[1]) / 2
    ranked = sorted(zip(effects.tolist(), codes, strict=True), key=lambda pair: -abs(pair[0]))
    return [
        {"code": code, "message": sentence(code, effect), "effect": effect}
        for effect, code in ranked[:_MOST_REASONS]
        if abs(effect) >= _SMALLEST_EFFECT
    ]


def how_often(rate: float, observations: float) -> str:
    """Such as "8 times in 10" or, from fewer observations than that, "2 times in 3 so far"."""
    tries = min(max(round(observations), 1), 10)
    times = round(tries * min(max(rate, 0), 1))
    return f"{'once' if times == 1 else f'{times} times'} in {tries}{' so far' * (tries < 10)}"
