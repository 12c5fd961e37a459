"""A trained matrix network as its part of a bundle, and back."""

import safetensors.torch
import torch

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import Cluster, DataSource, MatrixEntry
from nextmove.repeated.matrix.cues import CUES
from nextmove.repeated.matrix.features import FEATURES, RECORDS, TRAITS, Inputs, blank_inputs
from nextmove_training.fitting.bundling import Trained, named_by_digest
from nextmove_training.fitting.exporting import to_onnx, to_safetensors, widened
from nextmove_training.matrix.network import MatrixNet


def package(
    network: MatrixNet, clusters: list[Cluster], sources: list[DataSource]
) -> Trained[MatrixEntry]:
    """The network's files and its entry for a manifest."""
    axes = (["items"], ["items"], ["items", "actions"], ["items", "actions"])
    inputs = {
        name: (torch.zeros(example.shape), list(varying))
        for name, example, varying in zip(Inputs._fields, blank_inputs(2, 3), axes, strict=True)
    }
    assigner = to_onnx(network.assigner, {"features": inputs["features"]}, ["membership"])
    files, contents = named_by_digest(
        {
            "assigner": ("matrix-assigner.onnx", assigner),
            "graph": ("matrix-moves.onnx", to_onnx(network, inputs, ["membership", "by_cluster"])),
            "weights": ("matrix-moves.safetensors", to_safetensors(network)),
        }
    )
    entry = MatrixEntry(
        files=files,
        features=list(FEATURES),
        records=list(RECORDS),
        cues=list(CUES),
        traits=list(TRAITS),
        training_data=sources,
        clusters=clusters,
    )
    return Trained(entry, contents)


def load_network(bundle: Bundle, entry: MatrixEntry) -> MatrixNet:
    """The entry's network, reading this release's inputs with no weight on any that is new."""
    weights = safetensors.torch.load(bundle.file(entry, "weights"))
    named = {"features": FEATURES, "records": RECORDS, "cues": CUES, "traits": TRAITS}
    for name, reads in MatrixNet.READS.items():
        weights[name] = widened(weights[name], 1, getattr(entry, reads), named[reads])
    network = MatrixNet(len(entry.clusters))
    network.load_state_dict(weights)
    return network.eval()
