"""What answers said, as plain lists that a bulk process can hand to its worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from nextmove.endpoints import ASSIGN_CLUSTER, PREDICT_MOVE, RECOMMEND_MOVE, Endpoint
from nextmove.schema import OUTSIDE_TRAINING


@dataclass(slots=True)
class Findings:
    sizes: list[int] = field(default_factory=list)
    """The number of items in each model call."""
    outside_training: int = 0
    p_cooperate: list[float] = field(default_factory=list)
    clusters: list[str] = field(default_factory=list)
    recommended: list[str] = field(default_factory=list)

    def add(self, endpoint: Endpoint, answers: Sequence[Any]) -> None:
        """Note some of a model call's answers."""
        for answer in answers:
            if notes := answer["notes"]:
                self.outside_training += OUTSIDE_TRAINING in [note["code"] for note in notes]
        if endpoint is PREDICT_MOVE:
            self.p_cooperate += [each["p_cooperate"] for each in answers if "p_cooperate" in each]
        if endpoint is PREDICT_MOVE or endpoint is ASSIGN_CLUSTER:
            self.clusters += [answer["cluster"]["name"] for answer in answers]
        elif endpoint is RECOMMEND_MOVE:
            self.recommended += [answer["move"] for answer in answers]
