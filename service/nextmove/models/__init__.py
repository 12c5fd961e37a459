"""The model bundle, and ONNX Runtime to run its graphs."""
