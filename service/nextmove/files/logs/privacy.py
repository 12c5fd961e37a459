"""The columns by which oTree, MTurk and Prolific tell who a participant is."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import replace

import polars as pl

from nextmove.files.tables.numbers import is_missing
from nextmove.files.tables.table import Table, as_texts, key

_IDENTIFYING = re.compile(
    r"""participantlabel
    | ^(participant|session)?mturk(?!.*\d(player|group|subsession))
    | ((?<!co)workerid | assignmentid | submissionid | hit(group|type)?id | ipaddr(ess)?)\d*$
    | (prolific|turk)(p|participant|session|study|user)?(id|code)\d*$
    | (^|player|participant)(prolific|ip)$""",
    re.VERBOSE,
)
# Prolific's own names for these are ones that any other log may use for something harmless.
_BESIDE_PROLIFIC = re.compile(r"(?<!in)(session|study)id$")
_BESIDE_SUBMISSION = "participantid"


def identifying(table: Table) -> list[str]:
    """The columns that can tell who a participant is."""
    keys = {name: key(heading) for name, heading in table.headings.items()}
    found = {name for name, each in keys.items() if _IDENTIFYING.search(each)}
    if any("prolific" in keys[name] for name in found):
        found |= {name for name, each in keys.items() if _BESIDE_PROLIFIC.search(each)}
    if "submissionid" in keys.values():
        found |= {name for name, each in keys.items() if each == _BESIDE_SUBMISSION}
    return [name for name in keys if name in found]


def with_pseudonyms(table: Table, columns: Collection[str]) -> Table:
    """The table with a digest in place of each id in `columns`, which is the same in any file."""
    if not columns:
        return table
    table = table.labelled()
    return replace(table, rows=table.rows.with_columns(_digests(table.rows[c]) for c in columns))


def _digests(ids: pl.Series) -> pl.Series:
    texts = as_texts(ids).str.strip_chars()
    known = texts.filter(~is_missing(texts)).unique()
    digests = [f"p{hashlib.sha256(each.encode()).hexdigest()[:15]}" for each in known]
    return texts.replace_strict(known, digests, default=None, return_dtype=pl.String)
