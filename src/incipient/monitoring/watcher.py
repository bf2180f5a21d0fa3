"""`watch`: judge files as they arrive, and survive a kill at any moment.

Each round appends its rows, announces its changes, and only then saves the checkpoint. So a kill
can repeat an event, under the same id, but never lose one.
"""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any

from tqdm import tqdm

from incipient.assessment import WARNING, Verdict
from incipient.errors import IncipientError, require
from incipient.monitoring import checkpoint, outputs
from incipient.monitoring.inbox import Inbox, Ledger, stamp_of
from incipient.monitoring.machine import Machine
from incipient.monitoring.observation import observe
from incipient.monitoring.result import publish
from incipient.monitoring.session import Session
from incipient.monitoring.summary import plain, summarise
from incipient.readers.opening import check_options
from incipient.recording import Snapshot

Event = dict[str, Any]

_FILES_A_ROUND = 256
_LONGEST_SLEEP = 1.0
_SILENT_AFTER = 3  # times the usual gap between files
_LEAST_SILENCE, _UNKNOWN_SILENCE = 60.0, 3600.0  # seconds


def print_event(event: Event) -> None:
    with tqdm.external_write_mode():
        print(json.dumps(event), flush=True)


def watch(
    monitor: str | Path | Machine,
    folder: str | Path,
    *,
    out: str | Path,
    once: bool = False,
    until_warning: bool = False,
    settle: float = 2.0,
    silence: float | None = None,
    rpm: float | None = None,
    manifest: str | Path | None = None,
    trusted: Iterable[str] = (),
    on_event: Callable[[Event], object] = print_event,
    progress: bool = False,
) -> bool:
    """Keep the results in `out` current; return whether a warning was raised or still holds.

    It ends only with `once`, when the files that are there are judged, or with `until_warning`.
    """
    check_options(settle=settle, silence=silence, rpm=rpm)
    folder, out, trusted = Path(folder), Path(out), list(trusted)
    require(folder.is_dir(), f"{folder} does not exist, or is not a folder")
    outputs.check_folder(out, folder, watching=True)
    machine = monitor if isinstance(monitor, Machine) else Machine.load(monitor, trusted=trusted)
    with outputs.locked(out):
        if (out / outputs.WATCH_STATE).exists():
            session, ledger = checkpoint.resume(out, machine, trusted)
        else:
            session, ledger = Session.start(machine), _begin(machine, folder, manifest)
            outputs.write(out / outputs.SCORES, [outputs.SCORES_HEADER])
            checkpoint.save(out, session, ledger)
        inbox = Inbox(folder, machine, ledger, settle=settle, rpm=rpm, manifest=manifest)
        watcher = _Watcher(session, inbox, out, on_event, silence)
        inbox.look()
        with tqdm(desc="judged", unit=" snapshots", disable=None if progress else True) as bar:
            while True:
                busy = watcher.judge_arrivals(bar.update)
                watcher.keep_current()
                warned = watcher.raised or any(each.in_warning for each in session.histories)
                if (warned and until_warning) or (once and not inbox.waiting):
                    return warned
                if not busy:
                    watcher.wait(strict=once)


def _begin(machine: Machine, folder: Path, manifest: str | Path | None) -> Ledger:
    """Refuse another machine's folder, and leave out what came before the baseline."""
    try:
        recording = machine.open(folder, manifest=manifest)
    except IncipientError:  # nothing has arrived whole yet
        return Ledger()
    machine.check(replace(recording, length=machine.conditions.length))
    first = machine.without_earlier(recording).snapshots[0]
    earlier = [each.file for each in recording[: first.number - 1] if each.file != first.file]
    stamps = {name: stamp_of(folder / name) for name in earlier}
    return Ledger(len(earlier) + 1, first.number, stamps=stamps)


