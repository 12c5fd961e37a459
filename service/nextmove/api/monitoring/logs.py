"""Logs as one JSON object a line, on standard error. They never hold a request's content."""

import logging
import traceback
from datetime import UTC, datetime

import orjson

_LIBRARIES = ("bentoml", "circus", "uvicorn.error")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            "pid": record.process,
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # The type and the place alone: an exception's message may quote a history.
            frames = traceback.extract_tb(record.exc_info[2])
            entry["exception"] = record.exc_info[0].__name__
            entry["traceback"] = [f"{at.filename}:{at.lineno} in {at.name}" for at in frames]
        return orjson.dumps(entry).decode()


def configure_logs() -> None:
    """Replaces the handlers that BentoML has set up."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in _LIBRARIES:
        library = logging.getLogger(name)
        library.handlers, library.propagate, library.disabled = [], True, False
        library.setLevel(logging.WARNING)
    # Uvicorn warns of each malformed request, which would let any client fill the disk.
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    for name, logger in logging.root.manager.loggerDict.items():
        if name.startswith(("nextmove", *_LIBRARIES)) and isinstance(logger, logging.Logger):
            logger.disabled = False
    logging.getLogger("nextmove").setLevel(logging.INFO)
