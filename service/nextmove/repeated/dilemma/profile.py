"""The nine behaviour rates by which players are clustered."""

from itertools import batched
from typing import Any

import numpy as np

from nextmove.compiling import compiled
from nextmove.repeated.schema import Profile

RATES = tuple(Profile.__annotations__)

TYPICAL_RATES = np.array([0.5, 0.9, 0.35, 0.35, 0.1, 0.0, 0.0, 0.0, 0.0])
"""Stands for a situation never met: roughly how people play in the laboratory."""


@compiled
def shrunk_rate(tally: np.ndarray, typical: float) -> float:
    """The tally's rate, with one imagined observation at the typical rate."""
    return (tally[1] + typical) / (tally[0] + tally[1] + 1)


def profiles_of(tallies: np.ndarray) -> list[Any]:
    """Each player's Profile, with the rates as observed, from [players, 9, 2] tallies."""
    rates, observations = _as_observed(tallies)
    entries = [
        {"rate": rate, "observations": count}
        for rate, count in zip(rates.tolist(), observations.tolist(), strict=True)
    ]
    return [dict(zip(RATES, nine)) for nine in batched(entries, len(RATES), strict=True)]  # noqa: B905


@compiled
def _as_observed(tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count = len(tallies) * len(RATES)
    rates, observations = np.empty(count), np.empty(count, np.int64)
    for at in range(count):
        player, rate = divmod(at, len(RATES))
        no, yes = np.float64(tallies[player, rate, 0]), np.float64(tallies[player, rate, 1])
        rates[at] = yes / (no + yes) if no + yes else TYPICAL_RATES[rate]
        observations[at] = np.rint(no + yes)
    return rates, observations


def tallies_of(profile: Profile) -> list[list[float]]:
    """The inverse of `profiles_of`, for one player."""
    rates = [profile[name] for name in RATES]  # type: ignore[literal-required]
    return [[r["observations"] * (1 - r["rate"]), r["observations"] * r["rate"]] for r in rates]
