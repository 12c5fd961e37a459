"""Opening a bundle: a folder with a manifest and the files that it vouches for."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

import nextmove_models
from nextmove.errors import BundleError
from nextmove.models.manifest import FORMAT_VERSION, Manifest, ModelEntry

MANIFEST = "manifest.json"
SHIPPED = Path(nextmove_models.__file__).parent


@dataclass(frozen=True)
class Bundle:
    """A verified bundle, held in memory so that a later change on disk can't reach it."""

    manifest: Manifest
    contents: dict[str, bytes]

    def file(self, entry: ModelEntry, role: str) -> bytes:
        return self.contents[entry.files[role]]


def open_bundle(folder: str | Path | None = None) -> Bundle:
    """Read and verify the bundle in `folder`, or the shipped one."""
    folder = SHIPPED if folder is None else Path(folder)
    manifest = _read_manifest(folder)
    contents = {name: _read(folder, name) for name in manifest.digests}
    for name, content in contents.items():
        if digest(content) != manifest.digests[name]:
            raise BundleError(f"{folder / name} is damaged: its digest is not the manifest's")
    if version_of(manifest) != manifest.version:
        raise BundleError(f"{folder / MANIFEST} is damaged: it has changed since it was written")
    return Bundle(manifest, contents)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def version_of(manifest: Manifest) -> str:
    """A digest of everything else in the manifest, and so of the whole bundle."""
    stated = manifest.model_dump(mode="json", exclude={"version"}, exclude_unset=True)
    return digest(json.dumps(stated, sort_keys=True).encode())[:12]


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stated = json.loads(_read(folder, MANIFEST))
        if stated["format_version"] > FORMAT_VERSION:
            raise BundleError(
                f"{path} has format {stated['format_version']}, and this release reads up to "
                f"format {FORMAT_VERSION}: upgrade nextmove"
            )
        return Manifest.model_validate(stated)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BundleError(f"{path} is damaged: {place}: {first['msg']}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise BundleError(f"{path} is damaged: it is not a bundle's manifest ({error})") from error


def _read(folder: Path, name: str) -> bytes:
    if Path(name).name != name:
        raise BundleError(f"{folder / MANIFEST} names a file outside the bundle: {name}")
    try:
        return (folder / name).read_bytes()
    except OSError as error:
        raise BundleError(f"can't read {folder / name}: {error.strerror}") from error
