"""The GPU path without a GPU: ONNX Runtime's CPU provider stands in for the device."""

import math
import mmap
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import onnxruntime
import pytest

from nextmove import Predictor
from nextmove.bundles.bundle import open_bundle
from nextmove.cli import gpu_check
from nextmove.endpoints import ENDPOINTS, PREDICT_DISTRIBUTION
from nextmove.errors import DeviceError
from nextmove.inference import driver, gpu, sessions
from nextmove.inference.runtime import Runtime
from tests.support.programs import program

HEAD = '<ir_version: 9, opset_import: ["": 18, "ai.onnx.ml": 3]>'
SIGNATURE = "graph (float[n, 4] x) => (float[n, 4] y, float[n, 4] z)"
TENSOR_GRAPH = onnx.parser.parse_model(f"{HEAD} {SIGNATURE} {{ y = Neg(x) z = Abs(x) }}")
SCALER_GRAPH = onnx.parser.parse_model(
    f"{HEAD} {SIGNATURE} {{ y = ai.onnx.ml.Scaler<offset=[0.0], scale=[-1.0]>(x) z = Abs(x) }}"
)


class StandIn:
    """Costs as much as 500 items on the CPU, whatever the size of the call."""

    def __init__(self):
        self.loads, self.calls, self.is_broken, self.error = 0, [], False, 0.0
        self.timed = []
        self.cost, self.fault = 500, "CUDA failure 2: out of memory"

    def open(self, model):
        if self.is_broken:
            raise RuntimeError(self.fault)
        self.loads += 1
        return partial(self.run, sessions.open_on_cpu(model, 1))

    def run(self, session, feeds):
        if self.is_broken:
            raise RuntimeError(self.fault)
        if any(array.any() for array in feeds.values()):  # Not the trial as it loads.
            self.calls.append(len(next(iter(feeds.values()))))
        return [output ** (1 + self.error) for output in session.run(None, feeds)]

    def seconds(self, run, feeds):
        calls, self.calls = self.calls, []
        items = len(run(feeds)[0])
        used_device, self.calls = bool(self.calls), calls
        self.timed += [items] * used_device
        return self.cost if used_device else items


@pytest.fixture
def device(monkeypatch):
    stand_in = StandIn()
    monkeypatch.setattr(sessions, "open_on_cuda", stand_in.open)
    monkeypatch.setattr(gpu, "_seconds", stand_in.seconds)
    return stand_in


def load(device="auto", model=TENSOR_GRAPH):
    return Runtime(device).load("test", model.SerializeToString())


def run(graph, items):
    x = np.random.default_rng(items).normal(size=(items, 4)).astype(np.float32)
    y, z = graph.run({"x": x})
    np.testing.assert_array_equal(y, -x)
    np.testing.assert_array_equal(z, abs(x))


def test_single_requests_never_load_cuda(device):
    predictor = Predictor(device="auto")
    for endpoint in ENDPOINTS:
        getattr(predictor, endpoint.name)(endpoint.example)
    assert device.loads == 0
    predictor.predict_move_batch([{}] * gpu.SMALLEST_BATCH)
    assert device.loads == 1


@pytest.mark.parametrize("setting", ["auto", "cuda"])
def test_batches_go_to_the_gpu_from_the_size_at_which_it_wins(device, setting):
    graph = load(setting)
    for items in (1, 511, 1024, 5000):
        run(graph, items)
    assert device.calls == [1024, 5000]
    assert graph.report() == {
        "provider": sessions.CUDA,
        "gpu_from_values": 4096,
        "runs": {"cpu": 2, "cuda": 2},
    }


def test_the_devices_are_timed_once_at_each_size_that_really_comes(device):
    graph = load()
    for items in (300, 400, 4368, 4368, 5000, 300):
        run(graph, items)
    assert device.timed == [300, 4368]


def test_a_gpu_is_said_to_be_used_only_if_it_wins_at_a_size_that_a_model_sends(device):
    predictor, game = Predictor(device="cuda"), PREDICT_DISTRIBUTION.example
    device.cost = 50_000
    predictor.predict_distribution_batch([game] * 10_000)
    report = predictor.runtime.report()["oneshot"]
    assert (report["provider"], report["runs"]["cuda"]) == (sessions.CPU, 0)


def test_a_gpu_that_never_wins_is_not_used(device):
    device.cost = math.inf
    graph = load()
    run(graph, 50_000)
    assert graph.report()["runs"] == {"cpu": 1, "cuda": 0}
    assert "as fast" in graph.report()["reason"]


def test_the_cpu_setting_leaves_the_gpu_alone(device):
    run(load("cpu"), 5000)
    assert device.loads == 0


def test_a_large_batch_goes_in_chunks(device, monkeypatch):
    monkeypatch.setattr(gpu, "CHUNK_VALUES", 8000)
    run(load(), 5000)
    assert device.calls == [2000, 2000, 1000]


def test_a_graph_with_operators_that_cuda_lacks_stays_on_the_cpu(device):
    graph = load("cuda", SCALER_GRAPH)
    run(graph, 5000)
    assert device.loads == 0
    assert graph.report()["reason"] == "CUDA lacks some of its operators"


def test_after_a_device_error_the_cpu_answers_until_the_gpu_is_back(device, monkeypatch):
    monkeypatch.setattr(gpu, "CHUNK_VALUES", 16_000)
    monkeypatch.setattr(gpu, "RETRY_SECONDS", 0)
    graph = load("cuda")
    device.is_broken = True
    run(graph, 4000)
    assert "out of memory" in graph.report()["reason"]
    run(graph, 4000)
    device.is_broken = False
    run(graph, 4000)
    assert device.calls == [2000, 2000]
    assert (graph.gpu.errors, graph.report()["runs"]) == (1, {"cpu": 2, "cuda": 1})


