"""The errors that nextmove raises on purpose. Each names its cause."""

from typing import Self


class NextmoveError(Exception):
    """Base of the family. `code` is for programs, and `field` is the input at fault, if any."""

    code = "error"
    item: int | None = None
    """Which of several requests handled together is at fault."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.message = message
        self.field = field

    def of_item(self, item: int) -> Self:
        """This error, blamed on the request at index `item`."""
        self.item = item
        return self

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class InvalidInputError(NextmoveError, ValueError):
    """A request or a file that can't be used as it stands."""

    code = "invalid"


class NotJsonError(InvalidInputError):
    """A request body that does not parse."""

    code = "not_json"


class TooLargeError(InvalidInputError):
    """An input past one of the stated limits."""

    code = "too_large"


class BundleError(NextmoveError):
    """A model bundle that is missing, damaged or of a newer format."""

    code = "bad_bundle"


class NotCompiledError(NextmoveError):
    """A first start has yet to compile what a request needs."""

    code = "starting"


class DeviceError(NextmoveError):
    """The device that was asked for can't run the models."""

    code = "device"
