"""A bot's request calls its sides `human` and `bot`, and the models `player` and `partner`."""

import re

from msgspec import structs

from nextmove.repeated.planning.schema import BotMatch

_BOT_NAMES = {field.name: field.encode_name for field in structs.fields(BotMatch)}


def bot_field(field: str) -> str:
    """A field as a model names it, in the words of the bot's request."""
    return re.sub(r"\w+(?=(\[\d+])?$)", lambda name: _BOT_NAMES.get(name[0], name[0]), field)
