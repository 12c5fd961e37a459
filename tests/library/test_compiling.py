import pytest

from nextmove.compiling import source_digest

SOURCES = {
    "kernel.py": "from nextmove import limits\nfrom nextmove.a.b.deep import (\n    helper,\n)\n",
    "a/b/deep.py": "from nextmove.a import deeper\n",
    "a/deeper.py": "",
    "limits.py": "",
    "unrelated.py": "",
}


def digest_of(root, sources):
    for name, source in sources.items():
        (root / "nextmove" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "nextmove" / name).write_text(source)
    return source_digest("nextmove.kernel", root)


@pytest.mark.parametrize("name", SOURCES)
def test_kernels_are_compiled_again_when_anything_that_they_import_changes(name, tmp_path):
    edited = SOURCES | {name: SOURCES[name] + "CHANGED = 1\n"}
    is_kept = digest_of(tmp_path / "before", SOURCES) == digest_of(tmp_path / "after", edited)
    assert is_kept == (name == "unrelated.py")
