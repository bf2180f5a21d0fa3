"""A summary in plain words, the same in the terminal and in the report."""

import textwrap
from collections.abc import Iterator
from datetime import datetime
from math import log10
from typing import Any

import numpy as np

from incipient.assessment import BASELINE, HEALTHY, STOPPED, UNREADABLE, WARNING, WATCH

Summary = dict[str, Any]

_ADVANCED = 2.0  # times the baseline's RMS
_WIDTH, _SKIPPED_SHOWN = 100, 5
_HEADLINES = {
    WATCH: "Changed, but not confirmed as damage",
    HEALTHY: "No sign of bearing damage",
    BASELINE: "Nothing to judge yet: every running snapshot is in the baseline",
    STOPPED: "Nothing to judge: the machine was stopped",
    UNREADABLE: "Nothing to judge: no snapshot could be read",
}
_NEXT_STEPS = {
    WATCH: "Record more often, and check whether the load, the speed or the sensor has changed.",
    HEALTHY: "Keep recording as usual.",
    BASELINE: "Add later recordings, or shorten the baseline with --healthy.",
    STOPPED: "Record while the machine runs. If it did run, check the sensor and the unit.",
    UNREADABLE: "Check the sensor, its cable and the files.",
}


def text(summary: Summary) -> str:
    """The terminal's answer."""
    lines = [f"{summary['machine']}: {headline(summary)}"]
    for sentence in (*overview(summary), span(summary), baseline(summary["baseline"])):
        lines.append(textwrap.fill(sentence, _WIDTH))
    if skipped := summary["skipped"]:
        more = len(skipped) - _SKIPPED_SHOWN
        names = "; ".join(skipped[:_SKIPPED_SHOWN]) + (f"; and {more} more" if more > 0 else "")
        lines.append(textwrap.fill(f"Passed over: {names}", _WIDTH, break_long_words=False))
    for each in summary["channels"]:
        title = channel_title(each["channel"], each["name"])
        lines += ["", f"{title}: {each['state'].upper()}"]
        lines += [row(label, words) for label, words in findings(each, summary)]
    return "\n".join(lines)


def row(label: str, words: str) -> str:
    start = f"  {label:<10}"
    return textwrap.fill(words, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))


def headline(summary: Summary) -> str:
    channels = summary["channels"]
    if summary["state"] == WARNING:
        chief = chief_channel(summary)
        episode = chief["episodes"][-1]
        impacts = episode["diagnosis"] and episode["diagnosis"]["frequency"]
        sign = "repeating impacts" if impacts else "changed vibration"
        what = f"{episode['fault']} damage" if episode["fault"] else sign
        since = clock(episode["places"]["onset"]["time"]) or f"snapshot {episode['onset']}"
        return f"Warning: {what} on channel {chief['channel']}, since {since}"
    words = _HEADLINES[summary["state"]]
    if summary["state"] == HEALTHY and any(each["episodes"] for each in channels):
        return f"{words} now, but there were earlier warnings"
    return f"{words}, but read the notes" if is_qualified(summary) else words


def is_qualified(summary: Summary) -> bool:
    """Whether "healthy" comes with a reason to doubt it."""
    doubts = (each["episodes"] or caveats(each, summary) for each in summary["channels"])
    return summary["state"] == HEALTHY and any(doubts)


def chief_channel(summary: Summary) -> Summary:
    """Of the channels in warning, the one to look at first."""
    warning = [each for each in summary["channels"] if each["state"] == WARNING]
    wanted = summary["strongest"] and summary["strongest"]["channel"]
    return next((each for each in warning if each["channel"] == wanted), warning[0])


def overview(summary: Summary) -> Iterator[str]:
    """What concerns the whole machine."""
    if strongest := summary["strongest"]:
        same = strongest["earliest"] == strongest["channel"]
        first = "there" if same else f"on channel {strongest['earliest']}"
        yield (
            "Several channels warn, and damage shows on neighbouring sensors too. The evidence is "
            f"strongest on channel {strongest['channel']} (in {strongest['share']:.0%} of the "
            f"snapshots in which several warned), and came first {first}."
        )
    yield from summary["notes"]


def span(summary: Summary) -> str:
    first, last = summary["first"], summary["last"]
    times = f", {clock(first['time'])} to {clock(last['time'])}" if first["time"] else ""
    return f"Snapshots {first['snapshot']} to {last['snapshot']}{times}."


def baseline(facts: Summary) -> str:
    first, last = facts["first"], facts["last"]
    ends = [clock(facts[f"{end}_time"]) or facts[f"{end}_file"] for end in ("first", "last")]
    which = f" ({ends[0]} to {ends[1]})" if ends[0] != ends[1] else ""
    if not facts["present"]:
        return f"Baseline: snapshots {first} to {last} of the recording that was fitted{which}."
    chosen = "" if facts["given"] else " by default; --healthy chooses others"
    earlier = f" The {first - 1} before it are left out." if first > 1 else ""
    return f"Baseline: snapshots {first} to {last}{which}, taken as healthy{chosen}.{earlier}"


def channel_title(number: int, name: str) -> str:
    return f"Channel {number}" + ("" if name == str(number) else f" ({name})")


