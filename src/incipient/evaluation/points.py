"""The Deep ADKPCA paper's experiment: which single points are flagged, before and after onset."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from incipient.detectors.base import Rows
from incipient.detectors.kpca import ControlChart, DeepADKPCA, control_chart
from incipient.detectors.kpca.dynamic import spread
from incipient.detectors.kpca.estimator import BASELINE_SNAPSHOTS
from incipient.errors import require

# The ending of each form's metrics, and how it differs from the detector as it is set.
FORMS: dict[str, dict[str, object]] = {
    "": {},
    "_unsmoothed": {"smoothing": 1},
    "_paper": {"smoothing": 1, "limits": "paper", "pause_above": 1.0, "n_admitted": 4096},
}
_MOST_SNAPSHOTS = 32  # in each tested stretch
_MOST_POINTS = 384  # of each tested snapshot


@dataclass(frozen=True)
class PointResult:
    """`chart` is that of the detector as it is set, and `snapshots` numbers each point's snapshot.

    `first_faulty` is the index of the first point from the onset on, if there is one.
    """

    metrics: dict[str, float]
    chart: ControlChart
    snapshots: NDArray[np.intp]
    first_faulty: int | None
    smoothing: int


def point_metrics(
    detector: DeepADKPCA, rows: Rows, *, healthy: int, quiet_until: int | None, onset: int | None
) -> PointResult:
    """Fit on the baseline's first third, calibrate on the rest, then follow one stream of points.

    The stream samples the unseen quiet stretch, then takes the snapshots from `onset` on; without
    an onset, it samples the rest of the run for the chart alone. Row i is snapshot i + 1, and rows
    of NaN are passed over. A metric that the labels do not allow is left out.
    """
    quiet_end = max(healthy, quiet_until or (onset - 1 if onset else healthy))
    require(not onset or onset > quiet_end, f"the onset, {onset}, is not after {quiet_end}")
    fitting = _pick(rows, 0, healthy // 3, BASELINE_SNAPSHOTS)
    calibrating = _pick(rows, healthy // 3, healthy, BASELINE_SNAPSHOTS)
    quiet = _pick(rows, healthy, quiet_end, _MOST_SNAPSHOTS)
    start, stop = (onset - 1, onset - 1 + _MOST_SNAPSHOTS) if onset else (quiet_end, len(rows))
    tested = quiet + _pick(rows, start, stop, _MOST_SNAPSHOTS)
    require(len(fitting) >= 3, f"a baseline of {healthy} snapshots is too short to cut in three")
    require(tested, f"no snapshot follows the baseline of {healthy}")

    def take(indices: list[int], n_samples: int | None = None) -> Rows:
        return np.stack([rows[index][:, :n_samples] for index in indices])

    stream = take(tested, _MOST_POINTS * detector.window_length)
    each = stream.shape[2] // detector.window_length
    count, smoothing = len(tested) * each, detector.smoothing
    require(count > smoothing, f"only {count} points follow the baseline: too few to smooth")
    n_quiet = len(quiet) * each
    first_faulty = n_quiet if onset and len(tested) > len(quiet) else None
    metrics, charts = {}, {}
    for ending, settings in FORMS.items():
        form = clone(detector).set_params(**settings)
        form.fit(take(fitting, stream.shape[2])).calibrate(take(calibrating, stream.shape[2]))
        charts[ending] = control_chart(form, stream)
        for name, value in _rates(charts[ending], n_quiet, first_faulty).items():
            metrics[f"point_{name}{ending}"] = value
    snapshots = np.repeat(tested, each) + 1
    return PointResult(metrics, charts[""], snapshots, first_faulty, smoothing)


def _pick(rows: Rows, start: int, stop: int, most: int) -> list[int]:
    chosen = start + spread(max(0, min(stop, len(rows)) - start), most)
    return [int(index) for index in chosen if np.isfinite(rows[index]).all()]


def _rates(chart: ControlChart, n_quiet: int, first_faulty: int | None) -> dict[str, float]:
    """The delay counts faulty points before the first alarm: all of them, if there is none."""
    rates = {}
    quiet = chart.alarms[:n_quiet][chart.judged[:n_quiet]]
    if len(quiet):
        rates["false_alarm_rate"] = float(quiet.mean())
    if first_faulty is not None:
        faulty = chart.alarms[first_faulty:]
        rates["detection_rate"] = float(faulty.mean())
        rates["delay"] = float(faulty.argmax() if faulty.any() else len(faulty))
    return rates
