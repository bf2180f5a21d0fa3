"""What all five networks promise."""

import logging
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
import torch
from sklearn.base import clone

from incipient import storage
from incipient.config import build_monitor
from incipient.detectors.adversarial import DCGAN, AnoGAN
from incipient.detectors.didad import DIDAD
from incipient.detectors.one_class import OCNN, DeepSVDD
from incipient.errors import IncipientError
from incipient.monitor import Monitor
from incipient.recording import Recording

KINDS = {"didad": DIDAD, "deep_svdd": DeepSVDD, "ocnn": OCNN, "dcgan": DCGAN, "anogan": AnoGAN}
every_kind = pytest.mark.parametrize("kind", KINDS.values())


def noise(count, seed, length=1031):
    return np.random.default_rng(seed).normal(0, 0.1, (count, 2, length)).astype(np.float32)


BASELINE, HEALTHY, DAMAGED = noise(24, 0), noise(20, 1), noise(20, 2)
DAMAGED[:, :, ::40] += 2


@pytest.fixture(scope="module", params=KINDS.values())
def fitted(request):
    """Trained for all its epochs, since collapse comes late."""
    return request.param().fit(BASELINE)


def test_does_not_collapse(fitted):
    for name, values in fitted.history_.items():
        assert len(values) == 200
        assert np.isfinite(values).all()
        if name.startswith("spread"):
            assert values[-1] > values[0] / 1000
    healthy, damaged = fitted.score_samples(HEALTHY), fitted.score_samples(DAMAGED)
    assert len(set(healthy)) == len(healthy)
    assert (damaged[:, None] < healthy).mean() > 0.95
    assert (fitted.predict(BASELINE) == 1).mean() > 0.9
    assert (fitted.predict(DAMAGED) == -1).mean() > 0.9


@pytest.mark.parametrize("gain", [3, 1e3, 1e12])
def test_amplitude_is_evidence(fitted, gain):
    assert fitted.score_samples(gain * HEALTHY).max() < np.median(fitted.score_samples(HEALTHY))


def test_a_score_depends_on_neither_batch_nor_order(fitted):
    rows = np.concatenate([noise(64, 3), DAMAGED[:3]])
    together = fitted.score_samples(rows)
    alone = [fitted.score_samples(rows[[index]])[0] for index in (66, 0, 63, 64)]
    np.testing.assert_allclose(alone, together[[66, 0, 63, 64]], rtol=1e-9)


def test_copies_score_the_same_and_hold_no_torch_object(fitted, tmp_path):
    expected = fitted.score_samples(HEALTHY)
    storage.save(fitted, tmp_path / "saved")
    for twin in deepcopy(fitted), storage.load(tmp_path / "saved", type(fitted)):
        assert not any(isinstance(value, torch.nn.Module) for value in vars(twin).values())
        np.testing.assert_array_equal(twin.score_samples(HEALTHY), expected)


@every_kind
def test_the_seed_decides_the_result_and_a_refit_forgets(kind):
    detector = kind(max_epochs=2, random_state=0)
    first = detector.fit(BASELINE).score_samples(HEALTHY)
    other_seed = clone(detector).set_params(random_state=1).fit(BASELINE)
    assert not np.allclose(other_seed.score_samples(HEALTHY), first)
    other_seed.set_params(random_state=0).fit(BASELINE)
    np.testing.assert_array_equal(other_seed.score_samples(HEALTHY), first)


@every_kind
def test_the_number_of_threads_changes_no_weight(kind):
    before, weights = torch.get_num_threads(), []
    try:
        for threads in (1, 2):
            torch.set_num_threads(threads)
            detector = kind(max_epochs=2, accelerator="cpu").fit(noise(24, 0, length=8192))
            weights.append(detector.weights_)
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(before)
    np.testing.assert_equal(*weights)


@every_kind
def test_training_moves_the_weights(kind):
    before, after = (kind(max_epochs=epochs).fit(BASELINE) for epochs in (0, 2))
    assert before.history_ == {}
    for name, weights in after.weights_.items():
        if name.endswith("weight"):
            assert not np.array_equal(weights, before.weights_[name]), name


@pytest.mark.parametrize("fitted", [DIDAD, DeepSVDD, OCNN], indirect=True)
def test_training_lowers_the_loss(fitted):
    first, *_, last = fitted.history_["loss"]
    assert last < 0.7 * first


@every_kind
def test_the_unit_does_not_matter(kind):
    scores = [
        kind(max_epochs=1).fit(unit * BASELINE).score_samples(unit * DAMAGED) for unit in (1, 2**20)
    ]
    np.testing.assert_allclose(*scores, rtol=1e-9)


