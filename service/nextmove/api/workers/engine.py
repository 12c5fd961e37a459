"""The models, warm and monitored, as a worker and its bulk process each hold them."""

import gc

from nextmove.api.monitoring.monitor import Monitor
from nextmove.api.workers.responder import Responder
from nextmove.inference.runtime import Device
from nextmove.predictor import Predictor
from nextmove.settings import Settings


class Engine:
    def __init__(self, settings: Settings, device: Device, threads: int) -> None:
        self.predictor = Predictor(settings.models, device=device, threads=threads)
        self.predictor.runtime.prepare_gpu()
        self.monitor = (
            Monitor(self.predictor, settings.accuracy_sample) if settings.monitoring else None
        )
        self.responder = Responder(self.predictor, self.monitor)
        self.responder.warm_up()
        gc.freeze()  # A full collection of all that is imported would pause a request.

    def flush(self) -> None:
        """Bring the metrics up to date, if there are any."""
        if self.monitor:
            self.monitor.flush()
