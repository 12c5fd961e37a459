"""`@bentoml.api` as the quickstart has it, and async with its optional middleware off."""

from typing import Any

import bentoml

from benchmarks.peers import PATH, warm_predictor


class Fields(bentoml.IODescriptor):
    """Names only, since `Predictor` validates. These are the fields that the benchmark sends."""

    history: Any
    earlier: Any
    game: Any


@bentoml.service(workers=1)
class Stock:
    def __init__(self) -> None:
        self.predictor = warm_predictor()

    @bentoml.api(route=PATH, input_spec=Fields)
    def predict_move(self, **fields: Any) -> dict[str, Any]:
        return dict(self.predictor.predict_move(fields))


@bentoml.service(
    workers=1,
    metrics={"enabled": False},
    logging={"access": {"enabled": False}},
    tracing={"excluded_urls": PATH},
)
class Tuned:
    def __init__(self) -> None:
        self.predictor = warm_predictor()

    @bentoml.api(route=PATH, input_spec=Fields)
    async def predict_move(self, **fields: Any) -> dict[str, Any]:
        return dict(self.predictor.predict_move(fields))
