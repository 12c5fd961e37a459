"""From trained payoff nets to their part of a bundle."""

from collections.abc import Mapping, Sequence

from nextmove.bundles.manifest import DataSource, OneShotEntry
from nextmove.files.games.observations import Observation
from nextmove.oneshot.features import FEATURES
from nextmove_training.fitting.bundling import Trained, named_by_digest
from nextmove_training.fitting.exporting import to_safetensors
from nextmove_training.oneshot.network import PayoffNet, export_graph


def package(entry: OneShotEntry, networks: Mapping[int, PayoffNet]) -> Trained[OneShotEntry]:
    """`entry` with the files of those `networks` that its size classes name."""
    files = {}
    for net, size in {size.net: size for size in entry.sizes}.items():
        files[size.role("graph")] = ("oneshot.onnx", export_graph(networks[net]))
        files[size.role("weights")] = ("oneshot.safetensors", to_safetensors(networks[net]))
    names, contents = named_by_digest(files)
    return Trained(entry.model_copy(update={"files": names, "features": list(FEATURES)}), contents)


def source_of(name: str, licence: str, observations: Sequence[Observation]) -> DataSource:
    """A study as a manifest credits it."""
    counted = [each.decisions for each in observations if each.decisions]
    decisions = round(sum(counted)) if len(counted) == len(observations) else None
    return DataSource(name=name, licence=licence, decisions=decisions)
