"""A person's dilemmas and other games in one `memory`, each in a part of its own.

Somebody who has played only dilemmas has `m2.<dilemmas>`. Anybody else has
`m2.<matrix games>.<letter games>.<dilemmas>`, in which the middle part may be empty.
"""

from typing import NamedTuple, Self

import numpy as np

from nextmove.repeated.memory.encoding import MemoryFormat, damaged, decode_memory
from nextmove.repeated.memory.layouts import MATRIX_FIELDS, VERSION

_MATRIX_FORMAT = MemoryFormat(MATRIX_FIELDS, VERSION)


class Memory(NamedTuple):
    """The first two are each a `memory` of their own. A part with no match behind it is None."""

    dilemmas: str | None = None
    letter_games: str | None = None
    """Dilemmas and all other `payoffs` together, as a bundle with no matrix model reads them."""
    career: np.ndarray | None = None
    """In the games that are no dilemma."""

    @classmethod
    def parse(cls, memory: str | None) -> Self:
        """Every part is checked, even one that this request will not read."""
        if memory is None:
            return cls()
        if has_one_part(memory):
            decode_memory(memory)
            return cls(memory)
        version, *parts = memory.split(".", 4)
        if len(parts) != 3:
            raise damaged()
        matrix, letter_games, dilemmas = (f"{version}.{part}" for part in parts)
        career = np.frombuffer(_MATRIX_FORMAT.decode(matrix), np.float32).copy()
        for each in (letter_games, dilemmas) if parts[1] else (dilemmas,):
            decode_memory(each)
        return cls(dilemmas, letter_games if parts[1] else None, career)

    def text(self) -> str:
        """The inverse of `parse`. The dilemmas' part must be there, in this release's version."""
        assert self.dilemmas is not None
        if self.career is None:
            return self.dilemmas
        rest = [(part or "").partition(".")[2] for part in (self.letter_games, self.dilemmas)]
        return ".".join([_MATRIX_FORMAT.encode(self.career.tobytes()), *rest])


def has_one_part(memory: str) -> bool:
    """Whether it holds dilemmas alone."""
    return memory.find(".") == memory.rfind(".")
