"""`memory` as text: its version, and then a record and its checksum in base 64."""

import zlib

import numpy as np
import pybase64

from nextmove.compiling import compiled
from nextmove.errors import InvalidInputError
from nextmove.repeated.memory.layouts import DILEMMA_FIELDS, VERSION, Field, layout_of

_CHECKSUM_BYTES = 4


class MemoryFormat:
    """Writes records of `fields` in `version`, and reads those of any version up to it."""

    def __init__(self, fields: tuple[Field, ...], version: int) -> None:
        self._prefix = f"m{version}."
        layout = layout_of(fields, version)
        self._unknown = np.array([tuple(field.unknown for field in fields)], layout).view(np.uint8)
        self._places = {
            f"m{each}": _places_within(layout, layout_of(fields, each))
            for each in range(min(field.since for field in fields), version + 1)
        }
        self._bounds = _bounds_of(fields)

    def encode(self, record: bytes) -> str:
        return self._prefix + pybase64.b64encode_as_string(record + _checksum(record))

    def decode(self, memory: str) -> bytes:
        """One record in the present layout, whichever release wrote `memory`."""
        version, _, text = memory.partition(".")
        if (places := self._places.get(version)) is None:
            message = "is not a value from /assign-cluster, or comes from a newer release"
            raise InvalidInputError(message, "memory")
        try:
            content = pybase64.b64decode(text, validate=True)
        except ValueError:
            content = b""
        record, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
        if len(record) == len(places) and checksum == _checksum(record):
            record = self._upgraded(record, places)
            if _is_within(record, self._bounds):
                return record
        raise damaged()

    def _upgraded(self, record: bytes, places: np.ndarray) -> bytes:
        if len(record) == len(self._unknown):
            return record
        upgraded = self._unknown.copy()
        upgraded[places] = np.frombuffer(record, np.uint8)
        return upgraded.tobytes()


def damaged() -> InvalidInputError:
    """The error for a `memory` that has changed since it was written."""
    return InvalidInputError("is damaged: send it as /assign-cluster returned it", "memory")


def _checksum(record: bytes) -> bytes:
    return zlib.crc32(record).to_bytes(_CHECKSUM_BYTES, "little")


def _places_within(layout: np.dtype, earlier: np.dtype) -> np.ndarray:
    """Where each byte of an `earlier` record belongs in one of `layout`."""
    starts = {name: offset for name, (_, offset, *_) in (layout.fields or {}).items()}
    return np.concatenate(
        [starts[name] + np.arange(earlier[name].itemsize) for name in earlier.names or ()]
    )


def _bounds_of(fields: tuple[Field, ...]) -> np.ndarray:
    """[numbers, 3]: each number's least and greatest value, and its size in bytes."""
    rows = [(*field.bounds, np.dtype(field.format).itemsize) for field in fields]
    return np.repeat(rows, [np.prod(field.shape, dtype=int) for field in fields], axis=0)


@compiled
def _is_within(record: bytes, bounds: np.ndarray) -> bool:
    """Whether play could have led to every number. A forged NaN would reach the answer."""
    singles, at = np.frombuffer(record, np.float32), 0
    for number in range(len(bounds)):
        is_double = bounds[number, 2] == 8
        value = np.frombuffer(singles[at : at + 2], np.float64)[0] if is_double else singles[at]
        if not bounds[number, 0] <= value <= bounds[number, 1]:
            return False
        at += 2 if is_double else 1
    return True


_FORMAT = MemoryFormat(DILEMMA_FIELDS, VERSION)
encode_memory, decode_memory = _FORMAT.encode, _FORMAT.decode
