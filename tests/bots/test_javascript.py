import json

import pytest

from tests.support.node import EXAMPLE, node, nowhere

RPS = {"name": "rock_paper_scissors", "rounds": 10}
DILEMMA = {"payoffs": {"R": 3, "S": 0, "T": 5, "P": 1}, "rounds": 8}


def javascript_matches(url):
    return [json.loads(line) for line in node(EXAMPLE / "play.mjs", url=url).splitlines()]


def with_helper(code, url, game, state=()):
    """What `code` returns, given the helper's functions, a `game` and a `player`."""
    script = f"""
        import {{ botMove, finishMatch, recordRound }} from "./nextmove.mjs";
        const game = {json.dumps(game)}, player = new Map({json.dumps([*dict(state).items()])});
        console.log(JSON.stringify(await (async () => {{ {code} }})()));
    """
    return json.loads(node("--eval", script, url=url))


def test_the_example_plays_what_the_library_advises_from_the_whole_past(server, predictor):
    played = javascript_matches(server.url)
    *earlier, last = [{side: match[side] for side in ("human", "bot")} for match in played]
    advice = predictor.recommend_move_batch(
        {"game": DILEMMA, "earlier": earlier, "history": {side: last[side][:n] for side in last}}
        for n in range(8)
    )
    assert last["bot"] == "".join(answer["move"] for answer in advice)
    assert [(match["fallbacks"], match["kept"]) for match in played] == [(0, 0)] * 3


def test_the_example_falls_back_and_loses_no_match_while_the_service_is_down():
    played = javascript_matches(nowhere())
    assert [(match["fallbacks"], match["kept"]) for match in played] == [(8, 1), (8, 2), (8, 3)]


@pytest.mark.parametrize(("game", "move"), [(DILEMMA, "D"), (RPS, "rock")])
def test_a_blank_move_is_not_recorded(server, predictor, game, move):
    code = f"""
        await botMove(player, game);
        for (const blank of [undefined, null, ""]) recordRound(player, blank, "{move}");
        recordRound(player, "{move}");
        const {{ fallback }} = await botMove(player, game);
        await finishMatch(player);
        return [fallback, player.get("past").memory];
    """
    played = {"player": [None] * 3 + [move], "partner": [move] * 3 + [None], "game": game}
    memory = predictor.assign_cluster(earlier=[played])["memory"]
    assert with_helper(code, server.url, game) == [False, memory]


def test_the_integer_zero_is_a_move_and_no_blank():
    code = 'recordRound(player, 0, 1); return player.get("history")'
    assert with_helper(code, nowhere(), {}) == {"human": [0], "bot": [1]}


def test_what_the_first_release_stored_on_a_player_carries_on(server, predictor):
    earlier = [{"human": "DDD", "bot": "CDD"}]
    state = {"past": {"earlier": earlier}, "history": {"human": "CD", "bot": "CC"}}
    code = """
        recordRound(player, "C", "D");
        const { move } = await botMove(player, game);
        await finishMatch(player);
        return [move, player.get("past").earlier];
    """
    history = {"human": "CDC", "bot": "CCD"}
    advice = predictor.recommend_move(game=DILEMMA, earlier=earlier, history=history)
    assert with_helper(code, server.url, DILEMMA, state) == [advice["move"], []]


def test_tit_for_tat_looks_past_a_blank_move():
    code = 'recordRound(player, "d", "C"); recordRound(player); return botMove(player, game)'
    assert with_helper(code, nowhere(), DILEMMA) == {"move": "D", "fallback": True}


def test_in_another_game_an_outage_needs_a_fallback():
    code = """
        const { move } = await botMove(player, game, { fallback: "paper" });
        return [move, await botMove(player, game).catch((error) => error.name)];
    """
    assert with_helper(code, nowhere(), RPS) == ["paper", "UnavailableError"]
