import numpy as np
import pytest
from scipy import signal, stats

from incipient.bearings import Bearing
from incipient.datasets.impacts import impacts
from incipient.recording import Conditions
from incipient.transforms.envelope_bands import EnvelopeBands, layout, noise_floor
from incipient.transforms.envelope_lines import EnvelopeLines, most_impulsive
from incipient.transforms.features import Features
from incipient.transforms.indicators import RMS, Kurtosis
from incipient.transforms.wavelet import detail

RATE = 20_480
KNOWN = Conditions(RATE, RATE, Bearing.parse("6205"), 1800, 1800)
SECONDS = np.arange(RATE) / RATE


def noise(seed=0, length=RATE):
    return np.random.default_rng(seed).standard_normal(length, np.float32)


def struck(hz):
    rng = np.random.default_rng(0)
    ringing = impacts(rng, length=RATE, rate=RATE, frequency=hz, resonance=6000, damping=0.03)
    return noise() + 0.5 * ringing


def test_coloured_noise_gives_exponential_bins_of_mean_one():
    coloured = signal.lfilter([1], [1, -0.9], noise()).astype(np.float32)
    _, _, spectra = layout(KNOWN).split(EnvelopeBands()(coloured, KNOWN))
    assert stats.kstest(spectra[:6, 4::4].ravel(), "expon").statistic < 0.03


def test_the_noise_floor_follows_a_slope_and_ignores_lines():
    truth = np.linspace(1, 10, 8000)
    power = (truth * np.random.default_rng(0).exponential(size=8000)).astype(np.float32)
    power[::200] *= 1000
    assert noise_floor(power, 500)[500:] == pytest.approx(truth[500:], rel=0.2)


@pytest.mark.parametrize("speed", [0.8, 1.0, 1.3])
def test_a_line_stays_in_its_column_at_any_speed(speed):
    plan = layout(KNOWN)
    _, _, spectra = plan.split(EnvelopeBands()(struck(107 * speed), KNOWN.at(1800 * speed)))
    band, column = np.unravel_index(spectra[:, :300].argmax(), (len(spectra), 300))
    assert column * plan.step == pytest.approx(107, abs=1)
    assert plan.bands[band, 0] < 6000 < plan.bands[band, 1]


def test_levels_follow_gain_but_neither_a_tone_nor_a_knock():
    def levels(samples):
        return layout(KNOWN).split(EnvelopeBands()(samples.astype(np.float32), KNOWN))[1]

    knocked = noise()
    knocked[900:930] *= 40
    assert levels(2 * noise()) - levels(noise()) == pytest.approx(6.02, abs=0.01)
    for changed in (knocked, noise() + 3 * np.sin(2 * np.pi * 50 * SECONDS)):
        assert levels(changed) == pytest.approx(levels(noise()), abs=0.5)


@pytest.mark.parametrize("length", [256, 2560, 4099, 32_768])
def test_any_length_gives_finite_rows(length):
    conditions = Conditions(RATE, length, KNOWN.bearing, 1800, 1800)
    for transform in (EnvelopeBands(), EnvelopeLines(), EnvelopeLines(None), Features()):
        assert np.isfinite(transform(noise(length=length), conditions)).all()


@pytest.mark.parametrize("band", [(0.1, 0.45), None])
def test_classic_envelope_analysis_finds_the_struck_part(band):
    outer, inner, element = EnvelopeLines(band)(struck(162.5), KNOWN)
    assert inner > 2 * max(outer, element)


def test_the_kurtogram_takes_the_band_that_rings():
    spectrum = np.fft.rfft(struck(50))
    (start,) = np.flatnonzero(spectrum == (band := most_impulsive(spectrum))[0])
    assert start < 6000 < start + len(band)


def test_indicators_agree_with_scipy():
    samples = struck(100) - struck(100).mean()
    assert RMS()(samples, KNOWN) == pytest.approx(samples.std(), rel=1e-5)
    assert Kurtosis()(samples, KNOWN) == pytest.approx(stats.kurtosis(samples) + 3, rel=1e-4)
    assert Features()(samples, KNOWN)[3] == pytest.approx(stats.skew(samples), abs=1e-4)


@pytest.mark.parametrize(("hz", "level"), [(8000, 1), (3500, 2)])
def test_a_wavelet_band_keeps_its_octave(hz, level):
    tone = np.sin(2 * np.pi * hz * SECONDS).astype(np.float32)
    assert detail(tone, level).std() == pytest.approx(tone.std(), rel=0.05)
    assert detail(tone, 3 - level).std() < 0.2 * tone.std()