@pytest.mark.parametrize("kind", [DeepSVDD, OCNN, DCGAN, AnoGAN])
@pytest.mark.parametrize("band", [1, 2])
def test_a_peer_reads_only_its_band(kind, band):
    detector = kind(band=band, max_epochs=0).fit(BASELINE)
    mixed = DAMAGED.copy()
    mixed[:, band - 1] = HEALTHY[:, band - 1]
    np.testing.assert_array_equal(detector.score_samples(mixed), detector.score_samples(HEALTHY))


def test_anogans_search_finds_a_closer_fake():
    detector = AnoGAN(max_epochs=2).fit(BASELINE)
    searched = detector.score_samples(HEALTHY)
    unsearched = detector.set_params(search_steps=0).score_samples(HEALTHY)
    assert (searched >= unsearched).all()
    assert (searched > unsearched).any()


@every_kind
def test_a_collapsed_network_is_refused(kind):
    with pytest.raises(IncipientError, match="collapsed"):
        kind(max_epochs=1).fit(np.repeat(BASELINE[:1], 8, axis=0))


@every_kind
def test_every_tensor_follows_the_module_to_its_device(kind):
    """Double precision stands in for a GPU: a tensor left behind has the wrong type."""
    detector = kind(max_epochs=0).fit(BASELINE)
    baseline = torch.randn(len(detector._bands()), 8, 10, 128)
    training = detector._training(detector._new_network(), baseline).double()
    for module in training.modules():
        assert not any(isinstance(value, torch.Tensor) for value in vars(module).values())
    assert {each.dtype for each in training.buffers()} <= {torch.float64, torch.int64}


def test_training_leaves_no_trace(capfd, caplog, recwarn, tmp_path, monkeypatch):
    def state():
        random = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()  # noqa: NPY002
        return random, torch.get_num_threads(), logging.getLogger("pytorch_lightning").level

    DIDAD(max_epochs=1).fit(BASELINE)  # importing Lightning sets its logger's level
    monkeypatch.chdir(tmp_path)
    before = state()
    for kind in KINDS.values():
        kind(max_epochs=1).fit(BASELINE)
    assert state() == before
    assert capfd.readouterr() == ("", "")
    assert (caplog.records, list(recwarn), list(tmp_path.iterdir())) == ([], [], [])


def test_a_saved_monitor_scores_the_same_without_lightning(tmp_path):
    samples = noise(30, 4)[:, 0]
    recording = Recording.from_array(samples, rate=1000)
    monitor = build_monitor("didad", ["trainer.max_epochs=2"]).fit(recording[:24])
    monitor.save(tmp_path / "monitor")
    expected = monitor.assess(recording[24:]).scores
    np.testing.assert_array_equal(
        Monitor.load(tmp_path / "monitor").assess(recording[24:]).scores, expected
    )
    script = f"""
import sys, numpy
from incipient.config import build_monitor
from incipient.monitor import Monitor
for name in {list(KINDS)}:
    build_monitor(name)
Monitor.load(sys.argv[1]).detector.score_samples(numpy.ones((1, 2, 1031)))
assert "pytorch_lightning" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "monitor"], check=True)


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("didad", "balance_ratio=1"),
        ("didad", "balance_ratio=-0.1"),
        ("didad", "balance_ratio=high"),
        ("didad", "inputs=d3"),
        ("didad", "loss=[sum]"),
        ("didad", "output=S5"),
        ("didad", "pool_rule=mad"),
        ("didad", "max_epochs=-1"),
        ("didad", "max_epochs=1.5"),
        ("didad", "batch_size=1"),
        ("didad", "learning_rate=0"),
        ("didad", "learning_rate=null"),
        ("didad", "accelerator=abacus"),
        ("didad", "random_state=-1"),
        ("deep_svdd", "band=3"),
        ("ocnn", "nu=0"),
        ("ocnn", "activation=relu"),
        ("dcgan", "two_sided=maybe"),
        ("anogan", "feature_weight=2"),
    ],
)
def test_an_impossible_setting_is_named(name, setting):
    with pytest.raises(IncipientError, match=setting.partition("=")[0]):
        build_monitor(name, [setting])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (BASELINE[:3], "needs 4 snapshots"),
        (BASELINE[:, :1], "2 wavelet bands"),
        (BASELINE[:, 0], "expected"),
        (0 * BASELINE, "zero throughout"),
        (np.nan * BASELINE, "NaN"),
    ],
)
def test_unusable_rows_are_refused(rows, cause):
    with pytest.raises(IncipientError, match=cause):
        DIDAD().fit(rows)


def test_rows_of_another_length_are_refused(fitted):
    with pytest.raises(IncipientError, match="1031"):
        fitted.score_samples(HEALTHY[:, :, :1000])
