import pytest

from nextmove.errors import InvalidInputError
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import open_log


@pytest.fixture
def save(tmp_path):
    def write(text, name="log.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def read(save):
    """The log that a text reads as."""
    return lambda text, name="log.csv", **options: open_log(save(text, name), LogOptions(**options))


@pytest.fixture
def refusal(read):
    """The message with which a text is refused."""

    def message(text, name="log.csv", **options):
        with pytest.raises(InvalidInputError) as caught:
            read(text, name, **options)
        return str(caught.value)

    return message
