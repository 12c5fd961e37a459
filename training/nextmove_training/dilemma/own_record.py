"""A second opinion on the next move: what this player did at earlier moments like this one.

The network reads the same rates, but it has met few people with long and unusual records, and pulls
them toward the crowd. The two opinions are averaged after training: trained together, the network
learns to undo the average, and the gain on new laboratories is lost.
"""

import torch
from torch import Tensor, nn

from nextmove.repeated.dilemma.features import FEATURES, NETWORK_WIDTH, ODDS_SCALE

_RATE = {"outcome_odds": ODDS_SCALE / 2, "two_outcomes_recent_odds": ODDS_SCALE / 2}
_SHARE = {"outcome_evidence": 4, "first_round": -6, "end_in_sight": -6}
"""The record's share, as a logit, grows with its length toward one half. It has none in openings
and endgames, which people change as they gain experience."""


class OwnRecord(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.logits = nn.Linear(NETWORK_WIDTH, 2)
        read = FEATURES[:NETWORK_WIDTH]
        weights = [[part.get(name, 0.0) for name in read] for part in (_RATE, _SHARE)]
        bias = [0.0, -_SHARE["outcome_evidence"]]
        self.logits.load_state_dict({"weight": torch.tensor(weights), "bias": torch.tensor(bias)})

    def forward(self, features: Tensor, by_cluster: Tensor) -> Tensor:
        rate, share = self.logits(features).sigmoid().split(1, dim=1)
        return by_cluster + share * (rate - by_cluster)
