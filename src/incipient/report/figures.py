"""Figures for a paper, drawn without pyplot, so that they need no screen and share no state."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from incipient.assessment import BASELINE, STOPPED, WARNING, Assessment
from incipient.storage import atomic

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE, PINK, SKY = COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#56B4E9",
)
GREY = "#555555"
_SHADES = {BASELINE: (GREEN, 0.10), WARNING: (RED, 0.12), STOPPED: (GREY, 0.25)}


def new_figure(
    rows: int = 1, columns: int = 1, *, height: float = 3.2, width: float = 7.2, **shared: Any
) -> tuple[Figure, list[Any]]:
    """A figure as wide as a page's text, in inches, and its axes row by row."""
    figure = Figure((width, height), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(labelsize=8.5)
        panel.grid(color="#e6e6e6", linewidth=0.6)
        panel.set_axisbelow(True)
    return figure, axes


def save(figure: Figure, path: Path) -> None:
    """The suffix chooses the format."""
    with atomic(path) as draft:
        figure.savefig(draft, dpi=200)


def score_over_life(assessment: Assessment, title: str, onset: int | None = None) -> Figure:
    """The score with its limit, the baseline, each warning and the labelled `onset`."""
    figure, (panel,) = new_figure()
    numbers = [each.number for each in assessment.verdicts]
    limits = np.array([each.limit for each in assessment.verdicts])
    panel.plot(numbers, assessment.scores, color=BLUE, linewidth=0.9, label="score")
    panel.plot(numbers, limits, color=RED, linewidth=1, linestyle="--", label="limit")
    _mark(panel, assessment, onset)
    if first := assessment.first_warning:
        score = assessment.scores[numbers.index(first)]
        panel.plot(first, score, "o", color=RED, markersize=5, label=f"first warning, {first}")
    _keep_the_start_visible(panel, assessment.scores, limits[np.isfinite(limits)].max(initial=0))
    panel.set(xlabel="Snapshot", ylabel="Score")
    _finish(figure, panel, title)
    return figure


def trends(
    curves: Mapping[str, ArrayLike], assessment: Assessment, title: str, onset: int | None = None
) -> Figure:
    """A panel for each curve, with a value per snapshot, against the assessment's states."""
    figure, axes = new_figure(len(curves), height=0.9 + 1.15 * len(curves), sharex=True)
    numbers = [each.number for each in assessment.verdicts]
    for panel, (name, values) in zip(axes, curves.items(), strict=True):
        panel.plot(numbers, values, color=BLUE if panel is axes[0] else GREY, linewidth=0.8)
        panel.set_ylabel(name, fontsize=9)
        _mark(panel, assessment, onset)
    axes[-1].set_xlabel("Snapshot")
    figure.align_ylabels()
    _finish(figure, axes[0], title)
    return figure


def sweep(jobs: pd.DataFrame, swept: Sequence[str], metrics: Sequence[str], title: str) -> Figure:
    """Each metric's median and range over the jobs that share their `swept` values.

    Numbers in the first swept column are drawn as curves; names get a row each.
    """
    numeric = pd.api.types.is_numeric_dtype(jobs[swept[0]]) and jobs[swept[0]].notna().all()
    draw = _curves if numeric else _rows
    figure, axes = draw(jobs, swept, metrics)
    _finish(figure, axes[0], title)
    return figure


def _curves(jobs: pd.DataFrame, swept: Sequence[str], metrics: Sequence[str]) -> tuple[Figure, Any]:
    figure, axes = new_figure(1, len(metrics), height=3, width=max(4.5, 3.0 * len(metrics)))
    across, *others = swept
    for index, (label, line) in enumerate(jobs.groupby(_labels(jobs, others), sort=False)):
        colour = COLOURS[index % len(COLOURS)]
        for panel, metric in zip(axes, metrics, strict=True):
            spread = line.groupby(across)[metric].agg(["min", "median", "max"])
            panel.plot(spread["median"], "o-", color=colour, markersize=4, label=_plain(label))
            panel.fill_between(
                spread.index, spread["min"], spread["max"], color=colour, alpha=0.18, linewidth=0
            )
    for panel, metric in zip(axes, metrics, strict=True):
        panel.set(xlabel=across, ylabel=metric)
        panel.ticklabel_format(useOffset=False)
        if pd.api.types.is_integer_dtype(jobs[across]):
            panel.locator_params(axis="x", integer=True)
    return figure, axes


def _rows(jobs: pd.DataFrame, swept: Sequence[str], metrics: Sequence[str]) -> tuple[Figure, Any]:
    groups = jobs.groupby(_labels(jobs, swept), sort=False)
    height, width = 1.3 + 0.28 * len(groups), 2 + 2.4 * len(metrics)
    figure, axes = new_figure(1, len(metrics), height=height, width=width, sharey=True)
    places = np.arange(len(groups))
    for panel, metric in zip(axes, metrics, strict=True):
        spread = groups[metric].agg(["min", "median", "max"])
        panel.hlines(places, spread["min"], spread["max"], color=BLUE, alpha=0.35, linewidth=4)
        panel.plot(spread["median"], places, "o", color=BLUE, markersize=5)
        panel.set_xlabel(metric)
        panel.ticklabel_format(axis="x", useOffset=False)
        panel.locator_params(axis="x", nbins=4)
    axes[0].set_yticks(places, map(_plain, spread.index))
    axes[0].set_ylim(len(groups) - 0.5, -0.5)
    return figure, axes


def _labels(jobs: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    def word(name: str, value: Any) -> str:
        return value if isinstance(value, str) else f"{name}={value:g}"

    labels = [
        " ".join(word(name, row[name]) for name in columns if pd.notna(row[name]))
        for _, row in jobs.iterrows()
    ]
    return pd.Series(labels, jobs.index)


def _mark(panel: Any, assessment: Assessment, onset: int | None) -> None:
    numbers = np.array([each.number for each in assessment.verdicts])
    states = np.array(assessment.states)
    for state, (colour, alpha) in _SHADES.items():
        edges = np.flatnonzero(np.diff(states == state, prepend=False, append=False))
        spans = [(numbers[first] - 0.5, end - first) for first, end in edges.reshape(-1, 2)]
        if spans:
            style = {"facecolor": colour, "alpha": alpha, "label": state}
            panel.broken_barh(spans, (0, 1), transform=panel.get_xaxis_transform(), **style)
    if onset is not None:
        panel.axvline(
            onset, color=GREY, linewidth=0.9, linestyle=":", label=f"onset label, {onset}"
        )
    panel.set_xlim(numbers[0] - 0.5, numbers[-1] + 0.5)


def _keep_the_start_visible(panel: Any, scores: Any, limit: float) -> None:
    """Late damage can dwarf the rise that mattered: go logarithmic above the limit."""
    scores = scores[np.isfinite(scores)]
    if 0 < limit < scores.max() / 8:
        panel.set_yscale("symlog", linthresh=10 ** np.ceil(np.log10(limit)), linscale=1.5)
        panel.yaxis.set_major_formatter("{x:g}")
        panel.set_ylim(min(scores.min() - 0.05 * limit, limit), 1.3 * scores.max())


def _finish(figure: Figure, panel: Any, title: str) -> None:
    figure.suptitle(_plain(title), fontsize=10.5)
    handles, labels = panel.get_legend_handles_labels()
    if labels:
        style = {"frameon": False, "fontsize": 8, "columnspacing": 1.0, "handlelength": 1.5}
        figure.legend(handles, labels, loc="outside lower center", ncols=7, **style)


def _plain(text: object) -> str:
    """Matplotlib would read what lies between dollar signs as mathematics."""
    return str(text).replace("$", r"\$")
