"""The benchmark's findings, summed up for each detector and rule."""

import pandas as pd

from incipient.evaluation.benchmark.planted import LATE_LIFE, SIMULATED
from incipient.evaluation.benchmark.suite import Findings

KEYS = ["detector", "rule"]


def scoreboard(findings: Findings) -> pd.DataFrame:
    """Sensitivities are medians in dB; a `margin` is the median lead of the first row."""
    real = pd.DataFrame(findings.real)
    board = real.reindex(columns=[*KEYS, "right", "false_warnings", "false_per_1000", "auc"])
    board = board.groupby(KEYS, sort=False).agg(
        right=("right", "sum"),
        false_warnings=("false_warnings", "sum"),
        false_per_1000=("false_per_1000", "mean"),
        auc=("auc", "mean"),
    )
    board["lead_time"] = real.reindex(columns=[*KEYS, "lead_time"]).groupby(KEYS).median()
    board["harmless_warned"] = pd.DataFrame(findings.harmless).groupby(KEYS).warned.sum()
    if findings.planted:
        board = board.join(_sensitivities(pd.DataFrame(findings.planted)))
    return board.reset_index()


def _sensitivities(planted: pd.DataFrame) -> pd.DataFrame:
    first = planted[(planted[KEYS] == planted[KEYS].iloc[0]).all(axis=1)]
    planted = planted.merge(
        first[["run", "defect", "sensitivity"]], on=["run", "defect"], suffixes=("", "_first")
    )
    planted["margin"] = planted.sensitivity - planted.sensitivity_first
    simulated = planted[planted.kind == SIMULATED]
    table = simulated.groupby(KEYS)[["sensitivity", "margin"]].median()
    table = table.join(simulated.pivot_table("margin", KEYS, "rig", "median").add_prefix("margin_"))
    table["late_life"] = planted[planted.kind == LATE_LIFE].groupby(KEYS).sensitivity.median()
    if "warned" in simulated:
        counts = simulated.groupby(KEYS)[["warned", "named", "misnamed"]].sum()
        table = table.join(counts[["named", "misnamed"]].div(counts.warned, axis=0))
    return table


def leave_one_out(right: pd.DataFrame) -> pd.Series:
    """For each run, the middle of the values that do best on the other runs.

    `right` has a row for each run, and a column for each value of a setting, in order.
    """
    others = right.sum() - right
    best = others.eq(others.max(axis=1), axis=0)
    return best.apply(lambda row: row.index[row][(row.sum() - 1) // 2], axis=1)
