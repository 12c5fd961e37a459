"""A request's definition, restated for pydantic.

msgspec decodes several times faster, but stops at the first fault and says little about it.
Pydantic's errors can be explained, and its JSON Schema is what the OpenAPI document shows.
"""

from functools import cache
from types import NoneType
from typing import Annotated, Any, NotRequired, TypedDict, Union, get_args, get_origin

from msgspec import Meta, Struct, structs
from pydantic import FailFast, Field

from nextmove.schema import Finite, exact

_SHARED_SETTINGS = ("gt", "ge", "lt", "le", "min_length", "max_length", "description")


def mirrored(annotation: Any) -> Any:
    """`annotation` with a strict TypedDict for each Struct, and a Field for each Meta."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation == Finite:
        return float  # `exact` refuses NaN and infinity, in plainer words than a bound does
    if origin is Annotated:
        return Annotated[mirrored(arguments[0]), *map(_as_field, arguments[1:])]
    if origin is Union:
        return Annotated[Union[*map(mirrored, arguments)], Field(union_mode="left_to_right")]
    if origin is list:
        return Annotated[list[mirrored(arguments[0])], FailFast()]  # type: ignore[misc]
    if isinstance(annotation, type) and issubclass(annotation, Struct):
        return _as_typed_dict(annotation)
    return annotation


@cache
def _as_typed_dict(struct: type[Struct]) -> Any:
    fields = {
        field.encode_name: (
            mirrored(field.type) if field.required else NotRequired[mirrored(_given(field.type))]
        )
        for field in structs.fields(struct)
    }
    mirror = TypedDict(struct.__name__, fields)  # type: ignore[misc]
    mirror.__doc__ = struct.__doc__
    return exact(mirror)


def _given(annotation: Any) -> Any:
    """Without the None that stands for an absent field."""
    if get_origin(annotation) is not Union:
        return annotation
    return Union[*(member for member in get_args(annotation) if member is not NoneType)]


def _as_field(metadata: Any) -> Any:
    if not isinstance(metadata, Meta):
        return metadata
    settings = {name: getattr(metadata, name) for name in _SHARED_SETTINGS}
    settings["json_schema_extra"] = metadata.extra_json_schema
    return Field(**{name: value for name, value in settings.items() if value is not None})
