"""Notes on the inputs that a model can't use, and on games far from its training data."""

from collections.abc import Iterator
from math import isnan

from nextmove.bundles.manifest import RepeatedEntry
from nextmove.repeated.dilemma.rules import DilemmaRules
from nextmove.repeated.requests import NO_GAME, ClusterRequest, Context, Game, Match, is_dilemma
from nextmove.schema import Note, outside_training, unused_input

INPUT_FEATURES = {
    "game.payoffs": ("gain", "loss", "accumulated_payoff"),
    "game.continuation": ("continuation",),
    "game.rounds": ("continuation", "last_round", "nearness"),
    "game.noise": ("noise",),
    "context.accumulated_payoff": ("accumulated_payoff",),
    "context.neighbors": ("neighbors",),
    "context.time_resource": ("time_resource",),
    "player_realized": ("slipped_to_c", "slipped_to_d"),
}
"""A model uses an optional input if it reads any of these features."""

UNSEEN_REFUSALS = outside_training(
    "history", "the model has seen no refusals, so it passes over the rounds marked X"
)

_NOT_LEARNED = "the model was not trained to use this; train it on a log that has it"
_MARGIN = 0.25
"""How far past the training data a value may lie, as a share of that data's span."""


def measures(rules: DilemmaRules) -> dict[str, float]:
    """What is compared with the training data, by the names of a manifest's `ranges`."""
    unit = rules.R - rules.P
    found = {"continuation": rules.continuation, "rounds": rules.rounds, "noise": rules.noise}
    if unit > 0:
        found |= {"gain": (rules.T - rules.R) / unit, "loss": (rules.P - rules.S) / unit}
    return {name: value for name, value in found.items() if not isnan(value)}


def game_notes(entry: RepeatedEntry, game: Game, rules: DilemmaRules) -> Iterator[Note]:
    """On the parts of `game` that the model can't use, or that lie outside its training data."""
    for name in ("continuation", "rounds", "noise", "payoffs"):
        if getattr(game, name) is not None and f"game.{name}" not in entry.inputs:
            yield unused_input(f"game.{name}", _NOT_LEARNED)
    reads_balance = "context.accumulated_payoff" in entry.inputs
    if game.mode and game.payoffs and not reads_balance:
        yield unused_input("game.mode", "`payoffs` replace the mode's, and no model reads the rest")
    if not isnan(rules.R) and not is_dilemma(rules):
        yield outside_training("game.payoffs", "these are not a prisoner's dilemma's payoffs")
        return
    for name, value in measures(rules).items():
        field = "game.payoffs" if name in ("gain", "loss") else f"game.{name}"
        if field in entry.inputs:
            yield from _range_note(entry, field, name, value)


def context_notes(entry: RepeatedEntry, context: Context) -> Iterator[Note]:
    """The same for a request's `context`."""
    for name, value in context.stated().items():
        if f"context.{name}" in entry.inputs:
            yield from _range_note(entry, f"context.{name}", name, value)
        else:
            yield unused_input(f"context.{name}", _NOT_LEARNED)


def match_notes(entry: RepeatedEntry, matches: list[Match], game: Game) -> Iterator[Note]:
    """One note of each kind, however many of `matches` call for it."""
    if "player_realized" not in entry.inputs and any(
        m.player_realized is not None for m in matches
    ):
        yield unused_input("player_realized", _NOT_LEARNED)
    used = {"payoffs", "mode"} if "context.accumulated_payoff" in entry.inputs else set()
    for index, match in enumerate(matches):
        others = match.game.stated().keys() - used
        if any(getattr(match.game, name) != getattr(game, name) for name in others):
            message = "of an earlier game, only payoffs count, and only for a model of the balance"
            yield unused_input(f"earlier[{index}].game", message)
            return


def assignment_notes(request: ClusterRequest) -> list[Note]:
    """On the fields that /assign-cluster takes and has no use for."""
    game = request.game
    unused = ["game"] if game is not NO_GAME and game != Game(mode=game.mode) else []
    if request.context is not None:
        unused.append("context")
    if request.seed is not None:
        unused.append("seed")
    return [unused_input(name, "a cluster depends on the player's moves alone") for name in unused]


def _range_note(entry: RepeatedEntry, field: str, name: str, value: float) -> Iterator[Note]:
    if name not in entry.ranges:
        return
    low, high = entry.ranges[name]
    margin = _MARGIN * (high - low) + 1e-9
    if not low - margin <= value <= high + margin:
        message = f"{name} is {value:.3g}, and the training data has {low:.3g} to {high:.3g}"
        yield outside_training(field, message)
