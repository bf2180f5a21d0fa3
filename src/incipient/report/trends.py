"""One channel over time: its score, its spectrum and its overall levels."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incipient.assessment import BASELINE, STOPPED, UNREADABLE, WARNING
from incipient.report.charts import COLOURS, INK, Chart, Json, axis, label, line, numbers, panels
from incipient.report.charts import suffix as axis_suffix
from incipient.report.evidence import BANDS, VELOCITY_BAND
from incipient.report.history import BY_SEVERITY, COLUMNS, History, Reference
from incipient.report.wording import Summary

_SHADED_EPISODES = 50
_CHANGE_DB = 20
_CHANGE_COLOURS = [[0, "#3b75af"], [0.48, "#f7f7f5"], [0.52, "#f7f7f5"], [0.75, "#f0a04b"]]
_CHANGE_COLOURS += [[0.9, "#c62f2f"], [1, "#6e1423"]]


class Trends:
    """Against time where every snapshot has one and they rise, else against the snapshot number."""

    def __init__(
        self,
        history: History,
        reference: Reference,
        channel: Summary,
        summary: Summary,
        time_of: Callable[[int], str | None],
    ) -> None:
        self.history, self.reference = history, reference
        self.channel, self.summary, self.time_of = channel, summary, time_of
        self.column = dict(zip(COLUMNS, history.points.T, strict=False))
        self.numbers = self.column["number"].astype(int).tolist()
        times = [time_of(number) or "" for number in self.numbers]
        self.dated = all(a < b for a, b in pairwise(["", *times]))
        self.x = [self._x(number) for number in self.numbers]

    def score(self) -> Chart:
        scores, limits = self.column["score"], self.column["limit"]
        squeeze, ticks = _score_scale(scores, limits)
        data = [
            line(self.x, squeeze(scores), "score", "#cbd2d9", showlegend=False, hoverinfo="skip"),
            *self._state_markers(squeeze(scores)),
            line(self.x, squeeze(limits), "limit", INK, hoverinfo="skip", connectgaps=True),
        ]
        data[-1]["line"]["dash"] = "dash"
        layout = {
            "height": 300,
            "xaxis": self._time_axis(),
            "yaxis": axis("Score", **ticks),
            "yaxis2": {"overlaying": "y", "range": [0, 1], "visible": False, "fixedrange": True},
            "shapes": self._shading(),
            "annotations": self._onset_label(),
        }
        caption = f"The {self.summary['detector']} detector's score: higher is worse."
        if self.history.stride > 1:
            caption += f" Each point is the worst of {self.history.stride} snapshots in a row."
        return Chart("Trend", caption, data, layout, over_time=True)

    def spectrum(self) -> Chart:
        change = self.history.points[:, len(COLUMNS) :].T - self.reference.spectrum[:, None]
        whole = np.where(
            np.isnan(change), np.array(None), np.nan_to_num(change).round().astype(int)
        )
        heatmap = {
            "type": "heatmap",
            "x": self.x,
            "y": numbers((np.arange(BANDS) + 0.5) * self.summary["rate"] / 2 / BANDS),
            "z": whole.tolist(),
            "zmin": -_CHANGE_DB,
            "zmax": _CHANGE_DB,
            "colorscale": _CHANGE_COLOURS,
            "colorbar": {"title": {"text": "dB"}, "thickness": 10, "outlinewidth": 0, "xpad": 4},
            "hovertemplate": "%{y:.0f} Hz: %{z:+d} dB<extra></extra>",
        }
        layout = {"height": 250, "xaxis": self._time_axis(), "yaxis": axis("Frequency", "Hz")}
        layout["margin"] = {"t": 8}
        caption = "Change from the baseline. Early damage brightens a band where the housing rings."
        return Chart("Spectrum over time", caption, [heatmap], layout, over_time=True)

    def levels(self) -> Chart:
        shown = [("rms", "RMS", self.summary["unit"]), ("kurtosis", "Kurtosis", None)]
        caption = "Dotted: the baseline's median. Kurtosis is 3 for noise, and more with impacts. "
        if np.isfinite(self.reference.velocity):
            shown.append(("velocity", "Velocity", "mm/s"))
            caption += "Velocity is the RMS from {:.0f} to {:,.0f} Hz.".format(*VELOCITY_BAND)
        else:
            caption += "Velocity needs a unit such as g or m/s2 (--unit)."
        data = []
        layout: Json = {"height": 50 + 100 * len(shown), "showlegend": False, "margin": {"t": 8}}
        layout["xaxis"] = self._time_axis(anchor=f"y{axis_suffix(len(shown) - 1)}")
        layout["shapes"] = self._shading()
        for panel, domain in enumerate(reversed(panels(len(shown), 0.08))):
            (key, title, unit), y = shown[panel], axis_suffix(panel)
            usual = [getattr(self.reference, key)] * 2
            top = 1.15 * float(np.nanmax([*self.column[key], 1.3 * usual[0]]))
            data += [
                line(self.x, self.column[key], title, INK, 1, yaxis=f"y{y}"),
                line([self.x[0], self.x[-1]], usual, "baseline", COLOURS[BASELINE], yaxis=f"y{y}"),
            ]
            data[-1]["line"]["dash"] = "dot"
            layout[f"yaxis{y}"] = axis(title, unit, domain=domain, range=[0, top], nticks=4)
        return Chart("Overall levels", caption, data, layout, over_time=True)

    def _x(self, number: int) -> object:
        return self.time_of(number) if self.dated else number

    def _time_axis(self, **more: Any) -> Json:
        span: Json = {"range": [self.x[0], self.x[-1]]} if len(self.x) > 1 else {}
        return axis("" if self.dated else "Snapshot", showgrid=False, **span, **more)

    def _state_markers(self, heights: NDArray[Any]) -> list[Json]:
        """Snapshots without a score sit on the floor of the chart."""
        traces = []
        for severity in np.unique(self.column["severity"]).astype(int).tolist():
            state, chosen = BY_SEVERITY[severity], self.column["severity"] == severity
            absent, indices = state in (STOPPED, UNREADABLE), np.flatnonzero(chosen).tolist()
            look = {"size": 8, "symbol": "x"} if absent else {"size": 4 if len(self.x) > 99 else 6}
            trace = {
                "name": state,
                "mode": "markers",
                "x": [self.x[index] for index in indices],
                "y": [0.04] * len(indices) if absent else numbers(heights[chosen]),
                "yaxis": "y2" if absent else "y",
                "cliponaxis": False,
                "marker": {"color": COLOURS[state], **look},
                "text": [self._hover(index, absent) for index in indices],
                "hoverinfo": "x+text+name" if self.dated else "text+name",
            }
            traces.append(trace)
        return traces

    def _hover(self, index: int, absent: bool) -> str:
        score = "" if absent else f": {self.column['score'][index]:.4g}"
        return f"snapshot {self.numbers[index]}{score}"

    def _shading(self) -> list[Json]:
        known = self.column["number"][self.column["severity"] == BY_SEVERITY.index(BASELINE)]
        spans = [(BASELINE, int(known[0]), int(known[-1]))] if len(known) else []
        episodes = self.channel["episodes"][-_SHADED_EPISODES:]
        spans += [(WARNING, each["onset"], each["last"]) for each in episodes]
        band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
        band |= {"opacity": 0.07, "line": {"width": 0}}
        return [
            {**band, "x0": self._x(first), "x1": self._x(last), "fillcolor": COLOURS[state]}
            for state, first, last in spans
        ]

    def _onset_label(self) -> list[Json]:
        labels = []
        for episode in self.channel["episodes"][-1:]:
            late = episode["onset"] > np.quantile(self.numbers, 0.75)
            text = f"onset {episode['onset']}, raised {episode['first_warning']}"
            anchors = {"xanchor": "right" if late else "left", "yanchor": "top"}
            labels.append(label(text, self._x(episode["onset"]), 1, COLOURS[WARNING], **anchors))
        return labels


def _score_scale(
    scores: NDArray[Any], limits: NDArray[Any]
) -> tuple[Callable[[NDArray[Any]], NDArray[Any]], Json]:
    """Linear, unless scores dwarf the limit: then logarithmic above it, and still showing zero."""
    known = np.isfinite(scores) & np.isfinite(limits)
    if not known.any() or not 0 < 10 * np.median(limits[known]) < scores[known].max():
        return lambda values: values, {}
    knee = np.median(limits[known]) / 3
    decades = np.arange(np.ceil(np.log10(knee)), np.log10(scores[known].max()) + 1)
    ticks = np.r_[0, 10.0 ** decades[:: -(-len(decades) // 7)]]
    marks = {"tickvals": numbers(np.arcsinh(ticks / knee)), "ticktext": [f"{t:,g}" for t in ticks]}
    return lambda values: np.arcsinh(values / knee), marks
