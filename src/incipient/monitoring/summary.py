"""A session's findings as plain data: `summary.json`, and the source of the text and the report."""

from collections.abc import Sequence
from dataclasses import asdict
from math import isfinite
from typing import Any

import numpy as np

from incipient.assessment import BASELINE, WARNING, Episode
from incipient.monitoring.session import Session
from incipient.report.history import BY_SEVERITY
from incipient.report.wording import Summary

GENERATOR = "incipient"


def summarise(session: Session, skipped: Sequence[str], notes: Sequence[str] = ()) -> Summary:
    """The session must have judged at least one snapshot."""
    machine, conditions = session.machine, session.machine.conditions
    channels = [_channel(session, index) for index in range(len(machine.channels))]
    if session.without_speed and conditions.nominal_rpm:
        assumed = f"are taken to be at the baseline's {conditions.nominal_rpm:g} rpm"
        notes = [*notes, f"{session.without_speed} snapshots have no speed, and {assumed}."]
    summary = {
        "generator": GENERATOR,
        "machine": machine.name,
        "state": max((each["state"] for each in channels), key=BY_SEVERITY.index),
        "strongest": _strongest(session, channels),
        "channels": channels,
        "notes": list(notes),
        "first": _place(session, min(session.places)),
        "last": _place(session, max(session.places)),
        "baseline": machine.baseline.describe(
            present=any(each["counts"][BASELINE] for each in channels)
        ),
        "skipped": list(skipped),
        "rate": conditions.rate,
        "length": conditions.length,
        "rpm": conditions.nominal_rpm,
        "unit": machine.unit,
        "fault_orders": conditions.bearing.orders if conditions.bearing else None,
        "detector": machine.detector,
        "settings": machine.settings,
    }
    return dict(plain(summary))


def plain(value: Any) -> Any:
    """As strict JSON has it: lists, Python's own numbers, and null for NaN."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float | np.floating):
        return float(f"{value:.7g}") if isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value


def _channel(session: Session, index: int) -> Summary:
    channel, history = session.machine.channels[index], session.histories[index]
    assessment, running = history.assessment, history.landmarks.get("running")
    latest = None
    if running and history.figures and channel.reference:
        latest = {
            **_place(session, running.number),
            "score": running.score,
            "limit": running.limit,
            "diagnosis": asdict(running.diagnosis) if running.diagnosis else None,
            **_levels(history.figures),
        }
    return {
        "channel": channel.monitor.channel,
        "name": channel.name,
        "state": assessment.state,
        "first_warning": assessment.first_warning,
        "onset": assessment.onset,
        "fault": assessment.fault,
        "episodes": [_episode(session, episode) for episode in assessment.episodes],
        "notes": channel.notes,
        "last_state": history.landmarks["latest"].state,
        "last_running": latest,
        "baseline": _levels(channel.reference) if channel.reference else None,
        "counts": history.counts,
        "unreadable": [
            {**_place(session, each.number), "problem": each.problem} for each in history.unreadable
        ],
        "clipped_count": history.clipped_count,
        "clipped": history.clipped,
    }


def _episode(session: Session, episode: Episode) -> Summary:
    marks = {"onset": episode.onset, "first_warning": episode.first_warning, "last": episode.last}
    return {
        **marks,
        "fault": episode.fault,
        "diagnosis": asdict(episode.diagnosis) if episode.diagnosis else None,
        "places": {name: _place(session, number) for name, number in marks.items()},
    }


def _strongest(session: Session, channels: Sequence[Summary]) -> Summary | None:
    """Damage shows on neighbouring sensors too, but later and weaker."""
    warning = [index for index, each in enumerate(channels) if each["state"] == WARNING]
    if len(warning) < 2 or not any(session.leads):
        return None
    strongest = max(warning, key=lambda index: session.leads[index])
    onsets = {index: channels[index]["episodes"][-1]["onset"] for index in warning}
    earliest = min(warning, key=lambda index: (onsets[index], index != strongest))
    return {
        "channel": channels[strongest]["channel"],
        "share": session.leads[strongest] / sum(session.leads),
        "earliest": channels[earliest]["channel"],
    }


def _place(session: Session, number: int) -> Summary:
    file, time = session.places[number]
    return {"snapshot": number, "file": file, "time": time}


def _levels(figures: Any) -> Summary:
    return {"rms": figures.rms, "kurtosis": figures.kurtosis, "velocity_rms": figures.velocity}
