"""Published files, checked and unpacked so that each appears whole or not at all."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from incipient.errors import IncipientError, require

_ARCHIVE_MARKS = (b"PK\x03\x04", b"7z\xbc\xaf", b"Rar!")


@dataclass(frozen=True)
class Download:
    name: str
    url: str
    sha256: str


def data_folder() -> Path:
    """`INCIPIENT_DATA`, or else the user's cache."""
    if chosen := os.environ.get("INCIPIENT_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return Path(pooch.os_cache("incipient"))


def is_present(run: Path) -> bool:
    return run.is_dir() and any(run.glob("[!.]*"))


def fetch_file(download: Download, folder: Path) -> None:
    """Download a file, unless the folder has one of its name."""
    if not (folder / download.name).exists():
        with _workspace(folder) as scratch:
            _retrieve(download, folder, scratch, advice="")


def fetch_run(
    run: str,
    folder: Path,
    volumes: Sequence[Download],
    *,
    siblings: Collection[str] = (),
    leave_packed: Collection[str] = (),
) -> None:
    """Unpack the folder `run` from an archive and those nested in it, unless it is there.

    The `siblings` that the archive holds are kept too. Nested archives named in `leave_packed`,
    without their extension, are not opened.
    """
    if is_present(folder / run):
        return
    with _workspace(folder) as scratch:
        if is_present(folder / run):  # another process was quicker
            return
        advice = f", or put the unpacked files in {folder / run}"
        require(
            shutil.which("bsdtar"),
            f"unpacking needs the program bsdtar: install it (package libarchive-tools){advice}",
        )
        archives = [_retrieve(volume, folder, scratch, advice) for volume in volumes]
        for volume, archive in zip(volumes, archives, strict=True):
            require(
                _sha256(archive) == volume.sha256,
                f"{archive} is not the published file (its checksum differs): remove it{advice}",
            )
        _unpack(archives, scratch / "unpacked", leave_packed)
        folders = [Path(parent) for parent, _, files in os.walk(scratch) if files]
        for name in dict.fromkeys((*siblings, run)):
            found = [path for path in folders if path.match(name)]
            if found and not is_present(folder / name):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                found[-1].replace(folder / name)
        require(is_present(folder / run), f"{archives[0]} does not hold {run}")


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    """A scratch folder that one process at a time may use, cleared of a killed one's remains."""
    from filelock import FileLock

    scratch = folder / ".incomplete"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                yield scratch
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    except OSError as error:
        raise IncipientError(f"cannot write to {folder}: {error.strerror or error}") from error


def _retrieve(download: Download, folder: Path, scratch: Path, advice: str) -> Path:
    import pooch
    import requests

    target = folder / download.name
    if target.exists():
        return target
    remedy = f"save it as {target}{advice}"
    try:
        pooch.retrieve(download.url, download.sha256, download.name, scratch, progressbar=True)
    except requests.RequestException as error:
        reason = error.response.status_code if error.response is not None else type(error).__name__
        raise IncipientError(f"cannot download {download.url} ({reason}): {remedy}") from error
    except ValueError as error:
        problem = "arrived damaged (its checksum differs)"
        raise IncipientError(f"{download.url} {problem}: try again, or {remedy}") from error
    return (scratch / download.name).replace(target)


def _sha256(path: Path) -> str:
    import pooch

    return str(pooch.file_hash(str(path)))


def _unpack(volumes: Sequence[Path], into: Path, leave_packed: Collection[str]) -> None:
    print(f"Unpacking {volumes[0].name}", file=sys.stderr)
    into.mkdir()
    # bsdtar opens one file, but reads an archive's volumes in sequence from its input.
    piped = volumes if len(volumes) > 1 else ()
    command: list[str | Path] = ["bsdtar", "-xf", "-" if piped else volumes[0], "-C", into]
    log = into.with_suffix(".log")
    with log.open("wb") as errors:
        bsdtar = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=errors)
        assert bsdtar.stdin
        with bsdtar, suppress(BrokenPipeError), bsdtar.stdin as pipe:
            for volume in piped:
                with volume.open("rb") as file:
                    shutil.copyfileobj(file, pipe)
    reason = log.read_text(errors="replace").partition("\n")[0]
    require(bsdtar.returncode == 0, f"cannot unpack {volumes[0].name}: {reason}")
    for path in [path for path in into.rglob("*") if _is_archive(path)]:
        if path.stem not in leave_packed:
            _unpack([path], path.with_name(f"{path.name}.unpacked"), leave_packed)
        path.unlink()


def _is_archive(path: Path) -> bool:
    if path.suffix.lower() not in ("", ".zip", ".7z", ".rar") or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in _ARCHIVE_MARKS
