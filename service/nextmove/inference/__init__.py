"""ONNX Runtime, and the device that it runs on."""
