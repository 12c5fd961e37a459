"""Sending each request to the model that its game calls for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nextmove.errors import InvalidInputError, NextmoveError
from nextmove.repeated.dilemma.model import DilemmaModel
from nextmove.repeated.matrix.model import MatrixModel, Question
from nextmove.repeated.memory.parts import Memory
from nextmove.repeated.routing.as_dilemma import DilemmaView, as_dilemma
from nextmove.repeated.routing.as_matrix import as_question, career_of
from nextmove.repeated.routing.budget import Budget
from nextmove.repeated.routing.case import Case, Kind, case_of, is_plain_dilemma
from nextmove.repeated.schema import is_matrix_profile

Answering = Callable[[Sequence[Any]], Iterable[Any]]


class Router:
    def __init__(self, dilemma: DilemmaModel, matrix: MatrixModel | None) -> None:
        self._dilemma, self._matrix = dilemma, matrix
        self._dilemma_clusters = {name for each in dilemma.modes.values() for name in each.names}

    def answer[AnswersT: Iterable[Any]](
        self,
        requests: Sequence[Any],
        on_dilemmas: Callable[[Sequence[Any]], AnswersT],
        on_matrices: Answering,
        *,
        remembers: bool = False,
    ) -> AnswersT | list[Any]:
        """Answers in order. `on_dilemmas` takes requests in C and D, and `on_matrices` Questions.

        With `remembers`, each answer gets the `memory` of all the person's games.
        """
        if all(map(is_plain_dilemma, requests)):
            return on_dilemmas(requests)
        views: dict[int, DilemmaView] = {}
        questions: dict[int, Question] = {}
        memories, budget = [], Budget()
        for index, request in enumerate(requests):
            try:
                case = case_of(request, budget)
                memory = self._past_of(case, whole=remembers)
                memories.append(memory)
                if self._is_for_matrix(case):
                    names = self._matrix_for(case).classifiers.names
                    questions[index] = as_question(case, memory.career, memory.dilemmas, names)
                else:
                    any_payoffs = self._matrix is None or case.kind is Kind.OTHER_PAYOFFS
                    views[index] = as_dilemma(case, any_payoffs=any_payoffs)
            except InvalidInputError as error:
                raise error.of_item(index) from None
        answers = _by_index(on_matrices, questions) | _as_dilemmas(on_dilemmas, views)
        for index, memory in enumerate(memories if remembers else ()):
            answers[index]["memory"] = memory.text()
        return [answers[index] for index in range(len(requests))]

    def _is_for_matrix(self, case: Case) -> bool:
        request = case.request
        if is_matrix_profile(request.profile):
            return True
        if case.kind is Kind.OTHER_PAYOFFS:
            asks_for_dilemma = request.profile or request.cluster in self._dilemma_clusters
            return self._matrix is not None and not asks_for_dilemma
        if case.kind is Kind.MATRIX and request.profile:
            raise InvalidInputError(
                "is a prisoner's dilemma's, and `game` is no dilemma", "profile"
            )
        return case.kind is Kind.MATRIX

    def _matrix_for(self, case: Case) -> MatrixModel:
        if self._matrix is None:
            raise InvalidInputError(
                "this is no prisoner's dilemma, and the bundle has no model of other repeated "
                "games: use the shipped bundle, or one trained from it",
                "profile" if case.request.profile else "game",
            )
        return self._matrix

    def _past_of(self, case: Case, *, whole: bool) -> Memory:
        """`memory` with `earlier` folded in. Unless `whole`, just what the matrix model reads."""
        career, kinds = career_of(case), {past.kind for past in case.earlier}
        dilemmas, letter_games = case.memory.dilemmas, None
        if whole or (Kind.DILEMMA in kinds and case.kind is not Kind.DILEMMA):
            dilemmas = self._remember(as_dilemma(case, any_payoffs=False))
        if whole and (case.memory.letter_games or Kind.OTHER_PAYOFFS in kinds):
            letter_games = self._remember(as_dilemma(case, any_payoffs=True))
        return Memory(dilemmas, letter_games, career)

    def _remember(self, view: DilemmaView) -> str:
        try:
            return self._dilemma.remember(view.request)
        except InvalidInputError as error:
            raise _in_own_terms(error, view) from None


def _by_index(answering: Answering, asked: dict[int, Any]) -> dict[int, Any]:
    try:
        return dict(zip(asked, answering(list(asked.values())) if asked else (), strict=True))
    except InvalidInputError as error:
        raise error if error.item is None else error.of_item(list(asked)[error.item]) from None


def _as_dilemmas(answering: Answering, views: dict[int, DilemmaView]) -> dict[int, Any]:
    try:
        answers = _by_index(answering, {index: view.request for index, view in views.items()})
    except InvalidInputError as error:
        raise error if error.item is None else _in_own_terms(error, views[error.item]) from None
    return {index: views[index].own_answer(answer) for index, answer in answers.items()}


def _in_own_terms(error: NextmoveError, view: DilemmaView) -> NextmoveError:
    error.field = error.field and view.own_field(error.field)
    return error
