"""The next-move network: a cluster assigner, and one classifier per cluster on a shared trunk."""

from collections.abc import Sequence

import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import RepeatedEntry
from nextmove.repeated.dilemma.features import FEATURES, NETWORK_WIDTH, PROFILE_WIDTH
from nextmove_training.dilemma.opinions import blend_opinions
from nextmove_training.dilemma.own_record import OwnRecord
from nextmove_training.fitting.exporting import widened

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
        self.trunk = nn.ModuleList(map(nn.Linear, [NETWORK_WIDTH, *widths], widths, strict=False))
        self.dropout = nn.Dropout(dropout)
        self.cooperate = nn.Linear(widths[-1], clusters)
        self.refuse = nn.Linear(widths[-1], clusters)
        self.own_record: OwnRecord | None = None
        self.predicts_refusals = False
        self.takes_opinions = False

    def by_cluster(self, features: Tensor, boost: Tensor | None = None) -> list[Tensor]:
        """Each cluster's chance of cooperating and, if learned, of refusing."""
        first, *rest = self.trunk
        read = features[:, :NETWORK_WIDTH]
        hidden = first(read) if boost is None else first(read) + boost
        hidden = self.dropout(hidden.relu())
        for layer in rest:
            hidden = layer(hidden).relu()
        cooperate = self.cooperate(hidden).sigmoid()
        if self.own_record:
            cooperate = self.own_record(read, cooperate)
        if self.takes_opinions:
            cooperate = blend_opinions(features, cooperate)
        return [cooperate, self.refuse(hidden).sigmoid()] if self.predicts_refusals else [cooperate]

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        return self.assigner(features), *self.by_cluster(features)

    def feature_weights(self) -> tuple[Tensor, Tensor]:
        """The weights on the features, one column each: the trunk's, and the assigner's."""
        return self.trunk[0].weight, self.assigner.logits[0].weight  # type: ignore[return-value]

    def reads(self) -> Tensor:
        """[NETWORK_WIDTH]: whether each feature has any effect on the classifiers."""
        return self.feature_weights()[0].any(dim=0)


def load_network(bundle: Bundle, entry: RepeatedEntry) -> MoveNet:
    """The entry's network, reading this release's features and giving the answers that it gave."""
    tensors = safetensors.torch.load(bundle.file(entry, "weights"))
    read = [name for name in entry.features if name not in FEATURES[NETWORK_WIDTH:]]
    for name in tensors.keys() & {"trunk.0.weight", "own_record.logits.weight"}:
        tensors[name] = widened(tensors[name], 1, read, FEATURES[:NETWORK_WIDTH])
    layers = sorted(name for name in tensors if name.startswith("trunk") and "bias" in name)
    widths = [len(tensors[name]) for name in layers]
    network = MoveNet(len(tensors["cooperate.bias"]), widths)
    network.predicts_refusals = entry.predicts_refusals
    network.takes_opinions = read != entry.features
    if "own_record.logits.bias" in tensors:  # A network trained from scratch on a log has none.
        network.own_record = OwnRecord()
    network.load_state_dict(tensors)
    return network


def mixed_log_loss(
    membership: Tensor, by_cluster: Tensor, happened: Tensor, weight: Tensor | None = None
) -> Tensor:
    """The log loss of the clusters' probabilities, weighted by `membership`."""
    p = torch.linalg.vecdot(membership, by_cluster).clamp(1e-6, 1 - 1e-6)
    return functional.binary_cross_entropy(p, happened, weight)
