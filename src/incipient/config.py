"""From a detector's name and overrides to a `Monitor`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_dir
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from incipient.alarm import CUSUM, Alarm
from incipient.errors import IncipientError, require
from incipient.monitor import Monitor

DEFAULT_DETECTOR = "fault_lines"

# A checkout keeps conf/ at its top, and a wheel inside the package.
_PACKAGE = Path(__file__).resolve().parent
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"


def detector_names() -> list[str]:
    return sorted(path.stem for path in (CONF / "detector").glob("[!_]*.yaml"))


def build_monitor(
    detector: str = DEFAULT_DETECTOR, overrides: Iterable[str] | Mapping[str, Any] = ()
) -> Monitor:
    """An unfitted monitor. Overrides are `key=value` strings or a mapping.

    A key is the pipeline's (`detectors.didad.balance_ratio`, `alarm.persistence`, `seed`) or the
    detector's own (`balance_ratio`).
    """
    return monitor_from(settings_for(detector, overrides), detector)


def settings_for(detector: str, overrides: Iterable[str] | Mapping[str, Any] = ()) -> DictConfig:
    """The part of the pipeline's config that shapes one monitor."""
    names = detector_names()
    require(detector in names, f"unknown detector {detector!r}: choose from {', '.join(names)}")
    with initialize_config_dir(str(CONF), version_base="1.3"):
        config = compose("monitor", [f"+detector={detector}"])
    own_alarm = config.detectors[detector].get("alarm", {})
    for key, value in _pairs(overrides):
        require(key not in ("alarm", "trainer", "detectors"), f"{key} is a group: set {key}.KEY")
        # A detector's own alarm settings outrank the shared ones, so an override goes there.
        own = key.partition(".")[0] not in config or key.removeprefix("alarm.") in own_alarm
        try:
            path = f"detectors.{detector}.{key.lstrip('+')}" if own else key
            OmegaConf.update(config, path, value, merge=False, force_add=key.startswith("+"))
        except OmegaConfBaseException as error:
            known = ", ".join(
                str(name) for name in config.detectors[detector] if name != "_target_"
            )
            raise IncipientError(f"unknown setting {key!r}: {detector} has {known}") from error
    return config


def monitor_from(config: Mapping[Any, Any], detector: str) -> Monitor:
    """Build `config.detectors[detector]`, whose own `alarm` keys outrank `config.alarm`."""
    settings = dict(_resolved(config["detectors"][detector]))
    transform = build(settings.pop("transform"))
    alarm = {"_target_": Alarm, **config["alarm"], **settings.pop("alarm", {})}
    estimator = build(settings)
    require(
        alarm.get("rule") != CUSUM or hasattr(estimator, "evidence"),
        f"alarm.rule=cusum accumulates a detector's evidence, and {detector} gives none",
    )
    if hasattr(estimator, "check_settings"):
        try:
            estimator.check_settings()
        except TypeError as error:
            raise IncipientError(f"a setting of {detector} has the wrong type: {error}") from error
    return Monitor(transform, estimator, build(alarm))


def build(settings: Mapping[Any, Any]) -> Any:
    """Instantiate a `_target_`, with one clear line where that fails."""
    try:
        return instantiate(settings, _convert_="all")
    except InstantiationException as error:
        cause = error.__cause__ or error
        if isinstance(cause, IncipientError):
            raise cause from None
        reason = str(cause).splitlines()[0]
        raise IncipientError(f"cannot build {settings['_target_']}: {reason}") from error


def _resolved(settings: Any) -> Any:
    """Plain values, since a part taken out of its config can no longer look anything up."""
    return (
        OmegaConf.to_container(settings, resolve=True)
        if OmegaConf.is_config(settings)
        else settings
    )


def _pairs(overrides: Iterable[str] | Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    if isinstance(overrides, Mapping):
        yield from overrides.items()
        return
    for override in overrides:
        key, equals, text = override.partition("=")
        require(key and equals, f"{override!r} is not a setting of the form key=value")
        try:
            yield key, OmegaConf.from_dotlist([f"value={text}"]).value
        except Exception as error:  # YAML's and OmegaConf's errors share no base
            raise IncipientError(f"cannot read the value in {override!r}") from error
