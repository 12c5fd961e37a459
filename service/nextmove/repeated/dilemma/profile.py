"""The nine behaviour rates by which players are clustered."""

from typing import cast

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


def profile_of(tallies: list[list[float]]) -> Profile:
    """The rates as observed, from their nine [no, yes] tallies."""
    rates = {
        name: {"rate": yes / (no + yes) if no + yes else typical, "observations": round(no + yes)}
        for name, typical, (no, yes) in zip(RATES, TYPICAL_RATES.tolist(), tallies, strict=True)
    }
    return cast(Profile, rates)


def tallies_of(profile: Profile) -> list[list[float]]:
    """The inverse of `profile_of`."""
    rates = [profile[name] for name in RATES]  # type: ignore[literal-required]
    return [[r["observations"] * (1 - r["rate"]), r["observations"] * r["rate"]] for r in rates]