def findings(channel: Summary, summary: Summary) -> Iterator[tuple[str, str]]:
    """Labelled sentences: since when, which part, how strong, what to do next."""
    episodes = channel["episodes"]
    if channel["state"] == WARNING:
        *episodes, episode = episodes
        places = episode["places"]
        yield "Since", f"{moment(places['onset'])}; raised at {moment(places['first_warning'])}"
        yield "Part", _part(episode["diagnosis"], summary)
        if episode["diagnosis"]:
            yield "Strength", _strength(episode["diagnosis"], channel["last_running"]["diagnosis"])
    if channel["last_running"]:
        yield "Level", _level(channel, summary["unit"])
    if episodes:
        last = episodes[-1]
        part = f" ({last['fault']})" if last["fault"] else ""
        which = "A warning" if len(episodes) == 1 else f"{len(episodes)} warnings, the last"
        yield "Earlier", f"{which} from snapshot {last['onset']} to {last['last']}{part}"
    yield from (("Note", note) for note in caveats(channel, summary))
    if problems := list(_data_problems(channel)):
        yield "Data", "; ".join(problems)
    yield "Next", _next_step(channel, summary)


def caveats(channel: Summary, summary: Summary) -> list[str]:
    """Why "healthy" may be less than it seems."""
    notes = list(channel["notes"])
    if channel["last_running"] and channel["last_state"] in (STOPPED, UNREADABLE):
        seen = channel["last_running"]
        count = summary["last"]["snapshot"] - seen["snapshot"]
        which = "snapshot is" if count == 1 else f"{count} snapshots are"
        notes.append(f"The last {which} {channel['last_state']}: this is as of {moment(seen)}.")
    return notes


def moment(place: Summary) -> str:
    return f"snapshot {place['snapshot']}" + (f" ({clock(place['time'])})" if place["time"] else "")


def clock(time: str | None) -> str:
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M}" if time else ""


def _part(diagnosis: Summary | None, summary: Summary) -> str:
    if not diagnosis:
        return f"Not known: the {summary['detector']} detector names no part"
    band = "{:,.0f} to {:,.0f} Hz".format(*diagnosis["band"])
    frequency = diagnosis["frequency"]
    if not frequency:
        return f"Not known: the level rose at {band}, with no repeating impacts"
    words = f"impacts repeat at {frequency:.1f} Hz and ring at {band}"
    if diagnosis["sidebands"]:
        words += f", with sidebands {diagnosis['sidebands']:.1f} Hz apart"
    if diagnosis["part"]:
        return f"{diagnosis['part'].capitalize()}: {words}"
    known = summary["fault_orders"] and summary["rpm"]
    return f"Not known: {words}" + ("" if known else ". --rpm and --bearing can name the part")


def _strength(first: Summary, latest: Summary | None) -> str:
    words = f"{first['strength']:z.0f} dB above the baseline at first"
    # A narrow band cannot carry the higher harmonics, which then read exactly 0 dB.
    harmonics = np.trim_zeros(first["harmonics"], "b")
    if len(harmonics) > 1:
        words += f" (harmonics: {', '.join(f'{each:z.0f}' for each in harmonics)} dB)"
    return words + (f", {latest['strength']:z.0f} dB at the latest snapshot" if latest else "")


def _level(channel: Summary, unit: str | None) -> str:
    now, then = channel["last_running"], channel["baseline"]
    times = now["rms"] / then["rms"]
    rms = f"{now['rms']:.3g} {unit or ''}".strip()
    words = f"RMS {rms}, {times:.1f} times the baseline ({20 * log10(times):+z.1f} dB)"
    words += f"; kurtosis {now['kurtosis']:.1f} (was {then['kurtosis']:.1f})"
    if now["velocity_rms"] is not None:
        words += f"; velocity {now['velocity_rms']:.3g} mm/s (was {then['velocity_rms']:.3g})"
    return words


def _data_problems(channel: Summary) -> Iterator[str]:
    if channel["unreadable"]:
        first = channel["unreadable"][0]
        count = channel["counts"][UNREADABLE]
        yield f"{count} unreadable (first: snapshot {first['snapshot']}, {first['problem']})"
    if channel["clipped"]:
        first = channel["clipped"][0]
        yield f"{channel['clipped_count']} clipped at the sensor's range (first: snapshot {first})"
    if channel["counts"][STOPPED]:
        yield f"{channel['counts'][STOPPED]} with the machine stopped"


def _next_step(channel: Summary, summary: Summary) -> str:
    if channel["state"] == HEALTHY and channel["last_state"] == UNREADABLE:
        return _NEXT_STEPS[UNREADABLE]
    if channel["state"] != WARNING:
        return _NEXT_STEPS[channel["state"]]
    chief = chief_channel(summary)["channel"]
    if chief != channel["channel"]:
        return f"Inspect the bearing at channel {chief} first, then record here again."
    if channel["last_running"]["rms"] >= _ADVANCED * channel["baseline"]["rms"]:
        return "The overall level has at least doubled: inspect the bearing at the first chance."
    return "Check the lubrication, record more often, and plan an inspection with a spare at hand."
