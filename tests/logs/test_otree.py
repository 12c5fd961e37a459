import pytest
from polars.testing import assert_frame_equal

from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_log

# Ann and Bob play two rounds, as do Cy and Di. Then they swap partners, and Di has yet to move.
PLAY = {
    "ann": [(1, 1), (0, 1), (1, 1)],
    "bob": [(1, 1), (1, 1), (0, 2)],
    "cy": [(0, 2), (0, 2), (1, 1)],
    "di": [(1, 2), (0, 2), ("", 2)],
}
PERSON = "participant.code,participant.label,participant.mturk_worker_id,session.code"
ROUND = ["player.cooperate", "group.id_in_subsession", "subsession.round_number"]

PER_APP = "\n".join(
    [f"\ufeff{PERSON},{','.join(ROUND)}"]
    + [
        f"{who},secret,secret,s1,{p[n][0]},{p[n][1]},{n + 1}"
        for n in range(3)
        for who, p in PLAY.items()
    ]
)
WIDE = "\n".join(
    [
        f"{PERSON},survey.1.player.age,survey.1.subsession.round_number,"
        + ",".join(f"pd.{n}.{name}" for n in (1, 2, 3) for name in ROUND),
        *(
            f"{who},secret,secret,s1,30,1,"
            + ",".join(f"{move},{group},{n}" for n, (move, group) in enumerate(rounds, 1))
            for who, rounds in PLAY.items()
        ),
        "other,secret,secret,s2,40,1" + "," * 9,
    ]
)


def page_times(*timeouts, pages=("Decision", "Results"), apps=("pd",)):
    rows = [
        f"{who},{app},{page},{n},{int((who, app, page, n) in timeouts)},0"
        for who in PLAY
        for app in apps
        for page in pages
        for n in (1, 2, 3)
    ]
    header = "participant_code,app_name,page_name,round_number,timeout_happened,is_wait_page"
    return "\n".join([header, "ann,,InitializeParticipant,,0,0", "ann,pd,Wait,1,0,1", *rows])


def automated(log):
    return log.decisions.filter("automated").select("player", "match", "round").rows()


@pytest.mark.parametrize("export", [PER_APP, WIDE], ids=["per app", "wide"])
def test_an_export_needs_no_options(read, export):
    log = read(export)
    assert log.decisions.select("match", "round", "move", "partner_move").rows()[:6] == [
        *[(1, 1, "C", "C"), (1, 2, "D", "C"), (2, 1, "C", "C")],
        *[(1, 1, "C", "C"), (1, 2, "C", "D"), (2, 1, "D", "?")],
    ]
    assert log.decisions["move"].to_list()[-1] == "?"
    assert log.decisions.height == 12
    assert "secret" not in log.table.rows.write_csv()
    assert "--page-times" in log.notes[0]["message"]


def test_an_older_app_stores_words(read):
    text = PER_APP.replace("cooperate", "decision")
    text = text.replace("s1,1,", "s1,Cooperate,").replace("s1,0,", "s1,Defect,")
    assert_frame_equal(read(text).decisions, read(PER_APP).decisions)


def test_ones_and_zeros_under_another_name_need_a_label(read, refusal):
    text, columns = PER_APP.replace("cooperate", "confess"), {"move": "player.confess"}
    assert "--cooperate 0" in refusal(text, columns=columns)
    assert read(text, columns=columns, cooperate=["0"]).decisions["move"][0] == "D"


def test_an_apps_own_match_column_is_used(read):
    header, *rows = PER_APP.splitlines()
    text = "\n".join([f"{header},subsession.supergame", *(f"{r},{min(r[-1], '2')}" for r in rows)])
    assert read(text).decisions.select("match", "round").rows()[:3] == [(1, 1), (2, 1), (2, 2)]


def test_a_label_cannot_be_the_player_id(refusal):
    assert "no column" in refusal(PER_APP, columns={"player": "participant.label"})


def test_an_error_in_a_wide_export_names_its_own_cell(refusal):
    text = WIDE.replace("bob,secret,secret,s1,30,1,1,1,1,1", "bob,secret,secret,s1,30,1,1,1,1,2")
    assert "row 3, column 'pd.2.player.cooperate'" in refusal(text)


def test_two_games_in_a_wide_export_need_a_choice(read, refusal):
    text = WIDE.replace("player.age", "player.choice")
    assert "--app, from 'survey', 'pd'" in refusal(text)
    assert read(text, app="pd").decisions.height == 12


