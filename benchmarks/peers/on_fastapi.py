"""FastAPI with async handlers and no middleware: as it is usually written, and at its fastest."""

import msgspec
import orjson
from fastapi import FastAPI, Request, Response

from benchmarks.peers import PATH, warm_predictor
from nextmove.api.workers.responder import Responder
from nextmove.repeated.requests import MoveRequest
from nextmove.validation.mirror import mirrored

_JSON = "application/json"
Body = mirrored(MoveRequest)

predictor = warm_predictor()
responder = Responder(predictor)
typed, raw = FastAPI(), FastAPI()


@typed.post(PATH)
async def predict_validated(body: Body) -> Response:
    request = msgspec.convert(body, MoveRequest)
    return Response(orjson.dumps(predictor.repeated.predict([request])[0]), media_type=_JSON)


@raw.post(PATH)
async def predict_bytes(request: Request) -> Response:
    status, body = responder.respond(PATH, await request.body())
    return Response(body, status, media_type=_JSON)


@typed.get("/readyz")
@raw.get("/readyz")
async def ready() -> None:
    """The models were warmed on import."""
