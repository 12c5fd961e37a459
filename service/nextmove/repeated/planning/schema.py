"""Requests and answers of /recommend-move, whose two sides are the `human` and the `bot`."""

from typing import Annotated, Literal, TypedDict

from pydantic import Field

from nextmove import limits
from nextmove.repeated.schema import (
    AutomatedRounds,
    ClusterName,
    Game,
    Membership,
    Move,
    Moves,
    Situation,
)
from nextmove.schema import Answer, Probability, exact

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
    """`game` needs `payoffs`, which both sides share, and `continuation` or `rounds`."""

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


class Values(TypedDict):
    """The objective's expected total over the rest of the match, after each move."""

    C: float
    D: float


class RecommendAnswer(Answer):
    move: Annotated[Move, Field(description="The bot's best move; C in a tie.")]
    values: Values
    p_cooperate: Annotated[Probability, Field(description="The human's, in this round.")]
    cluster: Membership
