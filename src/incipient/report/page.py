"""`report.html`: one file that needs no network."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from incipient.report import wording
from incipient.report.charts import COLOURS, Chart
from incipient.report.history import BY_SEVERITY, History, Reference
from incipient.report.then_and_now import ThenAndNow
from incipient.report.trends import Trends
from incipient.report.wording import Summary


def render(
    summary: Summary,
    histories: Sequence[History],
    references: Sequence[Reference | None],
    time_of: Callable[[int], str | None],
) -> Iterator[bytes]:
    """The page in pieces. Only one channel's charts are in memory at a time."""
    chief = summary["strongest"] and summary["strongest"]["channel"]
    worst_first = sorted(
        zip(histories, references, summary["channels"], strict=True),
        key=lambda each: (-BY_SEVERITY.index(each[2]["state"]), each[2]["channel"] != chief),
    )
    pieces = _template().generate(
        summary=summary,
        sections=[(each[2], _charts(*each, summary, time_of)) for each in worst_first],
    )
    return (piece.encode(errors="backslashreplace") for piece in pieces)


def _charts(
    history: History,
    reference: Reference | None,
    channel: Summary,
    summary: Summary,
    time_of: Callable[[int], str | None],
) -> Iterator[Chart]:
    if reference and history.figures:
        trends = Trends(history, reference, channel, summary, time_of)
        moments = ThenAndNow(history, reference, channel, summary)
        yield from (trends.score(), moments.envelopes(), trends.spectrum())
        yield from (trends.levels(), moments.spectra(), moments.waveforms())


def _figure(chart: Chart) -> Markup:
    """JSON that cannot end the script element that holds it."""
    figure = json.dumps({"data": chart.data, "layout": chart.layout}, separators=(",", ":"))
    return Markup(figure.replace("<", "\\u003c"))


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("assets")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    spec = find_spec("plotly")
    assert spec and spec.origin
    plotly = Path(spec.origin).with_name("package_data") / "plotly.min.js"
    environment.globals.update(
        wording=wording,
        colours=COLOURS,
        figure=_figure,
        version=version("incipient"),
        plotly=Markup(plotly.read_text(encoding="utf-8")),
    )
    return environment.get_template("report.html")
