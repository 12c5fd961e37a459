"""The one use of ONNX Runtime's private parts."""

from collections.abc import Callable

import numpy as np
from onnxruntime import InferenceSession, RunOptions


def direct_run(session: InferenceSession) -> Callable[[dict[str, np.ndarray]], list[np.ndarray]]:
    """`session.run` for every output, without repeating in Python the checks made in C++."""
    outputs = [output.name for output in session.get_outputs()]
    run, options = session._sess.run, RunOptions()  # Without options, each run builds its own.
    return lambda feeds: run(outputs, feeds, options)
