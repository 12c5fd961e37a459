"""Opening a bundle: a folder with a manifest and the files that it vouches for."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

import nextmove_models
from nextmove.bundles.manifest import FORMAT_VERSION, Manifest, ModelEntry
from nextmove.errors import BundleError

MANIFEST = "manifest.json"
SHIPPED = Path(nextmove_models.__file__).parent


@dataclass(frozen=True)
class Bundle:
    """A verified bundle, held in memory so that a later change on disk can't reach it."""

    manifest: Manifest
    contents: dict[str, bytes]
    manifest_json: bytes
    """The manifest as it is stored, which later releases' classes may not write back the same."""

    def file(self, entry: ModelEntry, role: str) -> bytes:
        """The entry's file for `role`, such as `graph` or `weights`."""
        return self.contents[entry.files[role]]

    def save(self, folder: Path) -> None:
        """Write every file into `folder`, which must exist."""
        for name, content in (self.contents | {MANIFEST: self.manifest_json}).items():
            (folder / name).write_bytes(content)


def open_bundle(folder: str | Path | None = None) -> Bundle:
    """Read and verify the bundle in `folder`, or the shipped one."""
    folder = SHIPPED if folder is None else Path(folder)
    manifest_json = _read(folder, MANIFEST)
    manifest = _parse_manifest(manifest_json, folder / MANIFEST)
    contents = {name: _read(folder, name) for name in manifest.digests}
    for name, content in contents.items():
        if digest(content) != manifest.digests[name]:
            raise BundleError(f"{folder / name} is damaged: its digest is not the manifest's")
    if version_of(manifest_json) != manifest.version:
        raise BundleError(f"{folder / MANIFEST} is damaged: it has changed since it was written")
    return Bundle(manifest, contents, manifest_json)


def seal(manifest: Manifest, contents: dict[str, bytes]) -> Bundle:
    """A bundle of `manifest`, under the version that its content gives it."""

    def stored(manifest: Manifest) -> bytes:
        return manifest.model_dump_json(indent=2, exclude_unset=True).encode() + b"\n"

    sealed = manifest.model_copy(update={"version": version_of(stored(manifest))})
    return Bundle(sealed, contents, stored(sealed))


def digest(content: bytes) -> str:
    """SHA-256, in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def version_of(manifest_json: bytes) -> str:
    """A digest of everything else in the stored manifest, and so of the whole bundle."""
    stated = {name: value for name, value in json.loads(manifest_json).items() if name != "version"}
    return digest(json.dumps(stated, sort_keys=True).encode())[:12]


def _parse_manifest(manifest_json: bytes, path: Path) -> Manifest:
    try:
        stated = json.loads(manifest_json)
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
