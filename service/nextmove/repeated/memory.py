"""`memory`: a player's record as text that a client can store and send back."""

import base64
import binascii
import zlib

import numpy as np

from nextmove.compiling import compiled
from nextmove.errors import InvalidInputError
from nextmove.repeated.state import FIRST_LEAN_FIELD, RECORD

PREFIX = "m1."

_CHECKSUM_BYTES = 4
_COUNTS_FROM = RECORD["settled"].itemsize
_LEANS_FROM = RECORD.fields[FIRST_LEAN_FIELD][1]  # type: ignore[index]
_LARGEST_COUNT = 1e12


def encode_memory(record: bytes) -> str:
    return PREFIX + base64.b64encode(record + _checksum(record)).decode()


def decode_memory(memory: str) -> bytes:
    """The bytes of one RECORD."""
    if not memory.startswith(PREFIX):
        raise InvalidInputError(
            "is not a value from /assign-cluster, or comes from a newer release", "memory"
        )
    try:
        content = binascii.a2b_base64(memory[len(PREFIX) :], strict_mode=True)
    except ValueError:
        content = b""
    record, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
    if len(record) != RECORD.itemsize or checksum != _checksum(record) or not _is_sound(record):
        raise InvalidInputError("is damaged: send it as /assign-cluster returned it", "memory")
    return record


def _checksum(record: bytes) -> bytes:
    return zlib.crc32(record).to_bytes(_CHECKSUM_BYTES, "little")


@compiled
def _is_sound(record: bytes) -> bool:
    """Whether every number is one that play could have led to. NaN fails each comparison."""
    fields = np.frombuffer(record, RECORD)[0]
    numbers = np.frombuffer(record, np.float32)
    sound = np.isfinite(fields.settled) and fields.past_known <= 1
    for count in numbers[_COUNTS_FROM // 4 : _LEANS_FROM // 4]:
        sound &= 0 <= count <= _LARGEST_COUNT
    for lean in numbers[_LEANS_FROM // 4 :]:
        sound &= -1 <= lean <= 1
    return sound
