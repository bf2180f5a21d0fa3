"""One channel in its baseline, when the warning was raised, and at its latest."""

import numpy as np

from incipient.assessment import BASELINE, WARNING
from incipient.bearings import CAGE, PARTS
from incipient.report.charts import (
    COLOURS,
    FAINT,
    INK,
    Chart,
    Json,
    axis,
    label,
    line,
    numbers,
    panels,
    suffix,
)
from incipient.report.evidence import Excerpt, envelope_spectrum, spectrum
from incipient.report.history import History, Reference
from incipient.report.wording import Summary

_LINE_COLOURS = dict(zip(PARTS, ("#b4530a", "#2563b8", "#7c4dbe", "#1a8a6a"), strict=True))
_HARMONICS, _MAX_POINTS = 3, 1500
_USUAL_BAND = (0.1, 0.45)  # of the sample rate: above the shaft's tones, where housings ring
_TURNS, _SECONDS = 4, 0.1  # of waveform, with and without a known speed


class ThenAndNow:
    def __init__(
        self, history: History, reference: Reference, channel: Summary, summary: Summary
    ) -> None:
        self.then, self.summary, self.rate = reference.excerpts, summary, summary["rate"]
        self.diagnosis = (channel["episodes"] and channel["episodes"][-1]["diagnosis"]) or {}
        moments = [
            ("Warning raised", history.raised, COLOURS[WARNING]),
            ("Latest", history.latest, INK),
        ]
        self.moments = [each for each in moments if each[1]] or [("Baseline", self.then, INK)]

    def envelopes(self) -> Chart:
        band = self.diagnosis.get("band") or [share * self.rate for share in _USUAL_BAND]
        data: list[Json] = []
        layout: Json = {"height": 70 + 170 * len(self.moments), "shapes": [], "annotations": []}
        layout["xaxis"] = axis(
            "Repetition rate", "Hz", showgrid=False, anchor=f"y{suffix(len(self.moments) - 1)}"
        )
        top = min(self._highest_rate(), self.rate / 2)
        for panel, domain in enumerate(reversed(panels(len(self.moments), 0.12))):
            (name, excerpts, colour), y = self.moments[panel], suffix(panel)
            for shown, title, shade in ((self.then, "baseline", FAINT), (excerpts, name, colour)):
                frequencies, amplitudes = envelope_spectrum(shown, self.rate, (band[0], band[1]))
                kept = _peaks(amplitudes[: max(3, int(np.searchsorted(frequencies, top)))])[2:]
                trace = line(numbers(frequencies[kept], 5), amplitudes[kept], title.lower(), shade)
                data.append(trace | {"yaxis": f"y{y}", "showlegend": False})
            unit = self.summary["unit"]
            layout[f"yaxis{y}"] = axis(
                "Amplitude", unit, domain=domain, rangemode="tozero", nticks=4
            )
            layout["annotations"].append(_title(name, excerpts, colour, 0, domain[1]))
            data += self._fault_lines(excerpts[-1].rpm, panel, top)
            hidden = {"overlaying": f"y{y}", "range": [0, 1], "visible": False, "fixedrange": True}
            layout[f"yaxis{panel + 5}"] = hidden
        layout["legend"] = {"x": 1, "xanchor": "right"}
        caption = "How often the {:,.0f} to {:,.0f} Hz band is struck; grey is the baseline. "
        caption += (
            "A damaged part adds peaks on its own lines (1, 2 and 3 times its fault rate)."
            if self._orders
            else "With --rpm and --bearing, each part's fault lines are marked."
        )
        return Chart("Envelope spectrum, then and now", caption.format(*band), data, layout)

    def spectra(self) -> Chart:
        data = []
        for name, excerpts, colour in self._with_baseline():
            frequencies, amplitudes = spectrum(excerpts, self.rate)
            kept = _peaks(amplitudes, 2)[1:]
            data.append(
                line(numbers(frequencies[kept], 5), amplitudes[kept], name.lower(), colour, 1)
            )
        layout = {
            "height": 230,
            "showlegend": True,
            "xaxis": axis("Frequency", "Hz", showgrid=False, rangemode="tozero"),
            "yaxis": axis("Amplitude", self.summary["unit"], type="log", dtick=1),
        }
        return Chart("Spectrum, then and now", "", data, layout)

    def waveforms(self) -> Chart:
        moments = self._with_baseline()
        rpm = self.summary["rpm"]
        count = max(64, round(self.rate * (_TURNS * 60 / rpm if rpm else _SECONDS)))
        data = []
        layout: Json = {"height": 220, "showlegend": False, "annotations": []}
        layout["yaxis"] = axis("Amplitude", self.summary["unit"], nticks=5)
        for panel, domain in enumerate(panels(len(moments), 0.025)):
            (name, excerpts, colour), x = moments[panel], suffix(panel)
            samples = excerpts[-1].samples[:count]
            kept = np.union1d(_peaks(samples, 2), _peaks(-samples, 2))
            times = numbers(1000 * kept / self.rate, 5)
            data.append(line(times, samples[kept], name.lower(), colour, 0.7, xaxis=f"x{x}"))
            layout[f"xaxis{x}"] = axis(
                "Time", "ms", domain=domain, showgrid=False, rangemode="tozero"
            )
            layout["annotations"].append(_title(name, excerpts[-1:], colour, domain[0], 1))
        caption = (
            "On one scale. Early damage can be plain in the envelope and still invisible here."
        )
        return Chart("Waveform, then and now", caption, data, layout)

    def _with_baseline(self) -> list[tuple[str, list[Excerpt], str]]:
        later = [each for each in self.moments if each[1] is not self.then]
        return [("Baseline", self.then, COLOURS[BASELINE]), *later]

    @property
    def _orders(self) -> dict[str, float]:
        return (self.summary["rpm"] and self.summary["fault_orders"]) or {}

    def _highest_rate(self) -> float:
        found, shaft = self.diagnosis.get("frequency") or 0, (self.summary["rpm"] or 0) / 60
        fastest = max(self._orders.values()) * shaft if self._orders else 10 * shaft or 300
        return float((_HARMONICS + 0.2) * max(found, fastest))

    def _fault_lines(self, rpm: float | None, panel: int, top: float) -> list[Json]:
        """Each part's lines are one trace, so that the legend names and hides them."""
        rates = {part: order * (rpm or 0) / 60 for part, order in self._orders.items()}
        if self.diagnosis.get("frequency") and not self.diagnosis["part"]:
            rates["found"] = self.diagnosis["frequency"]
        traces = []
        for part, rate in rates.items():
            multiples = [k * rate for k in range(1, (1 if part == CAGE else _HARMONICS) + 1)]
            x = [each for at in multiples if at < top for each in (at, at, np.nan)]
            named = part in (self.diagnosis.get("part"), "found")
            colour = _LINE_COLOURS.get(part, COLOURS[WARNING])
            trace = line(numbers(x, 5), [0, 1, 0] * (len(x) // 3), f"{part} {rate:.1f} Hz", colour)
            trace["line"] |= {"width": 7} if named else {"width": 1, "dash": "dot"}
            trace |= {"yaxis": f"y{panel + 5}", "opacity": 0.22 if named else 0.7}
            traces.append(trace | {"legendgroup": part, "showlegend": not panel})
        return traces


def _title(name: str, excerpts: list[Excerpt], colour: str, x: float, y: float) -> Json:
    first, last = excerpts[0].number, excerpts[-1].number
    which = f"snapshot {last}" if first == last else f"snapshots {first} to {last}"
    return label(f"<b>{name}</b>, {which}", x, y, colour, xref="paper", xanchor="left")


def _peaks(values: np.ndarray, share: int = 1) -> np.ndarray:
    """The index of each stretch's largest value: thinning that loses no peak."""
    stride = -(-len(values) * share // _MAX_POINTS)
    padded = np.pad(values, (0, -len(values) % stride), constant_values=-np.inf)
    return np.arange(0, len(values), stride) + padded.reshape(-1, stride).argmax(axis=1)
