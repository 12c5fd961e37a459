"""Requests of the repeated-game endpoints."""

from typing import Annotated, Any, Literal, cast

from msgspec import Meta
from pydantic import GetPydanticSchema, TypeAdapter

from nextmove import limits
from nextmove.games.schema import MatrixFields
from nextmove.repeated.schema import LARGEST_COUNT, AnyProfile
from nextmove.schema import Fields, Finite, Id

LETTERS = "CDXcdx?"
"""The moves that may be written as one string."""

Mode = Literal["classic", "dissipative"]

_LARGEST_AMOUNT = 1e15

Amount = Annotated[float, Meta(ge=-_LARGEST_AMOUNT, le=_LARGEST_AMOUNT)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=0, le=LARGEST_COUNT)]
RoundNumber = Annotated[int, Meta(ge=1, le=LARGEST_COUNT)]

EACH_ROUND = Meta(max_length=limits.REQUEST_ROUNDS)

# The letters are checked as they are packed, at a fraction of the cost of a pattern for each.
_Letters = Annotated[str, Meta(extra_json_schema={"pattern": f"^[{LETTERS}]*$"})]

Moves = Annotated[
    _Letters | Annotated[list[str | int | None], EACH_ROUND],
    Meta(
        description="Oldest first: the game's labels, and null for a move that was not recorded."
        " Without a matrix they are C, D, X (refused to play) and ?, and may be one string.",
    ),
]
SeenMoves = Annotated[
    _Letters | Annotated[list[str | int | Finite | None], EACH_ROUND],
    Meta(description="Written like the player's, or in a network the share who cooperated."),
]
AutomatedRounds = Annotated[
    list[RoundNumber],
    EACH_ROUND,
    Meta(description="The rounds, from 1, in which a time-out or a stand-in moved."),
]


class Payoffs(Fields, frozen=True):
    """The player's payoff for each outcome, their own move first."""

    R: Annotated[Amount, Meta(description="Reward: both cooperate.")]
    S: Annotated[Amount, Meta(description="Sucker's payoff: only the player cooperates.")]
    T: Annotated[Amount, Meta(description="Temptation: only the player defects.")]
    P: Annotated[Amount, Meta(description="Punishment: both defect.")]


def is_dilemma(payoffs: Any) -> Any:
    """Whether R, S, T and P, as numbers or columns, are a dilemma's in which C cooperates."""
    return (payoffs.T > payoffs.R) & (payoffs.R > payoffs.P) & (payoffs.P >= payoffs.S)


Role = Annotated[Literal["row", "col"], Meta(description="The person's side; row by default.")]
Matching = Annotated[
    Literal["fixed", "random"], Meta(description="`random` is a new partner each round.")
]


class Game(MatrixFields, frozen=True):
    """One of `payoffs`, both matrices, `nfg` and `name`. With none, it is a prisoner's dilemma."""

    payoffs: Payoffs | None = None
    continuation: Annotated[Chance, Meta(description="The chance of another round.")] | None = None
    rounds: Annotated[RoundNumber, Meta(description="A known last round.")] | None = None
    noise: Annotated[Chance, Meta(description="The chance that a choice is flipped.")] | None = None
    mode: Annotated[Mode, Meta(description="Sets payoffs, endowment and living cost.")] | None = (
        None
    )
    role: Role | None = None
    matching: Matching | None = None


NO_GAME = Game()
OwnGame = Annotated[Game, Meta(description="Where it was not the request's game.")]


class Match(Fields, frozen=True):
    """The rounds of one match: what the player chose, and what they saw their partner do."""

    player: Moves | None = None
    partner: SeenMoves | None = None
    player_realized: Moves | None = None
    automated: AutomatedRounds | None = None

    game = NO_GAME  # a field only of an earlier match


class EarlierMatch(Match, frozen=True):
    game: OwnGame = NO_GAME


NO_MATCH = Match(player="", partner="")


class Context(Fields, frozen=True):
    accumulated_payoff: (
        Annotated[Amount, Meta(description="The balance before this move.")] | None
    ) = None
    neighbors: Annotated[Count, Meta(description="Surviving neighbours in a network.")] | None = (
        None
    )
    time_resource: (
        Annotated[Chance, Meta(description="This game's share of their time.")] | None
    ) = None


Seed = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Monitor = Annotated[bool, Meta(description="False keeps it out of the live accuracy figures.")]
Explain = Annotated[bool, Meta(description="Adds `reasons`.")]
_Circumstances = Annotated[Context, Meta(description="The person's circumstances, in a dilemma.")]
_Memory = Annotated[
    str, Meta(max_length=16_384, description="From /assign-cluster, for finished matches.")
]
_MatchesPlayed = Annotated[Count, Meta(description="If more than the matches given.")]
_Earlier = Annotated[
    list[EarlierMatch],
    EACH_ROUND,
    Meta(description="Finished matches, oldest first. Absent: unknown. Empty: a newcomer."),
]


class PlayerRequest(Fields, frozen=True):
    """What any request about a person in a repeated game may say."""

    id: Id | None = None
    game: Annotated[Game, Meta(description="Its payoffs, its length and the person's side.")] = (
        NO_GAME
    )
    context: _Circumstances | None = None
    memory: _Memory | None = None
    matches_played: _MatchesPlayed | None = None
    history: Annotated[Match, Meta(description="The match in progress.")] = NO_MATCH
    earlier: _Earlier | None = None
    cluster: Annotated[str, Meta(max_length=200, description="Forces this cluster.")] | None = None
    seed: Annotated[Seed, Meta(description="Draws `sampled_move`, repeatably.")] | None = None

    # These are fields only of the endpoints that take them.
    monitor, explain, stand_in, profile = True, False, False, cast(Any, None)


class MoveRequest(PlayerRequest, frozen=True):
    monitor: Monitor = True
    explain: Explain = False
    stand_in: Annotated[
        bool,
        Meta(
            description="Predicts for a stand-in: the automated moves of `history` count as its"
            " own, so that it stays in character."
        ),
    ] = False


_check_profile = TypeAdapter[Any](AnyProfile).validate_python
_Profile = Annotated[
    dict[str, Any],
    GetPydanticSchema(lambda _, handler: handler.generate_schema(AnyProfile)),
    Meta(description="In place of the player's matches."),
]


class ClusterRequest(PlayerRequest, frozen=True):
    profile: _Profile | None = None

    def __post_init__(self) -> None:
        """A profile is of either of two kinds, which msgspec could only tell apart by a tag."""
        if self.profile is not None:
            _check_profile(self.profile)
