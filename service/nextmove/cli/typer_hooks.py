"""Refusing an option that is given twice, which Typer's public interface does not reveal."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup

from nextmove.errors import InvalidInputError


class StrictGroup(TyperGroup):
    """A command tree in which no option's later value silently replaces its earlier one."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        _refuse_repeats(command, rest, ctx)
        return name, command, rest


def _refuse_repeats(command: Any, args: list[str], parent: Any) -> None:
    if isinstance(command, TyperGroup):
        if args and args[0] in command.commands:
            _refuse_repeats(command.commands[args[0]], args[1:], parent)
        return
    context = command.context_class(command, parent=parent, resilient_parsing=True)
    _, _, given = command.make_parser(context).parse_args(list(args))
    for option, times in Counter(given).items():
        if times > 1 and not (option.multiple or option.is_flag):
            raise InvalidInputError(f"{option.opts[0]} is given {times} times, and takes one value")
