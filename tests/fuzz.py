"""Coverage-guided fuzzing of the parsers that read requests. It is not part of the suite.

uv run --with atheris python -m tests.fuzz {nfg,memory,http} -max_total_time=600
"""

import base64
import json
import re
import sys
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

import atheris
import numpy as np

from nextmove.errors import NextmoveError


def nfg():
    """Any text is a game with finite payoffs, or is refused."""
    with atheris.instrument_imports(include=["nextmove.games.nfg"]):
        from nextmove.games.nfg import parse_nfg
    from tests.oneshot.test_nfg import OUTCOME_TABLE, PAYOFF_LIST

    def attempt(data):
        game = parse_nfg(data.decode(errors="replace"))
        assert np.isfinite(game.payoffs).all()
        for labels, count in zip((game.row_actions, game.col_actions), game.shape, strict=True):
            assert labels is None or len(labels) == count

    return attempt, [PAYOFF_LIST.encode(), OUTCOME_TABLE.encode()]


def memory():
    """Any record, even with a forged checksum, gives sound answers or is refused."""
    from nextmove import Predictor
    from nextmove.endpoints import RECOMMEND_MOVE
    from nextmove.repeated.memory.encoding import MemoryFormat, decode_memory

    atheris.instrument_func(MemoryFormat.decode)  # Not its module: numba could not compile that.
    predictor = Predictor(device="cpu")
    match = {"player": "CCDCD", "partner": "CDDCC"}

    def attempt(data):
        with suppress(NextmoveError):
            decode_memory(data.decode(errors="replace"))
        version, _, record = data.partition(b".")
        sealed = base64.b64encode(record + zlib.crc32(record).to_bytes(4, "little"))
        forged = (version + b"." + sealed).decode(errors="replace")
        decode_memory(forged)
        try:
            move = predictor.predict_move(memory=forged, history=match)
            player = predictor.assign_cluster(memory=forged, earlier=[match])
            advice = predictor.recommend_move(RECOMMEND_MOVE.example, memory=forged)
            decode_memory(player["memory"])
        except NextmoveError as error:
            raise AssertionError("a memory that was taken is refused later") from error
        json.dumps([move, player, advice], allow_nan=False)
        assert 0 <= move["p_cooperate"] <= 1

    released = Path(__file__).with_name("formats").joinpath("memory-m1.jsonl").read_text()
    values = re.findall(r'"(m1\.[^"]+)"', released)[:3]
    values += [predictor.assign_cluster(earlier=[match] * n)["memory"] for n in (0, 1, 9)]
    halves = (value.encode().split(b".") for value in values)
    return attempt, [version + b"." + base64.b64decode(text)[:-4] for version, text in halves]


def http():
    """Any bytes are a head and a body, or are refused."""
    with atheris.instrument_imports(include=["nextmove.api.http"]):
        from nextmove.api.http.bodies import ChunkedBody
        from nextmove.api.http.heads import END_OF_HEAD, parse_head

    def attempt(data):
        head, _, body = data.partition(END_OF_HEAD)
        length = parse_head(head + END_OF_HEAD).length
        assert length is None or length >= 0
        content, rest = ChunkedBody().take(body)
        assert len(content) + len(rest) <= len(body)

    start = b"POST /a%2f?b HTTP/1.1\r\nHost: c\r\nConnection: upgrade\r\nUpgrade: h2c\r\n"
    framings = (b"Content-Length: 2", b"Transfer-Encoding: chunked")
    return attempt, [start + each + b"\r\n\r\n2;d\r\n{}\r\n0\r\nE: f\r\n\r\n" for each in framings]


def main():
    attempt, seeds = {"nfg": nfg, "memory": memory, "http": http}[sys.argv[1]]()

    def attempt_or_refuse(data):
        with suppress(NextmoveError):
            attempt(data)

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], corpus, *sys.argv[2:]], attempt_or_refuse)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
