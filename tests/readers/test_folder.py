"""Order, strays, manifests, and files that are unlike the rest."""

import os
from datetime import datetime

import numpy as np
import pytest
import soundfile

from incipient.errors import IncipientError
from incipient.readers import channel_numbers, list_files, open_file, open_recording, order_key

RATE = 400


@pytest.fixture
def write(tmp_path, samples):
    def write(*names, x=samples[0], header="a,b"):
        for name in names:
            np.savetxt(tmp_path / name, x.T, "%g", ",", header=header, comments="")

    return write


@pytest.mark.parametrize(
    "names",
    [
        ["2.csv", "10.csv", "100.CSV"],
        ["run.csv", "run 2.csv", "Run 10.csv"],
        ["z_2024-12-31_23-59-00.csv", "a_2025-01-01_00-09-00.csv", "m_20250101T0019.csv"],
        ["31.12.2024 10.00.csv", "01.01.2025 09.00.csv", "02.01.2025 08.00.csv"],
        ["12-30-2024.csv", "01-02-2025.csv", "02-01-2025.csv"],
        ["30-Nov-2024.csv", "01-Dec-2024.csv", "02-Jan-2025.csv"],
        ["2025-01-01 11.00 AM.csv", "2025-01-01 12.30 PM.csv", "2025-01-01 1.00 PM.csv"],
        ["2025-10-26T0250+0200.csv", "2025-10-26T0210+0100.csv"],
        ["20250105_0059.csv", "20250105_0060.csv", "20250105_0100.csv"],
        ["b_1700000000.csv", "a_1700000600.csv"],
    ],
)
def test_order(tmp_path, write, names):
    write(*reversed(names))
    files, skipped = list_files(tmp_path)
    assert ([file.name for file in files], skipped) == (names, [])
    assert sorted(tmp_path.iterdir(), key=order_key) == files


@pytest.mark.parametrize(
    "name",
    ["2004.02.12.10.32.39", "x_20040212_103239.csv", "2004-02-12T10-32-39Z.txt", "1076581959.csv"],
)
def test_time_in_a_name(tmp_path, write, name):
    write(name)
    assert open_recording(tmp_path, rate=RATE).snapshots[0].time == datetime(
        2004, 2, 12, 10, 32, 39
    )


def test_an_order_that_depends_on_the_reading_of_dates_is_refused(tmp_path, write):
    write("01-02-2025.csv", "02-01-2025.csv")
    with pytest.raises(IncipientError, match="day or the month first"):
        list_files(tmp_path)


def test_two_sensors_in_one_folder_are_refused(tmp_path, write):
    write(*(f"{pump}_2025-01-0{day}_10-00.csv" for pump in "ab" for day in "123"))
    with pytest.raises(IncipientError, match="same time"):
        open_recording(tmp_path, rate=RATE)


def test_strays_are_listed_and_an_odd_name_is_not_one(tmp_path, write, samples):
    write("acc_1.csv", "acc_2.csv", "acc_3.csv", "=odd name.csv", ".hidden.csv", "scores.csv")
    write("acc_2 - Copy.csv", "acc_3 (1).csv")
    write("all.csv", x=np.concatenate(samples, axis=1))
    write("temp_1.csv", x=samples[0, :1], header="")
    write("summary_1.csv", x=samples[0, :, :70])
    for name in ("README", "notes 2025.txt", "report.html", "summary.json", "acc_4.csv.part"):
        (tmp_path / name).write_text("nothing here")
    (tmp_path / "old").mkdir()
    recording = open_recording(tmp_path, rate=RATE)
    data = ["=odd name.csv", "acc_1.csv", "acc_2.csv", "acc_3.csv"]
    assert [each.file for each in recording] == data
    assert set(recording.skipped) == {path.name for path in tmp_path.iterdir()} - set(data)


def test_a_folder_without_recordings_says_why(tmp_path):
    assert list_files(tmp_path) == ([], [])
    (tmp_path / "pump").mkdir()
    with pytest.raises(IncipientError, match="such as pump"):
        open_recording(tmp_path)
    (tmp_path / "1.csv").write_text("words")
    with pytest.raises(IncipientError, match=r"nothing readable: 1\.csv holds no columns"):
        open_recording(tmp_path)


def test_odd_files_decide_nothing_and_keep_their_places(tmp_path, write, samples):
    write(*(f"{n}.csv" for n in range(1, 10)))
    (tmp_path / "1.csv").write_bytes(b"\0\1\2")
    write("2.csv", x=samples[0, :, :200])
    write("3.csv", x=samples[0, :1], header="a")
    write("7.csv", x=samples[0, ::-1], header="B,A")
    write("8.csv", header="a,c")
    write("9.csv", header="fs = 800 Hz\na,b")
    recording = open_recording(tmp_path, rate=RATE)
    assert (len(recording), recording.length, recording.channels) == (9, 400, ("a", "b"))
    assert recording.snapshots[1].read().shape == (2, 200)
    np.testing.assert_array_equal(recording.snapshots[6].read(), samples[0])
    for number, reason in ((1, "not text"), (3, "channels"), (8, "a, c"), (9, "800 Hz")):
        with pytest.raises(IncipientError, match=reason):
            recording.snapshots[number - 1].read()


def test_files_a_few_samples_apart_are_all_long_enough(tmp_path, write, samples):
    for number, length in enumerate([398, 400, 397, 399, 400, 394]):
        write(f"{number}.csv", x=samples[0, :, :length])
    recording = open_recording(tmp_path, rate=RATE)
    assert 380 < recording.length <= min(each.read().shape[1] for each in recording)


