"""Checking a request against its schema, whether it comes as JSON or as Python objects."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import msgspec
import orjson
import pydantic_core
from pydantic import TypeAdapter, ValidationError

from nextmove.errors import InvalidInputError, TooLargeError
from nextmove.validation.messages import JsonSchema, explain
from nextmove.validation.mirror import mirrored

JSON_TOKENS = 5_000_000
"""The most commas, colons and opening brackets in one body. Parsing costs memory for each, so
that 64 MiB of `[],[],...` would take gigabytes."""

# Pydantic keeps an error, of about a kilobyte, for every unknown field of an object.
_MOST_ERRORS = 250_000
_WIDEST_OBJECT = 100

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_NOT_TOKENS = bytes(set(range(256)) - set(b",:[{"))


class Validator[StructT: msgspec.Struct]:
    """msgspec takes every sound request. Whatever it refuses, pydantic tidies or explains."""

    def __init__(self, schema: type[StructT]) -> None:
        self._schema = schema
        self._decode = msgspec.json.Decoder(schema).decode

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(mirrored(self._schema))

    @cached_property
    def json_schema(self) -> JsonSchema:
        return self.adapter.json_schema()

    def from_json(self, body: bytes) -> StructT:
        """The validated request. Raises one error, which names the field at fault."""
        if len(body) > JSON_TOKENS:
            _refuse_too_many_values(body)
        try:
            return self._decode(body)
        except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
            return self._from_untidy_json(body.removeprefix(_BYTE_ORDER_MARK))

    def from_python(self, request: object) -> StructT:
        """Takes tuples, mappings and NumPy's arrays and numbers as the JSON that they stand for."""
        try:
            # msgspec alone would take a set for a list, and pass on strings that it can't encode.
            orjson.dumps(request, option=orjson.OPT_PASSTHROUGH_SUBCLASS)
            return msgspec.convert(request, self._schema)
        except orjson.JSONEncodeError, msgspec.ValidationError:
            return self._from_untidy_python(request)

    def _from_untidy_json(self, body: bytes) -> StructT:
        _refuse_wide_objects(body)
        try:
            return msgspec.convert(self.adapter.validate_json(body), self._schema)
        except ValidationError as error:
            found = error.errors(include_url=False)
        # To JSON Schema 7.0 is an integer, and to us a null field is an absent one.
        # A field of several types has an error for each.
        if any(each["type"] == "int_type" or each["input"] is None for each in found[:3]):
            return self._from_untidy_python(pydantic_core.from_json(body))
        raise explain(found, self.json_schema)

    def _from_untidy_python(self, request: object) -> StructT:
        try:
            self.adapter.validate_python(request)
        except ValidationError as error:
            unknown = {e["loc"][-1] for e in error.errors()[:20] if e["type"] == "extra_forbidden"}
            request = _plain(request, unknown)
        try:
            return msgspec.convert(self.adapter.validate_python(request), self._schema)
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


def _refuse_too_many_values(body: bytes) -> None:
    if len(body.translate(None, _NOT_TOKENS)) > JSON_TOKENS:
        raise TooLargeError(
            f"the body has more than the limit of {JSON_TOKENS:,} JSON names and values: "
            "send fewer items, or moves as strings"
        )


def _refuse_wide_objects(body: bytes) -> None:
    if body.count(b":") > _MOST_ERRORS:
        widths: list[int] = []
        with suppress(ValueError, RecursionError):  # Pydantic says why it is not JSON.
            json.loads(body, object_pairs_hook=lambda fields: widths.append(len(fields)))
        if (widest := max(widths, default=0)) > _WIDEST_OBJECT:
            raise InvalidInputError(f"an object has {widest:,} fields, nearly all of them unknown")
