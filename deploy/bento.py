"""A bento's entry point. A bento holds the project's source, but does not install it."""

import os
import sys
from pathlib import Path

_FOLDERS = ("service", "artifacts")
_ROOTS = [str(Path(__file__).resolve().parents[1] / name) for name in _FOLDERS]
_COMPILE = (
    f"PYTHONPATH={':'.join(f'src/{name}' for name in _FOLDERS)} NUMBA_CPU_NAME=generic "
    "python -c 'from nextmove.cli import main; main()' compile"
)

sys.path[:0] = _ROOTS
os.environ["PYTHONPATH"] = os.pathsep.join(_ROOTS)  # for the processes that the service starts

from nextmove.api.service import service  # noqa: E402  # isort: skip
from bentoml.images import Image  # noqa: E402  # isort: skip

service.image = (
    Image(python_version="3.14", lock_python_packages=False)
    .python_packages(*Path(__file__).with_name("requirements.txt").read_text().splitlines())
    .build_include(*_FOLDERS)
    .run(_COMPILE)
)

if os.environ.get("BENTOML_CONTAINERIZED"):
    service.config["http"] = {"host": "0.0.0.0"}  # Nothing can reach a container's own loopback.
    os.environ.setdefault("NUMBA_CPU_NAME", "generic")  # As compiled above, to run on any CPU.
