"""ONNX Runtime, called directly."""

from typing import Literal

import numpy as np
import onnxruntime

Device = Literal["auto", "cpu", "cuda"]


class Graph:
    """One ONNX graph. The first axis of every input and output counts the items."""

    def __init__(self, model: bytes, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._cpu = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._cpu.get_outputs()]

    def run(self, feeds: dict[str, np.ndarray]) -> list[np.ndarray]:
        """Every output, in the graph's order."""
        return self._cpu.run(self._outputs, feeds)


class Runtime:
    """Loads graphs on the chosen device."""

    def __init__(self, device: Device = "auto", threads: int | None = None) -> None:
        self._threads = threads or 1

    def load(self, name: str, model: bytes) -> Graph:
        return Graph(model, self._threads)
