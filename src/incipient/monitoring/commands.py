"""`analyze`, `fit` and `score`, as the command line and Python both call them."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from incipient.bearings import Bearing
from incipient.errors import require
from incipient.monitoring import outputs
from incipient.monitoring.baseline import choose_baseline
from incipient.monitoring.learning import Overrides, learn
from incipient.monitoring.machine import Machine
from incipient.monitoring.observation import Observation, observe
from incipient.monitoring.result import Result
from incipient.monitoring.session import Session
from incipient.readers import channel_numbers, open_recording
from incipient.recording import Recording

Source = str | Path | Recording


def analyze(
    path: Source, *, out: str | Path | None = None, progress: bool = False, **options: Any
) -> Result:
    """Learn from the baseline and judge every later snapshot. The `options` are those of `fit`.

    With `out`, also write `report.html`, `scores.csv` and `summary.json` there.
    """
    _check_folder(out, path)
    machine, known, rest = _learn(path, progress, **options)
    session = Session.start(machine)
    later = _observed(rest, machine, progress)
    return _finish(session, chain(_drained(known), later), rest, out)


def fit(
    path: Source, *, out: str | Path | None = None, progress: bool = False, **options: Any
) -> Machine:
    """Learn a monitor for each channel from the baseline, and save them as the file `out`.

    `path` is a folder, a file or a `Recording`. The `options` are the command line's: `healthy`,
    `channel`, `detector`, `overrides` and `name`, and those of `open_recording`.
    """
    if out is not None:
        outputs.require_ours(Path(out), monitor=True)
    machine, _, _ = _learn(path, progress, **options)
    if out is not None:
        machine.save(out)
    return machine


def score(
    monitor: str | Path | Machine,
    path: Source,
    *,
    out: str | Path | None = None,
    rate: float | None = None,
    rpm: float | None = None,
    manifest: str | Path | None = None,
    trusted: Iterable[str] = (),
    progress: bool = False,
) -> Result:
    """Judge recordings with what `fit` returned or saved, which stays as it is."""
    _check_folder(out, path)
    machine = monitor if isinstance(monitor, Machine) else Machine.load(monitor, trusted=trusted)
    if not isinstance(path, Recording):
        path = machine.open(path, rate=rate, rpm=rpm, manifest=manifest)
    machine.check(path)
    recording = machine.without_earlier(path)
    session = Session.start(machine)
    return _finish(session, _observed(recording, machine, progress), recording, out)


def _learn(
    path: Source,
    progress: bool,
    *,
    healthy: int | str | None = None,
    channel: int | str | Iterable[int | str] = (),
    detector: str | None = None,
    overrides: Overrides = (),
    name: str | None = None,
    rate: float | None = None,
    rpm: float | None = None,
    bearing: Bearing | str | None = None,
    unit: str | None = None,
    manifest: str | Path | None = None,
    seconds: float | None = None,
) -> tuple[Machine, list[Observation], Recording]:
    """The machine, its baseline's observations, and the snapshots after them."""
    reading: dict[str, Any] = {"rate": rate, "rpm": rpm, "bearing": bearing, "unit": unit}
    reading |= {"manifest": manifest, "seconds": seconds}
    if isinstance(path, Recording):
        given = ", ".join(key for key, value in reading.items() if value is not None)
        require(not given, f"a Recording brings its own {given}")
        recording = path
    else:
        recording, name = open_recording(path, **reading), name or Path(path).resolve().name
    wanted = [channel] if isinstance(channel, int | str) else channel
    numbers = channel_numbers(recording, wanted)
    span = choose_baseline(recording, healthy)
    with _bar(span.stop - span.start, "baseline", progress) as bar:
        machine, known = learn(
            recording[span],
            name=name or "machine",
            numbers=numbers,
            detector=detector,
            overrides=overrides,
            rpm=rpm,
            given=healthy is not None,
            advance=bar.update,
        )
    return machine, known, recording[span.stop :]


def _observed(recording: Recording, machine: Machine, progress: bool) -> Iterator[Observation]:
    with _bar(len(recording), "judging", progress) as bar:
        for observation in observe(recording, machine.monitors, machine.unit):
            yield observation
            bar.update()


def _finish(
    session: Session,
    observations: Iterable[Observation],
    recording: Recording,
    out: str | Path | None,
) -> Result:
    result = Result(session, session.judge(observations), recording.skipped)
    if out is not None:
        result.write(out)
    return result


def _drained(observations: list[Observation]) -> Iterator[Observation]:
    """Let go of each in turn: a baseline's rows can be large."""
    observations.reverse()
    while observations:
        yield observations.pop()


def _check_folder(out: str | Path | None, path: Source) -> None:
    if out is not None:
        outputs.check_folder(Path(out), None if isinstance(path, Recording) else Path(path))


def _bar(total: int, what: str, progress: bool) -> tqdm:
    return tqdm(
        total=total, desc=what, unit=" snapshots", leave=False, disable=None if progress else True
    )
