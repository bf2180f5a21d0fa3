import json
import os
import subprocess
import sys
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from incipient import storage
from incipient.bearings import Bearing
from incipient.errors import IncipientError

BEARING = Bearing.parse("6205")


@pytest.fixture
def saved(tmp_path):
    storage.save(BEARING, tmp_path / "saved")
    return tmp_path / "saved"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as file:
        members = {each: file.read(each) for each in file.namelist()}
    with zipfile.ZipFile(path, "w") as file:
        for each, data in members.items():
            file.writestr(each, change(data) if each == name else data)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "kept").write_text("old")
    with pytest.raises(ZeroDivisionError), storage.atomic(tmp_path / "kept") as draft:
        draft.write_text("new")
        raise ZeroDivisionError
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]


def test_no_damaged_byte_gives_another_value(saved):
    whole = saved.read_bytes()
    refused = 0
    for place in np.random.default_rng(0).choice(len(whole), 200, replace=False):
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert storage.load(saved, Bearing) == BEARING
        except IncipientError:
            refused += 1
    assert refused > 100


def test_an_edited_or_cut_file_is_refused(saved):
    rewrite(saved, "payload.skops", lambda data: data.replace(b"3.58", b"4.58"))
    with pytest.raises(IncipientError, match="edited or cut short"):
        storage.load(saved, Bearing)
    saved.write_bytes(saved.read_bytes()[:-30])
    with pytest.raises(IncipientError, match="edited or cut short"):
        storage.load(saved, Bearing)


def test_a_later_format_asks_for_an_upgrade(saved):
    rewrite(saved, "incipient.json", lambda data: json.dumps(json.loads(data) | {"format": 99}))
    with pytest.raises(IncipientError, match="upgrade"):
        storage.load(saved, Bearing)


def test_a_foreign_class_loads_only_when_named(tmp_path):
    from argparse import Namespace

    storage.save([Namespace(size=3)], tmp_path / "saved")
    with pytest.raises(IncipientError, match=r"argparse\.Namespace"):
        storage.load(tmp_path / "saved", list)
    assert storage.load(tmp_path / "saved", list, trusted=["argparse.Namespace"])[0].size == 3


@pytest.mark.parametrize("function", [os.getcwd, storage.save])
def test_no_function_is_trusted_not_even_our_own(tmp_path, function):
    try:
        storage.save([function], tmp_path / "saved")
    except IncipientError:
        assert not (tmp_path / "saved").exists()
    else:
        with pytest.raises(IncipientError, match="trust"):
            storage.load(tmp_path / "saved", list)


def test_another_kind_of_file_is_refused(saved):
    with pytest.raises(IncipientError, match="holds a Bearing"):
        storage.load(saved, Fraction)


def test_loading_imports_no_torch(saved):
    code = (
        "import sys; from incipient import storage; "
        "storage.load(sys.argv[1], object); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, Path(saved)]).returncode == 0
