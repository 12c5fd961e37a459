"""Requests and answers of the repeated-game endpoints."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Field

from nextmove import limits
from nextmove.schema import Answer, Probability, exact

Move = Literal["C", "D"]
Mode = Literal["classic", "dissipative"]

_LARGEST_AMOUNT = 1e15
_LARGEST_COUNT = 1_000_000_000

Amount = Annotated[float, Field(ge=-_LARGEST_AMOUNT, le=_LARGEST_AMOUNT)]
Count = Annotated[int, Field(ge=0, le=_LARGEST_COUNT)]
RoundNumber = Annotated[int, Field(ge=1, le=_LARGEST_COUNT)]

_Letter = Literal["C", "D", "X", "?", "c", "d", "x"]
_Letters = Annotated[str, Field(pattern=r"^[CDXcdx?]*$")]
_EACH_ROUND = Field(max_length=limits.REQUEST_ROUNDS, fail_fast=True)

Moves = Annotated[
    _Letters | Annotated[list[_Letter], _EACH_ROUND],
    Field(
        union_mode="left_to_right",
        description="Oldest first: C, D, X (refused to play) or ? (not recorded).",
    ),
]
SeenMoves = Annotated[
    _Letters | Annotated[list[Probability | _Letter], _EACH_ROUND],
    Field(
        union_mode="left_to_right",
        description="Oldest first: C, D, X or ?, or in a network the share who cooperated.",
    ),
]
AutomatedRounds = Annotated[
    list[RoundNumber],
    _EACH_ROUND,
    Field(description="The rounds, from 1, in which a time-out or a stand-in moved."),
]


@exact
class Payoffs(TypedDict):
    """The player's payoff for each outcome, their own move first."""

    R: Annotated[Amount, Field(description="Reward: both cooperate.")]
    S: Annotated[Amount, Field(description="Sucker's payoff: only the player cooperates.")]
    T: Annotated[Amount, Field(description="Temptation: only the player defects.")]
    P: Annotated[Amount, Field(description="Punishment: both defect.")]


@exact
class Game(TypedDict, total=False):
    payoffs: Payoffs
    continuation: Annotated[Probability, Field(description="The chance of another round.")]
    rounds: Annotated[RoundNumber, Field(description="A known last round.")]
    noise: Annotated[Probability, Field(description="The chance that a choice is flipped.")]
    mode: Annotated[Mode, Field(description="Sets payoffs, endowment and living cost.")]


@exact
class Match(TypedDict, total=False):
    """The rounds of one match: what the player chose, and what they saw their partner do."""

    player: Moves
    partner: SeenMoves
    player_realized: Moves
    automated: AutomatedRounds


@exact
class EarlierMatch(Match, total=False):
    game: Annotated[Game, Field(description="Where it was not the request's game.")]


@exact
class Context(TypedDict, total=False):
    accumulated_payoff: Annotated[Amount, Field(description="The balance before this move.")]
    neighbors: Annotated[Count, Field(description="Surviving neighbours in a network.")]
    time_resource: Annotated[Probability, Field(description="This game's share of their time.")]


@exact
class Situation(TypedDict, total=False):
    """What any repeated-game request may say besides its matches."""

    game: Game
    context: Context
    memory: Annotated[
        str, Field(max_length=4096, description="From /assign-cluster, for finished matches.")
    ]
    matches_played: Annotated[Count, Field(description="If more than the matches given.")]


ClusterName = Annotated[str, Field(max_length=200, description="Forces this cluster.")]


@exact
class PlayerRequest(Situation, total=False):
    history: Annotated[Match, Field(description="The match in progress.")]
    earlier: Annotated[
        list[EarlierMatch],
        _EACH_ROUND,
        Field(description="Finished matches, oldest first. Absent: unknown. Empty: a newcomer."),
    ]
    cluster: ClusterName
    seed: Annotated[
        int, Field(ge=-(2**63), lt=2**63, description="Draws `sampled_move`, repeatably.")
    ]


@exact
class MoveRequest(PlayerRequest, total=False):
    monitor: Annotated[bool, Field(description="False keeps it out of the live accuracy figures.")]
    stand_in: Annotated[
        bool,
        Field(
            description="Predicts for a stand-in: the automated moves of `history` count as its"
            " own, so that it stays in character."
        ),
    ]


@exact
class Rate(TypedDict):
    rate: Probability
    observations: Count


@exact
class Profile(TypedDict):
    """The nine behaviour rates. An outcome is written with the player's own move first."""

    cooperate_first: Rate
    cooperate_after_cc: Rate
    cooperate_after_cd: Rate
    cooperate_after_dc: Rate
    cooperate_after_dd: Rate
    refuse_after_cc: Rate
    refuse_after_cd: Rate
    refuse_after_dc: Rate
    refuse_after_dd: Rate


@exact
class ClusterRequest(PlayerRequest, total=False):
    profile: Annotated[Profile, Field(description="In place of the player's matches.")]


class Membership(TypedDict):
    name: str
    probabilities: dict[str, Probability]


class MoveAnswer(Answer):
    p_cooperate: Annotated[Probability, Field(description="Given that they play.")]
    move: Annotated[Move, Field(description="The likelier move.")]
    sampled_move: NotRequired[Move]
    p_refuse: NotRequired[Probability]
    cluster: Membership


class ClusterAnswer(Answer):
    cluster: Membership
    profile: Profile
    strategies: Annotated[dict[str, Probability], Field(description="A posterior.")]
    memory: Annotated[str, Field(description="Stands for `memory` and `earlier` from now on.")]
