"""Predicts what a person will do next in a game."""

import os

# Both libraries read these when they are imported, and report usage without them.
os.environ.setdefault("BENTOML_DO_NOT_TRACK", "true")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
