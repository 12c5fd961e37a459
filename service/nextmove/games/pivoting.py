"""Gauss-Jordan elimination: compiled where a kernel calls it, and exact on arrays of fractions."""

import numpy as np
from numba.extending import register_jitable


@register_jitable(error_model="numpy")
def pivot(tableau: np.ndarray, row: int, column: int) -> None:
    """Scale `row` to a 1 in `column`, and use it to clear the rest of that column."""
    source, divisor = tableau[row], tableau[row, column]
    for place in range(len(source)):
        source[place] /= divisor
    for other in range(len(tableau)):
        target, factor = tableau[other], tableau[other, column]
        if other != row and factor != 0:
            for place in range(len(source)):
                target[place] -= factor * source[place]
