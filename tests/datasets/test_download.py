"""Downloads, from a server on loopback."""

import hashlib
import shutil
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from incipient.datasets import femto, ims, xjtu
from incipient.datasets.download import Download, data_folder, fetch_file
from incipient.errors import IncipientError

needs_bsdtar = pytest.mark.skipif(not shutil.which("bsdtar"), reason="install bsdtar")
SAMPLES = np.random.default_rng(0).integers(-99, 99, (100, 2)) / 8
TEXT = "".join(f"{a}\t{b}\n" for a, b in SAMPLES).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        body = self.server.files.get(self.path[1:])
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body[: self.server.cut_after])

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    requests, cut_after = 0, None

    def offer(self, name, body):
        self.files[name] = body
        url = f"http://127.0.0.1:{self.server_port}/{name}"
        return Download(name, url, hashlib.sha256(body).hexdigest())


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("INCIPIENT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "data"


@pytest.fixture
def server():
    with Server(("127.0.0.1", 0), Handler) as server:
        server.files = {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def pack(tmp_path_factory):
    def pack(kind, members):
        folder = tmp_path_factory.mktemp("pack")
        for name, body in members.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(body)
        subprocess.run(["bsdtar", "--format", kind, "-cf", "out", *members], cwd=folder, check=True)
        return (folder / "out").read_bytes()

    return pack


def run_files(folder):
    return {f"{folder}/{number}.csv": TEXT for number in range(1, 4)}


@pytest.fixture
def ims_archive(server, pack, monkeypatch):
    """Nested as the published one is; no free program writes rar, so the innermost are zips."""
    folders = {"1st_test": "1st_test", "2nd_test": "2nd_test", "3rd_test": "4th_test/txt"}
    tests = {f"{name}.rar": pack("zip", run_files(inner)) for name, inner in folders.items()}
    outer = pack("zip", {"4. Bearings/IMS.7z": pack("7zip", tests)})
    monkeypatch.setattr(ims, "ARCHIVE", server.offer("bearings.zip", outer))


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != ".lock")


@needs_bsdtar
def test_nested_archives_are_downloaded_once(server, ims_archive, data):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: ims.IMS().fetch(), range(3)))
    assert visible(data / "ims") == ["2nd_test", "bearings.zip"]
    third = ims.IMS(test=3, healthy=2)
    third.fetch()
    np.testing.assert_array_equal(third.load().recording.snapshots[2].read(), SAMPLES.T)
    assert server.requests == 1


@needs_bsdtar
@pytest.mark.parametrize("fault", ["cut", "changed", "gone"])
def test_a_broken_download_leaves_nothing(server, ims_archive, data, fault):
    whole = dict(server.files)
    server.cut_after = 100 if fault == "cut" else None
    server.files = {"cut": whole, "changed": {"bearings.zip": b"<html>"}, "gone": {}}[fault]
    with pytest.raises(IncipientError, match=r"save it as .*bearings\.zip"):
        ims.IMS().fetch()
    assert visible(data / "ims") == []
    server.files, server.cut_after = whole, None
    ims.IMS().fetch()
    assert visible(data / "ims/2nd_test") == ["1.csv", "2.csv", "3.csv"]


@needs_bsdtar
def test_an_archive_that_does_not_unpack_leaves_no_run(server, pack, data, monkeypatch):
    cut = pack("7zip", run_files("2nd_test"))[:200]
    monkeypatch.setattr(ims, "ARCHIVE", server.offer("a.zip", pack("zip", {"IMS.7z": cut})))
    with pytest.raises(IncipientError, match=r"cannot unpack IMS\.7z"):
        ims.IMS().fetch()
    assert visible(data / "ims") == ["a.zip"]


@needs_bsdtar
def test_a_wrong_archive_of_the_users_is_refused_and_kept(ims_archive, data):
    (data / "ims").mkdir(parents=True)
    (data / "ims/bearings.zip").write_text("mine")
    with pytest.raises(IncipientError, match="checksum"):
        ims.IMS().fetch()
    assert (data / "ims/bearings.zip").read_text() == "mine"


@needs_bsdtar
def test_one_download_serves_every_femto_run(server, pack, data, monkeypatch):
    runs = ("Learning_set/Bearing1_1", "Full_Test_Set/Bearing1_3", "Test_set/Bearing1_3")
    sets = {f"{n}.zip": pack("zip", run_files(run)) for n, run in enumerate(runs)}
    outer = pack("zip", {"10. FEMTO Bearing/FEMTOBearingDataSet": pack("zip", sets)})
    volumes = (server.offer("femto.zip", outer),)
    monkeypatch.setattr(femto.FEMTO, "rig", replace(femto.FEMTO.rig, volumes=volumes))
    femto.FEMTO().fetch()
    assert visible(data / "femto") == ["Full_Test_Set", "Learning_set", "femto.zip"]
    assert len(femto.FEMTO("Bearing1_3", healthy=2).load().recording) == 3


@needs_bsdtar
def test_volumes_are_unpacked_as_one_archive(server, pack, monkeypatch):
    whole = pack("pax", run_files("XJTU-SY_Bearing_Datasets/40Hz10kN/Bearing3_1"))
    volumes = [server.offer("1.rar", whole[:2000]), server.offer("2.rar", whole[2000:])]
    monkeypatch.setattr(xjtu.XJTU, "rig", replace(xjtu.XJTU.rig, volumes=volumes))
    dataset = xjtu.XJTU("Bearing3_1", healthy=2)
    dataset.fetch()
    assert [each.rpm for each in dataset.load().recording] == [2400] * 3


def test_without_a_network_the_message_says_what_to_put_where(data):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/97.mat"
        with pytest.raises(IncipientError) as raised:
            fetch_file(Download("97.mat", url, "0" * 64), data)
    assert url in str(raised.value)
    assert f"save it as {data / '97.mat'}" in str(raised.value)
    assert visible(data) == []


@pytest.mark.parametrize(("test", "folder"), [(2, "2nd_test"), (3, "3rd_test/4th_test/txt")])
def test_the_users_copy_is_used_as_it_is(server, data, monkeypatch, test, folder):
    monkeypatch.setattr(ims, "ARCHIVE", server.offer("unused.zip", b""))
    (data / "ims" / folder).mkdir(parents=True)
    for name, body in run_files(folder).items():
        (data / "ims" / name).write_bytes(body)
    before = sorted(data.rglob("*"))
    dataset = ims.IMS(test, healthy=2)
    dataset.fetch()
    assert len(dataset.load().recording) == 3
    assert (server.requests, sorted(data.rglob("*"))) == (0, before)


def test_a_missing_bsdtar_is_named_before_the_download(server, monkeypatch):
    monkeypatch.setattr(ims, "ARCHIVE", server.offer("unused.zip", b""))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(IncipientError, match="needs the program bsdtar"):
        ims.IMS().fetch()
    assert server.requests == 0


def test_without_the_variable_data_goes_to_the_users_cache(monkeypatch):
    monkeypatch.delenv("INCIPIENT_DATA")
    assert data_folder().is_absolute()
    assert "incipient" in data_folder().parts
