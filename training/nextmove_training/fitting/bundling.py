"""Putting trained models into a bundle, and writing it whole or not at all."""

import json
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nextmove.bundles.bundle import MANIFEST, Bundle, digest, seal
from nextmove.bundles.manifest import (
    FORMAT_VERSION,
    Manifest,
    MatrixEntry,
    ModelEntry,
    OneShotEntry,
    RepeatedEntry,
)
from nextmove.errors import InvalidInputError

OPSET = 18


@dataclass(frozen=True)
class Trained[EntryT: ModelEntry]:
    """A model's manifest entry, and the content of each file that the entry names."""

    entry: EntryT
    contents: dict[str, bytes]

    def with_scores(self, scores: dict[str, float]) -> Trained[EntryT]:
        return Trained(self.entry.model_copy(update={"scores": scores}), self.contents)


def assemble(
    base: Bundle | None = None,
    *,
    repeated: Mapping[str, Trained[RepeatedEntry]] | None = None,
    oneshot: Trained[OneShotEntry] | None = None,
    matrix: Trained[MatrixEntry] | None = None,
) -> Bundle:
    """`base` with the given models in place of its own."""
    modes = dict(base.manifest.repeated) if base else {}
    payoff_net = base.manifest.oneshot if base else None
    matrix_net = base.manifest.matrix if base else None
    available = dict(base.contents) if base else {}
    for mode, trained in (repeated or {}).items():
        modes[mode] = trained.entry
        available |= trained.contents
    if oneshot:
        payoff_net = oneshot.entry
        available |= oneshot.contents
    if matrix:
        matrix_net = matrix.entry
        available |= matrix.contents
    entries = [*modes.values(), *filter(None, [payoff_net, matrix_net])]
    contents = {name: available[name] for entry in entries for name in entry.files.values()}
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        version="",
        digests={name: digest(contents[name]) for name in sorted(contents)},
        repeated=modes,
        oneshot=payoff_net,
        matrix=matrix_net,
    )
    return seal(manifest, contents)


def check_destination(folder: Path, *, overwrite: bool) -> None:
    """Refuse, before any training, a folder that writing a bundle would destroy."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if _listed_files(folder) is None:
        raise InvalidInputError(f"{folder} exists and is not a bundle: choose another --out")
    if not overwrite:
        raise InvalidInputError(f"{folder} holds a bundle: choose another --out, or --overwrite")


def write_bundle(bundle: Bundle, folder: Path, *, overwrite: bool = False) -> None:
    """Write `bundle` so that `folder` holds the whole of the old one or the whole of the new.

    File names carry their digest, so new files never disturb the old bundle's, and the one rename
    of the manifest is the moment of change. Files that belong to neither bundle are left alone.
    """
    check_destination(folder, overwrite=overwrite)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
        staged = Path(scratch, "bundle")
        staged.mkdir()
        bundle.save(staged)
        if not (folder / MANIFEST).exists():
            staged.replace(folder)
            return
        outdated = (_listed_files(folder) or set()) - set(bundle.contents)
        for name in [*bundle.contents, MANIFEST]:
            (staged / name).replace(folder / name)
    for name in outdated:
        (folder / name).unlink()


def named_by_digest(
    files: Mapping[str, tuple[str, bytes]],
) -> tuple[dict[str, str], dict[str, bytes]]:
    """Turn {role: (name, content)} into an entry's `files` and the matching `contents`."""
    names = {
        role: f"{Path(name).stem}-{digest(content)[:8]}{Path(name).suffix}"
        for role, (name, content) in files.items()
    }
    return names, {names[role]: content for role, (_, content) in files.items()}


def _listed_files(folder: Path) -> set[str] | None:
    """The files in `folder` that its manifest lists, or None if it has no bundle's manifest."""
    try:
        listed = json.loads((folder / MANIFEST).read_bytes())["digests"]
        return {path.name for path in folder.iterdir() if path.name in listed}
    except OSError, ValueError, KeyError, TypeError:
        return None
