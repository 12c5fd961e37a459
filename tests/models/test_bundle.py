import json
import shutil
from pathlib import Path

import pytest

from nextmove.bundles.bundle import MANIFEST, SHIPPED, open_bundle
from nextmove.errors import BundleError, InvalidInputError
from nextmove_training.fitting.bundling import Trained, assemble, named_by_digest, write_bundle


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(SHIPPED, tmp_path / "bundle"))


def edit_manifest(folder, **changes):
    stated = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
    (folder / MANIFEST).write_text(json.dumps(stated | changes))


def another_bundle():
    base = open_bundle()
    entry = base.manifest.repeated["default"]
    files, contents = named_by_digest({"weights": ("other.safetensors", b"other")})
    changed = entry.model_copy(update={"files": entry.files | files})
    return assemble(base, repeated={"default": Trained(changed, contents)})


def test_the_shipped_bundle_is_small_and_says_where_it_comes_from():
    bundle = open_bundle()
    assert sum(map(len, bundle.contents.values())) < 5_000_000
    assert {Path(name).suffix for name in bundle.contents} == {".onnx", ".safetensors"}
    assert not any(b"site-packages" in content for content in bundle.contents.values())
    for entry in (bundle.manifest.repeated["default"], bundle.manifest.oneshot):
        assert entry.scores
        assert entry.training_data
        assert all(source.licence for source in entry.training_data)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda folder: next(folder.glob("*.onnx")).write_bytes(b"x"), "onnx is damaged"),
        (lambda folder: next(folder.glob("*.onnx")).unlink(), "can't read .*onnx"),
        (lambda folder: (folder / MANIFEST).unlink(), "can't read .*manifest"),
        (lambda folder: (folder / MANIFEST).write_text("{"), "not a bundle's manifest"),
        (lambda folder: (folder / MANIFEST).write_text("[]"), "not a bundle's manifest"),
        (lambda folder: edit_manifest(folder, format_version=99), "format 99.*upgrade"),
        (lambda folder: edit_manifest(folder, repeated=3), "damaged: repeated"),
        (lambda folder: edit_manifest(folder, repeated={}), "changed since it was written"),
        (lambda folder: edit_manifest(folder, digests={"../x": ""}), "outside the bundle"),
    ],
)
def test_a_bad_bundle_is_refused_with_the_reason(folder, damage, reason):
    damage(folder)
    with pytest.raises(BundleError, match=reason):
        open_bundle(folder)


def test_a_bundle_is_never_overwritten_unasked(folder):
    with pytest.raises(InvalidInputError, match="--overwrite"):
        write_bundle(another_bundle(), folder)
    assert open_bundle(folder) == open_bundle()


@pytest.mark.parametrize("name", ["thesis.txt", MANIFEST])
def test_a_folder_that_is_not_a_bundle_is_never_written_to(tmp_path, name):
    (tmp_path / name).write_text('{"holds": "years of work"}')
    with pytest.raises(InvalidInputError, match="not a bundle"):
        write_bundle(open_bundle(), tmp_path, overwrite=True)


def test_overwriting_replaces_the_models_and_nothing_else(folder):
    (folder / "notes.txt").write_text("mine")
    write_bundle(another_bundle(), folder, overwrite=True)
    assert open_bundle(folder) == another_bundle()
    assert (folder / "notes.txt").exists()
    assert not (folder / open_bundle().manifest.repeated["default"].files["weights"]).exists()


def test_a_write_stopped_at_any_step_leaves_the_old_bundle_whole(folder, monkeypatch):
    old, new, replace = open_bundle(), another_bundle(), Path.replace
    for allowed in range(len(new.contents) + 1):
        renames = iter(range(allowed))

        def replace_or_stop(source, target, renames=renames):
            if next(renames, None) is None:
                raise KeyboardInterrupt
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", replace_or_stop)
        with pytest.raises(KeyboardInterrupt):
            write_bundle(new, folder, overwrite=True)
        assert open_bundle(folder) == old
