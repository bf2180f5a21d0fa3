import numpy as np
import pytest
from scipy import signal, stats

from incipient.report.evidence import BANDS, Excerpt, envelope_spectrum, figures_of, spectrum

RATE = 10000
TIME = np.arange(10007) / RATE


def figures(samples, unit=None):
    samples = (samples - samples.mean()).astype(np.float32)
    return figures_of(samples, float(samples.std(dtype=np.float64)), RATE, unit)


def tone(frequency):
    return np.sin(2 * np.pi * frequency * TIME)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_kurtosis_and_density_match_scipy_at_any_scale(scale):
    samples = scale * signal.lfilter([1], [1, -0.5], np.random.default_rng(0).laplace(size=2**17))
    found = figures(samples)
    assert found.kurtosis == pytest.approx(stats.kurtosis(samples, fisher=False), rel=1e-4)
    density = signal.welch(samples, RATE, nperseg=4 * BANDS, detrend=False)[1][1::2]
    assert np.abs(found.spectrum - 10 * np.log10(density)).max() < 1.5


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("g", 9806.65 / (2 * np.pi * 50)), ("m/s²", 1000 / (2 * np.pi * 50)), ("in/s", 25.4)],
)
def test_velocity_is_the_rms_between_10_and_1000_hz(unit, expected):
    found = figures(tone(50) + 5 * tone(3) + 5 * tone(2000), unit)
    assert found.velocity == pytest.approx(expected / np.sqrt(2), rel=0.01)


@pytest.mark.parametrize("unit", [None, "V"])
def test_no_velocity_is_invented(unit):
    assert np.isnan(figures(tone(50), unit).velocity)


def test_clipping_is_told_from_coarse_steps_and_clean_tones():
    noise = np.random.default_rng(0).standard_normal((50, len(TIME)))
    assert all(figures(each.clip(None, 2.5)).clipped for each in noise)
    assert not any(
        figures(np.round(each * steps)).clipped for each in noise for steps in (1, 4, 50)
    )
    assert not any(figures(tone(hz).round(5)).clipped for hz in (50, 97.3))


def test_spectra_give_the_rate_and_size_of_a_known_modulation():
    struck = ((1 + 0.5 * tone(87)) * tone(3000) + 4 * (1 + tone(20)) * tone(200)).astype(np.float32)
    excerpts = [Excerpt(1, 100 * struck, rpm=900), Excerpt(2, struck, rpm=1800)]
    for (frequencies, amplitudes), peak in (
        (envelope_spectrum(excerpts, RATE, (2000, 4000)), (87, 0.5)),
        (spectrum(excerpts, RATE), (200, 4)),
    ):
        assert (frequencies[amplitudes.argmax()], amplitudes.max()) == pytest.approx(peak, rel=0.02)
