"""ONNX Runtime, called directly. Large batches go to the GPU where there is one that wins."""

from functools import partial
from typing import Literal, NotRequired, TypedDict, get_args

import numpy as np

from nextmove.errors import DeviceError, InvalidInputError
from nextmove.inference.gpu import SMALLEST_BATCH, GpuGraph, GpuState
from nextmove.inference.onnxruntime_hooks import direct_run
from nextmove.inference.sessions import CPU, CUDA, Feeds, open_on_cpu

Device = Literal["auto", "cpu", "cuda"]

_TYPICAL_ACTIONS = 3
_DTYPES = {"tensor(float)": "float32", "tensor(double)": "float64"}


class GraphReport(TypedDict):
    """Where a graph's large batches run, and how many calls each device has really answered."""

    provider: str
    reason: NotRequired[str]
    gpu_from_values: NotRequired[int]
    runs: dict[str, int]


class Graph:
    """One ONNX graph. The first axis of every input and output counts the items."""

    def __init__(self, name: str, model: bytes, threads: int, may_use_gpu: bool) -> None:
        self._session = open_on_cpu(model, threads)
        self._first_input = self._session.get_inputs()[0].name
        self._run = direct_run(self._session)
        on_cpu = partial(self._session.run, None)
        self.gpu = GpuGraph(name, model, on_cpu, self._blank) if may_use_gpu else None
        self.cpu_runs = self.cuda_runs = 0

    def run(self, feeds: Feeds) -> list[np.ndarray]:
        """Every output, in the graph's order."""
        if self.gpu is not None and len(feeds[self._first_input]) >= SMALLEST_BATCH:
            outputs = self.gpu.run(feeds)
            if outputs is not None:
                self.cuda_runs += 1
                return outputs
        self.cpu_runs += 1
        return self._run(feeds)

    def report(self) -> GraphReport:
        runs = {"cpu": self.cpu_runs, "cuda": self.cuda_runs}
        if not self.gpu or self.gpu.reason:
            reason = self.gpu.reason if self.gpu else "the device setting is cpu"
            return {"provider": CPU, "reason": reason, "runs": runs}
        if self.gpu.wins_from is None:
            return {"provider": CUDA, "runs": runs}
        return {"provider": CUDA, "gpu_from_values": self.gpu.wins_from, "runs": runs}

    def _blank(self, items: int) -> Feeds:
        """Inputs of the right shape, for a trial."""
        return {
            spec.name: np.zeros(
                (items, *(n if isinstance(n, int) else _TYPICAL_ACTIONS for n in spec.shape[1:])),
                _DTYPES.get(spec.type) or spec.type.removeprefix("tensor(").removesuffix(")"),
            )
            for spec in self._session.get_inputs()
        }


class Runtime:
    """Loads graphs. Under `auto`, CUDA is left alone until the first large batch."""

    def __init__(self, device: Device = "auto", threads: int | None = None) -> None:
        if device not in get_args(Device):
            raise DeviceError(f"should be auto, cpu or cuda, not {device!r}", "device")
        if threads is not None and threads < 1:
            raise InvalidInputError("should be at least 1", "threads")
        self._device = device
        self._threads = threads or 1
        self.graphs: dict[str, Graph] = {}
        self._counted = [0, 0, 0]

    def load(self, name: str, model: bytes) -> Graph:
        """Open `model`, which reports and metrics will call `name`."""
        graph = Graph(name, model, self._threads, may_use_gpu=self._device != "cpu")
        if graph.gpu and self._device == "cuda":
            graph.gpu.load()
        self.graphs[name] = graph
        return graph

    def prepare_gpu(self) -> None:
        """Load CUDA now if it is there, so that the first large batch does not wait for it."""
        for graph in self.graphs.values():
            if graph.gpu:
                graph.gpu.load_if_due()

    def report(self) -> dict[str, GraphReport]:
        return {name: graph.report() for name, graph in self.graphs.items()}

    def gpu_states(self) -> dict[str, GpuState]:
        return {name: graph.gpu.state for name, graph in self.graphs.items() if graph.gpu}

    def new_runs(self) -> list[int]:
        """Calls on the CPU, calls on CUDA and device errors, since this was last asked."""
        graphs, before = self.graphs.values(), self._counted
        self._counted = [
            sum(graph.cpu_runs for graph in graphs),
            sum(graph.cuda_runs for graph in graphs),
            sum(graph.gpu.errors for graph in graphs if graph.gpu),
        ]
        return [now - then for now, then in zip(self._counted, before, strict=True)]
