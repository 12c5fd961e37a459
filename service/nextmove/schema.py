"""What the requests and answers of every endpoint have in common.

Schemas are TypedDicts that pydantic validates: they cost half of what a model instance does, and
the library's callers get plain dictionaries.
"""

from typing import Annotated, NotRequired, TypedDict

from pydantic import ConfigDict, Field, with_config

exact = with_config(ConfigDict(extra="forbid", strict=True, allow_inf_nan=False))
"""Marks a request schema: no unknown field, no coercion, no NaN."""

Probability = Annotated[float, Field(ge=0, le=1)]


class Note(TypedDict):
    """An input that the model could not use, or a game far from its training data."""

    code: str
    field: str
    message: str


Id = Annotated[str, Field(max_length=200)] | Annotated[int, Field(ge=-(2**63), lt=2**63)]


@exact
class Request(TypedDict, total=False):
    id: Annotated[Id, Field(description="Yours to choose. It comes back on the answer.")]


class Answer(TypedDict):
    id: NotRequired[Id]
    model: Annotated[str, Field(description="The version of the bundle that answered.")]
    notes: list[Note]


UNUSED_INPUT = "unused_input"
OUTSIDE_TRAINING = "outside_training_data"


def unused_input(field: str, message: str) -> Note:
    return {"code": UNUSED_INPUT, "field": field, "message": message}


def outside_training(field: str, message: str) -> Note:
    return {"code": OUTSIDE_TRAINING, "field": field, "message": message}
