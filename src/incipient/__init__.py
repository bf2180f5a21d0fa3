"""Early warning of rolling-bearing damage, learned from healthy vibration alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Each name loads on first use, so that importing the package costs nothing.
_HOMES = {
    "Bearing": "bearings",
    "IncipientError": "errors",
    "Monitor": "monitor",
    "Recording": "recording",
    "analyze": "monitoring.commands",
    "build_monitor": "config",
    "fit": "monitoring.commands",
    "open_recording": "readers",
    "score": "monitoring.commands",
    "watch": "monitoring.watcher",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from incipient.bearings import Bearing as Bearing
    from incipient.config import build_monitor as build_monitor
    from incipient.errors import IncipientError as IncipientError
    from incipient.monitor import Monitor as Monitor
    from incipient.monitoring.commands import analyze as analyze
    from incipient.monitoring.commands import fit as fit
    from incipient.monitoring.commands import score as score
    from incipient.monitoring.watcher import watch as watch
    from incipient.readers import open_recording as open_recording
    from incipient.recording import Recording as Recording


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
