"""A bento's entry point. A bento holds the project's source, but does not install it."""

import os
import sys
from pathlib import Path

_ROOTS = [str(Path(__file__).resolve().parents[1] / name) for name in ("service", "artifacts")]

sys.path[:0] = _ROOTS
os.environ["PYTHONPATH"] = os.pathsep.join(_ROOTS)  # for the processes that the service starts

from nextmove.api.service import service as service  # noqa: E402
