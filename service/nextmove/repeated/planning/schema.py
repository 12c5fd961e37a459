"""Requests and answers of /recommend-move, whose two sides are the `human` and the `bot`."""

from typing import Annotated, Literal

from msgspec import Meta, field
from pydantic import Field

from nextmove.repeated.requests import (
    EACH_ROUND,
    NO_GAME,
    NO_MATCH,
    Chance,
    Explain,
    Match,
    Monitor,
    Moves,
    OwnGame,
    PlayerRequest,
    Seed,
)
from nextmove.repeated.schema import Prediction

Objective = Literal["own_payoff", "joint_payoff", "cooperation"]


class BotMatch(Match, frozen=True):
    """The rounds of one match: what the human chose, and what they saw the bot do."""

    player: Moves | None = field(name="human", default=None)
    partner: Moves | None = field(name="bot", default=None)  # type: ignore[assignment]
    player_realized: Moves | None = field(name="human_realized", default=None)


class EarlierBotMatch(BotMatch, frozen=True):
    game: OwnGame = NO_GAME


_Earlier = Annotated[
    list[EarlierBotMatch],
    EACH_ROUND,
    Meta(description="The human's finished matches, oldest first; `bot` is whoever they faced."),
]
_Seed = Annotated[Seed, Meta(description="Makes a retry repeat the move. Keep it from the human.")]


class RecommendRequest(PlayerRequest, frozen=True):
    """`game` needs its payoffs in any spelling, and a dilemma `continuation` or `rounds` too."""

    history: Annotated[BotMatch, Meta(description="The match in progress.")] = NO_MATCH  # type: ignore[assignment]
    earlier: _Earlier | None = None  # type: ignore[assignment]
    seed: _Seed | None = None
    objective: Annotated[
        Objective,
        Meta(description="The bot's payoff (the default), both payoffs, or the human's C moves."),
    ] = "own_payoff"
    skill: Annotated[Chance, Meta(description="From 0, a weak opponent, to 1, the default.")] = 1.0
    explain: Explain = False
    monitor: Monitor = True


class RecommendAnswer(Prediction):
    move: Annotated[str, Field(description="Where the bot mixes, not always the best of `values`.")]
    values: Annotated[
        dict[str, float],
        Field(description="The objective's expected total over the rest of the match, by move."),
    ]
