"""How much of a match is still to come."""

from nextmove.compiling import compiled


@compiled
def rounds_ahead(discount: float, most: float) -> float:
    """The expected number of rounds, this one included."""
    return float(most) if discount == 1 else (1 - discount ** float(most)) / (1 - discount)
