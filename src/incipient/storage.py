"""Files that are written whole or not at all, and objects saved without pickle."""

import hashlib
import json
import os
import sys
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from incipient.errors import IncipientError, require

FORMAT_VERSION = 1
MAX_BYTES = 2**31
_TRUSTED_PACKAGES = ("incipient", "sklearn")

T = TypeVar("T")


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a hidden path to write to, which replaces `path` once the block has succeeded."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.draft{path.suffix}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(value: object, path: str | Path) -> None:
    """Write a zip file of a skops payload, with its format version and checksum."""
    skops = _skops()
    try:
        payload = skops.dumps(value)
    except (TypeError, skops.exceptions.UnsupportedTypeException) as error:
        raise IncipientError(f"this monitor cannot be saved without pickle: {error}") from error
    manifest = {"format": FORMAT_VERSION, "sha256": hashlib.sha256(payload).hexdigest()}
    with atomic(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, True, 1) as file:
        file.writestr("incipient.json", json.dumps(manifest))
        file.writestr("payload.skops", payload)


def load(path: str | Path, kind: type[T], *, trusted: Iterable[str] = ()) -> T:
    """Read what `save` wrote. `trusted` names the plug-in classes that the file may hold."""
    payload = _checked_payload(Path(path))
    skops, named = _skops(), set(trusted)
    types = skops.get_untrusted_types(data=payload)
    strangers = [name for name in types if name not in named and not _is_trusted(name)]
    require(not strangers, f"{path} holds types that load only if you trust them: {strangers}")
    value = skops.loads(payload, trusted=types)
    require(isinstance(value, kind), f"{path} holds a {type(value).__name__}, no {kind.__name__}")
    return value


def _skops() -> ModuleType:
    """On import it walks all of scikit-learn, whose adapter for torch would load torch itself."""
    adapter = "sklearn.externals.array_api_compat.torch"
    hidden = sys.modules.setdefault(adapter, None) is None  # type: ignore[arg-type]
    try:
        return import_module("skops.io")
    finally:
        if hidden:
            del sys.modules[adapter]


def _checked_payload(path: Path) -> bytes:
    require(path.is_file(), f"{path} does not exist, or is not a file")
    damaged = f"{path} is not a saved monitor, or was edited or cut short"
    try:
        with zipfile.ZipFile(path) as file:
            require(sum(member.file_size for member in file.infolist()) <= MAX_BYTES, damaged)
            manifest = json.loads(file.read("incipient.json"))
            version, checksum = manifest["format"], manifest["sha256"]
            payload = file.read("payload.skops")
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise IncipientError(damaged) from error
    except (KeyError, TypeError, ValueError) as error:
        raise IncipientError(damaged) from error
    require(
        version == FORMAT_VERSION,
        f"{path} has format {version}, and this release reads {FORMAT_VERSION}: upgrade incipient",
    )
    require(hashlib.sha256(payload).hexdigest() == checksum, damaged)
    return payload


def _is_trusted(name: str) -> bool:
    """Only classes defined in a trusted package: not functions, nor names that it imports."""
    module, _, attribute = name.rpartition(".")
    if module.partition(".")[0] not in _TRUSTED_PACKAGES or "__" in module:
        return False
    try:
        found = getattr(import_module(module), attribute, None)
    except ImportError:
        return False
    return isinstance(found, type) and found.__module__ == module
