import json
import multiprocessing
import os
import shutil
import signal
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import incipient
from incipient import IncipientError
from incipient.monitoring import inbox, outputs, watcher
from incipient.monitoring.machine import Machine


class Done(Exception):
    pass


@pytest.fixture(scope="module")
def machine(saved):
    return Machine.load(saved)


def watch_once(machine, folder, out, **options):
    events = []
    incipient.watch(
        machine, folder, out=out, once=True, settle=0.01, on_event=events.append, **options
    )
    return events


@pytest.fixture
def scripted(monkeypatch, machine):
    """Watch on a pretended clock, on which each step of a script runs at its second."""

    def run(folder, out, script, until, monitor=machine, **options):
        events, pending = [], dict(script)

        class Clock:
            now = 0.0

            def monotonic(self):
                return self.now

            def sleep(self, seconds):
                self.now += seconds
                for second in [second for second in pending if second <= self.now]:
                    pending.pop(second)()
                if self.now > until:
                    raise Done

        monkeypatch.setattr(watcher, "time", Clock())
        monkeypatch.setattr(inbox, "time", watcher.time)
        with pytest.raises(Done):
            incipient.watch(monitor, folder, out=out, on_event=events.append, **options)
        return events

    return run


def test_watch_equals_analyze_and_announces_each_change(rig, analyzed, machine, tmp_path):
    events = watch_once(machine, rig.folder, tmp_path)
    assert rig.states(tmp_path) == rig.states(analyzed)
    rows = rig.rows(analyzed)
    changes = [
        (int(row["snapshot"]), int(row["channel"]), row["state"])
        for row, before in zip(rows, [{}, {}, *rows], strict=False)
        if row["state"] != before.get("state")
    ]
    assert [(each["snapshot"], each["channel"], each["state"]) for each in events] == changes
    assert len({each["id"] for each in events}) == len(events)
    ours, theirs = (json.loads((out / "summary.json").read_text()) for out in (tmp_path, analyzed))
    assert ours["channels"][0]["episodes"] == theirs["channels"][0]["episodes"]
    assert watch_once(machine, rig.folder, tmp_path) == []


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_kills_at_any_moment_lose_and_repeat_no_row(rig, analyzed, machine, tmp_path):
    folder, out, log = tmp_path / "in", tmp_path / "out", tmp_path / "events"

    def work(fatal_step):
        """Dies just before a write is made lasting, if the parent has not killed it."""
        steps, fsync = count(), os.fsync

        def dying(descriptor):
            if next(steps) == fatal_step:
                os.kill(os.getpid(), signal.SIGKILL)
            fsync(descriptor)

        os.fsync, watcher._FILES_A_ROUND = dying, 3
        with log.open("a", buffering=1) as file:
            announce = lambda event: file.write(f"{event['id']}\n")  # noqa: E731
            incipient.watch(machine, folder, out=out, once=True, settle=0.01, on_event=announce)

    plans = [(0, 0), (9, 1), (20, 2), *((38 + 2 * n, n % 6) for n in range(7))]
    plans += [(52 + 2 * n, None) for n in range(5)]
    delays, killed = iter(np.random.default_rng(0).uniform(0.05, 0.6, 5)), 0
    for files, fatal_step in plans:
        rig.copy(folder, slice(len(list(folder.glob("*"))), files))
        process = multiprocessing.get_context("fork").Process(target=work, args=[fatal_step])
        process.start()
        process.join(next(delays) if fatal_step is None else 120)
        process.kill()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        killed += process.exitcode == -signal.SIGKILL
    announced = {each["id"] for each in watch_once(machine, folder, out)}
    assert killed >= 10
    assert rig.states(out) == rig.states(analyzed)
    unbroken = watch_once(machine, folder, tmp_path / "unbroken")
    assert announced | set(log.read_text().split()) == {each["id"] for each in unbroken}
    assert not list(out.glob("*draft*"))


def test_a_file_being_written_is_waited_for_and_a_corrupt_one_given_up(rig, scripted, tmp_path):
    folder = rig.copy(tmp_path / "in", slice(30, 32))
    whole = (rig.folder / rig.names[32]).read_bytes()
    script = {
        5: lambda: (folder / rig.names[32]).write_bytes(whole[:9000]),
        40: lambda: (folder / rig.names[32]).write_bytes(whole),
        41: lambda: (folder / rig.names[33]).write_bytes(whole[:9000]),
        42: lambda: rig.copy(folder, slice(34, 35)),
    }
    scripted(folder, tmp_path / "out", script, until=60)
    states = [row["state"] for row in rig.rows(tmp_path / "out")[::2]]
    assert [state == "unreadable" for state in states] == [False, False, False, True, False]


