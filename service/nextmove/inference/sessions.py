"""Opening an ONNX Runtime session on the CPU or on CUDA."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import onnxruntime

from nextmove.errors import DeviceError
from nextmove.inference.driver import check_driver

CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"

Feeds = dict[str, np.ndarray]
Run = Callable[[Feeds], list[np.ndarray]]

# TF32 keeps ten bits of each number, too few to agree with the CPU to 1e-4.
_CUDA_OPTIONS = {"use_tf32": "0", "arena_extend_strategy": "kSameAsRequested"}
_CLASSICAL_DOMAIN = "ai.onnx.ml"


def open_on_cpu(model: bytes, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # It plans for one shape, and batches have many.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(model, options, [CPU])


def open_on_cuda(model: bytes) -> Run:
    """Raises DeviceError where ONNX Runtime would quietly fall back to the CPU."""
    _load_cuda_libraries()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    providers = [(CUDA, _CUDA_OPTIONS), CPU]
    session = onnxruntime.InferenceSession(model, options, providers, enable_fallback=False)
    # ONNX Runtime lists CUDA as available, and falls back without raising, where it can't load.
    if CUDA not in session.get_providers():
        raise DeviceError("ONNX Runtime could not load CUDA: install the gpu extra")
    return partial(session.run, None)


def needs_cpu(model: bytes) -> bool:
    """Whether the graph has trees, SVMs, scalers or the like, for which CUDA has no kernels."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    parts = onnxruntime.InferenceSession(model, options, [CPU]).get_provider_graph_assignment_info()
    return any(node.domain == _CLASSICAL_DOMAIN for part in parts for node in part.get_nodes())


@cache
def _load_cuda_libraries() -> None:
    check_driver()
    onnxruntime.preload_dlls()
