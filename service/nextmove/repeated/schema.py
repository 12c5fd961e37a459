"""Answers of the repeated-game endpoints, and the profiles that a request may send back."""

from typing import Annotated, NotRequired, TypedDict

from pydantic import Discriminator, Field, Tag

from nextmove.schema import Answer, Probability, exact

LARGEST_COUNT = 1_000_000_000


@exact
class Rate(TypedDict):
    rate: Probability
    observations: Annotated[int, Field(ge=0, le=LARGEST_COUNT)]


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
