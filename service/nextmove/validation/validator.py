"""Checking a request against its schema, whether it comes as JSON or as Python objects."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import pydantic_core
from pydantic import TypeAdapter, ValidationError

from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.validation.messages import JsonSchema, explain

JSON_TOKENS = 5_000_000
"""The most commas, colons and opening brackets in one body. Parsing costs memory for each, so
that 64 MiB of `[],[],...` would take gigabytes."""

# Pydantic keeps an error, of about a kilobyte, for every unknown field of an object.
_MOST_ERRORS = 250_000
_WIDEST_OBJECT = 100

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_NOT_TOKENS = bytes(set(range(256)) - set(b",:[{"))


class Validator:
    def __init__(self, schema: Any) -> None:
        self.adapter: TypeAdapter[Any] = TypeAdapter(schema)
        # Called directly: the adapter's own methods cost as much as a small request's validation.
        self._validate_json = self.adapter.validator.validate_json
        self._validate_python = self.adapter.validator.validate_python

    @cached_property
    def json_schema(self) -> JsonSchema:
        return self.adapter.json_schema()

    def from_json(self, body: bytes) -> Any:
        """The validated request. Raises one error, which names the field at fault."""
        body = body.removeprefix(_BYTE_ORDER_MARK)
        if len(body) > 4 * _MOST_ERRORS:
            _refuse_what_would_explode(body)
        try:
            return self._validate_json(body)
        except ValidationError as error:
            found = error.errors(include_url=False)
        # To JSON Schema 7.0 is an integer, and to us a null field is an absent one.
        # A field of several types has an error for each.
        if any(each["type"] == "int_type" or each["input"] is None for each in found[:3]):
            return self.from_python(pydantic_core.from_json(body))
        raise explain(found, self.json_schema)

    def from_python(self, request: object) -> Any:
        """Takes tuples, mappings and NumPy's arrays and numbers as the JSON that they stand for."""
        try:
            return self._validate_python(request)
        except ValidationError as error:
            unknown = {e["loc"][-1] for e in error.errors()[:20] if e["type"] == "extra_forbidden"}
            request = _plain(request, unknown)
        try:
            return self._validate_python(request)
        except ValidationError as error:
            raise explain(error.errors(include_url=False), self.json_schema) from None


def _plain(value: Any, unknown: set[str | int]) -> Any:
    """Without null fields. Those that are `unknown` stay, to be refused."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    if isinstance(value, list | tuple):
        return [_plain(part, unknown) for part in value]
    if isinstance(value, Mapping):
        return {
            name: _plain(part, unknown)
            for name, part in value.items()
            if part is not None or name in unknown
        }
    return value


def _refuse_what_would_explode(body: bytes) -> None:
    tokens = body.translate(None, _NOT_TOKENS)
    if len(tokens) > JSON_TOKENS:
        raise TooLargeError(
            f"the body has more than the limit of {JSON_TOKENS:,} JSON names and values: "
            "send fewer items, or moves as strings"
        )
    if tokens.count(b":") > _MOST_ERRORS:
        widths: list[int] = []
        with suppress(ValueError, RecursionError):  # Pydantic says why it is not JSON.
            json.loads(body, object_pairs_hook=lambda fields: widths.append(len(fields)))
        if (widest := max(widths, default=0)) > _WIDEST_OBJECT:
            raise InvalidInputError(f"an object has {widest:,} fields, nearly all of them unknown")
