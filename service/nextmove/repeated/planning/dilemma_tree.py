"""The futures that the planner looks at: the same tree of outcomes for every request.

An outcome is 0 to 3 for CC, CD, DC and DD, with the human's move first, and a course is the
outcomes from now on. The tree has every course of up to three rounds. Past those leaves it follows
only the four runs, in which one outcome goes on and on.
"""

from itertools import product

import numpy as np

OUTCOMES = 4
FULL_DEPTH = 3
HORIZON = 32
"""The most rounds that are solved one by one, counting the present one."""

_BRANCHING = [
    course for depth in range(FULL_DEPTH + 1) for course in product(range(OUTCOMES), repeat=depth)
]
_COURSES = _BRANCHING + [
    (outcome,) * depth for depth in range(FULL_DEPTH + 1, HORIZON) for outcome in range(OUTCOMES)
]
_NODE = {course: node for node, course in enumerate(_COURSES)}

# One entry a node, in order of depth. Node 0 is the present.
PARENT = np.array([_NODE[course[:-1]] for course in _COURSES])
LAST_OUTCOME = np.array([course[-1] if course else 0 for course in _COURSES])

RUN = np.array([[_NODE[(each,) * depth] for each in range(OUTCOMES)] for depth in range(HORIZON)])
"""[depth, outcome]: the node at which that outcome has lasted that long."""

SUCCESSOR = np.array(
    [[_NODE[(*course, each)[-FULL_DEPTH:]] for each in range(OUTCOMES)] for course in _BRANCHING]
)
"""[branching node, outcome]. A leaf leads to the leaf of its latest outcomes, closing the tree."""
