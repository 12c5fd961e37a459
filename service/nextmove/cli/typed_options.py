"""The options that a command was given, as a user would type them again."""

import shlex

import typer

_OUTPUT = {"out", "html", "as_json", "overwrite"}


def typed_options(context: typer.Context) -> str:
    """Those that bear on the result: not the defaults, nor where the result goes."""
    words = []
    for option in context.command.params:
        value = context.params.get(option.name or "")
        if option.param_type_name != "option" or option.name in _OUTPUT or value == option.default:
            continue
        for each in value if isinstance(value, list | tuple) else [value]:
            words += [option.opts[0]] if each is True else [option.opts[0], str(each)]
    return shlex.join(words)
