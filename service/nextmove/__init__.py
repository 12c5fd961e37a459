"""Predicts what a person will do next in a game."""

import os
from typing import TYPE_CHECKING

# Both libraries read these when they are imported, and report usage without them.
os.environ.setdefault("BENTOML_DO_NOT_TRACK", "true")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from nextmove.predictor import Predictor

__all__ = ["Predictor"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line and the client start without the models.
    if name == "Predictor":
        from nextmove.predictor import Predictor

        return Predictor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
