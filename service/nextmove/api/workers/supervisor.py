"""What the process that supervises the workers does before it starts them."""

import logging
import os
from typing import Any

from nextmove.api.monitoring.logs import configure_logs
from nextmove.api.scratch import Scratch
from nextmove.api.workers.bulk_handle import BulkProcess
from nextmove.api.workers.bulk_process import TRIAL
from nextmove.bundles.bundle import open_bundle
from nextmove.resources import check_memory
from nextmove.settings import PREFIX, Settings

log = logging.getLogger(__name__)


def prepare(settings: Settings) -> Scratch:
    """Pin the bundle and prove that it loads. Raises the reason if it does not."""
    configure_logs()
    check_memory(settings.workers)
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # Else 64 MiB of address space for each thread.
    for pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # Else one a core, in each process.
        os.environ.setdefault(pool, "1")
    bundle = open_bundle(settings.models)
    scratch, version = Scratch(bundle), bundle.manifest.version
    os.environ[f"{PREFIX}MODELS"] = str(scratch.models)
    log.info("loading the models; a first start also compiles them, /predict-move first")
    graphs = _try_models(settings.device)
    fields = {"model": version, "workers": settings.workers}
    log.info("model %s is verified; %s", version, _where_it_runs(graphs), extra={"fields": fields})
    return scratch


def _try_models(device: str) -> dict[str, Any]:
    """Fail now, not in workers that are restarted for ever."""
    trial = BulkProcess(device, TRIAL)
    try:
        trial.wait_until_warm()
        return trial.graphs
    finally:
        trial.stop()


def _where_it_runs(graphs: dict[str, Any]) -> str:
    reasons = sorted({graph["reason"] for graph in graphs.values() if "reason" in graph})
    if on_gpu := [name for name, graph in graphs.items() if "reason" not in graph]:
        return f"large batches may run on CUDA for {', '.join(on_gpu)}, and all else on the CPU"
    return f"everything runs on the CPU ({'; '.join(reasons)})"
