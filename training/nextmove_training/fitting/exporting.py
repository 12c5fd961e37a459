"""From a torch module to ONNX and to safetensors, for every network in the project."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import onnx
import safetensors.torch
import torch

from nextmove.bundles.features import feature_columns
from nextmove_training.fitting.bundling import OPSET


def to_onnx(
    module: torch.nn.Module,
    inputs: Mapping[str, tuple[torch.Tensor, Sequence[str]]],
    outputs: Sequence[str],
) -> bytes:
    """`inputs` gives each input's example, and names for its leading axes, which may vary."""
    axes = {name: torch.export.Dim(name) for _, names in inputs.values() for name in names}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(example for example, _ in inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=[dict(enumerate(map(axes.get, names))) for _, names in inputs.values()],
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    return _without_provenance(program.model_proto).SerializeToString()


def to_safetensors(module: torch.nn.Module) -> bytes:
    return safetensors.torch.save({k: v.contiguous() for k, v in module.state_dict().items()})


def _without_provenance(model: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter records stack traces, which hold the paths of the machine that trained."""
    graph = model.graph
    values = [*graph.input, *graph.output, *graph.value_info]
    parts: list[Any] = [model, graph, *graph.node, *graph.initializer, *values]
    for part in parts:
        del part.metadata_props[:]
    return model


def widened(
    weights: torch.Tensor, axis: int, stored: Sequence[str], computed: Sequence[str]
) -> torch.Tensor:
    """Weights on `stored` features as weights on `computed` ones, with 0 on each that is new."""
    shape = list(weights.shape)
    shape[axis] = len(computed)
    columns = torch.tensor(feature_columns(stored, computed))
    return weights.new_zeros(shape).index_copy(axis, columns, weights)
