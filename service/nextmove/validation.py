"""Checking a request against its schema, whether it comes as JSON or as Python objects."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from nextmove.errors import TooLargeError
from nextmove.explaining import JsonSchema, explain

JSON_TOKENS = 5_000_000
"""The most commas, colons and opening brackets in one body. Parsing costs memory for each, so
that 64 MiB of `[],[],...` would take gigabytes."""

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
        if len(body) > JSON_TOKENS and len(body.translate(None, _NOT_TOKENS)) > JSON_TOKENS:
            raise TooLargeError(
                f"the body has more than the limit of {JSON_TOKENS:,} JSON names and values: "
                "send fewer items, or moves as strings"
            )
        try:
            return self._validate_json(body.removeprefix(_BYTE_ORDER_MARK))
        except ValidationError as error:
            raise explain(error, self.json_schema) from None

    def from_python(self, request: object) -> Any:
        """Takes tuples, mappings and NumPy's arrays and numbers as the JSON that they stand for."""
        try:
            return self._validate_python(request)
        except ValidationError:
            request = _plain(request)
        try:
            return self._validate_python(request)
        except ValidationError as error:
            raise explain(error, self.json_schema) from None


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value.tolist() if hasattr(value, "tolist") else value
