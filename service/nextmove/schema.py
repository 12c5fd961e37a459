"""What the requests and answers of every endpoint have in common.

Requests are msgspec Structs, which decode fastest. Answers are TypedDicts, so that the library's
callers get plain dictionaries.
"""

import sys
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta, Struct, to_builtins
from pydantic import ConfigDict, Field, with_config

ANSWERS_AT_ONCE = 64
"""So many, and their JSON, fit in a processor's cache."""

exact = with_config(ConfigDict(extra="forbid", strict=True, allow_inf_nan=False))
"""Marks a TypedDict that a request may hold: no unknown field, no coercion, no NaN."""

Probability = Annotated[float, Field(ge=0, le=1)]
Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]

Id = Annotated[
    Annotated[str, Meta(max_length=200)] | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)],
    Meta(description="Yours to choose. It comes back on the answer."),
]


class Fields(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A JSON object in a request. A field that is absent or null has its default."""

    def stated(self) -> dict[str, Any]:
        """The fields that were given, as a request spells them."""
        return to_builtins(self)


class Note(TypedDict):
    """An input that the model could not use, or a game far from its training data."""

    code: str
    field: str
    message: str


class Answer(TypedDict):
    id: NotRequired[str | int]
    model: Annotated[str, Field(description="The version of the bundle that answered.")]
    notes: list[Note]


UNUSED_INPUT = "unused_input"
OUTSIDE_TRAINING = "outside_training_data"


def unused_input(field: str, message: str) -> Note:
    return {"code": UNUSED_INPUT, "field": field, "message": message}


def outside_training(field: str, message: str) -> Note:
    return {"code": OUTSIDE_TRAINING, "field": field, "message": message}
