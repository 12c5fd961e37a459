"""However a log was saved, it reads as the clean file does."""

import io
import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from xlsxwriter import Workbook

from nextmove.errors import InvalidInputError
from nextmove.files.logs.columns import SCHEMA, as_decisions
from nextmove.files.logs.reading import read_log, read_logs

CLEAN = """\
player,match,round,move,partner_move,R,S,T,P,continuation
007,1,1,C,D,3,-1,5,1.5,0.75
007,1,2,D,C,3,-1,5,1.5,0.75
007,2,1,X,C,3,-1,5,1.5,0.75
7,1,1,D,C,3,-1,5,1.5,0.75
7,1,2,,D,3,-1,5,1.5,0.75
"""
HEADER, *ROWS = CLEAN.splitlines()
GAME = {"R": 3, "S": -1, "T": 5, "P": 1.5, "continuation": 0.75}
EXPECTED = as_decisions(
    pl.DataFrame(
        {
            "player": ["007", "007", "007", "7", "7"],
            "match": [1, 1, 2, 1, 1],
            "round": [1, 2, 1, 1, 2],
            "move": list("CDXD?"),
            "partner_move": list("DCCCD"),
        }
    ).with_columns(**GAME)
).select(SCHEMA.names())
TYPED = pl.read_csv(CLEAN.encode(), schema_overrides={"player": pl.String})


def each_line(change):
    return "\n".join(map(change, CLEAN.splitlines()))


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "upper case": CLEAN.upper(),
    "lower case": CLEAN.lower(),
    "spaces": CLEAN.replace(",", " , "),
    "quoted, with spaces": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "title": f"Round 2, pilot\nExported on Monday\n\n{CLEAN}",
    "title that looks compressed": f"x^2 study\n{CLEAN}",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n7,", "\n\n,,,\n  \n7,") + "\n\n",
    "extra columns": each_line(lambda line: f'note,{line},5" screen,'),
    "words": CLEAN.replace(",C,", ",Cooperate,").replace(",D,", ",defected,"),
    "names as words": CLEAN.replace("partner_move", "Partner Move"),
    "percentages": CLEAN.replace("0.75", "75%"),
    "R's missing value": CLEAN.replace(",,", ",NA,"),
    "game given once a match": CLEAN.replace("2,D,C,3,-1,5,1.5,0.75", "2,D,C,,,,,"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_text(save, text):
    assert_frame_equal(read_log(save(text)), EXPECTED)


@given(rows=st.permutations(ROWS), order=st.permutations(range(10)))
@settings(max_examples=15)
def test_rows_and_columns_in_any_order(tmp_path_factory, rows, order):
    path = tmp_path_factory.getbasetemp() / "shuffled.csv"
    lines = [",".join(line.split(",")[index] for index in order) for line in [HEADER, *rows]]
    path.write_text("\n".join(lines))
    assert_frame_equal(read_log(path), EXPECTED)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("log.parquet", pl.DataFrame.write_parquet),
        ("log.JSONL", pl.DataFrame.write_ndjson),
        ("log [1].xlsx", pl.DataFrame.write_excel),
    ],
)
def test_other_formats(tmp_path, name, write):
    write(TYPED, tmp_path / name)
    assert_frame_equal(read_log(tmp_path / name), EXPECTED)


def test_json_lines_of_mixed_types_with_blank_lines(save):
    records = TYPED.to_dicts()
    records[3] |= {"player": 7, "automated": False}
    records[4] |= {"player": 7, "automated": 0, "move": float("nan")}
    text = "\ufeff" + "\r\n\r\n".join(map(json.dumps, records))
    assert_frame_equal(read_log(save(text, "log.jsonl")), EXPECTED)


def workbook(**sheets):
    content = io.BytesIO()
    with Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, start=2):
                sheet.write_row(number, 1, row)
    return content.getvalue()


def test_the_sheet_that_holds_a_log_is_found(save):
    book = workbook(notes=[["Pilot"]], data=[["Title"], TYPED.columns, *TYPED.rows()])
    assert_frame_equal(read_log(save(book, "log.xlsx")), EXPECTED)


def test_two_logs_in_a_workbook_need_a_choice(read, refusal):
    book = workbook(first=[TYPED.columns, *TYPED.rows()], second=[TYPED.columns, TYPED.row(0)])
    assert "'first', 'second' with --sheet" in refusal(book, "log.xlsx")
    assert read(book, "log.xlsx", sheet="Second").decisions.height == 1


def test_errors_give_the_row_that_the_user_sees(refusal):
    rows = [TYPED.columns, [], ["a", 1, 1, "maybe", "C"]]
    assert "sheet data, row 5, column 'move'" in refusal(workbook(data=rows), "log.xlsx")
    assert "log.csv, row 6, column 'move'" in refusal(f"\nTitle\n{HEADER}\n\n{ROWS[0]}\na,1,1,?!,C")
    record = json.dumps(TYPED.row(0, named=True) | {"move": "maybe"})
    assert "log.jsonl, row 3, column 'move'" in refusal(f"\n\n{record}", "log.jsonl")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "log.csv", "is empty"),
        (HEADER, "log.csv", "a header but no rows"),
        (CLEAN.encode("utf-16"), "log.csv", "row 1: this is not UTF-8"),
        (CLEAN.replace("\n7,", "\né,").encode("cp1252"), "log.csv", "row 5: this is not UTF-8"),
        (CLEAN.replace("1.5", "1,5"), "log.csv", "row 2: more cells than the header"),
        (CLEAN.replace("\n7,", '\n"7,', 1), "log.csv", "row 5: a quotation mark"),
        (each_line(lambda line: f"{line},move"), "log.csv", "could each be move"),
        (CLEAN + "Total,,4,,,15", "log.csv", "row 7, column 'match'"),
        (CLEAN, "log.xlsx", "not a readable workbook"),
        (CLEAN, "log.parquet", "not a readable Parquet"),
        (CLEAN, "log.jsonl", "row 1: not JSON"),
        ('[{"player": 1}, 2]', "log.jsonl", "row 2: not an object"),
    ],
)
def test_unreadable_files(refusal, content, name, cause):
    assert cause in refusal(content, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(InvalidInputError, match=r"absent\.csv: No such file"):
        read_log(tmp_path / "absent.csv")


def test_several_files_are_one_log(save):
    early, late = (
        save("\n".join([HEADER, *rows]), n)
        for rows, n in [(ROWS[:2], "a.csv"), (ROWS[2:], "b.csv")]
    )
    assert_frame_equal(read_logs([late, early]), EXPECTED)
    with pytest.raises(InvalidInputError, match=r"a\.csv, row 2 and .*log\.csv, row 2"):
        read_logs([early, save(CLEAN)])
