"""WAV and FLAC. Integer samples are divided by their type's full scale, never by the peak."""

from pathlib import Path

import soundfile

from incipient.readers.source import Columns, Source


def open_source(path: Path, *, alone: bool) -> Source:
    def read(start: int, stop: int) -> Columns:
        return soundfile.read(path, start=start, stop=stop, dtype="float32", always_2d=True)[0].T

    with soundfile.SoundFile(path) as file:
        return Source(("",) * file.channels, file.frames, read, float(file.samplerate))
