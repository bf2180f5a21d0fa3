"""What all snapshots of a recording share, and how a file is cut into them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_high, mode
from typing import Self

from incipient.errors import require
from incipient.readers import rates
from incipient.readers.source import MAX_LENGTH, MIN_LENGTH, Source
from incipient.recording import Samples

DEFAULT_SECONDS = 1.0


@dataclass(frozen=True)
class Layout:
    rate: float
    length: int
    channels: tuple[str, ...]
    unit: str | None = None

    @classmethod
    def of(
        cls, sources: Sequence[Source], *, rate: float | None, seconds: float | None, alone: bool
    ) -> Self:
        """What most of the first files have, so that an odd one among them decides nothing."""
        count = mode(len(source.channels) for source in sources)
        sources = [source for source in sources if len(source.channels) == count]
        stated = [source.rate for source in sources if source.rate]
        rate = rates.agreed(median_high(stated) if stated else None, rate, "the rate given")
        if rate is None:
            raise rates.UnknownRate("does not state its sample rate: give it with --rate HZ")
        length = _usual([source.cut or source.length for source in sources])
        if not sources[0].cut and (seconds or alone or length > MAX_LENGTH):
            length = min(length, round((seconds or DEFAULT_SECONDS) * rate))
        require(
            MIN_LENGTH <= length <= MAX_LENGTH,
            f"gives snapshots of {length:,} samples; they need {MIN_LENGTH} to {MAX_LENGTH:,}",
        )
        channels = mode(_channel_names(source) for source in sources)
        return cls(float(rate), length, channels, mode(source.unit for source in sources))

    def count(self, source: Source) -> int:
        """How many snapshots a file gives. A remainder shorter than one is left out."""
        return max(1, source.length // (source.cut or self.length))

    def read(self, opened: Callable[[], Source], index: int) -> Samples:
        """A file's snapshot number `index`, from 0, if the file is like the rest."""
        source = opened()
        rates.agreed(source.rate, self.rate, "the recording's")
        require(
            not (source.unit and self.unit) or source.unit == self.unit,
            f"is in {source.unit}, but the recording is in {self.unit}",
        )
        order = self._order(source)
        start = index * (source.cut or self.length)
        stop = min(start + min(self.length, source.cut or self.length), source.length)
        require(start < stop, "cut short")
        samples = source.read(start, stop)
        return samples if order is None else samples[order]

    def _order(self, source: Source) -> list[int] | None:
        """Where each channel is in a file that names them in another order."""
        names = _channel_names(source)
        ours, theirs = ([name.casefold() for name in each] for each in (self.channels, names))
        if ours != theirs and sorted(ours) == sorted(theirs):
            return [theirs.index(name) for name in ours]
        nameless = len(ours) == 1 or any(all(map(str.isdecimal, each)) for each in (ours, theirs))
        require(
            ours == theirs or (nameless and len(ours) == len(theirs)),
            f"has channels {', '.join(names)}, but the recording has {', '.join(self.channels)}",
        )
        return None


def _usual(lengths: list[int]) -> int:
    length, votes = max(Counter(lengths).items(), key=lambda item: item[::-1])
    if votes > len(lengths) / 2 or len(lengths) <= 2:
        return length
    # A logger that stops by the clock writes files a few samples apart, none of them cut short.
    usual = median_high(lengths)
    ragged = any(0 < abs(other - usual) < 0.03 * usual for other in lengths)
    return int(0.97 * usual) if ragged else usual


def _channel_names(source: Source) -> tuple[str, ...]:
    """A channel without a name of its own goes by its number."""
    names = [name.casefold() for name in source.channels]
    return tuple(
        name if name and not name.isdecimal() and names.count(name.casefold()) == 1 else str(number)
        for number, name in enumerate(source.channels, 1)
    )
