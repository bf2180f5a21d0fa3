import json
import shutil
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

import incipient
from incipient import IncipientError, Recording
from incipient.monitoring import learning
from incipient.monitoring.machine import Machine
from incipient.recording import Snapshot


def summary_in(out):
    return json.loads((out / "summary.json").read_text(), parse_constant=pytest.fail)


def noise(*shape):
    return np.random.default_rng(0).standard_normal(shape, dtype=np.float32)


def test_analyze_finds_the_damaged_channel_and_its_part(rig, analyzed):
    drive, fan = summary_in(analyzed)["channels"]
    assert (drive["channel"], drive["state"], drive["fault"]) == (1, "warning", "outer race")
    assert 40 <= drive["onset"] <= 41 <= drive["first_warning"] <= 45
    assert [fan[key] for key in ("channel", "first_warning", "onset", "fault")] == [2, *[None] * 3]
    rows = rig.rows(analyzed)
    assert ",".join(rows[0]) == "snapshot,file,time,channel,score,limit,state"
    assert [(row["snapshot"], row["channel"]) for row in rows] == [
        (str(snapshot), channel) for snapshot in range(1, 61) for channel in "12"
    ]
    assert {row["state"] for row in rows[:60]} == {"baseline"}
    assert (rows[2]["file"], rows[2]["time"]) == (rig.names[1], "2025-03-01T01:00:00")
    assert float(rows[-2]["score"]) > float(rows[-2]["limit"])


def test_the_states_are_those_of_a_plain_monitor(rig, analyzed):
    recording = Recording.from_array(rig.samples, rate=20480, rpm=1800, bearing="6205")
    expected = incipient.build_monitor().fit(recording[:30]).assess(recording, healthy=30)
    assert [row["state"] for row in rig.rows(analyzed)[::2]] == expected.states


def test_fit_then_score_equals_analyze_and_leaves_the_monitor_alone(rig, analyzed, saved, tmp_path):
    before = saved.read_bytes()
    result = incipient.score(saved, rig.folder, out=tmp_path)
    assert rig.rows(tmp_path) == rig.rows(analyzed)
    assert (result.summary["machine"], result.summary["unit"]) == ("Pump 7", "g")
    assert saved.read_bytes() == before
    machine = Machine.load(saved)
    assert machine.baseline.files == rig.names[:30]
    assert [incipient.score(machine, rig.folder).summary for _ in range(2)] == [result.summary] * 2


def test_later_files_change_no_earlier_row(rig, analyzed, tmp_path):
    folder = rig.copy(tmp_path / "early", slice(42))
    incipient.analyze(folder, **rig.options, out=tmp_path / "out")
    assert rig.rows(tmp_path / "out") == rig.rows(analyzed)[:84]


def test_baseline_files_are_known_by_their_samples_not_their_names(rig, saved, tmp_path):
    for name, source in zip(rig.names[:20], rig.names[40:], strict=True):
        shutil.copy(rig.folder / source, tmp_path / name)
    shutil.copy(rig.folder / rig.names[3], tmp_path / "2024-01-01_00-00-00.csv")
    states = incipient.score(saved, tmp_path).channels[1].states
    assert (states[0], states.count("baseline"), states[-1]) == ("baseline", 1, "warning")


def test_what_precedes_a_range_is_left_out_by_every_command(rig, tmp_path):
    options = rig.options | {"healthy": "2025-03-01T05:00..2025-03-02T10:00", "channel": "drive"}
    result = incipient.analyze(rig.folder, **options, out=tmp_path / "a")
    machine = incipient.fit(rig.folder, **options)
    incipient.score(machine, rig.folder, out=tmp_path / "s")
    incipient.watch(machine, rig.folder, out=tmp_path / "w", once=True, settle=0.01, on_event=id)
    assert rig.rows(tmp_path / "a")[0]["snapshot"] == "6"
    assert rig.states(tmp_path / "a") == rig.states(tmp_path / "s") == rig.states(tmp_path / "w")
    assert "The 5 before it are left out" in " ".join(str(result).split())


