"""Next moves and clusters, from validated requests to answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np

from nextmove.bundles.bundle import Bundle
from nextmove.bundles.manifest import DEFAULT_MODE
from nextmove.errors import BundleError, InvalidInputError
from nextmove.inference.runtime import Runtime
from nextmove.repeated.dilemma import notes
from nextmove.repeated.dilemma.classifiers import Classifiers
from nextmove.repeated.dilemma.features import profile_features
from nextmove.repeated.dilemma.hindsight import Hindsight, roll_back
from nextmove.repeated.dilemma.packing import PackedRequests, conditions_of, pack_requests
from nextmove.repeated.dilemma.profile import profiles_of, tallies_of
from nextmove.repeated.dilemma.replay import move_inputs, player_states
from nextmove.repeated.dilemma.rules import DilemmaRules, rules_of
from nextmove.repeated.dilemma.state import memory_one_situations
from nextmove.repeated.dilemma.strategies import EXPLANATIONS, departures_from_profile, posteriors
from nextmove.repeated.matches import in_character, moves_beside_profile
from nextmove.repeated.memory.encoding import encode_memory
from nextmove.repeated.requests import ClusterRequest, Game, PlayerRequest
from nextmove.repeated.schema import (
    ClusterAnswer,
    Membership,
    MoveAnswer,
    Profile,
)
from nextmove.schema import ANSWERS_AT_ONCE, Note


class PreparedGame(NamedTuple):
    """What follows from a request's `game`."""

    rules: DilemmaRules
    conditions: bytes
    """Those of a request with no `context`."""
    classifiers: Classifiers
    notes: tuple[Note, ...]


