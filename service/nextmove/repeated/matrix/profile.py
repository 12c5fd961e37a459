"""A career's six rates: as an answer shows them, and as the cluster assigner reads them."""

from typing import Any

import numpy as np

from nextmove.repeated.matrix.career import CAREER, RATES, excess_rate
from nextmove.repeated.matrix.features import FEATURES, profile_evidence
from nextmove.repeated.schema import MatrixProfile


def tallies_of_career(career: np.ndarray) -> np.ndarray:
    """[RATES, 3]: the moves behind each rate, those that fit it, and those that would by chance."""
    return career.view(CAREER)["profile"][0]


def profile_of(tallies: np.ndarray, chance: float) -> MatrixProfile:
    """The rates as observed. One with no observations is at `chance`."""
    profile: Any = {
        name: {
            "rate": min(followed / moves, 1) if moves else chance,
            "chance": min(by_chance / moves, 1) if moves else chance,
            "observations": round(moves),
        }
        for name, (moves, followed, by_chance) in zip(RATES, tallies.tolist(), strict=True)
    }
    return profile


def tallies_of(profile: Any) -> np.ndarray:
    """The inverse of `profile_of`."""
    rates = [profile[name] for name in RATES]
    return np.array([np.multiply(r["observations"], [1, r["rate"], r["chance"]]) for r in rates])


def profile_features(tallies: np.ndarray) -> np.ndarray:
    """Features with only the profile's columns filled, from [n, RATES, 3] tallies."""
    features = np.zeros((len(tallies), len(FEATURES)), np.float32)
    features[:, : len(RATES)] = excess_rate(*np.moveaxis(tallies, 2, 0))
    features[:, len(RATES)] = profile_evidence(tallies[:, -1, 0])
    return features
