"""The alarm: healthy, watch or warning."""

from dataclasses import dataclass

from incipient.alarm.limits import Scores, tail_limit, textbook_limit
from incipient.alarm.rules import Accumulator, Cells, Threshold
from incipient.assessment import HEALTHY, WARNING, WATCH, Verdict
from incipient.errors import require

LIMIT, CUSUM, TEXTBOOK = RULES = ("limit", "cusum", "textbook")


@dataclass
class Alarm:
    """Raises a warning once its `rule` confirms a change, and ends it after `release` calm steps.

    `limit` takes a limit from held-out healthy scores, `cusum` accumulates a detector's evidence,
    and `textbook` is the training scores' mean plus three deviations, kept for comparison.
    With `cross_fit` every baseline snapshot is held out in turn, at the cost of more fits.
    With `wait_while_quieter`, a change in a machine that has grown quieter is taken for run-in.
    """

    rule: str = LIMIT
    false_alarm_rate: float = 1e-4
    persistence: int = 3
    release: int = 10
    cross_fit: bool = False
    wait_while_quieter: bool = True

    def __post_init__(self) -> None:
        require(self.rule in RULES, f"alarm.rule must be one of {RULES}, not {self.rule!r}")
        require(
            isinstance(self.false_alarm_rate, float) and 0 < self.false_alarm_rate < 0.5,
            f"alarm.false_alarm_rate must be between 0 and 0.5, not {self.false_alarm_rate!r}",
        )
        for name, count in (("persistence", self.persistence), ("release", self.release)):
            whole = isinstance(count, int) and count >= 1
            require(whole, f"alarm.{name} must be a whole number from 1, not {count!r}")

    @property
    def limit(self) -> float:
        return self._test.limit

    def fit(self, scores: Scores) -> None:
        """Set the limit from healthy scores, in the order of their snapshots."""
        textbook = self.rule == TEXTBOOK
        limit = textbook_limit(scores) if textbook else tail_limit(scores, self.false_alarm_rate)
        self._start(Threshold(limit, self.persistence))

    def fit_cells(self, cells: int, level_cells: int) -> None:
        """Set the limit for evidence that is standardised already."""
        self._start(Accumulator(cells, level_cells, self.false_alarm_rate, self.persistence))

    def _start(self, test: Threshold | Accumulator) -> None:
        self._test = test
        self._onset: int | None = None
        self._calm = 0
        self._ended = 0  # the snapshot that ended the last warning

    def step(
        self, number: int, cells: Cells, *, new_speed: bool = False, quieter: bool = False
    ) -> Verdict:
        """Judge the next running snapshot. What a new speed or run-in explains is only `watch`."""
        explained = new_speed or (quieter and self.wait_while_quieter)
        comparable = self.rule == TEXTBOOK or not explained
        score, suspect, since = self._test.step(number, cells, comparable)
        self._calm = 0 if suspect else self._calm + 1
        if self._onset is None and since is not None:
            self._onset = max(since, self._ended)
        elif self._onset is not None and self._calm >= self.release:
            self._onset, self._ended = None, number
        state = WARNING if self._onset is not None else WATCH if suspect else HEALTHY
        return Verdict(number, state, score, self.limit, self._onset)
