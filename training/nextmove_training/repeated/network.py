"""The next-move network: a cluster assigner, and one classifier per cluster on a shared trunk."""

from collections.abc import Sequence

import safetensors.torch
import torch
from torch import Tensor, nn

from nextmove.repeated.features import PROFILE_WIDTH, WIDTH

_ASSIGNER_WIDTH = 16


class Assigner(nn.Module):
    """From the nine rates so far to the cluster that the player's whole record will fall in."""

    def __init__(self, clusters: int) -> None:
        super().__init__()
        self.logits = nn.Sequential(
            nn.Linear(PROFILE_WIDTH, _ASSIGNER_WIDTH),
            nn.ReLU(),
            nn.Linear(_ASSIGNER_WIDTH, clusters),
        )

    def forward(self, features: Tensor) -> Tensor:
        return self.logits(features[:, :PROFILE_WIDTH]).softmax(dim=1)


class MoveNet(nn.Module):
    def __init__(self, clusters: int, widths: Sequence[int], dropout: float = 0.0) -> None:
        super().__init__()
        self.assigner = Assigner(clusters)
        self.trunk = nn.ModuleList(map(nn.Linear, [WIDTH, *widths], widths))
        self.dropout = nn.Dropout(dropout)
        self.cooperate = nn.Linear(widths[-1], clusters)
        self.refuse = nn.Linear(widths[-1], clusters)
        self.predicts_refusals = False

    def hidden(self, features: Tensor, boost: Tensor | None = None) -> Tensor:
        first, *rest = self.trunk
        hidden = first(features) if boost is None else first(features) + boost
        hidden = self.dropout(hidden.relu())
        for layer in rest:
            hidden = layer(hidden).relu()
        return hidden

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        """Membership, then each cluster's chance of cooperating and, if learned, of refusing."""
        hidden = self.hidden(features)
        heads = [self.cooperate, self.refuse] if self.predicts_refusals else [self.cooperate]
        return self.assigner(features), *(head(hidden).sigmoid() for head in heads)

    def feature_weights(self) -> tuple[Tensor, Tensor]:
        """The weights on the features, one column each: the trunk's, and the assigner's."""
        return self.trunk[0].weight, self.assigner.logits[0].weight  # type: ignore[return-value]

    def reads(self) -> Tensor:
        """[WIDTH]: whether each feature has any effect on the classifiers."""
        return self.feature_weights()[0].any(dim=0)


def load_network(weights: bytes, dropout: float = 0.0) -> MoveNet:
    tensors = safetensors.torch.load(weights)
    layers = sorted(name for name in tensors if name.startswith("trunk") and "bias" in name)
    widths = [len(tensors[name]) for name in layers]
    network = MoveNet(len(tensors["cooperate.bias"]), widths, dropout)
    network.load_state_dict(tensors)
    return network


def mixed(membership: Tensor, by_cluster: Tensor) -> Tensor:
    return torch.linalg.vecdot(membership, by_cluster)
