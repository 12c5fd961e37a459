"""The OpenAPI document, from the schemas that validate. BentoML's own loses their unions."""

from typing import Any, TypedDict

from pydantic import TypeAdapter

from nextmove import limits
from nextmove.api.http.replies import ErrorAnswer
from nextmove.api.http.routes import ROUTES, Route

Json = dict[str, Any]

_DESCRIPTION = (
    "Predicts what a person will do next in a game. Besides its schema, a request must make sense "
    "as a whole: both sides of a match have as many moves, and both payoff matrices one shape. "
    f"A request may hold {limits.REQUEST_ROUNDS:,} rounds."
)
_ERRORS = {
    "400": "The body is not JSON.",
    "401": "The service has API keys, and none of them was sent.",
    "404": "The bundle has no model for this endpoint.",
    "408": "The request came too slowly.",
    "413": "The request is past a limit.",
    "415": "The body is compressed, or is not in UTF-8.",
    "422": "The request is invalid.",
    "503": "The service is overloaded. Try again after `Retry-After` seconds.",
}
_READ_ROUTES = {
    "/livez": ("Whether the service is running.", "application/json"),
    "/readyz": ("Whether the bundle is verified and warm.", "application/json"),
    "/model": ("The bundle's manifest, and the devices in use.", "application/json"),
    "/games": ("The games that a request can name, with labels and payoffs.", "application/json"),
    "/metrics": ("Prometheus metrics.", "text/plain"),
}
_KEY_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
}


def openapi_document(needs_key: bool) -> Json:
    """OpenAPI 3.1 for every route. `needs_key` adds the two ways of sending one."""
    references, definitions = _schemas()
    security: list[Json] = [{name: []} for name in _KEY_SCHEMES] if needs_key else []
    posts = {path: {"post": _post(route, references, security)} for path, route in ROUTES.items()}
    gets = {path: {"get": _get(*described)} for path, described in _READ_ROUTES.items()}
    return {
        "openapi": "3.1.0",
        "info": {"title": "nextmove", "version": "1", "description": _DESCRIPTION},
        "servers": [{"url": "."}],
        "paths": posts | gets,
        "components": {"schemas": definitions, "securitySchemes": _KEY_SCHEMES if security else {}},
    }


def _schemas() -> tuple[dict[str, Json], Json]:
    adapters: dict[str, TypeAdapter[Any]] = {"error": TypeAdapter(ErrorAnswer)}
    for route in ROUTES.values():
        answer = _answers(route.endpoint.answer) if route.is_batch else route.endpoint.answer
        adapters[f"{route.name} request"] = route.validator.adapter
        adapters[f"{route.name} answer"] = TypeAdapter(answer)
    references, shared = TypeAdapter.json_schemas(
        [(key, "validation", adapter) for key, adapter in adapters.items()],
        ref_template="#/components/schemas/{model}",
    )
    for schema in shared["$defs"].values():
        _allow_null(schema)
    return {key: reference for (key, _), reference in references.items()}, shared["$defs"]


def _answers(answer: type) -> Any:
    return TypedDict(f"{answer.__name__}Batch", {"items": list[answer]})  # type: ignore[operator, valid-type]


def _allow_null(schema: Json) -> None:
    """A request may send null for any field that it may leave out."""
    if schema.get("additionalProperties") is False:
        for name in schema["properties"].keys() - schema.get("required", ()):
            field = schema["properties"][name]
            told = {key: field.pop(key) for key in ("title", "description") if key in field}
            schema["properties"][name] = told | {
                "anyOf": [*field.get("anyOf", [field]), {"type": "null"}]
            }


def _post(route: Route, references: dict[str, Json], security: list[Json]) -> Json:
    request = {"schema": references[f"{route.name} request"], "example": route.example}
    errors = {status: _response(text, references["error"]) for status, text in _ERRORS.items()}
    return {
        "operationId": route.name,
        "summary": route.summary,
        "description": f"The body may be up to {route.max_bytes // limits.MIB} MiB.",
        "tags": ["Batches" if route.is_batch else "Predictions"],
        "security": security,
        "requestBody": {"required": True, "content": {"application/json": request}},
        "responses": {
            "200": _response("The answer.", references[f"{route.name} answer"]),
            **errors,
        },
    }


def _get(summary: str, media_type: str) -> Json:
    answer = {"description": summary, "content": {media_type: {}}}
    return {"summary": summary, "tags": ["Operations"], "responses": {"200": answer}}


def _response(description: str, schema: Json) -> Json:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
