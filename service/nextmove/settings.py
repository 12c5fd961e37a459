"""The service's settings. Each is read from the environment as NEXTMOVE_<NAME>."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from nextmove.errors import InvalidInputError
from nextmove.resources import allowed_cpus, default_workers

PREFIX = "NEXTMOVE_"

Origin = Annotated[str, Field(pattern=r"^(\*|[a-z][a-z0-9+.-]*://[^/\s]+)$")]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, frozen=True)

    models: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    workers: PositiveInt = Field(default_factory=default_workers)
    threads: PositiveInt | None = None

    api_keys: Annotated[list[SecretStr], NoDecode] = []
    cors_origins: Annotated[list[Origin], NoDecode] = []

    monitoring: bool = True
    accuracy_sample: NonNegativeInt = 200
    access_log: bool = False

    client_timeout: PositiveInt = 10
    keep_alive: PositiveInt = 75
    drain: NonNegativeInt = 1
    max_connections: PositiveInt = 2048
    max_waiting: PositiveInt = 512
    max_bulk_waiting: PositiveInt = 64
    bulk_wait: PositiveInt = 20
    max_held_mib: Annotated[int, Field(ge=64)] = 256

    @model_validator(mode="before")
    @classmethod
    def _empty_is_unset(cls, given: dict[str, object]) -> dict[str, object]:
        """But for the keys: a secret that failed to load must not open the service to all."""
        return {name: value for name, value in given.items() if value != "" or name == "api_keys"}

    @field_validator("api_keys", "cors_origins", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if not (parts := value.replace(",", " ").split()):
            raise ValueError("it is set, and lists nothing: fill it in, or unset it")
        return parts

    @property
    def bulk_threads(self) -> int:
        """Each worker's share of the CPUs, unless `threads` is set."""
        return self.threads or max(1, allowed_cpus() // self.workers)


def read_settings() -> Settings:
    """The settings in the environment. An invalid one is refused by its variable's name."""
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        is_origin = first["type"] == "string_pattern_mismatch"
        message = "an origin looks like https://lab.example, with no path" if is_origin else None
        name = PREFIX + str(first["loc"][0]).upper()
        raise InvalidInputError(
            message or first["msg"].removeprefix("Value error, "), name
        ) from None
