"""The network for any repeated game. Every action passes through the same layers.

A gate turns each cue's hit record into a weight, so an action's score rises with the cues that
point at it and have been right about this person. The gate is shared by all cues, which lets
the network trust a cue in a new game that nobody followed in the old ones.
"""

from typing import ClassVar

import torch
from torch import Tensor, nn

from nextmove.repeated.matrix.cues import CUES
from nextmove.repeated.matrix.features import FEATURES, PROFILE, RECORDS, TRAITS

_GATES, _CONTESTS, _HIDDEN, _LAST = 12, 4, 64, 48
_SURENESS, _MIXED_SHARE = RECORDS.index("sureness"), TRAITS.index("log_mixed_share")


class Assigner(nn.Module):
    """From the profile so far to the cluster that the player's whole record will fall in."""

    def __init__(self, clusters: int) -> None:
        super().__init__()
        self.logits = nn.Sequential(nn.Linear(len(PROFILE), 16), nn.ReLU(), nn.Linear(16, clusters))

    def forward(self, features: Tensor) -> Tensor:
        return self.logits(features[:, : len(PROFILE)]).softmax(dim=1)


class MatrixNet(nn.Module):
    """A cluster assigner, and one classifier for each cluster on a shared trunk."""

    READS: ClassVar = {
        "gate": "records",
        **dict.fromkeys(["gate_bias", "cue_scale", "of_cues.weight"], "cues"),
        **dict.fromkeys(["gate_shift.weight", "of_features.weight"], "features"),
        "of_traits.weight": "traits",
    }
    """The weights that have a column for each name along an input."""

    def __init__(self, clusters: int) -> None:
        super().__init__()
        self.assigner = Assigner(clusters)
        self.gate = nn.Parameter(torch.randn(_GATES + _CONTESTS, len(RECORDS)) * 0.8)
        self.gate_bias = nn.Parameter(torch.zeros(_GATES + _CONTESTS, len(CUES)))
        self.gate_shift = nn.Linear(len(FEATURES), _GATES + _CONTESTS)
        self.cue_scale = nn.Parameter(torch.zeros(_GATES, len(CUES)))
        self.of_support = nn.Linear(_GATES + _CONTESTS, _HIDDEN, bias=False)
        self.of_cues = nn.Linear(len(CUES), _HIDDEN, bias=False)
        self.of_traits = nn.Linear(len(TRAITS), _HIDDEN, bias=False)
        self.of_features = nn.Linear(len(FEATURES), _HIDDEN)
        self.of_sureness = nn.Linear(_CONTESTS, _HIDDEN, bias=False)
        self.second = nn.Linear(_HIDDEN, _LAST)
        self.of_rivals = nn.Linear(_HIDDEN, _LAST, bias=False)
        self.heads = nn.Linear(_LAST, clusters + 2, bias=False)

    def logits(self, features: Tensor, records: Tensor, cues: Tensor, traits: Tensor) -> Tensor:
        """[decisions, actions, clusters]"""
        scores = self.gate @ records + self.gate_bias + self.gate_shift(features)[..., None]
        gates, contests = scores.split([_GATES, _CONTESTS], dim=1)
        # A gate adds up every cue that has been right. A contest picks out the one best record.
        winners = (4 * contests).softmax(dim=2)
        weights = torch.cat([gates.relu() * (0.1 + 0.2 * self.cue_scale), 2 * winners], dim=1)
        moment = self.of_features(features) + self.of_sureness(
            (winners * records[:, None, _SURENESS]).sum(dim=2)
        )
        hidden = self.of_support(cues @ weights.mT) + self.of_cues(cues) + self.of_traits(traits)
        hidden = (hidden + moment[:, None]).relu()
        hidden = (self.second(hidden) + self.of_rivals(hidden.mean(dim=1, keepdim=True))).relu()
        plain, by_size, by_cluster = self.heads(hidden).split(
            [1, 1, self.heads.out_features - 2], dim=2
        )
        # It takes higher odds to be as sure among more actions. The counts' mix is the start.
        log_size = torch.ones_like(plain).sum(dim=1, keepdim=True).log()
        return 0.3 * by_cluster + (
            plain + 0.5 * (by_size * log_size + traits[..., _MIXED_SHARE, None])
        )

    def forward(
        self, features: Tensor, records: Tensor, cues: Tensor, traits: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Membership [decisions, clusters], and their play [decisions, actions, clusters]."""
        return self.assigner(features), self.logits(features, records, cues, traits).softmax(dim=1)
