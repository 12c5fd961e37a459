"""Refusing a name that is not among those that exist."""

import difflib
from collections.abc import Collection

_LONGEST_ECHO = 60
_MOST_LISTED = 20


def likeliest(name: str, choices: Collection[str]) -> str | None:
    """The choice that `name` was probably meant to be: a near spelling, or one that it begins."""
    typed = name[:_LONGEST_ECHO].strip().lower()
    by_lower_case = {choice[:_LONGEST_ECHO].lower(): choice for choice in choices}
    begun = [each for each in by_lower_case if typed and each.startswith(typed)]
    close = difflib.get_close_matches(typed, by_lower_case, n=1) or begun[: len(begun) == 1]
    return by_lower_case[close[0]] if close else None


def not_one_of(name: object, choices: Collection[str], plural: str) -> str:
    """A message that lists the `choices`, and suggests one where it can."""
    listed = ", ".join(map(_shown, list(choices)[:_MOST_LISTED]))
    if len(choices) > _MOST_LISTED:
        listed += f" and {len(choices) - _MOST_LISTED} more"
    likely = likeliest(str(name), choices)
    hint = "" if likely is None else f"; did you mean {_shown(likely)}?"
    return f"{_shown(name)} is not one of the {plural} {listed}{hint}"


def _shown(name: object) -> str:
    return repr(name[:_LONGEST_ECHO] if isinstance(name, str) else name)
