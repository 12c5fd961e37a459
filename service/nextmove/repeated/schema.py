"""Requests and answers of the repeated-game endpoints."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pydantic import Discriminator, Field, Tag

from nextmove import limits
from nextmove.games.schema import MatrixFields
from nextmove.schema import Answer, Probability, Request, exact

Mode = Literal["classic", "dissipative"]

_LARGEST_AMOUNT = 1e15
_LARGEST_COUNT = 1_000_000_000

Amount = Annotated[float, Field(ge=-_LARGEST_AMOUNT, le=_LARGEST_AMOUNT)]
Count = Annotated[int, Field(ge=0, le=_LARGEST_COUNT)]
RoundNumber = Annotated[int, Field(ge=1, le=_LARGEST_COUNT)]

_Letters = Annotated[str, Field(pattern=r"^[CDXcdx?]*$")]
_EACH_ROUND = Field(max_length=limits.REQUEST_ROUNDS, fail_fast=True)

_Label = Annotated[str | int | None, Field(union_mode="left_to_right")]
_LabelOrShare = Annotated[str | int | float | None, Field(union_mode="left_to_right")]

Moves = Annotated[
    _Letters | Annotated[list[_Label], _EACH_ROUND],
    Field(
        union_mode="left_to_right",
        description="Oldest first: the game's labels, and null for a move that was not recorded."
        " Without a matrix they are C, D, X (refused to play) and ?, and may be one string.",
    ),
]
SeenMoves = Annotated[
    _Letters | Annotated[list[_LabelOrShare], _EACH_ROUND],
    Field(
        union_mode="left_to_right",
        description="Written like the player's, or in a network the share who cooperated.",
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
class Game(MatrixFields, total=False):
    """One of `payoffs`, both matrices, `nfg` and `name`. With none, it is a prisoner's dilemma."""

    payoffs: Payoffs
    continuation: Annotated[Probability, Field(description="The chance of another round.")]
    rounds: Annotated[RoundNumber, Field(description="A known last round.")]
    noise: Annotated[Probability, Field(description="The chance that a choice is flipped.")]
    mode: Annotated[Mode, Field(description="Sets payoffs, endowment and living cost.")]
    role: Annotated[Literal["row", "col"], Field(description="The person's side; row by default.")]
    matching: Annotated[
        Literal["fixed", "random"], Field(description="`random` is a new partner each round.")
    ]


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
class Situation(Request, total=False):
    """What any repeated-game request may say besides its matches."""

    game: Annotated[Game, Field(description="Its payoffs, its length and the person's side.")]
    context: Annotated[Context, Field(description="The person's circumstances, in a dilemma.")]
    memory: Annotated[
        str, Field(max_length=16_384, description="From /assign-cluster, for finished matches.")
    ]
    matches_played: Annotated[Count, Field(description="If more than the matches given.")]


Seed = Annotated[int, Field(ge=-(2**63), lt=2**63)]
Monitor = Annotated[bool, Field(description="False keeps it out of the live accuracy figures.")]
Explain = Annotated[bool, Field(description="Adds `reasons`.")]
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
    seed: Annotated[Seed, Field(description="Draws `sampled_move`, repeatably.")]


@exact
class MoveRequest(PlayerRequest, total=False):
    monitor: Monitor
    explain: Explain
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
class ChanceRate(Rate):
    chance: Annotated[Probability, Field(description="The rate of somebody who plays at random.")]


@exact
class MatrixProfile(TypedDict):
    """Six rates that mean the same in any game. A win is a best reply, and a loss a worst one."""

    repeat_after_win: ChanceRate
    repeat_after_tie: ChanceRate
    repeat_after_loss: ChanceRate
    best_reply: Annotated[ChanceRate, Field(description="To the partner's last move.")]
    switch_back: Annotated[
        ChanceRate, Field(description="After a switch, back to the move before.")
    ]
    favourite: Annotated[ChanceRate, Field(description="The move that they had played most.")]


def is_matrix_profile(profile: object) -> bool:
    """Whether it has any rate of a MatrixProfile."""
    return isinstance(profile, dict) and not profile.keys().isdisjoint(
        MatrixProfile.__annotations__
    )


AnyProfile = Annotated[
    Annotated[Profile, Tag("dilemma")] | Annotated[MatrixProfile, Tag("matrix")],
    Discriminator(lambda profile: "matrix" if is_matrix_profile(profile) else "dilemma"),
]


@exact
class ClusterRequest(PlayerRequest, total=False):
    profile: Annotated[AnyProfile, Field(description="In place of the player's matches.")]


class Membership(TypedDict):
    name: str
    probabilities: dict[str, Probability]


class Reason(TypedDict):
    """Something about the person or the game that moved the prediction."""

    code: str
    message: str
    effect: Annotated[float, Field(description="What it adds to the chance of the likeliest move.")]


class Prediction(Answer):
    probabilities: Annotated[
        dict[str, Probability], Field(description="Of the person's moves, given that they play.")
    ]
    p_cooperate: NotRequired[
        Annotated[Probability, Field(description="In a dilemma, or `payoffs`.")]
    ]
    cluster: Membership
    reasons: NotRequired[list[Reason]]


class MoveAnswer(Prediction):
    move: Annotated[str, Field(description="The likeliest move.")]
    sampled_move: NotRequired[str]
    p_refuse: NotRequired[Probability]


class ClusterAnswer(Answer):
    cluster: Membership
    profile: Profile | MatrixProfile
    strategies: Annotated[dict[str, Probability], Field(description="A posterior.")]
    memory: Annotated[str, Field(description="Stands for `memory` and `earlier` from now on.")]
