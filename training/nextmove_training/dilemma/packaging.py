"""A trained next-move network as the part of a bundle that serves one mode."""

from collections.abc import Collection, Sequence

import polars as pl
import torch

from nextmove.bundles.manifest import Cluster, DataSource, RepeatedEntry
from nextmove.evaluation.moves.baselines import fit_memory_one
from nextmove.evaluation.moves.replay import with_rules
from nextmove.repeated.dilemma.features import FEATURES, WIDTH
from nextmove.repeated.dilemma.notes import INPUT_FEATURES, measures
from nextmove.repeated.dilemma.rules import DilemmaRules
from nextmove_training.dilemma.network import MoveNet
from nextmove_training.fitting.bundling import Trained, named_by_digest
from nextmove_training.fitting.exporting import to_onnx, to_safetensors

NETWORK = "network"


def package(
    network: MoveNet,
    clusters: list[Cluster],
    decisions: pl.DataFrame,
    sources: Sequence[DataSource],
    *,
    mode: str,
    base: RepeatedEntry | None = None,
) -> Trained[RepeatedEntry]:
    """`base` is the entry of the model that `network` was fine-tuned from, if any."""
    inputs = {"features": (torch.zeros(2, WIDTH), ["items"])}
    outputs = ["membership", "cooperate", *(["refuse"] if network.predicts_refusals else [])]
    files, contents = named_by_digest(
        {
            "assigner": (f"{mode}-assigner.onnx", to_onnx(network.assigner, inputs, outputs[:1])),
            "graph": (f"{mode}-moves.onnx", to_onnx(network, inputs, outputs)),
            "weights": (f"{mode}-moves.safetensors", to_safetensors(network)),
        }
    )
    read = [name for name, reads in zip(FEATURES, network.reads(), strict=False) if reads]
    entry = RepeatedEntry(
        files=files,
        features=list(FEATURES),
        training_data=[*(base.training_data if base else []), *sources],
        classifier=NETWORK,
        clusters=clusters,
        inputs=inputs_behind(read),
        ranges=ranges_of(decisions, base.ranges if base else {}),
        predicts_refusals=network.predicts_refusals,
        memory_one=fit_memory_one(decisions),
    )
    return Trained(entry, contents)


def inputs_behind(features: Collection[str]) -> list[str]:
    """The optional request fields that reach a model that reads `features`."""
    return [name for name, fed in INPUT_FEATURES.items() if any(each in features for each in fed)]


def ranges_of(
    decisions: pl.DataFrame, earlier: dict[str, tuple[float, float]]
) -> dict[str, tuple[float, float]]:
    """The span of each measure of the game and the context, widened to take in `earlier`."""
    games = with_rules(decisions).select(DilemmaRules._fields).unique().fill_null(float("nan"))
    seen = [pair for game in games.iter_rows() for pair in measures(DilemmaRules(*game)).items()]
    for name in ("neighbors", "time_resource"):
        if decisions[name].count():
            seen += [(name, value) for value in decisions[name].drop_nulls().sort()[[0, -1]]]
    ranges = dict(earlier)
    for name, value in seen:
        low, high = ranges.get(name, (value, value))
        ranges[name] = (min(low, value), max(high, value))
    return dict(sorted(ranges.items()))
