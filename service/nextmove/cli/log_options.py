"""The options of every command that reads a move log."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions


def _option(*names: str, panel: str = "Reading a move log", **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, show_default=False, **settings)


_label = functools.partial(_option, metavar="LABEL")
_game = functools.partial(_option, panel="The game, where the log lacks it")
_otree = functools.partial(_option, panel="oTree exports")


def _collect(
    column: Annotated[
        list[str] | None,
        _option(
            metavar="FIELD=NAME", help="The column for a field, such as player=id. Repeatable."
        ),
    ] = None,
    cooperate: Annotated[list[str] | None, _label(help="How the log writes C.")] = None,
    defect: Annotated[list[str] | None, _label(help="How the log writes D.")] = None,
    refuse: Annotated[list[str] | None, _label(help="How the log writes a refusal.")] = None,
    label: Annotated[
        list[str] | None,
        _option(metavar="TEXT=ACTION", help="How the log writes an action, as 1=rock. Repeatable."),
    ] = None,
    row_role: Annotated[
        str | None, _label(help="How the log writes the row player's role.")
    ] = None,
    unknown_past: Annotated[
        bool, _option("--unknown-past", help="Players may have played before the log starts.")
    ] = False,
    sheet: Annotated[
        str | None, _option(help="The sheet of a workbook, or table of a file.")
    ] = None,
    game: Annotated[
        str | None,
        _game(metavar="NAME|FILE", help="Such as rock_paper_scissors, or a file of games."),
    ] = None,
    role: Annotated[Literal["row", "col"] | None, _game(help="Every player's side.")] = None,
    matching: Annotated[
        Literal["fixed", "random"] | None, _game(help="Random is a new partner each round.")
    ] = None,
    payoffs: Annotated[str | None, _game(help="Such as R=3,S=0,T=5,P=1.")] = None,
    continuation: Annotated[float | None, _game(help="The chance of another round.")] = None,
    rounds: Annotated[int | None, _game(help="A last round that the players knew.")] = None,
    noise: Annotated[float | None, _game(help="The chance that a choice is flipped.")] = None,
    mode: Annotated[
        Literal["classic", "dissipative"] | None, _game(help="One of the network game's modes.")
    ] = None,
    app: Annotated[str | None, _otree(help="The app that holds the game.")] = None,
    page_times: Annotated[Path | None, _otree(help="The export that marks time-outs.")] = None,
    decision_page: Annotated[str | None, _otree(help="The page on which players move.")] = None,
    include_tests: Annotated[
        bool, _otree("--include-tests", help="Read test bots and demo sessions as people.")
    ] = False,
) -> LogOptions:
    rules = {"continuation": continuation, "rounds": rounds, "noise": noise}
    return LogOptions(
        columns=_pairs(column or [], "--column takes FIELD=NAME, such as player=id, once a field"),
        cooperate=tuple(cooperate or ()),
        defect=tuple(defect or ()),
        refuse=tuple(refuse or ()),
        game=_payoffs(payoffs) | {name: each for name, each in rules.items() if each is not None},
        mode=mode,
        games=game,
        role=role,
        row_role=row_role,
        matching=matching,
        labels=_pairs(label or [], "--label takes TEXT=ACTION, such as 1=rock, once a text"),
        unknown_past=unknown_past,
        sheet=sheet,
        app=app,
        page_times=page_times,
        decision_page=decision_page,
        include_tests=include_tests,
    )


def with_log_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show the options above in place of the command's keyword parameter `log_options`."""
    shared = inspect.signature(_collect).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "log_options"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in [*own, *shared.values()]]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        log_options = _collect(**{name: arguments.pop(name) for name in shared})
        command(**arguments, log_options=log_options)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _pairs(texts: list[str], usage: str) -> dict[str, str]:
    parts = [text.partition("=") for text in texts]
    pairs = {name.strip(): value.strip() for name, equals, value in parts if equals}
    if len(pairs) < len(texts):
        raise InvalidInputError(usage)
    return pairs


def _payoffs(text: str | None) -> dict[str, float]:
    """Each payoff is named, because books and programs list the four in different orders."""
    usage = "--payoffs takes a number for each of R, S, T and P, such as R=3,S=0,T=5,P=1"
    pairs = _pairs([] if text is None else text.upper().split(","), usage)
    if not set(pairs) <= set("RSTP"):
        raise InvalidInputError(usage)
    try:
        return {name: float(value) for name, value in pairs.items()}
    except ValueError as error:
        raise InvalidInputError(usage) from error
