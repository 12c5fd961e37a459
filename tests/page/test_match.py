import re

from playwright.sync_api import expect

from tests.support.browsing import (
    moves_on_show,
    open_game,
    percent,
    play,
    run_curl,
    settle,
    shown_request,
)

RPS = {"r": "rock", "p": "paper", "s": "scissors"}
BEATS = {("rock", "scissors"), ("paper", "rock"), ("scissors", "paper")}


def test_each_round_shows_the_prediction_its_reasons_the_score_and_the_hit_rate(page):
    open_game(page, "rock_paper_scissors")
    keys, bot, lead, hits = "rrrprrr", "", 0, 0
    for key in keys:
        answer, human = run_curl(page.locator("#match")), RPS[key]
        play(page, key)
        chances = [answer["probabilities"][label] for label in RPS.values()]
        expect(page.locator("#expected .bar > :last-child")).to_have_text([*map(percent, chances)])
        bot += answer["move"][0].upper()
        lead += ((human, answer["move"]) in BEATS) - ((answer["move"], human) in BEATS)
        hits += chances.index(max(chances)) == "rps".index(key)
    expect(moves_on_show(page, "You")).to_have_text([*keys.upper()])
    expect(moves_on_show(page, "The bot")).to_have_text([*bot])
    expect(page.locator(".score dd")).to_have_text([f"{lead}", f"{-lead}", percent(hits / 7)])
    expect(page.locator("#hits")).to_contain_text(f"guessed {hits} of your 7 moves")
    expect(page.locator("#hits")).to_contain_text("Blind luck would get 33%")

    reasons = page.locator("#reasons li").all_text_contents()
    assert reasons
    for shown, given in zip(reasons, answer["reasons"], strict=True):
        assert re.findall(r"\d+", shown) == re.findall(r"\d+", given["message"])
        assert not re.search(r"\b(they|their)\b", shown, re.IGNORECASE)


def test_every_named_game_can_be_played_and_the_bot_remembers_the_others(page, server):
    games = server.http.get("/games").json()["games"]
    open_game(page)
    for name, game in games.items():
        page.locator("#game").select_option(name)
        expect(page.locator("#description")).to_contain_text(game["description"])
        page.locator("#moves button").last.click()
        expect(page.locator("#verdict")).to_contain_text(f"You played {game['row_actions'][-1]}")
    earlier = shown_request(page.locator("#match"))["earlier"]
    assert [match["game"]["name"] for match in earlier] == [*games][:-1]


def test_a_look_at_another_game_leaves_the_match_as_it_was(page):
    open_game(page)
    play(page, "cd")
    page.locator("#game").select_option("chicken")
    expect(moves_on_show(page, "You")).to_have_count(0)
    page.locator("#game").select_option("prisoners_dilemma")
    expect(moves_on_show(page, "You")).to_have_text(["C", "D"])


def test_the_keyboard_alone_plays_on_into_a_second_match_and_starts_over(page):
    open_game(page)
    play(page, "d" * 10)
    expect(page.locator("#verdict")).to_contain_text("The match ends")
    play(page, "C")
    expect(page.locator("#rounds caption")).to_have_text("Match 2: 1 of 10 rounds played")
    assert shown_request(page.locator("#match"))["earlier"][0]["human"] == ["defect"] * 10
    page.get_by_role("button", name="Forget me").press("Enter")
    expect(page.locator("#rounds caption")).to_have_text("Match 1: 0 of 10 rounds played")
    assert shown_request(page.locator("#match"))["earlier"] == []
    page.get_by_role("button", name="Cooperate").press("Space")
    expect(page.locator("#verdict")).to_contain_text("You played cooperate")


def test_the_keys_play_whichever_control_has_the_focus(page):
    open_game(page)
    page.get_by_label("The bot wants").select_option("joint_payoff")
    for control in ("#objective", "#skill", "#game", "#row-count"):
        page.locator(control).focus()
        play(page, "c")
    expect(moves_on_show(page, "You")).to_have_count(4)
    expect(page.locator("#game")).to_have_value("prisoners_dilemma")


def test_actions_with_one_initial_are_played_by_number(page):
    open_game(page, "chicken")
    play(page, "21")
    expect(moves_on_show(page, "You")).to_have_text(["St", "Sw"])


def test_the_curl_command_has_the_settings_and_the_cluster_on_show(page):
    open_game(page)
    play(page, "cdd")
    page.get_by_label("The bot wants").select_option("cooperation")
    page.get_by_label("Its skill").fill("0.3")
    request = shown_request(page.locator("#match"))
    assert (request["objective"], request["skill"]) == ("cooperation", 0.3)
    assert request["history"]["human"] == ["cooperate", "defect", "defect"]
    cluster = run_curl(page.locator("#match"))["cluster"]
    expect(page.locator("#cluster")).to_have_text(cluster["name"].replace("_", " "))
    shares = [*map(percent, cluster["probabilities"].values())]
    expect(page.locator("#clusters .bar > :last-child")).to_have_text(shares)


def test_only_a_dilemma_offers_cooperation_as_an_aim(page):
    open_game(page)
    page.get_by_label("The bot wants").select_option("cooperation")
    page.locator("#game").select_option("matching_pennies")
    play(page, "h")
    expect(page.get_by_label("The bot wants")).to_have_value("own_payoff")
    expect(page.locator("option[value=cooperation]")).to_be_disabled()


def test_back_and_reload_keep_the_game_its_results_and_the_match(page):
    open_game(page, "stag_hunt")
    page.get_by_label("Your points when you play stag and it plays stag").fill("19/2")
    page.get_by_label("Its skill").fill("0.5")
    play(page, "sh")
    match, game = (shown_request(page.locator(card)) for card in ("#match", "#editor"))
    people = percent(run_curl(page.locator("#editor"))["row"][0])

    page.get_by_role("link", name="API reference").click()
    expect(page.locator("#predict-move")).to_be_visible()
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(moves_on_show(page, "You")).to_have_text(["S", "H"])
        expect(page.locator("#payoffs input").first).to_have_value("19/2")
        expect(page.locator("#row-play .bar").first).to_have_text(f"People{people}")
        expect(page.get_by_label("Its skill")).to_have_value("0.5")
        assert shown_request(page.locator("#editor")) == game
        assert shown_request(page.locator("#match")) == match | {"monitor": False}
    assert match["monitor"], "a round counts toward live accuracy once"


def test_it_speaks_plainly_and_links_to_no_raw_json(page):
    open_game(page)
    page.get_by_label("Your points when you play cooperate and it plays defect").fill("-90")
    page.get_by_label("The bot's points when you play defect and it plays cooperate").fill("-90")
    settle(page)
    page.get_by_role("button", name="Defect").click()
    expect(page.locator("#match .notes")).to_contain_text("a rough guess")
    assert not re.search(r"P\(C\)|cluster|training data|\w[._]\w*[a-z]", page.inner_text("main"))
    page.get_by_role("link", name="About the models").click()
    expect(page.get_by_role("heading", name="What it learned from").first).to_be_visible()
