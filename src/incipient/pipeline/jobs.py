"""From a command line's overrides to jobs: one detector on one run each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Self

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import OverrideParseException

from incipient.errors import IncipientError, require
from incipient.pipeline.settings import Settings, composed, flattened, require_sections, resolved


@dataclass(frozen=True)
class Job:
    """`config` is resolved and holds this detector alone; `swept` is what sets the job apart."""

    config: Settings
    detector: str
    swept: Settings = field(default_factory=dict)
    overrides: tuple[str, ...] = ()
    number: int = 0  # its place in a sweep
    run: str = ""  # the name of the dataset's run, once that has been opened

    @classmethod
    def of(cls, config: Settings, detector: str, **details: Any) -> Self:
        require(detector in config["detectors"], f"{detector} is not among the chosen detectors")
        alone = config | {"detectors": {detector: config["detectors"][detector]}}
        return cls(alone, detector, **details)

    @property
    def name(self) -> str:
        words = (
            str(value) if key in ("detector", "variant") else f"{key}={value}"
            for key, value in self.swept.items()
        )
        return " ".join(words) or self.detector


@dataclass(frozen=True)
class Outcome:
    """What a job returned, or the line that says why it failed."""

    job: Job
    result: Any = None
    error: str | None = None


def quoted(text: object) -> str:
    """A value that Hydra's override grammar takes as it is."""
    return "'" + str(text).replace("'", "\\'") + "'"


def parse(overrides: Iterable[str]) -> list[Override]:
    """Text that the grammar refuses, such as a path in non-Latin letters, is taken as it is."""
    parser, parsed = OverridesParser.create(), []
    for override in overrides:
        key, equals, text = override.partition("=")
        require(
            key and (equals or key.startswith("~")), f"{override!r} is not of the form key=value"
        )
        try:
            parsed += parser.parse_overrides([override])
        except OverrideParseException:
            parsed += parser.parse_overrides([f"{key}={quoted(text)}"])
    return parsed


def plan(given: Sequence[Override], experiment: Mapping[str, Any]) -> list[Job]:
    """A job for each detector in each combination of the swept values.

    A given key replaces the experiment's. The experiment's others come last, so that an override
    meant for all jobs does not undo what sets one apart.
    """
    own = parse(f"{key}={values}" for key, values in experiment.items())
    axes = {each.key_or_group: each for each in given}
    axes |= {each.key_or_group: each for each in own if each.key_or_group not in axes}
    combinations = [
        dict(zip(axes, lines, strict=True)) for lines in product(*map(_lines, axes.values()))
    ]
    combinations = [_for_chosen_detectors(each) for each in combinations]
    # An experiment that compares detectors may be narrowed to some of them.
    for key in (
        each.key_or_group for each in (given if "detector" in experiment else axes.values())
    ):
        used = any(key in each for each in combinations)
        require(used, f"{key} is a setting of a detector that is not chosen with `detector=`")

    # The experiment's own keys lead, since the first is the one that the sweep plots against.
    order = dict.fromkeys([*(each.key_or_group for each in own), *axes])
    swept = sorted(
        (key for key in order if len(_lines(axes[key])) > 1 and key != "detector"),
        key=lambda key: key == "seed",
    )
    jobs = []
    for lines in {tuple(each.values()): each for each in combinations}.values():
        config = resolved(composed(list(lines.values())))
        require_sections(config)
        differs = dict(_short(lines[key]) for key in swept if key in lines)
        # A launcher adds Hydra's own overrides itself.
        task = tuple(line for key, line in lines.items() if not key.startswith("hydra"))
        jobs += [
            Job.of(config, name, swept=differs, overrides=task) for name in config["detectors"]
        ]
    jobs = [replace(job, number=number) for number, job in enumerate(jobs)]
    if len({job.detector for job in jobs}) == 1:
        return jobs
    return [replace(job, swept={"detector": job.detector, **job.swept}) for job in jobs]


def _lines(override: Override) -> list[str]:
    """One override for each value."""
    if not override.is_sweep_override():
        return [str(override.input_line)]
    if not override.is_discrete_sweep():
        raise IncipientError(f"{override.input_line}: sweep a list of values or a range()")
    lines = [f"{override.get_key_element()}={each}" for each in override.sweep_string_iterator()]
    require(lines, f"{override.input_line} has no values")
    return lines


def _for_chosen_detectors(lines: dict[str, str]) -> dict[str, str]:
    """Without the settings of detectors that only the sweep's other jobs have."""
    if "detector" not in lines:
        return lines
    chosen = parse([lines["detector"]])[0].value()
    names = chosen if isinstance(chosen, list) else [chosen]
    return {
        key: line
        for key, line in lines.items()
        if not key.startswith("detectors.") or key.split(".")[1] in names
    }


def _short(line: str) -> tuple[str, Any]:
    """The key without its detector, and the value. Several settings at once are a `variant`."""
    (override,) = parse([line])
    key, value = override.key_or_group, override.value()
    if key.startswith("detectors."):
        key = ".".join(key.split(".")[2:]) or "variant"
    if isinstance(value, dict):
        return key, ", ".join(f"{k}={v}" for k, v in flattened(value).items()) or "default"
    return key, value if type(value) in (int, float) else line.partition("=")[2].strip("'\"")