@pytest.mark.parametrize(
    ("write", "options", "message"),
    [
        (lambda rig, path: rig.write(path, rig.samples[0]), {"rate": 12000}, "12000 Hz.*20480 Hz"),
        (lambda rig, path: rig.write(path, rig.samples[0], "fan,drive"), {}, "fan, drive.*drive"),
        (lambda rig, path: rig.write(path, rig.samples[0, :1], "drive"), {}, "channels are drive,"),
        (lambda rig, path: rig.write(path, rig.samples[0, :, :999]), {}, "999 samples"),
        (lambda rig, path: rig.write(path, rig.samples[0], "drive [V],fan [V]"), {}, "unit is V"),
    ],
)
def test_score_refuses_other_data_by_name(rig, saved, tmp_path, write, options, message):
    write(rig, tmp_path / "1.csv")
    with pytest.raises(IncipientError, match=message):
        incipient.score(saved, tmp_path, **options)


def test_bad_snapshots_are_marked_counted_and_passed(rig, analyzed, tmp_path):
    folder = rig.copy(tmp_path / "in")
    (folder / rig.names[32]).write_bytes(bytes(range(256)))
    rig.write(folder / rig.names[33], rig.samples[33, :, :2000])
    rig.write(folder / rig.names[34], rig.samples[34] * [[np.nan], [1]])
    rig.write(folder / rig.names[35], rig.samples[35] * [[0], [1]])
    rig.write(folder / rig.names[57], rig.samples[57].clip(-0.5, 0.5))
    rig.write(folder / rig.names[59], rig.samples[59] / 50)
    (folder / "notes.docx").write_text("greased")
    result = incipient.analyze(folder, **rig.options)
    drive, fan = result.summary["channels"]
    assert [each["snapshot"] for each in drive["unreadable"]] == [33, 34, 35, 36]
    assert (fan["counts"]["unreadable"], drive["clipped"], fan["clipped"]) == (2, [58], [])
    assert (drive["state"], drive["last_state"]) == ("warning", "stopped")
    assert drive["first_warning"] == summary_in(analyzed)["channels"][0]["first_warning"]
    for words in ("notes.docx", "4 unreadable", "1 clipped", "as of snapshot 59"):
        assert words in " ".join(str(result).split())


def test_a_dead_sensor_costs_only_its_channel_and_is_never_healthy(tmp_path):
    samples = noise(40, 2, 256) * [[1], [0]]
    recording = Recording.from_array(samples, rate=1000)
    incipient.fit(recording, detector="rms", out=tmp_path / "monitor")
    result = incipient.score(tmp_path / "monitor", recording, out=tmp_path)
    assert [each.state for each in result.channels.values()] == ["healthy", "unreadable"]
    assert "but read the notes" in str(result)
    with pytest.raises(IncipientError, match=r"0 readable snapshots.*20 unreadable: flat"):
        incipient.analyze(recording, detector="rms", channel=2)


def test_the_monitors_notes_reach_the_terminal_the_summary_and_the_report(rig, tmp_path):
    short = Recording.from_array(rig.samples[:40, 1, :512], rate=20480, rpm=1800, bearing="6205")
    result = incipient.analyze(short, healthy=30, out=tmp_path)
    note = incipient.build_monitor().fit(short[:30]).notes[0]
    assert note in " ".join(str(result).split())
    assert note in summary_in(tmp_path)["channels"][0]["notes"]
    assert note.split("'")[0] in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_source_is_told_from_its_louder_neighbour(rig):
    source, sound = rig.samples[:, 0], rig.samples[:, 1]
    samples = np.stack([10 * (sound + 0.7 * source), source], axis=1)
    recording = Recording.from_array(samples, rate=20480, rpm=1800, bearing="6205")
    result = incipient.analyze(recording, healthy=30)
    assert [each.state for each in result.channels.values()] == ["warning", "warning"]
    assert result.summary["strongest"]["channel"] == 2
    assert "damage on channel 2" in str(result)


