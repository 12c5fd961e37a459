"""What needs torch or scikit-learn: training, and the studies behind the published figures."""

import nextmove  # noqa: F401  (turns usage reporting off before ONNX Runtime is imported)