class DilemmaModel:
    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        if DEFAULT_MODE not in bundle.manifest.repeated:
            raise BundleError("the bundle has no model for repeated games")
        self.version = bundle.manifest.version
        self.modes = {mode: Classifiers(bundle, mode, runtime) for mode in bundle.manifest.repeated}
        # A platform plays a few games many times over.
        self._prepared_game = lru_cache(maxsize=1024)(self._prepare_game)

    def classifiers_for(self, mode: str | None) -> Classifiers:
        """The mode's own models, or else the default ones."""
        return self.modes.get(mode or DEFAULT_MODE) or self.modes[DEFAULT_MODE]

    def prepare(
        self, requests: Sequence[PlayerRequest]
    ) -> tuple[list[PreparedGame], PackedRequests]:
        """Each request's game, and all of their moves packed for the kernels."""
        games, conditions = [], []
        try:
            for request in requests:
                prepared = self._prepared_game(request.game)
                if request.context is None:
                    conditions.append(prepared.conditions)
                else:
                    conditions.append(conditions_of(prepared.rules, request.context))
                games.append(prepared)
        except InvalidInputError as error:
            raise error.of_item(len(games)) from None
        return games, pack_requests(requests, b"".join(conditions))

    def predict(self, requests: Sequence[PlayerRequest]) -> list[MoveAnswer]:
        """The answers of /predict-move."""
        requests = [in_character(each) if each.stand_in else each for each in requests]
        games, packed = self.prepare(requests)
        features, draws, refusals = move_inputs(packed)
        answers = self.by_mode(self._moves, requests, games, features)
        for answer, request, prepared, draw in zip(answers, requests, games, draws.tolist()):  # noqa: B905
            if prepared.notes or request.context or packed.numbers:
                answer["notes"] = self.notes_on(request, prepared, packed)
            if request.seed is not None:
                answer["sampled_move"] = "C" if draw < answer["p_cooperate"] else "D"
        for index in refusals:
            if "p_refuse" not in answers[index]:
                answers[index]["notes"].append(notes.UNSEEN_REFUSALS.copy())
        return answers

    def notes_on(
        self, request: PlayerRequest, prepared: PreparedGame, packed: PackedRequests
    ) -> list[Note]:
        """What the model can't use in `request`, or has not been trained on."""
        found = [note.copy() for note in prepared.notes]
        if request.context:
            found += notes.context_notes(prepared.classifiers.entry, request.context)
        if packed.numbers:  # some match has more than two strings of moves
            matches = [*(request.earlier or ()), request.history]
            found += notes.match_notes(prepared.classifiers.entry, matches, request.game)
        return found

    def assign(self, requests: Sequence[ClusterRequest]) -> Iterator[ClusterAnswer]:
        """The answers of /assign-cluster. Any error is raised at once.

        They are long, so they are made a slice at a time, for a server to write out as they come.
        """
        games, packed = self.prepare(requests)
        records, _ = player_states(packed)
        tallies = records["profile"][:, 0].copy()
        departures = records["departures"][:, 0, 0].copy()
        for index, request in enumerate(requests):
            if request.profile:
                tallies[index] = _stated_tallies(request, index)
                departures[index] = departures_from_profile(tallies[index])
        clusters = self.by_mode(_clusters, requests, games, profile_features(tallies))
        columns = requests, clusters, tallies, posteriors(departures, tallies), records
        return chain.from_iterable(
            self._assignments(*(column[start : start + ANSWERS_AT_ONCE] for column in columns))
            for start in range(0, len(requests), ANSWERS_AT_ONCE)
        )

    def remember(self, request: PlayerRequest) -> str:
        """The `memory` that /assign-cluster would give."""
        records, _ = player_states(self.prepare([request])[1])
        return _memories(records)[0]

    def hindsight(self, requests: Sequence[PlayerRequest]) -> list[Hindsight | None]:
        """The prediction of each history's latest move from what came before it, if one is fair."""
        games, _ = self.prepare(requests)
        rolled = [
            roll_back(request, prepared.classifiers.entry.inputs)
            for request, prepared in zip(requests, games, strict=True)
        ]
        fair = {index: each for index, each in enumerate(rolled) if each}
        results: list[Hindsight | None] = [None] * len(requests)
        before = [request for request, _ in fair.values()]
        if before:
            _, matches = player_states(self.prepare(before)[1])
            situations = memory_one_situations(matches["situation"]).tolist()
            for index, answer, situation in zip(
                fair, self.predict(before), situations, strict=True
            ):
                baseline = games[index].classifiers.entry.memory_one[situation]
                results[index] = Hindsight(answer["p_cooperate"], baseline, fair[index][1])
        return results

    def by_mode[AnswerT](
        self,
        answer: Callable[..., list[AnswerT]],
        requests: Sequence[PlayerRequest],
        games: list[PreparedGame],
        *arrays: np.ndarray,
    ) -> list[AnswerT]:
        """Call `answer(classifiers, forced clusters, *arrays)` on each mode's rows, in order."""
        if len(self.modes) == 1 and not [each for each in requests if each.cluster is not None]:
            return answer(games[0].classifiers, {}, *arrays)
        answers: list[Any] = [None] * len(requests)
        for classifiers in self.modes.values():
            rows = [row for row, each in enumerate(games) if each.classifiers is classifiers]
            if rows:
                forced = _forced(classifiers, requests, rows)
                results = answer(classifiers, forced, *(array[rows] for array in arrays))
                for row, result in zip(rows, results, strict=True):
                    answers[row] = result
        return answers

    def _moves(self, classifiers: Classifiers, forced: dict[int, int], features: Any) -> list[Any]:
        membership, p_cooperate, p_refuse = classifiers.forecast(features, forced)
        clusters, version = classifiers.memberships(membership), self.version
        answers = [
            {
                "probabilities": {"C": p, "D": 1 - p},
                "p_cooperate": p,
                "move": "C" if p >= 0.5 else "D",
                "cluster": cluster,
                "model": version,
                "notes": [],
            }
            for p, cluster in zip(p_cooperate.tolist(), clusters)  # noqa: B905
        ]
        if p_refuse is not None:
            for answer, p in zip(answers, p_refuse.tolist(), strict=True):
                answer["p_refuse"] = p
        return answers

    def _assignments(self, *columns: Any) -> list[ClusterAnswer]:
        requests, clusters, tallies, strategies, records = columns
        return [
            {
                "cluster": cluster,
                "profile": request.profile or profile,
                "strategies": dict(zip(EXPLANATIONS, chances)),  # noqa: B905
                "memory": memory,
                "model": self.version,
                "notes": notes.assignment_notes(request),
            }
            for request, cluster, profile, chances, memory in zip(
                requests,
                clusters,
                profiles_of(tallies),
                strategies.tolist(),
                _memories(records),
                strict=True,
            )
        ]

    def _prepare_game(self, game: Game) -> PreparedGame:
        rules, classifiers = rules_of(game), self.classifiers_for(game.mode)
        found = tuple(notes.game_notes(classifiers.entry, game, rules))
        return PreparedGame(rules, conditions_of(rules), classifiers, found)


def _memories(records: np.ndarray) -> list[str]:
    """The `memory` of each player in `player_states`, which leaves out the match in progress."""
    return list(map(encode_memory, records.view(f"V{records.itemsize}")[:, 1].tolist()))


def _forced(
    classifiers: Classifiers, requests: Sequence[PlayerRequest], rows: Sequence[int]
) -> dict[int, int]:
    forced = {}
    for position, row in enumerate(rows):
        if (name := requests[row].cluster) is not None:
            try:
                forced[position] = classifiers.index_of(name)
            except InvalidInputError as error:
                raise error.of_item(row) from None
    return forced


def _clusters(classifiers: Classifiers, forced: dict[int, int], features: Any) -> list[Membership]:
    return classifiers.memberships(classifiers.assign(features, forced))


def _stated_tallies(request: ClusterRequest, index: int) -> list[list[float]]:
    if error := moves_beside_profile(request):
        raise error.of_item(index)
    return tallies_of(cast(Profile, request.profile))
