"""The futures that the planner looks at: the same tree of outcomes for every request.

It has every course of the next few rounds, and follows further those in which one outcome
persists, since a run is what shows a player to be stubborn, forgiving or easy to exploit. A
course that leaves the tree goes on from the node most like it, which closes the tree into a
Markov decision process that can be solved to the end of the match.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

Course = tuple[int, ...]
"""Outcomes from now on: 0 to 3 for CC, CD, DC and DD, with the human's move first."""

OUTCOMES = range(4)

_FULL_DEPTH = 3
_RUN_DEPTH = 7


class Tree(NamedTuple):
    """One entry a node. Node 0 is the present, and a node comes after its parent."""

    parent: np.ndarray
    outcome: np.ndarray
    depth: np.ndarray
    successor: np.ndarray
    """[nodes, outcomes]"""


def grow_tree(full_depth: int = _FULL_DEPTH, run_depth: int = _RUN_DEPTH) -> Tree:
    courses = [each for depth in range(full_depth + 1) for each in product(OUTCOMES, repeat=depth)]
    for depth in range(full_depth + 1, run_depth + 1):
        courses += [(first, *[rest] * (depth - 1)) for first, rest in product(OUTCOMES, repeat=2)]
    index = {course: node for node, course in enumerate(courses)}
    return Tree(
        np.array([index[course[:-1]] for course in courses]),
        np.array([course[-1] if course else 0 for course in courses]),
        np.array([len(course) for course in courses]),
        np.array([[index[_nearest((*c, o), index)] for o in OUTCOMES] for c in courses]),
    )


def _nearest(course: Course, nodes: dict[Course, int]) -> Course:
    """`course` if it is a node, and otherwise the longest ending of it that is."""
    return course if course in nodes else _nearest(course[1:], nodes)
