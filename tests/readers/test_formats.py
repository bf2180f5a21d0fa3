"""The same samples, written by each format's own library, are read back the same."""

import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import h5py
import nptdms
import numpy as np
import openpyxl
import pandas as pd
import pytest
import pyuff
import scipy.io
import soundfile

from incipient.errors import IncipientError
from incipient.readers import UnknownRate, npy, open_recording, source, tdms, text

RATE = 20480


def frame(x):
    return pd.DataFrame({"time": np.arange(x.shape[1]) / RATE, "a": x[0], "b": x[1]})


def write_excel(path, x):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the pump"])
    sheet = book.create_sheet("Data")
    for row in [["Pump 3"], [], ["time", "a", "b"], ["s", "g", "g"], *frame(x).values.tolist()]:
        sheet.append(row)
    book.save(path)


def write_timestamps(path, x):
    times = pd.Timestamp("2025-01-01") + pd.to_timedelta(frame(x).time, "s")
    frame(x).drop(columns="time").set_index(times).to_parquet(path, row_group_size=150)


def write_matlab_73(path, x):
    with h5py.File(path, "w", userblock_size=512) as file:
        file["run/signal"], file["run/Fs"] = x, [[float(RATE)]]
        file["note"] = np.full((5000, 1), 65, np.uint16)
        file["note"].attrs["MATLAB_class"] = np.bytes_("char")


def write_tdms(path, x):
    properties = {"wf_increment": 1 / RATE, "unit_string": "g"}
    with nptdms.TdmsWriter(path) as writer:
        for part in np.array_split(x, 3, axis=1):
            named = zip("ab", part, strict=True)
            writer.write_segment([nptdms.ChannelObject("run", *each, properties) for each in named])


def write_uff(path, x, binary=0):
    for name, row in zip("ab", x, strict=True):
        record = pyuff.prepare_58(
            binary=binary,
            func_type=1,
            rsp_ent_name=name,
            rsp_node=1,
            rsp_dir=1,
            ref_node=1,
            ref_dir=1,
            abscissa_spacing=1,
            abscissa_spec_data_type=17,
            ordinate_spec_data_type=12,
            orddenom_spec_data_type=0,
            data=row.astype(float),
            x=np.arange(len(row)) / RATE,
        )
        pyuff.UFF(str(path)).write_sets(record, mode="add")


def write_audio(path, x):
    soundfile.write(path, (x.T * 32768).astype(np.int16), RATE)


WRITERS = {
    "table.csv": lambda path, x: frame(x).to_csv(path),
    "table.tsv": lambda path, x: frame(x).to_csv(path, sep="\t", index=False),
    "book.xlsx": write_excel,
    "table.parquet": lambda path, x: frame(x).to_parquet(path, row_group_size=150),
    "timestamps.parquet": write_timestamps,
    "stored.npz": lambda path, x: np.savez(path, a=x[0], b=x[1], fs=RATE, note="text"),
    "packed.npz": lambda path, x: np.savez_compressed(path, x=x.T, t=frame(x).time),
    "pcm.wav": write_audio,
    "float.WAV": lambda path, x: soundfile.write(path, x.T, RATE, subtype="FLOAT"),
    "pcm.flac": write_audio,
    "five.mat": lambda path, x: scipy.io.savemat(path, {"run": {"gs": x.T, "sr": RATE}, "n": "a"}),
    "hdf.mat": write_matlab_73,
    "run.tdms": write_tdms,
    "text.uff": write_uff,
    "binary.unv": lambda path, x: write_uff(path, x, binary=1),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_folder_gives_its_samples_and_rate(tmp_path, samples, read_all, name):
    for number, snapshot in enumerate(samples):
        WRITERS[name](tmp_path / f"{number} [é, 轴]{name}", snapshot)
    recording = open_recording(tmp_path)
    assert (recording.rate, recording.length) == (RATE, 400)
    np.testing.assert_array_equal(read_all(recording), samples)


@pytest.mark.parametrize("name", WRITERS)
def test_a_long_file_is_cut_and_can_be_read_in_threads(tmp_path, samples, name, monkeypatch):
    monkeypatch.setattr(text, "_WHOLE_BYTES", 20_000)
    monkeypatch.setattr(text, "_BLOCK_BYTES", 1000)
    monkeypatch.setattr(tdms, "_BLOCK", 300)
    WRITERS[name](tmp_path / name, np.concatenate([*samples, samples[0, :, :77]], axis=1))
    recording = open_recording(tmp_path / name, seconds=400 / RATE)
    with ThreadPoolExecutor(3) as pool:
        read = list(pool.map(lambda snapshot: snapshot.read(), recording.snapshots * 4))
    np.testing.assert_array_equal(read, np.tile(samples, (4, 1, 1)))


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_gives_a_clear_error_or_too_few_samples(tmp_path, samples, name):
    for number in range(6):
        WRITERS[name](tmp_path / f"{number}{name}", samples[0])
    cut, noise = tmp_path / f"0{name}", tmp_path / f"4{name}"
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 3])
    noise.write_bytes(np.random.default_rng(1).bytes(3000))
    recording = open_recording(tmp_path)
    whole = []
    for snapshot in recording:
        try:
            whole.append(np.array_equal(snapshot.read(), samples[0]))
        except IncipientError as error:
            assert "\n" not in str(error)
            whole.append(False)
    assert whole == [False, True, True, True, False, True]


