"""`nextmove score` for one-shot games: each game again, with how people will play it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from pydantic_core import to_json

from nextmove import limits
from nextmove.bundles.bundle import Bundle
from nextmove.files.games.reading import read_records
from nextmove.files.games.records import Record
from nextmove.files.tables.writing import check_format, write_table, write_text
from nextmove.games.requests import fields_of
from nextmove.inference.runtime import Runtime
from nextmove.oneshot.model import OneShotModel
from nextmove.oneshot.schema import DistributionRequest


def score_games(path: Path, out: Path, bundle: Bundle) -> int:
    """JSON keeps each game's fields beside its `prediction`. A table has a row for each action."""
    suffix = out.suffix.lower()
    if suffix != ".json":
        check_format(out)
    records, model = read_records(path), OneShotModel(bundle, Runtime())
    answers = [answer for batch in _batches(records) for answer in model.predict(batch)]
    if suffix in (".json", ".jsonl"):
        lines = list(map(_as_json, records, answers, strict=False))
        text = "\n".join(lines) if suffix == ".jsonl" else "[" + ",\n".join(lines) + "]"
        write_text(text + "\n", out)
    else:
        games = map(_as_rows, range(1, len(records) + 1), records, answers, strict=False)
        rows = [row for game in games for row in game]
        write_table(pl.DataFrame(rows, infer_schema_length=None), out)
    return len(records)


def _batches(records: list[Record]) -> Iterator[list[DistributionRequest]]:
    """Requests, in batches that stay within the limits even if all ask for baselines."""
    batch: list[DistributionRequest] = []
    work = 0
    for _, game, fields in records:
        if work > limits.BATCH_CELLS:
            yield batch
            batch, work = [], 0
        batch.append(
            DistributionRequest(**fields_of(game), baselines=bool(fields.get("baselines")))
        )
        work += sum(game.shape) ** 2
    yield batch


def _as_json(record: Record, answer: Any) -> str:
    return to_json(record.fields | {"prediction": answer}).decode()


def _as_rows(number: int, record: Record, answer: Any) -> Iterator[dict[str, Any]]:
    own_fields = {"game": str(number), **_plain_fields(record)}
    for role, labels in (("row", record.game.row_actions), ("col", record.game.col_actions)):
        best = answer["best_response"][role]
        for index, probability in enumerate(answer[role]):
            predicted = {
                "role": role,
                "index": index,
                "label": labels[index] if labels else None,
                "probability": probability,
                "best_response": index == best["index"],
                "expected_payoff": best["expected_payoff"] if index == best["index"] else None,
                **{name: play[role][index] for name, play in answer.get("baselines", {}).items()},
                "model": answer["model"],
                "notes": "; ".join(note["message"] for note in answer["notes"]) or None,
            }
            yield own_fields | {
                f"predicted_{name}" if name in own_fields else name: value
                for name, value in predicted.items()
            }


def _plain_fields(record: Record) -> dict[str, str]:
    """The game's name, and whatever else the file says about it that fits in a cell."""
    return {
        name: str(value)
        for name, value in record.fields.items()
        if isinstance(value, str | int | float) and name not in ("nfg", "baselines")
    }
