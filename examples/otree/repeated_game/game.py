"""The session's game, and how it looks from each side."""

from typing import Any, NamedTuple

from nextmove_client import Client

Json = dict[str, Any]

_MATRIX_FIELDS = ("row_payoffs", "col_payoffs", "row_actions", "col_actions")


class Side(NamedTuple):
    """One role's view. Both matrices are indexed [own action][partner's action]."""

    actions: list[str]
    partner_actions: list[str]
    payoffs: list[list[float]]
    partner_payoffs: list[list[float]]

    def payoff(self, move: str, partner_move: str) -> float:
        return self.payoffs[self.actions.index(move)][self.partner_actions.index(partner_move)]


def side_of(matrices: Json, role: str) -> Side:
    rows, cols = list(matrices["row_actions"]), list(matrices["col_actions"])
    row_payoffs, col_payoffs = matrices["row_payoffs"], matrices["col_payoffs"]
    if role == "row":
        return Side(rows, cols, [*map(list, row_payoffs)], [*map(list, col_payoffs)])
    return Side(cols, rows, _transposed(col_payoffs), _transposed(row_payoffs))


def is_symmetric(matrices: Json) -> bool:
    return side_of(matrices, "row") == side_of(matrices, "col")


def matrices_of(game: Json, service: Client) -> Json:
    """Both payoff matrices and their labels, for a game that the service has accepted."""
    if game.keys() == {"name"}:
        named = service.games()[game["name"]]
        return {field: named[field] for field in _MATRIX_FIELDS}
    if game.keys() == {"payoffs"}:
        payoffs = [[game["payoffs"][outcome] for outcome in row] for row in ("RS", "TP")]
        actions = ["Cooperate", "Defect"]
        values = (payoffs, _transposed(payoffs), actions, actions)
        return dict(zip(_MATRIX_FIELDS, values, strict=True))
    if not {"row_payoffs"} <= game.keys() <= set(_MATRIX_FIELDS):
        wanted = ", ".join(_MATRIX_FIELDS)
        raise ValueError(f"a session's `game` holds just `name`, just `payoffs`, or just {wanted}")
    rows, cols = len(game["row_payoffs"]), len(game["row_payoffs"][0])
    return {"row_actions": _numbered(rows), "col_actions": _numbered(cols), **game}


def _numbered(count: int) -> list[str]:
    return [str(number) for number in range(count)]


def _transposed(matrix: list[list[float]]) -> list[list[float]]:
    return [list(column) for column in zip(*matrix, strict=True)]
