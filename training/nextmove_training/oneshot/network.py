"""The payoff net: an ensemble that corrects the cognitive hierarchy's log-odds of each action.

Every action of either player passes through the same layers, so the net fits any m×n game and
relabelling the actions permutes its answer. What an action has to do with the others comes in
through its features.
"""

from itertools import pairwise

import safetensors.torch
import torch
from torch import Tensor, nn

from nextmove.oneshot.features import FEATURES
from nextmove_training.exporting import to_onnx

MEMBERS, WIDTH = 8, 16

_INITIAL_GAINS = (0.5, 1.0, 0.1)


class PayoffNet(nn.Module):
    def __init__(self, members: int = MEMBERS, width: int = WIDTH) -> None:
        super().__init__()
        self.members = members
        sizes = list(pairwise((len(FEATURES), width, width, 1)))
        self.weights = nn.ParameterList(
            torch.randn(members, inputs, outputs) * gain / inputs**0.5
            for (inputs, outputs), gain in zip(sizes, _INITIAL_GAINS, strict=True)
        )
        self.biases = nn.ParameterList(torch.zeros(members, 1, width) for _ in sizes[:-1])

    def forward(self, features: Tensor, log_prior: Tensor, roles: Tensor) -> Tensor:
        """Each member's probability for each action, [members, actions].

        The actions of many games lie end to end, and `roles` numbers the choice that each is
        part of. `features` is [actions, FEATURES], or has a version of that for each member.
        """
        hidden = features.expand(self.members, -1, -1)
        for weight, bias in zip(self.weights, self.biases, strict=False):
            hidden = torch.baddbmm(bias, hidden, weight).relu()
        return _softmax_within(roles, torch.bmm(hidden, self.weights[-1])[..., 0] + log_prior)


class _Folded(nn.Module):
    """The members side by side in one wide net: serving pays for operators, not for zeros."""

    def __init__(self, network: PayoffNet) -> None:
        super().__init__()
        first, *later = (weight.detach() for weight in network.weights)
        joined = [torch.hstack(tuple(first)), *(torch.block_diag(*each) for each in later)]
        self.weights = nn.ParameterList(joined)
        self.biases = nn.ParameterList(bias.detach().flatten() for bias in network.biases)

    def forward(self, features: Tensor, log_prior: Tensor) -> Tensor:
        hidden = features
        for weight, bias in zip(self.weights, self.biases, strict=False):
            hidden = (hidden @ weight + bias).relu()
        return (hidden @ self.weights[-1] + log_prior).softmax(dim=1).mean(dim=2)


def export_graph(network: PayoffNet) -> bytes:
    """An ONNX graph from what `features.describe` gives to `play` [roles, actions]."""
    axes = ("roles", "actions")
    inputs = {
        "features": (torch.zeros(4, 3, len(FEATURES)), axes),
        "log_prior": (torch.zeros(4, 3, 1), axes),
    }
    return to_onnx(_Folded(network), inputs, ["play"])


def load_network(content: bytes) -> PayoffNet:
    weights = safetensors.torch.load(content)
    members, _, width = weights["weights.0"].shape
    network = PayoffNet(members, width)
    network.load_state_dict(weights)
    return network


def _softmax_within(roles: Tensor, logits: Tensor) -> Tensor:
    index = roles.expand_as(logits)
    blank = logits.new_zeros(len(logits), int(roles[-1]) + 1)
    largest = blank.scatter_reduce(1, index, logits.detach(), "amax", include_self=False)
    odds = (logits - largest.gather(1, index)).exp()
    return odds / blank.scatter_add(1, index, odds).gather(1, index)