def test_long_files_in_a_folder_are_cut_on_request(tmp_path, samples, read_all):
    for name in ("2025-01-01_10-00.wav", "2025-01-01_11-00.wav"):
        soundfile.write(tmp_path / name, np.concatenate(samples, axis=1).T, RATE, subtype="FLOAT")
    assert len(open_recording(tmp_path)) == 2
    recording = open_recording(tmp_path, seconds=1)
    np.testing.assert_array_equal(read_all(recording), np.tile(samples, (2, 1, 1)))
    assert recording.snapshots[4].time == datetime(2025, 1, 1, 11, 0, 1)
    arrived = open_file(tmp_path / name, rate=RATE, length=400, channels=("1", "2"), first=4)
    assert [(each.number, each.time) for each in arrived] == [
        (each.number, each.time) for each in recording[3:]
    ]
    np.testing.assert_array_equal(read_all(arrived), samples)


def test_a_later_file_of_several_snapshots_is_cut_as_it_is_on_arrival(tmp_path, write, samples):
    write(*(f"{n}.csv" for n in range(1, 7)))
    write("7.csv", x=np.concatenate(samples, axis=1))
    arrived = open_file(tmp_path / "7.csv", rate=RATE, length=400, channels=("a", "b"))
    assert len(open_recording(tmp_path, rate=RATE)[6:]) == len(arrived) == 3


def test_an_arriving_file_that_is_bad_is_one_unreadable_snapshot(tmp_path):
    (snapshot,) = open_file(tmp_path / "gone.csv", rate=RATE, length=400, channels=("1",))
    with pytest.raises(IncipientError, match="No such file"):
        snapshot.read()


@pytest.mark.parametrize(
    "manifest",
    [
        "file,time,rpm\n1.csv,2025-03-14T10:00:00,1500.5\n2.csv,2025-03-13 10:00,0\n",
        "\ufeffLog\n\nFile name;Date;Time;Speed (rpm)\n"
        "1;14.03.2025;10:00;1500,5\n2;13.03.2025;10:00;0",
        'Speed [Hz]\tTimestamp\tFile\n25.00833333\t3/14/2025 10:00 AM\t"C:\\x\\1.CSV"\n'
        "0\t2025-03-13T11:00+01:00\t2.csv\n\t\t\n7\t\tlater.csv",
    ],
)
def test_a_manifest_gives_order_time_and_speed(tmp_path, write, manifest):
    write("1.csv", "2.csv", "3.csv")
    (tmp_path / "manifest.csv").write_text(manifest, encoding="utf-8")
    recording = open_recording(tmp_path, rate=RATE, rpm=1000)
    assert {each.file: (each.time, each.rpm) for each in recording} == {
        "2.csv": (datetime(2025, 3, 13, 10), 0),
        "3.csv": (None, 1000),
        "1.csv": (datetime(2025, 3, 14, 10), pytest.approx(1500.5)),
    }
    assert ([each.file for each in recording], recording.skipped) == (
        ["2.csv", "3.csv", "1.csv"],
        (),
    )


@pytest.mark.parametrize(
    ("manifest", "reason"),
    [
        ("a,b\n1,2", "needs a header row"),
        ("file,rpm\n1.csv,fast", "line 2: 'fast' is no speed"),
        ('file,rpm\n1.csv,"1,797"', "ambiguous"),
        ("file,time\n1.csv,03/04/2025", "day or the month first"),
        ("file,rpm\n1.csv,900\n1.csv,1000", "listed twice"),
        ("file,rpm\nother.csv,900", "no time or speed for anything"),
    ],
)
def test_a_bad_manifest_is_refused(tmp_path, write, manifest, reason):
    write("1.csv")
    (tmp_path / "log.txt").write_text(manifest)
    with pytest.raises(IncipientError, match=reason):
        open_recording(tmp_path, rate=RATE, manifest=tmp_path / "log.txt")


def test_a_manifest_for_one_file_counts_snapshots(tmp_path, samples):
    np.save(tmp_path / "x.npy", samples)
    (tmp_path / "speeds.csv").write_text("snapshot,rpm\n1,900\n3,1200\n")
    recording = open_recording(tmp_path / "x.npy", rate=RATE, manifest=tmp_path / "speeds.csv")
    assert [each.rpm for each in recording] == [900, None, 1200]


def test_the_fingerprint_follows_the_data_and_its_settings(tmp_path, write):
    def fingerprint(**options):
        return open_recording(tmp_path, **{"rate": RATE, **options}).fingerprint

    write("1.csv", "2.csv")
    seen = [fingerprint()]
    (tmp_path / "report.html").write_text("")
    assert fingerprint() == seen[0]
    changes = ({"rate": 500}, {"rpm": 900}, {"bearing": "6205"}, {"seconds": 0.5})
    seen += [fingerprint(**options) for options in changes]
    os.utime(tmp_path / "2.csv", (0, 0))
    assert len({*seen, fingerprint()}) == 6


def test_channels_by_number_or_name(tmp_path, write):
    write("1.csv", header="Drive (g),Fan (g)")
    recording = open_recording(tmp_path, rate=RATE)
    assert channel_numbers(recording, []) == [1, 2]
    assert channel_numbers(recording, ["FAN", 1, "2", "drive (g)"]) == [2, 1]
    with pytest.raises(IncipientError, match=r"no channel 0: choose from 1 \(Drive\), 2 \(Fan\)"):
        channel_numbers(recording, [0])


@pytest.mark.parametrize("option", [{"rate": 0}, {"rate": "x"}, {"rpm": -1}, {"seconds": np.nan}])
def test_impossible_options(tmp_path, option):
    with pytest.raises(IncipientError, match="must be a number above 0"):
        open_recording(tmp_path, **option)
