"""Keeps params.yaml in step with conf/, losing an edit of neither: `python -m` this module.

`dvc repro` reads only params.yaml, and `dvc exp run` rewrites it from conf/. What conf/ last
composed to is kept, so that a difference between the two can be traced to the one that changed.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from incipient.errors import IncipientError, require
from incipient.pipeline.settings import (
    Settings,
    composed,
    flattened,
    hydra_on,
    one_line_errors,
    require_sections,
    resolved,
    unknown_setting,
)
from incipient.storage import atomic

PARAMS = Path("params.yaml")
COMPOSED = Path(".dvc/composed.yaml")  # committed beside params.yaml
LAST_SEEN = Path("outputs/dvc/params.yaml")
SET_ASIDE = Path("outputs/dvc/params.before-experiment.yaml")
_ABSENT = object()


def read(path: Path = PARAMS, default: Settings | None = None) -> Settings:
    if default is not None and not path.exists():
        return default
    with one_line_errors():
        config = OmegaConf.load(path)
        if not isinstance(config, DictConfig):
            raise IncipientError(f"{path} must hold keys and values")
        return resolved(config)


def reconcile() -> bool:
    """Carry edits of conf/ into params.yaml. False if DVC's stages or their inputs now differ."""
    with hydra_on(Path("conf")), one_line_errors():
        source = composed()
        conf = resolved(source)
    found, base = read(default=conf), read(COMPOSED, conf)
    merged = found
    if "DVC_EXP_BASELINE_REV" not in os.environ:  # where it is set, DVC has just composed
        merged = _merged(base, found, conf)
        # A dataset, a detector and the alarm refuse an unknown key themselves.
        for key in flattened(merged).keys() - flattened(conf).keys():
            if key.partition(".")[0] not in ("dataset", "detectors", "alarm", "experiment"):
                raise unknown_setting(key, conf)
        for key in conf.keys() - merged.keys():
            raise IncipientError(f"params.yaml lacks {key!r}: delete the file to start from conf/")
        merged = _followed(resolved(source, resolve=False), read(LAST_SEEN, base), merged)
        if changed := departures(merged, found):
            print(f"params.yaml takes from conf/: {changed}", file=sys.stderr)
        if kept := departures(merged, conf):
            print(f"params.yaml departs from conf/, and is used: {kept}", file=sys.stderr)
    require_sections(merged)
    for path, settings in [(PARAMS, merged), (COMPOSED, conf), (LAST_SEEN, merged)]:
        if read(path, {}) != settings:
            with atomic(path) as draft:
                draft.write_text(OmegaConf.to_yaml(settings), encoding="utf-8")
    return _graph(found) == _graph(merged)


def set_aside(project: Path) -> None:
    """Keep a copy of a params.yaml that holds more than conf/ does, and say so."""
    found = read(project / PARAMS, {})
    if found and (edits := departures(found, read(project / COMPOSED, found))):
        with atomic(project / SET_ASIDE) as draft:
            draft.write_bytes((project / PARAMS).read_bytes())
        print(
            f"This experiment starts from conf/, without what params.yaml had: {edits}. "
            f"Pass that with -S to use it; the old file is kept as {SET_ASIDE}",
            file=sys.stderr,
        )


def departures(settings: Settings, other: Settings, most: int = 6) -> str:
    ours, theirs = flattened(settings), flattened(other)
    words = [f"{key}={value}" for key, value in ours.items() if theirs.get(key, _ABSENT) != value]
    words += [f"~{key}" for key in theirs if key not in ours]
    return " ".join(words[:most]) + (f" and {len(words) - most} more" if len(words) > most else "")


def _merged(base: Any, params: Any, conf: Any, *, path: str = "") -> Any:
    """Whichever side has changed since `base`. Settings of different classes do not mix."""
    if conf in (base, params):
        return params
    if params == base:
        return conf
    sides = (base, params, conf)
    require(
        all(
            isinstance(side, dict) and side.get("_target_") == base.get("_target_")
            for side in sides
        ),
        f"conf/ and params.yaml have both changed {path[1:]}: make them agree, or run "
        "`make params` to start again from conf/",
    )
    merged = {
        key: _merged(*(side.get(key, _ABSENT) for side in sides), path=f"{path}.{key}")
        for key in conf | params
    }
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def _followed(source: Settings, before: Settings, now: Settings) -> Settings:
    """A value that conf/ writes as `${seed}` follows an edit of `seed`, unless set apart."""
    result, present = OmegaConf.create(now), flattened(now)
    for key, expression in flattened(source).items():
        if key in present and "${" in str(expression):
            earlier = OmegaConf.create(before)
            OmegaConf.update(earlier, key, expression)
            if OmegaConf.select(earlier, key, throw_on_resolution_failure=False) == present[key]:
                OmegaConf.update(result, key, expression)
    with one_line_errors():
        return resolved(result)


def _graph(settings: Settings) -> tuple[Any, ...]:
    return set(settings.get("detectors") or ()), settings.get("recordings")


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except (IncipientError, OSError) as error:
        sys.exit(f"incipient: {error}")


if __name__ == "__main__":
    with exit_on_error():
        reconcile()