@pytest.mark.parametrize("order", "CF")
def test_npy_shapes(tmp_path, samples, read_all, order, monkeypatch):
    monkeypatch.setattr(npy, "_MAPPED_BYTES", 3000)

    def opened(array, **options):
        np.save(tmp_path / "x.npy", np.asarray(array, order=order))
        return read_all(open_recording(tmp_path / "x.npy", **{"rate": 400, **options}))

    np.testing.assert_array_equal(opened(samples, rate=50), samples)
    np.testing.assert_array_equal(opened(samples[:, 0], rate=50), samples[:, :1])
    np.testing.assert_array_equal(opened(samples.transpose(0, 2, 1)), samples)
    np.testing.assert_array_equal(opened(samples[:, 0].ravel()), samples[:, :1])
    np.testing.assert_array_equal(opened(np.concatenate(samples, axis=1).T), samples)
    np.testing.assert_array_equal(opened((samples * 64).astype(">i2")), samples * 64)


def test_rows_of_an_array_in_a_folder_are_channels(tmp_path, samples, read_all):
    for number, snapshot in enumerate(samples):
        np.save(tmp_path / f"{number}.npy", snapshot)
    np.testing.assert_array_equal(read_all(open_recording(tmp_path, rate=RATE)), samples)


def test_a_cut_short_npy_keeps_its_first_snapshots(tmp_path, samples):
    path = tmp_path / "x.npy"
    np.save(path, samples)
    path.write_bytes(path.read_bytes()[:-10])
    recording = open_recording(path, rate=RATE)
    np.testing.assert_array_equal(recording.snapshots[1].read(), samples[1])
    with pytest.raises(IncipientError, match="cut short"):
        recording.snapshots[2].read()


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize(("name", "save"), [("x.npy", np.save), ("x.npz", np.savez_compressed)])
def test_pickles_are_never_loaded(tmp_path, name, save):
    save(tmp_path / name, np.array([Trap(tmp_path / "ran")] * 100))
    with pytest.raises(IncipientError, match="real numbers"):
        open_recording(tmp_path / name, rate=RATE)
    assert not (tmp_path / "ran").exists()


def test_the_rate_is_never_guessed_nor_contradicted(tmp_path, samples):
    np.save(tmp_path / "x.npy", samples)
    with pytest.raises(UnknownRate, match="--rate"):
        open_recording(tmp_path / "x.npy")
    write_audio(tmp_path / "x.wav", samples[0])
    with pytest.raises(IncipientError, match="20480 Hz, but the rate given is 20000 Hz"):
        open_recording(tmp_path / "x.wav", rate=20000)


def test_a_missing_extra_is_named(tmp_path, samples, monkeypatch):
    write_tdms(tmp_path / "1.tdms", samples[0])
    monkeypatch.delitem(sys.modules, "incipient.readers.tdms")
    monkeypatch.setitem(sys.modules, "nptdms", None)
    with pytest.raises(IncipientError, match=r"nptdms: run pip install 'incipient\[formats\]'"):
        open_recording(tmp_path)


def test_limits_are_refused(tmp_path, samples, monkeypatch):
    np.save(tmp_path / "wide.npy", np.zeros((2, 65, 100)))
    with pytest.raises(IncipientError, match="64 channels"):
        open_recording(tmp_path / "wide.npy", rate=RATE)
    np.lib.format.open_memmap(tmp_path / "long.npy", "w+", np.int8, (70_000_000,))
    with pytest.raises(IncipientError, match="1,000,000 snapshots"):
        open_recording(tmp_path / "long.npy", rate=64)
    with pytest.raises(IncipientError, match="4,194,304"):
        open_recording(tmp_path / "long.npy", rate=RATE, seconds=1000)
    np.savez_compressed(tmp_path / "packed.npz", samples)
    monkeypatch.setattr(source, "MAX_LOADED_BYTES", 1000)
    with pytest.raises(IncipientError, match="limit"):
        open_recording(tmp_path / "packed.npz", rate=RATE)


@pytest.mark.parametrize("name", ["long.wav", "long.npy"])
def test_a_long_file_is_not_loaded_whole(tmp_path, name):
    x = np.random.default_rng(0).standard_normal(200 * RATE, np.float32) / 8
    np.save(tmp_path / "long.npy", x)
    soundfile.write(tmp_path / "long.wav", x, RATE)
    open_recording(tmp_path / name, rate=RATE)  # imports are no part of it
    tracemalloc.start()
    lengths = [each.read().shape[1] for each in open_recording(tmp_path / name, rate=RATE)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert lengths == [RATE] * 200
    assert peak < x.nbytes / 10


def test_text_is_read_without_the_other_formats_libraries(tmp_path, samples):
    frame(samples[0]).to_csv(tmp_path / "1.csv")
    code = (
        "import sys; from incipient.readers import open_recording;"
        "open_recording(sys.argv[1]).snapshots[0].read();"
        "print({'pandas', 'scipy', 'soundfile', 'h5py'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).strip() == b"set()"
