"""Choosing at random, repeatably where a request has a `seed`."""

import hashlib
import secrets
from collections.abc import Sequence


def uniform_draw(seed: int | None, purpose: str, matches: int, played: int) -> float:
    """Uniform on [0, 1). It can't be foreseen from earlier draws by anyone who lacks the seed."""
    if seed is None:
        return secrets.randbits(53) / 2**53
    digest = hashlib.blake2b(
        f"{seed} {purpose} {matches} {played}".encode(), digest_size=8
    ).digest()
    return (int.from_bytes(digest) >> 11) / 2**53


def drawn_action(probabilities: Sequence[float], draw: float) -> int:
    """Actions are laid out from the likeliest down, so that their order does not matter."""
    ranked = sorted(range(len(probabilities)), key=probabilities.__getitem__, reverse=True)
    for action in ranked:
        draw -= probabilities[action]
        if draw < 0:
            return action
    return ranked[0]
