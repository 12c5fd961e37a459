"""What a user can say about a move log that the file does not say itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class LogOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """The file's column for a field. An empty name says that the file has none."""
    cooperate: Sequence[str] = ()
    defect: Sequence[str] = ()
    refuse: Sequence[str] = ()
    game: Mapping[str, float] = field(default_factory=dict)
    """Any of R, S, T, P, continuation, rounds and noise, for the rows that lack them."""
    mode: str | None = None
    games: str | None = None
    """A well-known game's name, or the path of a file of one game or of games by name."""
    role: str | None = None
    row_role: str | None = None
    """How the log's `role` column writes the row player."""
    matching: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """The game's label for each move that the log writes otherwise."""
    unknown_past: bool = False
    """The players may have played before their first match in the log."""
    sheet: str | None = None
    app: str | None = None
    page_times: Path | None = None
    decision_page: str | None = None
    include_tests: bool = False
    """oTree's test bots and demo sessions count as people."""

    @property
    def files(self) -> list[Path]:
        """The files that the options name, which a command must not write over."""
        return [Path(each) for each in (self.page_times, self.games) if each]
