"""What a report on a user's files was made from, so that a reader can make it again."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from nextmove.evaluation.contenders import Contenders, titles
from nextmove.evaluation.report.section import Section, Table

_MOST_GAMES = 10


def provenance_section(
    files: Sequence[Path], games: Sequence[str], options: str, contenders: Contenders
) -> Section:
    """`options` are as they were typed, and `games` are in words."""
    more = [f"and {len(games) - _MOST_GAMES:,} more"] if len(games) > _MOST_GAMES else []
    rows = [
        *(["File", str(file)] for file in files),
        *(["Game", game] for game in [*games[:_MOST_GAMES], *more]),
        ["Options", options or "none"],
        *(
            ["Bundle", f"{title}, version {contenders[name].manifest.version}"]
            for name, title in titles(contenders).items()
        ),
        ["Program", f"nextmove {version('nextmove')}"],
    ]
    table = Table(caption="Inputs", columns=["Input", "Value"], rows=rows)
    return Section(title="What this report used", tables=[table])
