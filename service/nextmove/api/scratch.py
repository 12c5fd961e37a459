"""An instance's temporary folders. A cleaner may remove them at any time, so they are put back."""

import atexit
import logging
import os
import shutil
import sys
import tempfile
from pathlib import Path

from nextmove.bundles.bundle import MANIFEST, Bundle

log = logging.getLogger(__name__)


class Scratch:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.metrics = _new_folder("nextmove-metrics-")
        self.models = _new_folder("nextmove-models-")
        """A copy of the bundle, so that a restarted process has the same models as the others."""
        bundle.save(self.models)

    def restore(self) -> None:
        """Put back the folders and the models. Each worker puts back its own metrics."""
        try:
            make_private_folder(self.metrics)
            if not all(
                (self.models / name).exists() for name in (MANIFEST, *self._bundle.contents)
            ):
                make_private_folder(self.models)
                self._bundle.save(self.models)
                log.warning("the copy of the models had been removed, and is put back")
        except OSError as error:
            log.error("a temporary folder can't be put back: %s", error)


def make_private_folder(folder: Path) -> None:
    """Another user may have taken the name while it was free, and is not to be trusted."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32" and folder.lstat().st_uid != os.geteuid():
        raise PermissionError(f"{folder} now belongs to another user")


def _new_folder(prefix: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix=prefix))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
