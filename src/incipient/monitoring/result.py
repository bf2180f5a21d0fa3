"""What `analyze` and `score` return."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from incipient.assessment import WARNING, Assessment, Verdict
from incipient.monitoring import outputs
from incipient.monitoring.session import Session
from incipient.monitoring.summary import summarise
from incipient.report import page, wording
from incipient.report.wording import Summary


class Result:
    """`channels` maps each channel's number to its `Assessment`; `summary` is `summary.json`."""

    def __init__(
        self, session: Session, verdicts: Iterable[Sequence[Verdict]], skipped: Sequence[str]
    ) -> None:
        by_channel = zip(session.machine.monitors, zip(*verdicts, strict=True), strict=True)
        self.channels = {monitor.channel: Assessment(each) for monitor, each in by_channel}
        self.summary = summarise(session, skipped)
        self._session = session

    @property
    def warned(self) -> bool:
        """Whether any snapshot of any channel is in warning."""
        return any(WARNING in each.states for each in self.channels.values())

    def write(self, out: str | Path) -> None:
        """Write `scores.csv`, `summary.json` and `report.html` into a folder."""
        out = Path(out)
        outputs.check_folder(out, None)
        numbers = list(self.channels)
        snapshots = zip(*(each.verdicts for each in self.channels.values()), strict=True)
        rows = (
            outputs.score_rows(place, numbers, verdicts)
            for place, verdicts in zip(self._session.places.values(), snapshots, strict=True)
        )
        outputs.write(out / outputs.SCORES, chain([outputs.SCORES_HEADER], rows))
        publish(self._session, self.summary, out)

    def __str__(self) -> str:
        return wording.text(self.summary)


def publish(session: Session, summary: Summary, out: Path) -> None:
    """Write the summary and the report."""
    outputs.write_summary(out, summary)
    references = [channel.reference for channel in session.machine.channels]
    pieces = page.render(summary, session.histories, references, lambda n: session.places[n][1])
    outputs.write(out / outputs.REPORT, pieces)
