"""A paper model as the two ONNX graphs of a bundle's repeated-game entry."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from skl2onnx import to_onnx
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from nextmove.repeated.dilemma.features import PROFILE_WIDTH, WIDTH
from nextmove_training.fitting.bundling import OPSET
from nextmove_training.studies.paper.classifiers import DOUBT, Calibrated
from nextmove_training.studies.paper.model import PaperModel, PerCluster
from nextmove_training.studies.paper.observations import (
    KNOWN_COLUMNS,
    OUTCOME,
    STATE,
    STATE_COLUMNS,
)

_OPSETS = {"": OPSET, "ai.onnx.ml": 3}
_INPUT = "features"
_KERNEL_COLUMNS = 256  # bounds the memory that an SVM takes for each row of a batch


def assigner_graph(model: PaperModel) -> bytes:
    graph = _Builder()
    return graph.finish({"membership": _membership(graph, model)}, len(model.clustering.centres))


def moves_graph(model: PaperModel) -> bytes:
    graph = _Builder()
    state = _state(graph, model)
    outputs = {
        "membership": _membership(graph, model),
        "cooperate": _columns(graph, model.cooperate, state),
    }
    if model.refuse:
        outputs["refuse"] = _columns(graph, model.refuse, state)
    return graph.finish(outputs, len(model.clustering.centres))


class _Builder:
    """Collects nodes. Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of a value, or else a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def gather(self, matrix: str, columns: Any) -> str:
        return self.node("Gather", matrix, np.array(columns, np.int64), axis=1)

    def estimator(self, estimator: BaseEstimator, matrix: str) -> str:
        """A fitted classifier's probabilities, with a column for each class."""
        example = np.zeros((1, estimator.n_features_in_), np.float32)
        converted = to_onnx(estimator, example, options={"zipmap": False}, target_opset=_OPSETS)
        part = onnx.compose.add_prefix_graph(converted.graph, f"part{len(self._nodes)}_")
        self._nodes += [helper.make_node("Identity", [matrix], [part.input[0].name]), *part.node]
        self._constants += part.initializer
        return part.output[1].name

    def finish(self, outputs: dict[str, str], clusters: int) -> bytes:
        naming = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            [*self._nodes, *naming],
            "short_memory",
            [_matrix(_INPUT, WIDTH)],
            [_matrix(name, clusters) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        return helper.make_model_gen_version(graph, opset_imports=opsets).SerializeToString()

    def _constant(self, value: np.ndarray | float) -> str:
        array = value if isinstance(value, np.ndarray) else np.array(value, np.float32)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name


def _matrix(name: str, columns: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["n", columns])


def _membership(graph: _Builder, model: PaperModel) -> str:
    if model.assigner is None:
        return graph.node("Add", _zeros(graph), 1.0)
    return graph.estimator(model.assigner, graph.gather(_INPUT, range(PROFILE_WIDTH)))


def _state(graph: _Builder, model: PaperModel) -> str:
    """The seven values, with the usual one for any that is not given or was never learned."""
    floors = [-1 if name in OUTCOME else 0 for name in STATE]  # an outcome's flag is itself
    least = np.where(np.isin(STATE, model.reads), floors, np.inf).astype(np.float32)
    known = graph.node("Greater", graph.gather(_INPUT, KNOWN_COLUMNS), least)
    return graph.node("Where", known, graph.gather(_INPUT, STATE_COLUMNS), model.usual_state)


def _columns(graph: _Builder, classifiers: PerCluster[Calibrated], state: str) -> str:
    distinct = {id(each): each for each in classifiers.models}  # the pooled model runs once
    column = {key: _probability(graph, each, state) for key, each in distinct.items()}
    return graph.node("Concat", *(column[id(each)] for each in classifiers.models), axis=1)


def _probability(graph: _Builder, calibrated: Calibrated, state: str) -> str:
    scores = _scores(graph, calibrated.pipeline, state) if calibrated.pipeline else _zeros(graph)
    scaled = graph.node("Mul", scores, calibrated.slope)
    return graph.node("Sigmoid", graph.node("Add", scaled, calibrated.intercept))


def _scores(graph: _Builder, pipeline: Pipeline, state: str) -> str:
    """The counterpart of `classifiers.score`. SMOTE has no part in predicting."""
    if scaler := pipeline.named_steps.get("scale"):
        centred = graph.node("Sub", state, scaler.mean_.astype(np.float32))
        state = graph.node("Div", centred, scaler.scale_.astype(np.float32))
    if isinstance(pipeline[-1], SVC):
        return _margin(graph, pipeline[-1], state)
    positive = graph.gather(graph.estimator(pipeline[-1], state), [1])
    p = graph.node("Add", graph.node("Mul", positive, 1 - 2 * DOUBT), DOUBT)
    return graph.node("Log", graph.node("Div", p, graph.node("Sub", 1.0, p)))


def _margin(graph: _Builder, svm: SVC, state: str) -> str:
    """The RBF expansion in doubles: its thousands of terms cancel, and ONNX's own is in floats."""
    x = graph.node("Cast", state, to=TensorProto.DOUBLE)
    powers = graph.node("Concat", x, graph.node("Mul", x, x), axis=1)
    margin = svm.intercept_
    for block in gen_batches(len(svm.support_vectors_), _KERNEL_COLUMNS):
        vectors = svm.support_vectors_[block].T
        weights = svm.gamma * np.vstack([2 * vectors, -np.ones_like(vectors)])
        exponent = graph.node("Gemm", powers, weights, -svm.gamma * (vectors**2).sum(axis=0))
        margin = graph.node("Gemm", graph.node("Exp", exponent), svm.dual_coef_.T[block], margin)
    return graph.node("Cast", margin, to=TensorProto.FLOAT)


def _zeros(graph: _Builder) -> str:
    return graph.node("Mul", graph.gather(_INPUT, [0]), 0.0)
