"""The bundles that one evaluation scores, and what each is called in its results."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from nextmove.bundles.bundle import Bundle, open_bundle
from nextmove.errors import InvalidInputError
from nextmove.evaluation.report.words import listed
from nextmove.schema import Note

type Contenders = Mapping[str, Bundle]
"""A lone bundle is called `nextmove`, and each of several `nextmove:FOLDER`."""

MODEL = "nextmove"
SHIPPED = Path("shipped")
"""Stands for the shipped bundle, unless a folder has that name."""


def open_contenders(folders: Sequence[Path]) -> Contenders:
    """The bundle in each folder, or the shipped one if there are none."""
    if repeated := [folder for folder in folders if folders.count(folder) > 1]:
        raise InvalidInputError(
            f"--models {repeated[0]} is given twice: name another bundle to compare it with, "
            f"such as --models {SHIPPED}"
        )
    if len(folders) > 1:
        return {f"{MODEL}:{folder}": _open(folder) for folder in folders}
    return {MODEL: _open(folders[0]) if folders else open_bundle()}


def versions(contenders: Contenders) -> dict[str, str | dict[str, str]]:
    """A result's `models`, and its `model` where there is only one."""
    models = {name: bundle.manifest.version for name, bundle in contenders.items()}
    return {"model": models[MODEL], "models": models} if MODEL in models else {"models": models}


def titles(names: Iterable[str]) -> dict[str, str]:
    """How a report writes the name of each contender."""
    return {
        name: name if name == MODEL else f"{MODEL} ({name.partition(':')[2]})" for name in names
    }


def bundles_in_words(models: Mapping[str, str]) -> str:
    """A sentence or two on a result's `models`."""
    if MODEL in models:
        return f"The bundle's version is {models[MODEL]}."
    stated = listed([f"{models[name]} for {title}" for name, title in titles(models).items()])
    return (
        f"The bundles' versions are {stated}. One that was trained on these decisions has an "
        "unfair lead."
    )


def merged_notes(notes: Mapping[str, Sequence[Note]]) -> list[Note]:
    """Each contender's notes: once if all of them give it, and otherwise under its name."""
    shared = [note for note in next(iter(notes.values())) if all(note in n for n in notes.values())]
    return shared + [
        Note(code=note["code"], field=note["field"], message=f"{title}: {note['message']}")
        for name, title in titles(notes).items()
        for note in notes[name]
        if note not in shared
    ]


def _open(folder: Path) -> Bundle:
    return open_bundle(None if folder == SHIPPED and not folder.is_dir() else folder)
