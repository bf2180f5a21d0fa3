"""What the report's charts share. They are plain Plotly JSON: its Python objects cost seconds."""

from dataclasses import dataclass
from html import escape
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from incipient.assessment import BASELINE, HEALTHY, STOPPED, UNREADABLE, WARNING, WATCH

Json = dict[str, Any]

INK, FAINT = "#1f2933", "#9aa5b1"
COLOURS = {
    BASELINE: "#7b8794",
    HEALTHY: "#1a8a6a",
    WATCH: "#d98e04",
    WARNING: "#c62f2f",
    STOPPED: "#52606d",
    UNREADABLE: "#7c4dbe",
}


@dataclass(frozen=True)
class Chart:
    """Charts `over_time` zoom together."""

    title: str
    caption: str
    data: list[Json]
    layout: Json
    over_time: bool = False


def numbers(values: ArrayLike, digits: int = 4) -> list[float | None]:
    """Short in JSON, and a gap in the line where there is no value."""
    listed = np.asarray(values, np.float64).tolist()
    return [float(f"{each:.{digits}g}") if isfinite(each) else None for each in listed]


def line(x: object, y: ArrayLike, name: str, colour: str, width: float = 1.2, **more: Any) -> Json:
    style = {"color": colour, "width": width}
    return {"x": x, "y": numbers(y), "name": name, "mode": "lines", "line": style, **more}


def axis(title: str = "", unit: str | None = None, **more: Any) -> Json:
    """Plotly reads markup in its labels, so the user's unit is escaped."""
    text = f"{title} ({escape(unit, quote=False)})" if unit else title
    return {"title": {"text": text}, **more}


def label(text: str, x: object, y: float, colour: str = INK, **more: Any) -> Json:
    font = {"color": colour, "size": 12}
    place = {"x": x, "y": y, "yref": "paper", "yanchor": "bottom"}
    return {"text": text, "font": font, "showarrow": False, **place, **more}


def panels(count: int, gap: float) -> list[list[float]]:
    """The shares of a chart that `count` panels take."""
    size = (1 - gap * (count - 1)) / count
    return [[i * (size + gap), min(1.0, i * (size + gap) + size)] for i in range(count)]


def suffix(panel: int) -> str:
    """Plotly's axes are x, x2, x3 and so on."""
    return str(panel + 1) if panel else ""