@pytest.mark.parametrize("detector", ["kurtosis", "rms_d1", "deep_adkpca", "didad"])
def test_other_detectors_agree_across_the_commands(rig, tmp_path, detector):
    np.save(tmp_path / "life.npy", rig.samples[10:48, :1, :512])
    overrides = {"didad": ["trainer.max_epochs=1"]}.get(detector, [])
    options = {"rate": 20480, "healthy": 24, "detector": detector, "overrides": overrides}
    incipient.analyze(tmp_path / "life.npy", **options, out=tmp_path / "a")
    incipient.fit(tmp_path / "life.npy", **options, out=tmp_path / "m")
    incipient.score(tmp_path / "m", tmp_path / "life.npy", out=tmp_path / "s")
    incipient.watch(
        tmp_path / "m", tmp_path, out=tmp_path / "w", once=True, settle=0.01, on_event=id
    )
    assert len(rig.rows(tmp_path / "a")) == 38
    assert rig.states(tmp_path / "a") == rig.states(tmp_path / "s") == rig.states(tmp_path / "w")


@pytest.mark.parametrize(
    ("pick", "state"),
    [
        (lambda samples: samples[50:51], "warning|watch"),
        (lambda samples: samples[:30], "baseline"),
        (lambda samples: samples[40:43] / 100, "stopped"),
        (lambda samples: samples[40:43] * np.nan, "unreadable"),
    ],
)
def test_a_recording_with_little_to_judge_still_gets_its_report(rig, saved, tmp_path, pick, state):
    recording = Recording.from_array(pick(rig.samples), rate=20480)
    result = incipient.score(saved, recording, out=tmp_path)
    assert summary_in(tmp_path)["state"] in state.split("|")
    assert "taken to be at the baseline's 1800 rpm" in " ".join(str(result).split())
    assert (tmp_path / "report.html").read_text(encoding="utf-8").endswith("</html>")


def test_a_sliced_recording_keeps_its_numbers(rig, tmp_path):
    recording = incipient.open_recording(rig.folder, rate=20480)[::2]
    summary = incipient.analyze(recording, healthy=20, detector="rms", out=tmp_path).summary
    assert (summary["baseline"]["last"], summary["last"]["file"]) == (39, rig.names[58])


def test_memory_does_not_follow_the_samples():
    samples = noise(50, 1, 16384)

    def peak(count):
        snapshots = [Snapshot(n + 1, samples[n % 50].copy) for n in range(count)]
        recording = Recording(tuple(snapshots), 16384, 16384)
        tracemalloc.start()
        incipient.analyze(recording, detector="rms", healthy=50)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1000) - peak(150) < 850 * samples[0].nbytes / 10


def test_a_baseline_too_large_for_memory_is_refused_after_few_reads(monkeypatch):
    reads = []
    recording = Recording.from_array(noise(500, 64), rate=1000)
    counted = [replace(s, read=lambda s=s: reads.append(s) or s.read()) for s in recording]
    monkeypatch.setattr(learning, "MAX_BASELINE_BYTES", 1000)
    with pytest.raises(IncipientError, match="over the limit"):
        incipient.fit(replace(recording, snapshots=tuple(counted)), detector="rms", healthy=500)
    assert len(reads) < 50


def test_ims_warns_of_the_outer_race_in_time(real_data):
    options = {"rate": 20480, "rpm": 2000, "bearing": "ZA-2115", "healthy": 300}
    result = incipient.analyze(real_data / "ims" / "2nd_test", **options)
    first = result.channels[1]
    assert (first.fault, first.states[-2:]) == ("outer race", ["stopped", "stopped"])
    assert 533 <= first.onset <= first.first_warning <= 535
    assert result.summary["strongest"]["channel"] == 1
