"""Turning what pydantic found into one error that names the field and the cause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic_core import ErrorDetails

from nextmove.errors import InvalidInputError, NotJsonError, TooLargeError
from nextmove.validation.choices import likeliest

JsonSchema = dict[str, Any]
Path = tuple[str | int, ...]

_LONGEST_ECHO = 60
_NAMING_A_FIELD = ("extra_forbidden", "invalid_key")
_PREFIX = re.compile(r"^(Input|String|List|Value error,) ")


@dataclass(frozen=True)
class _Problem:
    details: ErrorDetails
    path: Path
    """Pydantic's location, less the labels that it gives to the members of a union."""
    siblings: list[str]
    """The fields that are allowed where the path ends."""

    @property
    def is_wrong_type(self) -> bool:
        return self.details["type"].endswith("_type")


def explain(found: list[ErrorDetails], schema: JsonSchema) -> InvalidInputError:
    """The one problem most worth reporting. `schema` describes what was validated."""
    if found[0]["type"] == "json_invalid":
        return NotJsonError(f"the body is not JSON: {found[0]['ctx']['error']}")
    problems = _most_telling([_locate(details, schema) for details in found[:20]])
    first = problems[0]
    kind = TooLargeError if first.details["type"] == "too_long" else InvalidInputError
    message = ", or ".join(dict.fromkeys(map(_describe, problems)))
    field = field_name(first.path)
    refusal = kind(message if field else f"the request {message}", field)
    refusal.item = next((step for step in first.path[1:2] if isinstance(step, int)), None)
    return refusal


def field_name(path: Path) -> str | None:
    """Such as `earlier[2].player`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:_LONGEST_ECHO]}" for step in path)
    return "".join(steps).removeprefix(".") or None


def _most_telling(problems: list[_Problem]) -> list[_Problem]:
    """The problems of one value: several where it fits no member of a union."""
    # A misspelt field is also a missing one, and the spelling is what has to change.
    first = next((p for p in problems if p.details["type"] in _NAMING_A_FIELD), problems[0])
    within = [p for p in problems if p.path[: len(first.path)] == first.path]
    deepest = max(within, key=lambda problem: len(problem.path)).path
    members = [problem for problem in within if problem.path == deepest]
    numeric = [p for p in members if p.details["type"].startswith(("greater", "less", "finite"))]
    if numeric or any(p.details["type"] == "literal_error" for p in members):
        return numeric or members
    return [problem for problem in members if not problem.is_wrong_type] or members


def _locate(details: ErrorDetails, root: JsonSchema) -> _Problem:
    path: list[str | int] = []
    nodes = list(_members(root, root))
    for position, step in enumerate(details["loc"], start=1):
        fields = {name: part for node in nodes for name, part in node.get("properties", {}).items()}
        if position == len(details["loc"]) and details["type"] in _NAMING_A_FIELD:
            return _Problem(details, (*path, str(step)), list(fields))
        if isinstance(step, int):
            inner = [node["items"] for node in nodes if "items" in node]
        elif step in fields:
            inner = [fields[step]]
        else:
            continue
        path.append(step)
        nodes = [member for node in inner for member in _members(node, root)]
    return _Problem(details, tuple(path), [])


def _members(node: JsonSchema, root: JsonSchema) -> Iterator[JsonSchema]:
    if "$ref" in node:
        yield from _members(root["$defs"][node["$ref"].rpartition("/")[2]], root)
    elif members := node.get("anyOf") or node.get("oneOf"):
        for member in members:
            yield from _members(member, root)
    else:
        yield node


def _describe(problem: _Problem) -> str:
    details = problem.details
    match details["type"]:
        case "extra_forbidden" | "invalid_key":
            return _unknown_field(str(problem.path[-1]), problem.siblings)
        case "missing":
            return "is required"
        case "too_long":
            return f"has more than the limit of {details['ctx']['max_length']:,} entries"
        case "too_short":
            return f"should have at least {details['ctx']['min_length']} entry"
        case _ if details["input"] is None:
            return "should not be null"
        case _:
            return _PREFIX.sub("", details["msg"])


def _unknown_field(name: str, allowed: list[str]) -> str:
    if likely := likeliest(name, allowed):
        return f"is not a known field; did you mean {likely!r}?"
    return f"is not a known field; the fields here are {', '.join(allowed)}"
