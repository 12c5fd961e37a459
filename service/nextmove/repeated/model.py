"""Next moves and clusters, from validated requests to answers."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nextmove.errors import BundleError, InvalidInputError
from nextmove.models.bundle import Bundle
from nextmove.models.manifest import DEFAULT_MODE
from nextmove.models.runtime import Runtime
from nextmove.repeated import notes
from nextmove.repeated.classifiers import Classifiers
from nextmove.repeated.decisions import (
    move_inputs,
    player_states,
    profile_inputs,
    strategy_posteriors,
)
from nextmove.repeated.game import Rules, rules_of
from nextmove.repeated.hindsight import Hindsight, roll_back
from nextmove.repeated.memory import encode_memory
from nextmove.repeated.profile import profile_of, tallies_of
from nextmove.repeated.schema import (
    ClusterAnswer,
    ClusterRequest,
    Membership,
    MoveAnswer,
    MoveRequest,
    PlayerRequest,
)
from nextmove.repeated.state import UNCLEAR
from nextmove.repeated.strategies import STRATEGIES, departures_from_profile
from nextmove.repeated.tape import Tape, record_tape
from nextmove.schema import Note

AnswerT = TypeVar("AnswerT")

_NO_GAME: dict[str, Any] = {}
_PLAY = ("history", "earlier", "memory", "matches_played")


class Setting(NamedTuple):
    """What follows from a request's `game`."""

    rules: Rules
    classifiers: Classifiers
    notes: tuple[Note, ...]


