"""z-Tree's results: tab-separated text under the suffix .xls, with tables that alternate."""

import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import ORDER, SCHEMA
from nextmove.files.logs.options import LogOptions
from nextmove.files.logs.reading import read_log

OPTIONS = {"columns": {"move": "Choice"}, "cooperate": ["1"]}
NEIGHBOURS, OPPOSITE = [1, 1, 2, 2], [1, 2, 1, 2]


def period(treatment, number, groups, **variables):
    names = ["Period", "Subject", "Group", *variables]
    rows = zip([number] * 4, range(1, 5), groups, *variables.values(), strict=True)
    tables = [
        ("globals", "Period", "NumPeriods"),
        ("globals", number, 3),
        ("subjects", *names),
        *(("subjects", *row) for row in rows),
        ("contracts", "Period", "Owner", "Words"),
        ("contracts", number, 1, 'pick "1\tplease\t\t\t\t\t\t!'),
    ]
    return ["\t".join(map(str, ["270105_1400", treatment, *row])) for row in tables]


SESSION = "\r\n".join(
    [
        *period(1, 1, NEIGHBOURS, Lottery=[5, 6, 7, 8]),
        *period(2, 0, NEIGHBOURS, Choice=[2, 2, 2, 2]),
        *period(2, 1, NEIGHBOURS, Choice=[1, 2, 1, 1]),
        *period(2, 2, NEIGHBOURS, Choice=[2, 2, 1, 1]),
        *period(2, 3, OPPOSITE, Choice=[1, 2, 1, 2]),
        *period(3, 1, OPPOSITE, Belief=[9, 9, 9, 9], Choice=[2, 1, 1, 1]),
        "270105_1400\t3\tsession\tSubject\tFinalProfit",
        "270105_1400\t3\tsession\t1\t12.5",
    ]
)


def test_treatments_and_new_groups_start_matches(read):
    log = read(SESSION, "270105_1400.xls", **OPTIONS)
    first = log.decisions.filter(player="1")
    assert first["match", "round", "move", "partner_move"].rows() == [
        *[(1, 1, "C", "D"), (1, 2, "D", "D")],
        *[(2, 1, "C", "C"), (3, 1, "D", "C")],
    ]
    assert set(log.decisions["session"]) == {"270105_1400"}
    said = " ".join(note["message"] for note in log.notes)
    assert "no decision are left out: 4" in said
    assert "practice periods are left out: 4" in said


def test_the_file_as_excel_saves_it_again(read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "saved.xlsx") as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(SESSION.splitlines()):
            sheet.write_row(number, 0, line.split("\t"))
    saved = read_log(tmp_path / "saved.xlsx", LogOptions(**OPTIONS))
    assert saved.equals(read(SESSION, "a.xls", **OPTIONS).decisions.drop("row"))


def test_its_table_is_read_again_once_written(read):
    log = read(SESSION, "a.xls", **OPTIONS)
    assert read(log.table.rows.write_csv(), **OPTIONS).decisions.equals(log.decisions)


def test_messages_name_the_files_own_rows_and_tables(refusal):
    text = SESSION.replace("subjects\t3\t2\t2\t2", "subjects\t3\t2\t2\t7")
    assert "row 41, column 'Choice'" in refusal(text, "a.xls", **OPTIONS, defect=["2"])
    assert "'Lottery', 'Choice', 'Belief'" in refusal(SESSION, "a.xls")
    assert "'globals', 'subjects', 'contracts'" in refusal(SESSION, "a.xls", sheet="offers")


LINES = [line.split("\t") for line in SESSION.splitlines()]
CELLS = st.sampled_from(
    ["", " ", "-", "-1", "1.5", "Period", "subjects", "Subject", '"', "\t", "\n"]
)
PLACES = st.integers(0, len(LINES) - 1)


@given(
    changes=st.lists(st.tuples(PLACES, st.integers(0, 8), CELLS | st.text(max_size=3)), max_size=4),
    dropped=st.sets(PLACES, max_size=6),
    end=st.none() | st.integers(1, len(SESSION)),
)
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, changes, dropped, end):
    lines = [[*line] for line in LINES]
    for row, column, cell in changes:
        lines[row][column % len(lines[row])] = cell
    kept = ["\t".join(line) for number, line in enumerate(lines) if number not in dropped]
    path = tmp_path_factory.getbasetemp() / "damaged.xls"
    path.write_text("\n".join(kept)[:end])
    check_read_or_refused(path)


def check_read_or_refused(path):
    try:
        decisions = read_log(path, LogOptions(**OPTIONS))
    except InvalidInputError as error:
        message = str(error)
    else:
        assert decisions.schema == SCHEMA
        assert decisions.equals(decisions.unique(ORDER).sort(ORDER))
        assert (decisions["round"] >= 1).all()
        return
    assert path.name in message
