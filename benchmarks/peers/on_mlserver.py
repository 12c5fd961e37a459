"""A custom MLServer runtime. A request travels as one BYTES tensor of the V2 protocol."""

import argparse
import tempfile

import uvloop
from mlserver import MLModel, MLServer, ModelSettings, Settings
from mlserver.errors import InferenceError
from mlserver.types import InferenceRequest, InferenceResponse, ResponseOutput

from benchmarks.peers import PATH, warm_predictor
from nextmove.api.responder import Responder


class NextMove(MLModel):
    async def load(self) -> bool:
        self._responder = Responder(warm_predictor())
        return True

    async def predict(self, payload: InferenceRequest) -> InferenceResponse:
        status, body = self._responder.respond(PATH, payload.inputs[0].data[0].encode())
        if status != 200:
            raise InferenceError(body.decode())
        answer = ResponseOutput(name="answer", shape=[1], datatype="BYTES", data=[body.decode()])
        return InferenceResponse(model_name=self.name, outputs=[answer])


async def serve(port: int) -> None:
    settings = Settings(
        host="127.0.0.1",
        http_port=port,
        grpc_port=0,
        parallel_workers=0,  # On one core, a pool of inference processes only adds a queue.
        debug=False,  # no access log
        gzip_enabled=False,
        metrics_endpoint=None,
        metrics_dir=tempfile.gettempdir(),
    )
    await MLServer(settings).start([ModelSettings(name="nextmove", implementation=NextMove)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, required=True)
    uvloop.run(serve(parser.parse_args().port))