class RepeatedModel:
    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        if DEFAULT_MODE not in bundle.manifest.repeated:
            raise BundleError("the bundle has no model for repeated games")
        self.version = bundle.manifest.version
        self.modes = {mode: Classifiers(bundle, mode, runtime) for mode in bundle.manifest.repeated}
        # A platform plays a few games many times over.
        self._setting_of = lru_cache(maxsize=1024)(self._work_out_setting)

    def classifiers_for(self, mode: str | None) -> Classifiers:
        return self.modes.get(mode or DEFAULT_MODE) or self.modes[DEFAULT_MODE]

    def prepare(self, requests: Sequence[PlayerRequest]) -> tuple[list[Setting], Tape]:
        """Each request's setting, and the tape of them all."""
        settings = []
        for request in requests:
            game: Any = request.get("game", _NO_GAME)
            payoffs = game.get("payoffs")
            try:
                settings.append(
                    self._setting_of(
                        payoffs and (payoffs["R"], payoffs["S"], payoffs["T"], payoffs["P"]),
                        game.get("continuation"),
                        game.get("rounds"),
                        game.get("noise"),
                        game.get("mode"),
                    )
                )
            except InvalidInputError as error:
                error.item = len(settings)
                raise
        return settings, record_tape(requests, [setting.rules for setting in settings])

    def predict(self, requests: Sequence[MoveRequest]) -> list[MoveAnswer]:
        settings, tape = self.prepare(
            [_in_character(r) if "stand_in" in r else r for r in requests]
        )
        features, draws, refusals = move_inputs(tape)

        def answer(classifiers: Classifiers, rows: Any, forced: dict[int, int]) -> list[Any]:
            membership, p_cooperate, p_refuse = classifiers.forecast(features[rows], forced)
            answers = [
                {
                    "p_cooperate": p,
                    "move": "C" if p >= 0.5 else "D",
                    "cluster": cluster,
                    "model": self.version,
                }
                for p, cluster in zip(
                    p_cooperate.tolist(), memberships(classifiers, membership), strict=True
                )
            ]
            if p_refuse is not None:
                for each, p in zip(answers, p_refuse.tolist(), strict=True):
                    each["p_refuse"] = p
            return answers

        answers = self.by_mode(requests, settings, answer)
        for index, request in enumerate(requests):
            each = answers[index]
            each["notes"] = self.notes_on(request, settings[index], tape.spelled_out[index])
            if "seed" in request:
                each["sampled_move"] = "C" if draws[index] < each["p_cooperate"] else "D"
        for index in refusals:
            if "p_refuse" not in answers[index]:
                answers[index]["notes"].append(notes.UNSEEN_REFUSALS.copy())
        return answers

    def notes_on(self, request: PlayerRequest, setting: Setting, spelled_out: bool) -> list[Note]:
        """`spelled_out` says whether any of its matches has more than two strings of moves."""
        found = [note.copy() for note in setting.notes] if setting.notes else []
        if "context" in request:
            found += notes.context_notes(setting.classifiers.entry, request["context"])
        if spelled_out:
            matches: Any = [*request.get("earlier", ()), request.get("history", {})]
            found += notes.match_notes(setting.classifiers.entry, matches, request.get("game", {}))
        return found

    def assign(self, requests: Sequence[ClusterRequest]) -> list[ClusterAnswer]:
        settings, tape = self.prepare(requests)
        records, _ = player_states(tape)
        tallies = records["profile"][:, 0].copy()
        departures = records["departures"][:, 0, 0].copy()
        for index, request in enumerate(requests):
            if "profile" in request:
                tallies[index] = _stated_tallies(request, index)
                departures[index] = departures_from_profile(tallies[index])
        features = profile_inputs(tallies)

        def cluster(classifiers: Classifiers, rows: Any, forced: dict[int, int]) -> list[Any]:
            return memberships(classifiers, classifiers.assign(features[rows], forced))

        clusters = self.by_mode(requests, settings, cluster)
        posteriors = strategy_posteriors(departures).tolist()
        profiles = tallies.tolist()
        before_history = records[:, 1]
        return [
            {
                "cluster": clusters[index],
                "profile": request.get("profile") or profile_of(profiles[index]),
                "strategies": dict(zip(STRATEGIES, posteriors[index], strict=True)),
                "memory": encode_memory(before_history[index : index + 1].tobytes()),
                "model": self.version,
                "notes": notes.assignment_notes(request),
            }
            for index, request in enumerate(requests)
        ]

    def hindsight(self, requests: Sequence[MoveRequest]) -> list[Hindsight | None]:
        """The prediction of each history's latest move from what came before it, if one is fair."""
        settings, _ = self.prepare(requests)
        rolled = [
            roll_back(request, setting.classifiers.entry.inputs)
            for request, setting in zip(requests, settings, strict=True)
        ]
        fair = {index: each for index, each in enumerate(rolled) if each}
        results: list[Hindsight | None] = [None] * len(requests)
        before = [request for request, _ in fair.values()]
        if before:
            _, matches = player_states(self.prepare(before)[1])
            situations = (matches["situation"] % UNCLEAR).tolist()
            for index, answer, situation in zip(
                fair, self.predict(before), situations, strict=True
            ):
                baseline = settings[index].classifiers.entry.memory_one[situation]
                results[index] = Hindsight(answer["p_cooperate"], baseline, fair[index][1])
        return results

    def by_mode(
        self,
        requests: Sequence[PlayerRequest],
        settings: list[Setting],
        answer: Callable[[Classifiers, Any, dict[int, int]], list[AnswerT]],
    ) -> list[AnswerT]:
        """Call `answer` once for each mode's rows, and put the results back in order."""
        if len(self.modes) == 1:
            only = self.modes[DEFAULT_MODE]
            return answer(only, slice(None), _forced(only, requests, range(len(requests))))
        answers: list[Any] = [None] * len(requests)
        for classifiers in self.modes.values():
            rows = [row for row, each in enumerate(settings) if each.classifiers is classifiers]
            if rows:
                results = answer(classifiers, rows, _forced(classifiers, requests, rows))
                for row, result in zip(rows, results, strict=True):
                    answers[row] = result
        return answers

    def _work_out_setting(self, payoffs: tuple[float, ...] | None, *others: Any) -> Setting:
        stated = zip(("continuation", "rounds", "noise", "mode"), others, strict=True)
        game: Any = {name: value for name, value in stated if value is not None}
        if payoffs:
            game["payoffs"] = dict(zip("RSTP", payoffs, strict=True))
        rules, classifiers = rules_of(game), self.classifiers_for(game.get("mode"))
        return Setting(rules, classifiers, tuple(notes.game_notes(classifiers.entry, game, rules)))


def _in_character(request: MoveRequest) -> MoveRequest:
    """A stand-in owns its moves. Rounds past the match stay listed, to be refused as usual."""
    history = request.get("history", {})
    if not request["stand_in"] or "automated" not in history:
        return request
    played = len(history.get("player", ""))
    unplayed = [number for number in history["automated"] if number > played]
    return request | {"history": history | {"automated": unplayed}}


def _forced(
    classifiers: Classifiers, requests: Sequence[PlayerRequest], rows: Sequence[int]
) -> dict[int, int]:
    forced = {}
    for position, row in enumerate(rows):
        if "cluster" in requests[row]:
            try:
                forced[position] = classifiers.index_of(requests[row]["cluster"])
            except InvalidInputError as error:
                error.item = row
                raise
    return forced


def memberships(classifiers: Classifiers, membership: np.ndarray) -> list[Membership]:
    names = classifiers.names
    return [
        {"name": names[row.index(max(row))], "probabilities": dict(zip(names, row))}  # noqa: B905
        for row in membership.tolist()
    ]


def _stated_tallies(request: ClusterRequest, index: int) -> list[list[float]]:
    for field in _PLAY:
        if field in request:
            error = InvalidInputError(f"stands for the player's moves: drop `{field}`", "profile")
            error.item = index
            raise error
    return tallies_of(request["profile"])
