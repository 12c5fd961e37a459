"""What the process that supervises the workers does before it starts them."""

import atexit
import logging
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from nextmove.api.monitoring.logs import configure_logs
from nextmove.api.workers.bulk_queue import BulkProcess
from nextmove.bundles.bundle import open_bundle
from nextmove.settings import PREFIX, Settings

log = logging.getLogger(__name__)


def prepare(settings: Settings) -> None:
    """Pin the bundle and prove that it loads. Raises the reason if it does not."""
    configure_logs()
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # Else one a core, in each process.
        os.environ.setdefault(pool, "1")
    version = _pin_bundle(settings.models)
    log.info("loading the models; a first start also compiles them, which may take a minute")
    graphs = _try_models()
    fields = {"model": version, "workers": settings.workers}
    log.info("model %s is verified; %s", version, _where_it_runs(graphs), extra={"fields": fields})


def _pin_bundle(models: Path | None) -> str:
    """Serve from a copy, so that a restarted process has the same models as the others."""
    bundle = open_bundle(models)
    copy = Path(tempfile.mkdtemp(prefix="nextmove-models-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    bundle.save(copy)
    os.environ[f"{PREFIX}MODELS"] = str(copy)
    return bundle.manifest.version


def _try_models() -> dict[str, Any]:
    """Fail now, not in workers that are restarted for ever. It also compiles the kernels once."""
    trial = BulkProcess()
    try:
        trial.wait_until_warm()
        return trial.graphs
    finally:
        trial.stop()


def _where_it_runs(graphs: dict[str, Any]) -> str:
    reasons = sorted({graph["reason"] for graph in graphs.values() if "reason" in graph})
    if on_gpu := [name for name, graph in graphs.items() if "reason" not in graph]:
        return f"large batches run on CUDA for {', '.join(on_gpu)}, and all else on the CPU"
    return f"everything runs on the CPU ({'; '.join(reasons)})"