def test_a_failed_device_is_left_to_rest(device):
    graph = load("cuda")
    device.is_broken = True
    run(graph, 4000)
    device.is_broken = False
    run(graph, 4000)
    assert (device.loads, device.calls) == (1, [])


def test_an_error_that_breaks_the_process_is_not_tried_again_in_it(device, monkeypatch):
    monkeypatch.setattr(gpu, "RETRY_SECONDS", 0)
    graph = load("cuda")
    device.is_broken, device.fault = True, "CUDA failure 700: an illegal memory access"
    run(graph, 4000)
    device.is_broken = False
    run(graph, 4000)
    assert (device.loads, device.calls, graph.gpu.state) == (1, [], "failed")


def test_where_cuda_does_not_load_auto_falls_back_and_cuda_fails(device):
    device.is_broken, device.fault = True, "CUDA failure 999"
    graph = load("auto")
    run(graph, 5000)
    assert graph.report()["provider"] == sessions.CPU
    with pytest.raises(DeviceError, match="CUDA failure 999"):
        load("cuda")


@pytest.mark.parametrize(
    ("error", "cost", "fault"),
    [(0, 1, None), (0.01, 1, "the answers differ"), (0, math.inf, "nothing ran on the GPU")],
)
def test_the_gpu_check_can_pass_and_can_fail(device, error, cost, fault):
    device.error, device.cost = error, cost
    comparisons = list(gpu_check.compare_devices(None, items=300))
    assert [comparison.fault for comparison in comparisons] == [fault] * 3
    assert (fault or "ok") in str(comparisons[0])


def test_a_real_attempt_at_cuda_reports_what_happened():
    """Where there is no GPU the wheel still lists CUDA, and would fall back in silence."""
    script = "from nextmove import Predictor; print(Predictor(device='cuda').runtime.report())"
    hidden = ["env", "CUDA_VISIBLE_DEVICES=", sys.executable, "-c", script]
    attempt = subprocess.run(hidden, capture_output=True, text=True)
    assert "DeviceError: CUDA can't run" in attempt.stderr


STAND_IN_DRIVER = """
int cuDriverGetVersion(int *version) { *version = VERSION; return 0; }
int cuInit(int flags) { return INIT; }
int cuDeviceGet(int *device, int place) { *device = 0; return 0; }
int cuDeviceGetAttribute(int *value, int which, int device) {
    *value = which == 75 ? CAPABILITY / 10 : CAPABILITY % 10;
    return 0;
}
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the driver is a Linux library")
@pytest.mark.parametrize(
    ("version", "init", "capability", "said"),
    [
        (12040, 0, 90, "too old: it supports CUDA 12.4, and this needs CUDA 13, .* driver 580"),
        (13000, 0, 70, "GPU is too old: its compute capability is 7.0, and this needs 7.5"),
        (13000, 100, 90, "sees no GPU"),
        (13000, 803, 90, "cuInit gave CUDA error 803"),
        (13000, 0, 75, "^$"),
    ],
)
def test_a_driver_or_gpu_that_will_not_do_is_named(tmp_path, version, init, capability, said):
    values = [f"-DVERSION={version}", f"-DINIT={init}", f"-DCAPABILITY={capability}"]
    build = [program("cc"), "-shared", *values, "-o", tmp_path / "libcuda.so.1", "-xc", "-"]
    subprocess.run(build, input=STAND_IN_DRIVER, text=True, check=True)
    script = "from nextmove.inference.driver import check_driver; check_driver()"
    command = ["env", f"LD_LIBRARY_PATH={tmp_path}", sys.executable, "-c", script]
    assert re.search(said, subprocess.run(command, capture_output=True, text=True).stderr)


def test_the_least_cuda_is_what_onnx_runtime_was_built_for():
    if not onnxruntime.cuda_version:
        pytest.skip("this build of ONNX Runtime has no CUDA provider")
    assert onnxruntime.cuda_version.startswith(f"{driver.LEAST_CUDA}.")


def test_an_unknown_device_is_refused():
    with pytest.raises(DeviceError, match="should be auto, cpu or cuda, not 'gpu'"):
        Predictor(device="gpu")


# Where a kernel's class is not named after its operator.
KERNEL_CLASSES = {
    "Identity": "IdentityOp",
    "LayerNormalization": "LayerNorm",
    "LogSoftmax": "Softmax",
    "Max": "VariadicElementwiseOp",
    "Min": "VariadicElementwiseOp",
    "Split": "SplitKernel",
    "Sum": "VariadicElementwiseOp",
}
WITHOUT_A_KERNEL = {"Constant", "Shape"}


@pytest.fixture(scope="module")
def cuda_kernels():
    """The classes in the CUDA provider's library, read from its symbols without loading it."""
    library = Path(onnxruntime.__file__).parent / "capi" / "libonnxruntime_providers_cuda.so"
    if not library.exists():
        pytest.skip("this build of ONNX Runtime has no CUDA provider")
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as image:
        symbols = re.findall(rb"N11onnxruntime4cuda(\d+)(\w+)", image)
    return {name[: int(length)].decode() for length, name in symbols}


def test_the_shipped_graphs_use_only_operators_that_cuda_runs(cuda_kernels):
    assert not cuda_kernels & {"TreeEnsembleClassifier", "Scaler", "Det", "Hardmax"}
    graphs = [body for name, body in open_bundle().contents.items() if name.endswith(".onnx")]
    used = {node.op_type for graph in graphs for node in onnx.load_from_string(graph).graph.node}
    assert len(graphs) >= 3
    assert {KERNEL_CLASSES.get(name, name) for name in used - WITHOUT_A_KERNEL} <= cuda_kernels