class _Watcher:
    def __init__(
        self,
        session: Session,
        inbox: Inbox,
        out: Path,
        on_event: Callable[[Event], object],
        silence: float | None,
    ) -> None:
        self.session, self.inbox, self.out = session, inbox, out
        self.on_event, self.silence, self.id = on_event, silence, session.machine.id
        self.raised = False
        self.last_arrival = time.monotonic()
        self.notes: dict[str, str] = {}  # what is wrong just now, by the event that announced it
        self.published: object = None

    def judge_arrivals(self, advance: Callable[[], object]) -> bool:
        """One round; False if no file was ready."""
        arrivals = list(islice(self.inbox.arrivals(), _FILES_A_ROUND))
        if not arrivals:
            return False
        for each in arrivals:
            if each.skip:
                mark = f"{each.file}-{self.inbox.ledger.stamps[each.file][1]}"
                self._announce("skipped", mark, file=each.file, reason=each.skip)
        snapshots = [snapshot for each in arrivals for snapshot in each.snapshots]
        if snapshots:
            self.last_arrival = time.monotonic()
            if self.notes.pop("silent", None):
                self._announce("resumed", snapshots[0].number, file=snapshots[0].file)
        with (self.out / outputs.SCORES).open("ab") as scores:
            for rows in self._judged(
                each for each in snapshots if each.number >= self.inbox.ledger.first_number
            ):
                scores.write(rows)
                advance()
            scores.flush()
            os.fsync(scores.fileno())
        checkpoint.save(self.out, self.session, self.inbox.ledger)
        return True

    def keep_current(self) -> None:
        skipped = [*sorted(self.inbox.strays), *self.inbox.ledger.skipped]
        facts = (len(self.session.places), skipped, list(self.notes.values()))
        if self.session.places and facts != self.published:
            publish(self.session, summarise(self.session, *facts[1:]), self.out)
            self.published = facts

    def wait(self, strict: bool) -> None:
        """Look again. A folder or manifest that fails for a while does not end the watch."""
        time.sleep(min(self.inbox.settle / 2, _LONGEST_SLEEP))
        started = time.monotonic()
        try:
            self.inbox.look()
            self.notes.pop("problem", None)
        except (IncipientError, OSError) as error:
            if strict:
                raise
            self.inbox.waiting.clear()
            self._note("problem", f"No file can be judged just now: {error}")
        # A folder so large that looking is slow is looked at less often.
        time.sleep(0 if self.inbox.waiting else 4 * (time.monotonic() - started))
        if not strict and time.monotonic() - self.last_arrival > self._patience():
            newest = self.inbox.ledger.newest
            self._note("silent", f"No new file has come{f' since {newest}' if newest else ''}.")

    def _judged(self, snapshots: Iterable[Snapshot]) -> Iterator[bytes]:
        session, machine = self.session, self.session.machine
        numbers = [monitor.channel for monitor in machine.monitors]
        before = [history.landmarks.get("latest") for history in session.histories]
        for verdicts in session.judge(observe(snapshots, machine.monitors, machine.unit)):
            for index, (old, new) in enumerate(zip(before, verdicts, strict=True)):
                if old is None or old.state != new.state:
                    self._announce_change(index, old, new)
            before = list(verdicts)
            yield outputs.score_rows(session.places[verdicts[0].number], numbers, verdicts)

    def _announce_change(self, index: int, old: Verdict | None, new: Verdict) -> None:
        channel, (file, when) = (
            self.session.machine.channels[index],
            self.session.places[new.number],
        )
        self.raised |= new.state == WARNING
        self._announce(
            "state",
            f"{channel.monitor.channel}-{new.number}",
            channel=channel.monitor.channel,
            snapshot=new.number,
            file=file,
            time=when,
            state=new.state,
            previous=old and old.state,
            score=new.score,
            limit=new.limit,
            onset=new.onset,
            fault=new.diagnosis and new.diagnosis.part,
            notes=[*channel.notes, *filter(None, [new.problem])],
        )

    def _note(self, kind: str, message: str) -> None:
        if self.notes.get(kind) != message:
            self.notes[kind] = message
            self._announce(kind, self.inbox.ledger.next_number, message=message)

    def _announce(self, kind: str, mark: object, **facts: Any) -> None:
        head = {"id": f"{self.id}-{kind}-{mark}", "event": kind}
        self.on_event(plain({**head, "machine": self.session.machine.name, **facts}))

    def _patience(self) -> float:
        """Seconds without a file that count as silence, by the latest files' own times."""
        if self.silence:
            return self.silence
        machine, stamps = self.session.machine, self.inbox.ledger.stamps
        known = list(self.session.places.values())[-2000:] or zip(
            machine.baseline.files, machine.baseline.times, strict=True
        )
        moments = [
            datetime.fromisoformat(when).timestamp() if when else stamps[file][1] / 1e9
            for file, when in dict(known).items()
            if when or file in stamps
        ]
        gaps = [later - earlier for earlier, later in pairwise(moments[-21:])]
        return max(_LEAST_SILENCE, _SILENT_AFTER * median(gaps)) if gaps else _UNKNOWN_SILENCE
