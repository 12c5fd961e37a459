"""Requests and answers of /recommend-move, whose two sides are the `human` and the `bot`."""

from typing import Annotated, Literal, TypedDict

from pydantic import Field

from nextmove import limits
from nextmove.repeated.schema import (
    AutomatedRounds,
    ClusterName,
    Explain,
    Game,
    Monitor,
    Moves,
    Prediction,
    Seed,
    Situation,
)
from nextmove.schema import Probability, exact

Objective = Literal["own_payoff", "joint_payoff", "cooperation"]


@exact
class BotMatch(TypedDict, total=False):
    """The rounds of one match: what the human chose, and what they saw the bot do."""

    human: Moves
    bot: Moves
    human_realized: Moves
    automated: AutomatedRounds


@exact
class EarlierBotMatch(BotMatch, total=False):
    game: Annotated[Game, Field(description="Where it was not the request's game.")]


@exact
class RecommendRequest(Situation, total=False):
    """`game` needs its payoffs in any spelling, and a dilemma `continuation` or `rounds` too."""

    history: Annotated[BotMatch, Field(description="The match in progress.")]
    earlier: Annotated[
        list[EarlierBotMatch],
        Field(
            max_length=limits.REQUEST_ROUNDS,
            fail_fast=True,
            description="The human's finished matches, oldest first; `bot` is whoever they faced.",
        ),
    ]
    cluster: ClusterName
    objective: Annotated[
        Objective,
        Field(description="The bot's payoff (the default), both payoffs, or the human's C moves."),
    ]
    skill: Annotated[Probability, Field(description="From 0, a weak opponent, to 1, the default.")]
    seed: Annotated[
        Seed, Field(description="Makes a retry repeat the move. Keep it from the human.")
    ]
    explain: Explain
    monitor: Monitor


class RecommendAnswer(Prediction):
    move: Annotated[str, Field(description="Where the bot mixes, not always the best of `values`.")]
    values: Annotated[
        dict[str, float],
        Field(description="The objective's expected total over the rest of the match, by move."),
    ]
