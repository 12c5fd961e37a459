import gc
import os
import runpy
import shutil
import tempfile

import numba
import numpy as np
import pytest

from nextmove.compiling import folders
from nextmove.compiling.sources import source_digest

SOURCES = {
    "kernel.py": "from nextmove import limits\nfrom nextmove.a.b.deep import (\n    helper,\n)\n",
    "a/b/deep.py": "from nextmove.a import deeper\n",
    "a/deeper.py": "",
    "a/__init__.py": "",
    "limits.py": "",
    "unrelated.py": "",
}


def digest_of(root, sources):
    for name, source in sources.items():
        (root / "nextmove" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "nextmove" / name).write_text(source)
    return source_digest(root / "nextmove/kernel.py", root)


@pytest.mark.parametrize("name", SOURCES)
def test_kernels_are_compiled_again_when_anything_that_they_import_changes(name, tmp_path):
    edited = SOURCES | {name: SOURCES[name] + "CHANGED = 1\n"}
    is_kept = digest_of(tmp_path / "before", SOURCES) == digest_of(tmp_path / "after", edited)
    assert is_kept == (name == "unrelated.py")


KERNELS = """
import numpy as np
from nextmove.compiling import compiled

@compiled
def scaled(values, factor):
    if factor < 0:
        raise ValueError("negative", factor)
    return values * factor

@compiled
def total(count, factor):
    values = np.ones(count)
    return scaled(values, 2).sum() + scaled(values, 3).sum() + scaled(values, factor).sum()

@compiled
def triangle(count, extra):
    return extra if count == 0 else count + triangle(count - 1, extra)

@compiled
def ratio(top, bottom):
    return top / bottom
"""


@pytest.fixture
def places(tmp_path, monkeypatch):
    """Each place for a cache, empty. A file in one's way stands for having no right to write."""
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(folders, "BESIDE_THE_CODE", tmp_path / "code/kernels")
    monkeypatch.setattr(folders, "user_cache_path", lambda name: tmp_path / "home" / name)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    (tmp_path / "kernels.py").write_text(KERNELS)
    return tmp_path


def start(places):
    """The kernels, as a new process would have them."""
    return runpy.run_path(places / "kernels.py", run_name=__name__)


def is_loaded_from_a_cache(places):
    ratio = start(places)["ratio"]
    assert ratio(1.0, 0.0) == np.inf
    return bool(ratio.stats.cache_hits)


def test_an_inner_kernel_is_compiled_once_and_never_assembled_or_cached(places):
    kernels = start(places)
    assert kernels["total"](4, 5) == 40
    [inner] = kernels["scaled"]._inner.overloads.values()
    assert not inner.library.get_pointer_to_function(inner.fndesc.llvm_func_name)
    assert [file.name.split("-")[0] for file in places.rglob("*.nbc")] == ["total"]
    for total in (kernels["total"], start(places)["total"]):
        with pytest.raises(ValueError, match="'negative', -1"):
            total(4, -1)


def test_a_kernel_can_call_itself(places):
    assert start(places)["triangle"](4, 100) == 110


def test_numba_is_left_as_it_was_for_others(places):
    assert start(places)["total"](1, 1) == 6
    theirs = numba.njit(lambda count: np.ones(count).sum(), no_cpython_wrapper=True)
    assert numba.njit(lambda count: theirs(count))(3) == 3
    [result] = theirs.overloads.values()
    assert result.library.get_pointer_to_function(result.fndesc.llvm_func_name)
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("closed", "used"),
    [([], "code"), (["code"], "home"), (["code", "home"], "tmp"), (["code", "home", "tmp"], None)],
)
def test_kernels_go_to_the_first_place_that_takes_them(places, closed, used):
    for name in closed:
        (places / name).touch()
    assert not is_loaded_from_a_cache(places)
    assert is_loaded_from_a_cache(places) == bool(used)
    assert {file.relative_to(places).parts[0] for file in places.rglob("*.nbc")} == {used} - {None}


def test_a_cache_can_be_moved(places, monkeypatch):
    assert not is_loaded_from_a_cache(places)
    monkeypatch.setattr(
        folders, "BESIDE_THE_CODE", shutil.move(places / "code/kernels", places / "b")
    )
    assert is_loaded_from_a_cache(places)


def give_away(folder):
    if os.geteuid():
        pytest.skip("only root can give a folder away")
    os.chown(folder, 65532, 65532)


def replace_by_a_link(folder):
    folder.symlink_to(folder.rename(folder.with_name("elsewhere")))


@pytest.mark.parametrize(
    "expose",
    [
        lambda folder: folder.chmod(0o770),
        lambda folder: folder.chmod(0o1777),
        lambda folder: folder.parent.chmod(0o777),
        lambda folder: give_away(folder.parent),
        give_away,
        replace_by_a_link,
    ],
)
def test_a_folder_that_another_user_could_write_is_never_used(places, monkeypatch, expose):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(places / "chosen"))
    private = list(folders.kernel_folders())
    assert [folder.parent.name for folder in private] == ["chosen", "tmp"]
    for folder in private:
        expose(folder)
    assert not list(folders.kernel_folders())
