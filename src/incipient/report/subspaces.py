"""The control chart of the KPCA family: T2 and SPE in each subspace, against their limits."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from incipient.detectors.kpca.tree import SPE, T2
from incipient.evaluation.points import PointResult

_SYMBOLS = {T2: "T^2", SPE: r"\mathrm{SPE}"}


def subspace_chart(result: PointResult, *, title: str = "") -> Figure:
    """A row for each subspace, from the most principal down."""
    bands = result.chart.bands
    subspaces = list(dict.fromkeys((band.order, band.number) for band in bands))
    figure = Figure(figsize=(9, 1.3 + 1.6 * len(subspaces)), layout="constrained")
    grid = figure.subplots(len(subspaces), 2, sharex=True, squeeze=False)
    panels = {
        (*subspace, kind): axes
        for subspace, row in zip(subspaces, grid, strict=True)
        for kind, axes in zip(_SYMBOLS, row, strict=True)
    }
    for column, band in enumerate(bands):
        axes = panels.pop((band.order, band.number, band.kind))
        axes.set_ylabel(f"${_SYMBOLS[band.kind]}_{{{band.order},{band.number}}}$")
        _draw(axes, result, column)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    for unused in panels.values():
        unused.set_axis_off()
        note = "A single component: one statistic"
        unused.text(0.5, 0.5, note, ha="center", color="0.45", transform=unused.transAxes)
    for axes in grid[-1]:
        axes.set_xlabel("Snapshot (a stretch of points from each)")
    _label_snapshots(grid[-1, 0], result)
    figure.suptitle(title, parse_math=False)
    return figure


def _draw(axes: Axes, result: PointResult, column: int) -> None:
    values, limits = result.chart.statistics[:, column], result.chart.limits[:, column]
    label = f"Geometric mean of {result.smoothing} points" if result.smoothing > 1 else "Statistic"
    axes.plot(values, color="#1f3b5c", linewidth=0.5, label=label)
    axes.plot(limits, color="#c0392b", linewidth=1.1, linestyle="--", label="Limit")
    if result.first_faulty is not None:
        faulty = slice(result.first_faulty, None)
        axes.axvspan(faulty.start, len(values), color="#fbeedb", zorder=0, label="From the onset")
        over = np.mean(values[faulty] > limits[faulty])
        axes.set_title(f"{over:.1%} of faulty points over the limit", loc="right", fontsize=8)
    axes.set(yscale="log", xlim=(0, len(values)))
    narrow = np.nanmax(values) < 100 * np.nanmin(values)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)


def _label_snapshots(axes: Axes, result: PointResult) -> None:
    numbers, starts = np.unique(result.snapshots, return_index=True)
    step = -(-len(numbers) // 8)
    # One tick falls on the onset.
    first = int(np.searchsorted(starts, result.first_faulty or 0)) % step
    axes.set_xticks(starts[first::step], [str(number) for number in numbers[first::step]])