def test_strays_are_listed_and_a_usual_file_costs_no_new_listing(
    rig, scripted, monkeypatch, tmp_path
):
    folder, out = rig.copy(tmp_path / "in", slice(30, 32)), tmp_path / "in" / "out"
    script = {
        5: lambda: (folder / "notes.txt").write_text("greased"),
        10: lambda: monkeypatch.setattr(inbox, "list_files", pytest.fail),
        11: lambda: rig.copy(folder, slice(32, 35)),
    }
    scripted(folder, out, script, until=20)
    assert [row["file"] for row in rig.rows(out)[::2]] == rig.names[30:35]
    assert json.loads((out / "summary.json").read_text())["skipped"] == ["notes.txt", "out"]


def test_a_file_waits_for_its_speed_in_the_manifest(rig, scripted, machine, tmp_path):
    folder, manifest = rig.copy(tmp_path / "in", slice(30, 31)), tmp_path / "in" / "manifest.csv"
    manifest.write_text(f"file,rpm\n{rig.names[30]},1800\n")
    script = {
        5: lambda: rig.copy(folder, slice(31, 32)),
        20: lambda: manifest.write_text(f"{manifest.read_text()}{rig.names[31]},0\n"),
    }
    scripted(folder, tmp_path / "out", script, until=25, monitor=replace(machine, rpm=None))
    assert [row["state"] for row in rig.rows(tmp_path / "out")[::2]] == ["healthy", "stopped"]


def test_a_stray_that_comes_first_makes_no_recording_late(rig, machine, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "temp_1.csv").write_text("41.5\n41.6\n")
    watch_once(machine, folder, tmp_path / "out")
    rig.write(folder / "acc_1.csv", rig.samples[30])
    watch_once(machine, folder, tmp_path / "out")
    assert rig.states(tmp_path / "out")[-1][1:] == ("acc_1.csv", "2", "healthy")


def test_late_and_repeated_files_are_listed_and_skipped(rig, machine, tmp_path):
    folder, out = rig.copy(tmp_path / "in", slice(31, 34)), tmp_path / "out"
    watch_once(machine, folder, out)
    before = rig.rows(out)
    rig.copy(folder, slice(30, 31))
    os.utime(folder / rig.names[31], (1, 1))
    shutil.copy(folder / rig.names[32], folder / rig.names[40])
    reasons = {each["file"]: each["reason"] for each in watch_once(machine, folder, out)}
    assert {file: reason.split(":")[0] for file, reason in reasons.items()} == {
        rig.names[30]: "late",
        rig.names[31]: "repeated",
        rig.names[40]: "repeated",
    }
    assert rig.rows(out) == before
    assert len(json.loads((out / "summary.json").read_text())["skipped"]) == 3
    assert watch_once(machine, folder, out) == []


def test_silence_and_a_lost_folder_are_announced_once_and_outlived(rig, scripted, tmp_path):
    folder, out, notes = rig.copy(tmp_path / "in", slice(30, 32)), tmp_path / "out", []
    script = {
        5: lambda: folder.rename(tmp_path / "away"),
        9: lambda: (tmp_path / "away").rename(folder),
        30: lambda: notes.extend(json.loads((out / "summary.json").read_text())["notes"]),
        31: lambda: rig.copy(folder, slice(32, 33)),
    }
    events = scripted(folder, out, script, until=40, silence=20)
    kinds = [each["event"] for each in events if each["event"] != "state"]
    assert kinds == ["problem", "silent", "resumed"]
    assert notes == [f"No new file has come since {rig.names[31]}."]
    assert json.loads((out / "summary.json").read_text())["notes"] == []


@pytest.mark.parametrize(("minutes", "expected"), [(179, []), (181, ["silent"])])
def test_silence_is_by_default_three_usual_gaps(
    rig, scripted, monkeypatch, tmp_path, minutes, expected
):
    monkeypatch.setattr(watcher, "_LONGEST_SLEEP", 30)
    folder = rig.copy(tmp_path / "in", slice(30, 33))
    events = scripted(folder, tmp_path / "out", {}, until=60 * minutes, settle=30)
    assert [each["event"] for each in events if each["event"] != "state"] == expected


def test_what_would_mix_or_lose_results_is_refused(rig, machine, tmp_path):
    folder, out = rig.copy(tmp_path / "in", slice(2)), tmp_path / "out"
    watch_once(machine, folder, out)
    with outputs.locked(out), pytest.raises(IncipientError, match="another `incipient watch`"):
        watch_once(machine, folder, out)
    with pytest.raises(IncipientError, match="another monitor"):
        watch_once(incipient.fit(rig.folder, **rig.options, detector="rms"), folder, out)
    with pytest.raises(IncipientError, match="results of `incipient watch`"):
        incipient.score(machine, folder, out=out)
    (out / "scores.csv").write_bytes(outputs.SCORES_HEADER)
    with pytest.raises(IncipientError, match="cut short"):
        watch_once(machine, folder, out)
    (tmp_path / "other").mkdir()
    rig.write(tmp_path / "other" / "1.csv", rig.samples[0], "x,y")
    with pytest.raises(IncipientError, match="channels are x, y"):
        watch_once(machine, tmp_path / "other", tmp_path / "new")
