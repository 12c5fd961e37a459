"""Downloading the public studies, each from a pinned commit and checked against its digest."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pooch

from nextmove.errors import NextmoveError

UPSTREAM = "https://raw.githubusercontent.com"


class DataFile(NamedTuple):
    area: str
    repository: str
    """Owner, name and commit."""
    path: str
    sha256: str

    @property
    def name(self) -> str:
        """Its place in the data folder."""
        return f"{self.area}/{self.path.rpartition('/')[2]}"


_QRESFEM = "JamesBlandEcon/QRESFEM/373e1c34b6a4f3dab6b9889c23effbbd9624d858"
_STRATEST = "fdvorak/stratEst/c05aae64eadc8f5e2bbf8b98b14b884f5b393be7"
_DATAFSM = "JohnNay/datafsm/c2e55eab12f1a24d3a5b09a9b42aeefff8bc5be4"
_REPEATED_GAMES = "eliaka/repeatedgames/224a605a21127cac69763f990e077f7b05abd422"
_HARMING_ESN = "gd32/harming_esn/5f369cc361e0fc071875aa5b91c228eb7772cfa2"
_PSYCH_201 = "marcelbinz/Psych-201/c63dea18897393b706227b50024b27fa8d8907d8"
_BIMATRIX = "mzio/bimatrix-game-net/a2ee41db406cb686f55ba039d14421dd79c51789"

FILES = [
    DataFile(
        "repeated",
        _QRESFEM,
        "DBF2011.txt",
        "357a12968546a8d9002c912c1f499e02e93d59113d2a0928de2dee48323a0ae6",
    ),
    DataFile(
        "repeated",
        _STRATEST,
        "data/DF2011.rda",
        "bf6d5db8cbee54cda28615382fe4097495d1f18b5e79c2812eec0bcd8ebfd821",
    ),
    DataFile(
        "repeated",
        _STRATEST,
        "data/FRD2012.rda",
        "eb615d722281000db1b360d33da4bfff3693aa8703f7ae6a36be8b500415fd92",
    ),
    DataFile(
        "repeated",
        _DATAFSM,
        "data/NV_games.rda",
        "30d120c026f859341ce07d5982e92961ea82e9dfbe5e2034af8977dfa27b0785",
    ),
    DataFile(
        "repeated",
        _REPEATED_GAMES,
        "human_experiment/analysis/repgames.csv",
        "f3c3d46a2e34f85f950bfdffd0d04d6c6fc748268c14e5700646e44b2d42d11a",
    ),
    DataFile(
        "repeated",
        _HARMING_ESN,
        "data/final/exp1data_rev3.csv",
        "e88bb2e2e36ad131b85c9152b8e76a41bd4bc0bb7b722dfed14ff026c807ef2d",
    ),
    DataFile(
        "repeated",
        _HARMING_ESN,
        "data/final/exp2data_rev3.csv",
        "ac0ceb90406a4d7a420933ce7edf9aa249b54869e0a3b7a746ad6986cfac4c95",
    ),
    DataFile(
        "oneshot",
        _PSYCH_201,
        "zhu2024games/prompts.jsonl.zip",
        "462b27dc11298cc0d8067e895281ea5516a9384ce59b9418fa84971a13528bee",
    ),
    DataFile(
        "oneshot",
        _BIMATRIX,
        "hb_train_feature.csv",
        "fdb264ed5ec132f594cf1f2329cffe3b40e679c29411336088a375ed0abc7da1",
    ),
    DataFile(
        "oneshot",
        _BIMATRIX,
        "hb_train_truth.csv",
        "6a27666ebb80037647bb701eaeeab9818e993742c1e0085e64f02abe439389d2",
    ),
]


def data_folder(chosen: Path | None = None) -> Path:
    """The folder that the user chose, or else one in their cache."""
    return chosen or Path(pooch.os_cache("nextmove"))


def fetch(folder: Path, files: Iterable[DataFile], upstream: str = UPSTREAM) -> Iterator[Path]:
    """Yield each file once it is in `folder`. One that is there and intact is not fetched again."""
    for file in files:
        address, target = (
            f"{upstream.rstrip('/')}/{file.repository}/{file.path}",
            folder / file.name,
        )
        try:
            pooch.retrieve(address, f"sha256:{file.sha256}", target.name, target.parent)
        except (OSError, ValueError) as error:
            raise NextmoveError(f"can't fetch {address} to {target}: {error}") from error
        yield target