@pytest.mark.parametrize("export", [PER_APP, WIDE], ids=["per app", "wide"])
def test_only_a_time_out_on_the_decision_page_counts(read, save, export):
    late = [
        ("bob", "pd", "Decision", 3),
        ("ann", "pd", "Results", 1),
        ("cy", "quiz", "Decision", 1),
    ]
    times = save(page_times(*late, apps=["pd", "quiz"]), "times.csv")
    assert automated(read(export, "pd_2026-01-01.csv", page_times=times)) == [("bob", 2, 1)]


def test_an_unclear_decision_page_needs_a_choice(read, refusal, save):
    times = save(page_times(("cy", "pd", "Play", 2), pages=["Play", "Results"]), "times.csv")
    assert "--decision-page, from 'Play', 'Results'" in refusal(PER_APP, page_times=times)
    assert automated(read(PER_APP, page_times=times, decision_page="Play")) == [("cy", 1, 2)]


def test_page_times_of_something_else(refusal, save):
    assert "not oTree's page-times" in refusal(PER_APP, page_times=save(WIDE, "times.csv"))
    times = save(page_times().splitlines()[0] + "\nzed,pd,Decision,1,1,0", "times.csv")
    assert "none of the participants" in refusal(PER_APP, page_times=times)


def test_the_page_times_of_otree_before_version_3(read, save):
    rows = [
        f"7,{who},pd,{page},{key},{(who, page, key) == ('cy', 'Decision', 35)}"
        for who in PLAY
        for page in ("Decision", "DecisionWaitPage")
        for key in (31, 35, 36)
        if (who, key) != ("cy", 31)
    ]
    header = "session_id,participant__code,app_name,page_name,subsession_pk,auto_submitted"
    times = save("\n".join([header, *rows]), "TimeSpent.csv")
    assert automated(read(PER_APP, page_times=times)) == [("cy", 1, 2)]


@pytest.mark.parametrize("export", [PER_APP, WIDE], ids=["per app", "wide"])
def test_renamed_ids(read, save, export):
    text = export.replace("participant.code", "subject").replace("session.code", "lab")
    times = save(page_times(("bob", "pd", "Decision", 3)), "times.csv")
    log = read(text, columns={"player": "subject", "session": "lab"}, page_times=times)
    assert_frame_equal(log.decisions, read(export, page_times=times).decisions)


def test_an_app_without_groups_is_no_network(read, refusal):
    header = "participant.code,player.cooperate,group.id_in_subsession,subsession.round_number"
    text = f"{header},player.computer\na,1,1,1,0\nb,0,1,1,\nc,1,1,1,1\na,1,1,2,1"
    message = refusal(text)
    assert "--column partner_move=NAME" in message
    assert "--column group=group.id_in_subsession" in message
    against = read(text, columns={"partner_move": "player.computer"}).decisions
    assert against["match", "partner_move"].rows() == [(1, "D"), (1, "C"), (1, "?"), (1, "C")]
    network = read(text, columns={"group": "group.id_in_subsession"}).decisions
    assert network["partner_share"][0] == 0.5


def with_sessions(**flags):
    """A copy of the export for each session, with its flags of who is a bot, and of a demo."""
    header, *rows = PER_APP.splitlines()
    copies = [
        f"{row.replace(',s1,', f',{session},')},{int(row.split(',')[0] in bots)},{demo}"
        for session, (bots, demo) in flags.items()
        for row in rows
    ]
    return "\n".join([f"{header},participant._is_bot,session.is_demo", *copies])


def test_bots_and_demos_are_not_people(read):
    text = with_sessions(tested=(PLAY, 0), s1=((), 0), shown=((), 1))
    log = read(text)
    assert_frame_equal(log.decisions, read(PER_APP).decisions)
    assert log.notes[0]["message"].endswith("left out: 24")
    assert read(text, include_tests=True).decisions.height == 36


def test_a_bot_among_people_is_still_their_partner(read):
    log = read(with_sessions(s1=(["bob"], 0)))
    assert automated(log) == [("bob", 1, 1), ("bob", 1, 2), ("bob", 2, 1)]
    assert log.decisions["partner_move"].equals(read(PER_APP).decisions["partner_move"])


def test_an_export_of_tests_alone_names_the_option(refusal):
    assert "--include-tests" in refusal(with_sessions(tested=(PLAY, 0)))


def test_real_exports_agree(data_folder):
    samples = data_folder.parent / "samples/otree"
    if not samples.is_dir():
        pytest.skip("no sample exports beside the data")
    bots = LogOptions(include_tests=True)
    per_app = read_log(samples / "prisoner.csv", bots)
    assert_frame_equal(per_app, read_log(samples / "all_apps_wide.csv", bots))
    assert "".join(per_app["move"]) == "CC?DD?CD?CC?"
    assert "".join(per_app["partner_move"]) == "DD?CC?CC?CD?"
