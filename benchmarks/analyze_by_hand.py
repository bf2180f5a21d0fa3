"""What an engineer would write for IMS instead of `incipient analyze`: FOLDER SCORES_CSV.

Time, band-energy and envelope features for each channel, an Isolation Forest on the baseline, and a
warning after three snapshots over the mean plus 3 sd. It prints each channel's first warning.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import fft, signal, stats
from sklearn.ensemble import IsolationForest

RATE, HEALTHY = 20480, 300
FAULT_RATES = 2000 / 60 * np.array([7.092, 8.908, 8.396, 0.443])
BAND_PASS = signal.butter(4, [2000, 8000], "bandpass", fs=RATE, output="sos")


def features(samples: np.ndarray) -> np.ndarray:
    """`(channels, samples)` to `(channels, features)`."""
    samples = samples - samples.mean(axis=1, keepdims=True)
    rms, peak = samples.std(axis=1), np.abs(samples).max(axis=1)
    columns = [rms, peak, peak / rms, stats.kurtosis(samples, axis=1), stats.skew(samples, axis=1)]
    power = np.abs(fft.rfft(samples)) ** 2
    columns += [band.sum(axis=1) for band in np.array_split(power, 5, axis=1)]
    envelope = np.abs(signal.hilbert(signal.sosfiltfilt(BAND_PASS, samples)))
    spectrum = np.abs(fft.rfft(envelope - envelope.mean(axis=1, keepdims=True)))
    frequencies = fft.rfftfreq(samples.shape[1], 1 / RATE)
    for line in np.outer(FAULT_RATES, [1, 2, 3]).ravel():
        low, high = np.searchsorted(frequencies, [0.98 * line - 1, 1.02 * line + 1])
        columns.append(spectrum[:, low:high].max(axis=1))
    return np.column_stack(columns)


def main(folder: str, out: str) -> None:
    files = sorted(Path(folder).iterdir())
    tables = (pd.read_csv(file, sep="\t", header=None) for file in files)
    rows = np.array([features(table.to_numpy().T) for table in tables])
    scores, warnings = pd.DataFrame(index=[file.name for file in files]), []
    for channel, X in enumerate(rows.swapaxes(0, 1), 1):
        score = -IsolationForest(random_state=0).fit(X[:HEALTHY]).score_samples(X)
        over = pd.Series(score > score[:HEALTHY].mean() + 3 * score[:HEALTHY].std())
        raised = np.flatnonzero(over[HEALTHY:].rolling(3).sum() == 3)
        warnings.append(int(raised[0]) + HEALTHY + 1 if len(raised) else None)
        scores[channel] = score
    scores.to_csv(out)
    print(json.dumps(warnings))


if __name__ == "__main__":
    main(*sys.argv[1:])
