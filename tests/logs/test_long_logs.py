"""A long log is read and scored in blocks, which must change nothing."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from nextmove.bundles.bundle import open_bundle
from nextmove.evaluation.moves.scoring import score_log
from nextmove.files.logs import log
from nextmove.files.logs.options import LogOptions
from nextmove.files.tables import opening
from nextmove.inference.runtime import Runtime
from nextmove.repeated.model import RepeatedModel
from tests.support.pages import DOCS

MOVES = pl.read_csv(DOCS / "examples/moves.csv").sample(fraction=1, shuffle=True, seed=0)
AWKWARD = MOVES.with_row_index("serial").with_columns(
    remark=pl.when(pl.col("round") == 2).then(pl.lit('=two\n"lines"')),
    continuation=0.9,
    accumulated_payoff=pl.col("match") * 1000,
)
WIDE = MOVES.pivot("round", index=["session", "player", "match"], values=["move", "partner_move"])
TEXTS = {
    "awkward": "A title\r\n\r\n" + AWKWARD.write_csv().replace("75\n", "75\n\n"),
    "typed by hand": MOVES.write_csv() + 'e, "1", 1, 1, C, D\n',
    "wide": WIDE.write_csv(),
}


def use_short_blocks(monkeypatch):
    monkeypatch.setattr(opening, "BLOCK_LENGTH", 2000)
    monkeypatch.setattr(log, "_BLOCK_ROWS", 100)


@pytest.fixture(scope="module")
def model():
    return RepeatedModel(open_bundle(), Runtime("cpu"))


@pytest.mark.parametrize(
    ("name", "suffix"), [*((name, "csv") for name in TEXTS), ("awkward", "parquet")]
)
def test_blocks_give_the_same_file(save, read, tmp_path, monkeypatch, model, name, suffix):
    def scored():
        out = tmp_path / f"scored.{suffix}"
        _, notes = score_log(save(TEXTS[name]), out, LogOptions(), model)
        return notes, (pl.read_csv(out) if suffix == "csv" else pl.read_parquet(out))

    notes, whole = scored()
    use_short_blocks(monkeypatch)
    assert pl.Enum in read(TEXTS[name]).table.rows.dtypes
    notes_in_blocks, in_blocks = scored()
    assert_frame_equal(in_blocks, whole, abs_tol=2e-6)
    assert notes_in_blocks == notes


@pytest.mark.parametrize(
    "line", [b"e,1,1,1,Q,C", b"e,1,1,one,C,C", b"e,1,1,1,C,C,3,0,5,1,7", b'e,"1"x', b"e,\xff"]
)
def test_an_error_names_the_same_row(refusal, monkeypatch, line):
    content = MOVES.write_csv().replace("75\n", "75\n\n").encode() + line
    message = refusal(content)
    use_short_blocks(monkeypatch)
    assert refusal(content) == message
