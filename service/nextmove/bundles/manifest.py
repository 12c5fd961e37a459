"""manifest.json: what a bundle holds, what it learned from and how well it scores.

A new field needs a default that means what earlier bundles did. If an earlier release would answer
wrongly by passing over the field, it needs a new FORMAT_VERSION too.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 2
DEFAULT_MODE = "default"


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class DataSource(Entry):
    name: str
    licence: str
    decisions: int | None = None


class ModelEntry(Entry):
    """One trained model. `files` maps each role, such as `graph` or `weights`, to a file name."""

    files: dict[str, str]
    features: list[str]
    training_data: list[DataSource]
    scores: dict[str, float] = {}


class Cluster(Entry):
    name: str
    share: float
    centre: list[float]


class RepeatedEntry(ModelEntry):
    """The cluster assigner and the per-cluster classifiers for one mode."""

    classifier: str
    clusters: list[Cluster]
    inputs: list[str]
    """The optional request fields that this model reads."""
    ranges: dict[str, tuple[float, float]]
    """The span of the training data, for notes on games that lie outside it."""
    predicts_refusals: bool
    memory_one: list[float]
    """The baseline's P(C) in a first round and after CC, CD, DC and DD."""


class MatrixEntry(ModelEntry):
    """The cluster assigner and the per-cluster classifiers for repeated games but the dilemma."""

    records: list[str]
    cues: list[str]
    traits: list[str]
    """With `features`, the names along each of the graph's four inputs."""
    clusters: list[Cluster]


class SizeClass(Entry):
    """Games of one range of sizes, from `smallest` cells up to the next class."""

    smallest: int
    observed: int
    """How many roles of such games the net learned from."""
    shares: tuple[float, ...]
    """How much of a prediction comes from each output of the net, and last the textbook model."""
    symmetric_shares: tuple[float, ...] | None = None
    """The same for symmetric games, where it differs."""
    net: int = 0
    """Which of the entry's nets answers: fine-tuning for one size leaves the others theirs."""

    @property
    def shares_by_symmetry(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """For a game that is not symmetric, and for one that is."""
        return self.shares, self.symmetric_shares or self.shares

    def role(self, kind: str) -> str:
        """The key in `files` of that net's `graph` or `weights`."""
        return f"{kind}-{self.net}" if self.net else kind


class OneShotEntry(ModelEntry):
    """The payoff net, and the fitted parameters of each textbook baseline."""

    prior: dict[str, float]
    """The parameters of the cognitive hierarchy that the net corrects."""
    sizes: list[SizeClass]
    baselines: dict[str, dict[str, float]]
    scaling: Literal["range", "stakes"] = "range"
    """How payoffs are put on the scale that the nets and every precision were fitted for."""
    users_shapes: list[tuple[int, int]] = []
    """The shapes, shorter side first, of the games that `train games` was given."""


class Manifest(Entry):
    format_version: int
    version: str
    digests: dict[str, str]
    """SHA-256 of every file in the bundle."""
    repeated: dict[str, RepeatedEntry]
    """By `game.mode`; `default` serves every mode that has no models of its own."""
    oneshot: OneShotEntry | None
    matrix: MatrixEntry | None = None
