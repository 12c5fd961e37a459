"""The studies of repeated games, each read into a decisions table with a `study` column."""

import warnings
from pathlib import Path

import polars as pl

from nextmove.files.logs.columns import as_decisions

DBF2011 = "repeated/DBF2011.txt"
DF2011 = "repeated/DF2011.rda"
FRD2012 = "repeated/FRD2012.rda"
NV_GAMES = "repeated/NV_games.rda"
AKATA = "repeated/repgames.csv"
DEWEY = {1: "repeated/exp1data_rev3.csv", 2: "repeated/exp2data_rev3.csv"}

_DAL_BO_FRECHETTE = {"S": 12, "T": 50, "P": 25}
_UNKNOWN_PAST = pl.lit(None).alias("matches_before")


def load_dbf2011(folder: Path) -> pl.DataFrame:
    """Dal Bó and Fréchette (2011): whole sessions of randomly ended matches."""
    rows = pl.read_csv(
        folder / DBF2011, separator="\t", skip_lines=11, schema_overrides={"date": pl.String}
    )
    pair_cooperated = pl.col("coop").sum().over("date", "match", "group", "round")
    return _study(
        "DF",
        rows.select(
            "match",
            "round",
            session="date",
            player="id",
            move=_letter(pl.col("coop") == 1),
            partner_move=_letter(pair_cooperated - pl.col("coop") == 1),
            R="r",
            continuation="delta",
            **_DAL_BO_FRECHETTE,
        ),
    )


def load_df2011(folder: Path) -> pl.DataFrame:
    """The late matches of the same study, on which its strategy shares were estimated."""
    treatment = pl.col("treatment")
    return _study(
        "DF",
        _read_rda(folder / DF2011).select(
            _UNKNOWN_PAST,
            session=treatment,
            player=pl.col("id").cast(pl.Int64),
            match="game",
            round="period",
            move=pl.col("choice").str.to_uppercase(),
            partner_move=pl.col("other.choice").str.to_uppercase(),
            R=treatment.str.extract(r"R(\d+)"),
            continuation="0." + treatment.str.extract(r"D(\d+)"),
            **_DAL_BO_FRECHETTE,
        ),
    )


def load_frd2012(folder: Path) -> pl.DataFrame:
    """Fudenberg, Rand and Dreber (2012): each person's last four matches, with noisy moves."""
    benefit = 2 * pl.col("bc").cast(pl.Float64)  # cooperating costs 2

    def next_row(column: str) -> pl.Expr:
        return pl.col(column).shift(-1).over("id", "game").str.to_uppercase()

    return _study(
        "FR",
        _read_rda(folder / FRD2012).select(
            session=pl.col("treatment").cast(pl.Int64),
            player=pl.col("id").cast(pl.Int64),
            match="game",
            round="period",
            move=pl.col("choice").str.to_uppercase(),
            move_realized=next_row("last.choice"),
            partner_move=next_row("last.other").fill_null("?"),
            matches_before=pl.col("game").min().over("id") - 1,
            R=benefit - 2,
            S=-2,
            T=benefit,
            P=0,
            continuation=0.875,
            noise="error",
        ),
    )


def load_nv_games(folder: Path) -> pl.DataFrame:
    """Nay and Vorobeychik (2016): 30 games from eight studies; `session` is the game.

    The file has no ids, so each match is given a player of its own, whose past is unknown.
    `match` counts the matches in the file's order.
    """
    match = (pl.col("period") == 1).cum_sum()
    indefinite = pl.col("infin") == 1
    # Under noise, the payoff shows what the choice became: cooperating pays less than defecting.
    payoff = pl.col("my.payoff1") + pl.col("p")
    cooperating_pays = pl.when(pl.col("other.decision1") == 1).then("r").otherwise("s")
    realized = _letter((payoff - cooperating_pays).abs() < 1e-6)
    rows = _read_rda(folder / NV_GAMES).with_columns(match=match)
    return as_decisions(
        rows.select(
            _UNKNOWN_PAST,
            "match",
            study="data",
            session=pl.col("group").cast(pl.Int64),
            player=pl.col("match").cast(pl.String).str.zfill(5),
            round="period",
            move=_letter(pl.col("my.decision") == "coop"),
            move_realized=pl.when(pl.col("error") > 0).then(realized.shift(-1).over("match")),
            partner_move=_letter(pl.col("other.decision1").shift(-1).over("match") == 1).fill_null(
                "?"
            ),
            **{name: name.lower() for name in "RSTP"},
            continuation=pl.when(indefinite).then("delta"),
            rounds=pl.when(~indefinite).then(pl.col("period").max().over("group")),
            noise="error",
        )
    )


def load_akata(folder: Path) -> pl.DataFrame:
    """Akata and others: one match of ten rounds against a language model."""
    rows = pl.read_csv(folder / AKATA).filter(pl.col("game") == "PD")
    outcome = pl.format("{}:{}", "action", "score")
    partner = {"1:8": "C", "1:0": "D", "0:10": "C", "0:5": "D"}
    return _study(
        "Akata",
        rows.select(
            session=pl.lit("online"),
            player="id",
            match=1,
            round=pl.col("id").cum_count().over("id"),
            move=_letter(pl.col("action") == 1),
            partner_move=outcome.replace_strict(partner, default="?"),
            **{"R": 8, "S": 0, "T": 10, "P": 5, "rounds": 10},
        ),
    )


def load_dewey(folder: Path, experiment: int) -> pl.DataFrame:
    """Dewey and others (2024): one move for all neighbours. Punishing counts as not cooperating."""
    rows = pl.read_csv(folder / DEWEY[experiment], null_values="NA", infer_schema_length=None)
    share = pl.col("local_rate_coop_lag").shift(-1).over("superid")
    decisions = rows.sort("superid", "round").select(
        "round",
        session=pl.format(f"{experiment}-{{}}", "game"),
        player="superid",
        match=1,
        move=_letter(pl.col("behavior") == "C").fill_null("?"),
        partner_move=pl.when(share.is_null()).then(pl.lit("?")),
        partner_share=share,
        # A row's own degree follows that round's rewiring, and so gives its move away.
        neighbors=pl.col("degree").shift().over("superid"),
        **{"R": 50, "S": -50, "T": 100, "P": 0},
    )
    return _study(f"Dewey {experiment}", decisions.filter(pl.col("round") > 0))


def _study(name: str, rows: pl.DataFrame) -> pl.DataFrame:
    return as_decisions(rows.with_columns(study=pl.lit(name)))


def _letter(cooperated: pl.Expr) -> pl.Expr:
    return cooperated.replace_strict({True: "C", False: "D"}, return_dtype=pl.String)


def _read_rda(path: Path) -> pl.DataFrame:
    import rdata  # in the `train` extra, which the other studies don't need

    with warnings.catch_warnings(action="ignore"):  # about R classes that it has no use for
        table = rdata.read_rda(path)[path.stem]
    columns = {
        str(name): values.astype(object).where(values.notna(), None).tolist()
        for name, values in table.items()
    }
    return pl.DataFrame(columns)
