"""The report on feature importance, with a verdict on the paper's claim for accumulated payoff."""

from nextmove.evaluation.report.section import Cell, Plot, Section, Series, Table
from nextmove_training.studies.paper.importance import LAST_OUTCOME, METHODS, PAYOFF, Importance

_NAMES = {
    "last_cc": "After CC",
    "last_cd": "After CD",
    "last_dc": "After DC",
    "last_dd": "After DD",
    "time_resource": "Time resource",
    PAYOFF: "Accumulated payoff",
    "neighbors": "Neighbours",
    LAST_OUTCOME: "Last outcome, all four",
}


def importance_section(title: str, importance: Importance) -> Section:
    names = [_NAMES[name] for name in importance.features]
    weights = [
        Series(label=method, x=names, y=column.tolist())
        for method, column in zip(METHODS, importance.weights.T, strict=True)
    ]
    rises = Series(
        label="Permutation",
        x=[_NAMES[name] for name in importance.permutation],
        y=list(importance.permutation.values()),
    )
    text = (
        "ET and RF give impurity importance and LR its normalised weight. RFE ranks from 1, the "
        "last feature kept. Permutation is the rise in log loss on held-out players when a value "
        "is shuffled. Values that never vary in the log are left out."
    )
    return Section(
        title=title,
        findings=[_finding(importance)],
        text=f"{_verdict(importance)}\n\n{text}",
        tables=[_table(importance)],
        plots=[
            Plot(
                kind="bar",
                title="The paper's measures",
                x_label="Feature",
                y_label="Weight",
                series=weights,
            ),
            Plot(
                kind="bar",
                title="Permutation",
                x_label="Feature",
                y_label="Rise in log loss",
                series=[rises],
            ),
        ],
    )


def _table(importance: Importance) -> Table:
    rows: list[list[Cell]] = [
        [
            _NAMES[name],
            *importance.weights[index].tolist(),
            *importance.elimination_ranks[index].tolist(),
            importance.mean_ranks[index].item(),
            importance.permutation[name],
        ]
        for index, name in enumerate(importance.features)
    ]
    columns = [
        "Feature",
        *METHODS,
        *(f"RFE {each}" for each in METHODS),
        "Mean rank",
        "Permutation",
    ]
    blanks = [None] * (len(columns) - 2)
    rows.append([_NAMES[LAST_OUTCOME], *blanks, importance.permutation[LAST_OUTCOME]])
    return Table(caption="Importance of each input", columns=columns, rows=rows)


def _finding(importance: Importance) -> str:
    rises = importance.permutation
    if max(rises.values()) <= 0:
        return "None of the paper's inputs helps to predict the next move of a held-out player."
    leader = max(rises, key=rises.__getitem__)
    name = "the last outcome" if leader.startswith("last_") else _NAMES[leader].lower()
    return f"Of the paper's inputs, what says most about the next move is {name}."


def _verdict(importance: Importance) -> str:
    if PAYOFF not in importance.features:
        return "The log has no payoffs, so it can't test the paper's claim that they matter most."
    forest_weight = importance.weights[importance.features.index(PAYOFF), METHODS.index("RF")]
    return (
        "The paper's claim that accumulated payoff matters most "
        f"{'holds' if importance.payoff_leads_held_out else 'does not hold'} on held-out players "
        f"here: shuffling it raises log loss by {importance.permutation[PAYOFF]:.3f}, against "
        f"{importance.permutation[LAST_OUTCOME]:.3f} for the last outcome. By mean rank over the "
        f"paper's six measures it is {importance.payoff_standing}. "
        "Impurity importance favours a feature with many values: RF gives payoff "
        f"{forest_weight:.2f}, and gives {importance.shuffled_payoff_weight:.2f} to the same "
        "numbers in random order."
    )
