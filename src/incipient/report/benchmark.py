"""The benchmark's figures."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from incipient.report.figures import COLOURS, GREEN, GREY, RED, new_figure


def detection_curves(planted: pd.DataFrame, levels: range) -> Figure:
    """The share of defects warned of at each level; a panel for each rule."""
    rules = planted.rule.unique()
    figure, panels = new_figure(1, len(rules), height=4.4, width=10, sharey=True)
    lines = [(colour, dashes) for dashes in ("-", "--", ":") for colour in COLOURS]
    styles = dict(zip(planted.detector.unique(), cycle(lines), strict=False))
    drawn = {}
    for panel, rule in zip(panels, rules, strict=True):
        for detector, rows in planted[planted.rule == rule].groupby("detector", sort=False):
            heard = [100 * (rows.sensitivity <= level).mean() for level in levels]
            colour, dashes = styles[detector]
            width = 2.6 if detector == planted.detector.iloc[0] else 1.2
            (drawn[detector],) = panel.plot(levels, heard, dashes, color=colour, linewidth=width)
        panel.set(title=rule, xlabel="Defect over background (dB)", ylim=(-2, 102))
    panels[0].set_ylabel("Planted defects warned of (%)")
    figure.legend(drawn.values(), drawn, loc="outside lower center", ncols=6, frameon=False)
    return figure


def timelines(real: pd.DataFrame) -> Figure:
    """Each run's warnings. A right first warning falls in the green span."""
    runs, rows = real.run.unique(), (real.detector + ", " + real.rule).unique().tolist()
    columns = min(3, len(runs))
    down = -(-len(runs) // columns)
    height = down * (0.9 + 0.13 * len(rows))
    figure, panels = new_figure(down, columns, height=height, width=12, sharey=True)
    for panel, run in zip(panels, runs, strict=False):
        found = real[real.run == run]
        length, quiet, due = found[["length", "quiet_until", "warn_by"]].astype(float).iloc[0]
        if pd.notna(quiet):
            panel.axvspan(quiet, due if pd.notna(due) else length, color=GREEN, alpha=0.3)
        for each in found.itertuples():
            place = rows.index(f"{each.detector}, {each.rule}") - 0.35, 0.7
            spans = [(first, last - first + 1) for first, last in each.warnings]
            colours = [RED if first <= quiet else GREY for first, _ in spans]
            panel.broken_barh(spans, place, color=colours, linewidth=0.5)
        panel.set(xlim=(0, length), ylim=(len(rows) - 0.5, -0.5))
        panel.set_title(run, fontsize=9)
        panel.set_yticks(range(len(rows)), rows, fontsize=7)
        panel.grid(visible=False)
    for spare in panels[len(runs) :]:
        spare.remove()
    figure.supxlabel("Snapshot. Red: a false warning. Grey: any other. Green: when it is due.")
    return figure
