"""Offline work: reading data, training, evaluating and reporting."""

import nextmove  # noqa: F401  (turns usage reporting off before ONNX Runtime is imported)
