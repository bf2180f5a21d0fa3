"""Text as instruments and spreadsheets save it."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incipient.errors import IncipientError
from incipient.readers import UnknownRate, open_recording, rates, text

RATE = 20480
PLAIN = "{a},{b}\n"


def table(x, row=PLAIN, head="", foot=""):
    lines = (
        row.format(
            n=n, t=n / RATE, ms=n / RATE * 1e3, us=(990_000 + n / RATE * 1e6) % 1e6, a=a, b=b
        )
        for n, (a, b) in enumerate(x.T.tolist())
    )
    return head + "".join(lines) + foot


def opened(tmp_path, content, **options):
    path = tmp_path / "pump.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_recording(path, **options)


def commas(content):
    return content.replace(".", ",")


SPELLINGS = {
    "no header": table,
    "tabs": lambda x: table(x, "{a}\t{b}\n"),
    "aligned": lambda x: table(x, "  {a:12.6f} {b:12.6f} \r\n", "# a b\n"),
    "padded": lambda x: table(x, "{a:+.6e} , {b:+.6E}\n"),
    "trailing delimiter": lambda x: table(x, "{a};{b};\n", "a;b;\n"),
    "decimal commas": lambda x: commas(table(x, "{a};{b}\r\n", "sep=;\r\na;b\r\n")),
    "decimal commas and spaces": lambda x: commas(table(x, "{a} {b}\n")),
    "quoted decimal commas": lambda x: commas(table(x, '"{a}","{b}"\n')),
    "byte-order mark": lambda x: table(x).encode("utf-8-sig"),
    "unicode text": lambda x: table(x, "{a}\t{b}\r\n", "a\tb\r\n").encode("utf-16"),
    "code page": lambda x: table(x, head="Größe [m/s²],b [m/s²]\n").encode("cp1252"),
    "old line ends": lambda x: table(x, "{a},{b}\r"),
    "blank lines": lambda x: table(x, PLAIN + "\n", "\n\n", "\n,\n \n"),
    "empty rows": lambda x: table(x, PLAIN + ",\n"),
    "title and units": lambda x: table(x, head="Pump 3, drive end\nGain,2\n4,8\n\na,b\ng,g\n"),
    "footer": lambda x: table(x, foot="\nMean,0.25\nEnd of data\n"),
    "index": lambda x: table(x, "{n},{a},{b}\n"),
    "pandas array": lambda x: pd.DataFrame(x.T).to_csv(),
    "pandas array, no index": lambda x: pd.DataFrame(x.T).to_csv(index=False),
    "speed and remarks": lambda x: table(x, "ok,{a},1797,{b},41.5\n", "s,a,Speed (rpm),b,Temp\n"),
    "coarse clock": lambda x: table(x, "{t:.0f},{a},{b}\n", "time,a,b\n"),
    "negatives in brackets": lambda x: re.sub(r"-([\d.]+)", r"(\1)", table(x)),
    "trailing minus": lambda x: re.sub(r"-([\d.]+)", r"\1-", table(x)),
    "minus signs": lambda x: table(x).replace("-", "\u2212"),
}
TIMED = {
    "unnamed time": lambda x: table(x, "{t:.6f},{a},{b}\n"),
    "time last": lambda x: table(x, "{a},{b},{t:.5f}\n", "a,b,Time\n"),
    "milliseconds": lambda x: table(x, "{ms:.3f},{a},{b}\n", "time_ms,a,b\n"),
    "unit row": lambda x: commas(table(x, "{ms:.3f};{a};{b}\n", "Zeit;a;b\n[ms];[g];[g]\n")),
    "timestamps": lambda x: table(x, "2025-01-01 10:00:{t:09.6f},{a},{b}\n", "when,a,b\n"),
    "split clock": lambda x: table(x, "9;39;39;{us:.5g};{a};{b}\n"),
    "title": lambda x: table(x, head="Sample rate: 20.48 kHz\n\na,b\n"),
    "title cells": lambda x: table(x, head="Sampling frequency (Hz),20480\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_samples(tmp_path, samples, read_all, spelling):
    recording = opened(tmp_path, SPELLINGS[spelling](samples[0]), rate=RATE)
    np.testing.assert_array_equal(read_all(recording), samples[:1])


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_of_a_long_file(tmp_path, samples, read_all, spelling, monkeypatch):
    monkeypatch.setattr(text, "_WHOLE_BYTES", 12_000)
    monkeypatch.setattr(text, "_BLOCK_BYTES", 700)
    recording = opened(tmp_path, SPELLINGS[spelling](np.concatenate(samples, axis=1)), rate=400)
    np.testing.assert_array_equal(read_all(recording), samples)


@pytest.mark.parametrize("spelling", TIMED)
def test_the_file_gives_the_rate_and_time_is_no_channel(tmp_path, samples, read_all, spelling):
    recording = opened(tmp_path, TIMED[spelling](samples[0]))
    assert recording.rate == RATE
    np.testing.assert_array_equal(read_all(recording), samples[:1])
    with pytest.raises(IncipientError, match="rate given is 25600"):
        opened(tmp_path, TIMED[spelling](samples[0]), rate=25600)


@pytest.mark.parametrize(
    ("row", "head"),
    [
        ("{n},{a},{b}\n", "sample,a,b\n"),
        ("{ms},{a},{b}\n", "time,a,b\n"),
        (PLAIN, "Rate: 3 a day\n"),
    ],
)
def test_an_index_or_a_time_of_unknown_unit_gives_no_rate(tmp_path, samples, row, head):
    with pytest.raises(UnknownRate):
        opened(tmp_path, table(samples[0], row, head))


@pytest.mark.parametrize(
    ("head", "channels", "unit"),
    [
        ("Drive end (m/s²),Fan end [m/s^2]\n", ("Drive end", "Fan end"), "m/s2"),
        ('"<b>x</b>, left",=1+1\nmm/s,mm/s\n', ("<b>x</b>, left", "=1+1"), "mm/s"),
        ("acc_x_g,acc_y_g\n", ("acc_x_g", "acc_y_g"), "g"),
        ("High speed shaft,Low speed\n", ("High speed shaft", "Low speed"), None),
        ("DE H,DE V\n", ("DE H", "DE V"), None),
        ("Date,2025-01-01\n", ("1", "2"), None),
        ("Monthly report,\n", ("1", "2"), None),
        ("a (g),b (g)\ng,g\n", ("a", "b"), "g"),
        ("R,T\n", ("R", "T"), None),
        ("a,a\n", ("1", "2"), None),
    ],
)
def test_names_and_units(tmp_path, samples, head, channels, unit):
    recording = opened(tmp_path, table(samples[0], head=head), rate=RATE)
    assert (recording.channels, recording.unit) == (channels, unit)


def test_one_column_with_decimal_commas_is_not_two(tmp_path, samples, read_all):
    recording = opened(tmp_path, commas(table(samples[0], "{a}\n")), rate=RATE)
    np.testing.assert_array_equal(read_all(recording), samples[:1, :1])
    counts = np.round(samples * 64 + 2048)
    with pytest.raises(IncipientError, match="one number or two"):
        opened(tmp_path, table(counts[0], "{a:.0f},{b:.0f}\n"), rate=RATE)
    recording = opened(tmp_path, table(counts[0], "{a:.0f},{b:.0f}\n", "a,b\n"), rate=RATE)
    np.testing.assert_array_equal(read_all(recording), counts[:1])


@pytest.mark.parametrize("line", [0, 1, 600])
@pytest.mark.parametrize("cell", ["", "nan", "#N/A", "0.1x"])
def test_a_bad_cell_spoils_only_its_own_sample(tmp_path, samples, read_all, line, cell):
    lines = table(np.concatenate(samples, axis=1)).splitlines()
    lines[line] = f"{lines[line].split(',')[0]},{cell}"
    expected = samples.copy()
    expected[line // 400, 1, line % 400] = np.nan
    recording = opened(tmp_path, "\n".join(["a,b", *lines]), rate=400)
    assert recording.channels == ("a", "b")
    np.testing.assert_array_equal(read_all(recording), expected)


@pytest.mark.parametrize("mark", ",.")
def test_thousands_separators_are_not_decimal_marks(tmp_path, samples, read_all, mark):
    counts = samples[:1] * 2048
    content = table(counts[0], "{a:,.0f};{b:,.0f}\n").replace(",", mark)
    np.testing.assert_array_equal(read_all(opened(tmp_path, content, rate=RATE)), counts)


def test_a_first_row_of_0_is_a_header_only_where_pandas_wrote_it(tmp_path, samples, read_all):
    x = np.append(0, samples[0, 0, 1:])
    for content in (pd.Series(x).to_csv(index=False), "".join(f"{value:g}\n" for value in x)):
        np.testing.assert_array_equal(read_all(opened(tmp_path, content, rate=RATE)).ravel(), x)


def test_a_flat_channel_stays_a_channel(tmp_path, samples):
    assert len(opened(tmp_path, table(samples[0], "0,{a}\n"), rate=RATE).channels) == 2


def test_a_gap_in_time_marks_its_snapshot(tmp_path, samples):
    time = np.arange(1200) / 400 + 60 * (np.arange(1200) >= 500)
    content = pd.DataFrame({"t": time, "a": samples[:, 0].ravel()}).to_csv(index=False)
    first, second, third = opened(tmp_path, content)
    np.testing.assert_array_equal([first.read()[0], third.read()[0]], samples[::2, 0])
    with pytest.raises(IncipientError, match="gap after sample 500"):
        second.read()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        ("Dear all,\nthe pump is loud.\n", "no columns of numbers"),
        ("time\n" + "\n".join(map(str, range(99))), "no column of vibration"),
        ("Frequency,level\n" + "\n".join(f"{n},0.{n % 7}" for n in range(99)), "spectrum"),
        (",".join(["0.5"] * 2000), "a sample a row"),
    ],
    ids=range(5),
)
def test_what_is_no_recording_says_why(tmp_path, content, reason):
    with pytest.raises(IncipientError, match=reason):
        opened(tmp_path, content, rate=RATE)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    rate=st.sampled_from([1000, 2560, 12000, 12800, 20480, 25600, 44100, 48000, 51200]),
    decimals=st.integers(4, 9),
    start=st.sampled_from([0, 12.3456, 1.7e9]),
)
def test_rounded_times_give_the_exact_rate(rate, decimals, start):
    assert rates.from_times(np.round(start + np.arange(4096) / rate, decimals)) == rate
