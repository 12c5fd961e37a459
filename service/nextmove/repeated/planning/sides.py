"""A bot's request calls its sides `human` and `bot`, and the models `player` and `partner`."""

import re
from collections.abc import Mapping
from typing import Any

_MODEL_NAMES = {"human": "player", "bot": "partner", "human_realized": "player_realized"}

_OUR_NAMES = {theirs: ours for ours, theirs in _MODEL_NAMES.items()}


def as_player(request: Mapping[str, Any]) -> Any:
    """The request about the human that lies within a bot's."""
    player: Any = dict(request)
    if "history" in request:
        player["history"] = _as_match(request["history"])
    if "earlier" in request:
        player["earlier"] = [_as_match(match) for match in request["earlier"]]
    return player


def _as_match(match: Mapping[str, Any]) -> dict[str, Any]:
    return {_MODEL_NAMES.get(name, name): moves for name, moves in match.items()}


def bot_field(field: str) -> str:
    """A field of `as_player`'s request, as the bot's request has it."""
    return re.sub(r"\w+(?=(\[\d+])?$)", lambda name: _OUR_NAMES.get(name[0], name[0]), field)
