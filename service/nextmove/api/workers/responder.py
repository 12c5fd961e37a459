"""Bytes in and bytes out: everything that a request costs but HTTP."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from itertools import batched
from typing import Any

from orjson import dumps

from nextmove.api.http.replies import Reply, refusal
from nextmove.api.http.routes import ROUTES, Route
from nextmove.api.monitoring.findings import Findings
from nextmove.compiling.abstaining import only_from_cache
from nextmove.endpoints import ASSIGN_CLUSTER, PREDICT_DISTRIBUTION, PREDICT_MOVE, RECOMMEND_MOVE
from nextmove.errors import BundleError, InvalidInputError, NotCompiledError
from nextmove.predictor import Predictor
from nextmove.schema import ANSWERS_AT_ONCE

Observer = Callable[[Route, Sequence[Any]], Findings]
"""Is shown the requests of each model call, and says where to note their answers."""


class Responder:
    def __init__(self, predictor: Predictor, observe: Observer | None = None) -> None:
        self._predictor = predictor
        self._observe = observe

    def warm_up(self) -> None:
        """Run every kernel once, so that no caller waits for one to be compiled or loaded."""
        predictor = self._predictor
        memory = predictor.assign_cluster(ASSIGN_CLUSTER.example)["memory"]
        veteran = PREDICT_MOVE.single.from_python({**PREDICT_MOVE.example, "memory": memory})
        predictor.repeated.hindsight([veteran])
        predictor.recommend_move(RECOMMEND_MOVE.example)
        with suppress(InvalidInputError):  # A bundle need not have a model of matrix games.
            predictor.recommend_move(game={"name": "stag_hunt"})
        with suppress(BundleError):  # A bundle need not have a one-shot model.
            predictor.predict_distribution(PREDICT_DISTRIBUTION.example, baselines=True)

    def warm_up_the_next_move(self) -> None:
        """The least that a first start compiles before it takes requests."""
        self._predictor.predict_move(PREDICT_MOVE.example)

    def warm_up_from_cache(self) -> bool:
        """Warm up as far as needs no compiling, and say whether that was all the way."""
        with only_from_cache(), suppress(NotCompiledError):
            self.warm_up_the_next_move()
            self.warm_up()
            return True
        return False

    def respond(self, path: str, body: bytes) -> Reply:
        """The reply to one request's body, valid or not."""
        route = ROUTES[path]
        try:
            request = route.validator.from_json(body)
            if route.is_batch:
                return self.answer_batch(route, request.items)
        except Exception as error:
            return refusal(error)
        return self.answer_each(route, [request])[0]

    def answer_batch(self, route: Route, requests: Sequence[Any]) -> Reply:
        """One reply for a batch's validated items. A bad item raises."""
        answers = self._predictor.answer_batch(route.endpoint, requests)
        findings, body = self._observe(route, requests) if self._observe else None, BytesIO()
        body.write(b'{"items":[')
        for index, some in enumerate(batched(answers, ANSWERS_AT_ONCE, strict=False)):
            body.writelines((b"," if index else b"", memoryview(dumps(some))[1:-1]))
            if findings:
                findings.add(route.endpoint, some)
        body.write(b"]}")
        return 200, body.getvalue()

    def answer_each(self, route: Route, requests: Sequence[Any]) -> list[Reply]:
        """Validated requests from different callers: one model call, unless one of them is bad."""
        try:
            answers = list(self._predictor.models[route.endpoint](requests))
            replies = [(200, dumps(answer)) for answer in answers]
        except Exception as error:
            if len(requests) == 1:
                return [refusal(error)]
            return [self.answer_each(route, [request])[0] for request in requests]
        if self._observe:
            self._observe(route, requests).add(route.endpoint, answers)
        return replies
