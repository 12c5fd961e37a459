"""`/predict-move` on other servers. Each validates a request once, against nextmove's schema."""

import gc

from nextmove import Predictor
from nextmove.api.workers.responder import Responder

PATH = "/predict-move"


def warm_predictor() -> Predictor:
    predictor = Predictor(device="cpu", threads=1)
    Responder(predictor).warm_up()
    gc.freeze()  # as nextmove's own worker does
    return predictor
