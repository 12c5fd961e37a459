"""Handing the next move over to a player's plain pattern, or to their way of ending a match.

Few people in any study keep to a cycle, so no network learns one from them. The record tracks these
itself, with the trust that each has earned, and the network keeps whatever share is left. Nothing
here is trained, so fine-tuning can't unlearn it.
"""

from torch import Tensor

from nextmove.repeated.dilemma.features import NETWORK_WIDTH

_MOST_SHARE = 0.97


def blend_opinions(features: Tensor, by_cluster: Tensor) -> Tensor:
    """The ending has the last word, since it is where a player breaks their pattern."""
    shares = _MOST_SHARE * features[:, NETWORK_WIDTH:]
    pattern, pattern_for_c, ending, ending_for_c = shares.split(1, dim=1)
    return (by_cluster * (1 - pattern) + pattern_for_c) * (1 - ending) + ending_for_c
