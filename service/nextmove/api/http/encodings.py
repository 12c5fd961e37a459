"""Bodies that are compressed or not in UTF-8, for which "not JSON" would hide the cause."""

from nextmove.api.http.replies import EncodingError

_COMPRESSIONS = (b"gzip", b"x-gzip", b"deflate", b"br", b"zstd", b"compress")
_OPENINGS = {
    b"\x1f\x8b": "compressed with gzip",
    b"\x28\xb5": "compressed with zstd",
    b"\x78\x9c": "compressed with deflate",
    b"\xff\xfe": "in UTF-16",
    b"\xfe\xff": "in UTF-16",
}


def check_content_encoding(header: bytes) -> None:
    """Only compressions are refused: some clients name their character set in this header."""
    for coding in header.lower().replace(b",", b" ").split():
        if coding in _COMPRESSIONS:
            raise _refusal(f"compressed with {coding.decode()}")


def check_first_bytes(body: bytes) -> None:
    """Raises for a body whose headers did not say what it is."""
    if form := _OPENINGS.get(body[:2]):
        raise _refusal(form)


def _refusal(form: str) -> EncodingError:
    return EncodingError(f"the body is {form}: send plain JSON, in UTF-8")
