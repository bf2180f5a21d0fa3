import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from incipient.config import build_monitor
from incipient.datasets.ims import IMS
from incipient.detectors.didad import DIDAD
from incipient.detectors.didad.loss import TERMS, loss_terms, moments
from incipient.detectors.didad.pool import ExperiencePool
from incipient.detectors.didad.training import PooledBatches

ROWS = np.random.default_rng(0).normal(size=(60, 2, 512)).astype(np.float32)
ROWS[7] *= 2  # one for the pool


def test_the_twelve_terms_follow_the_papers_equations():
    everything = np.random.default_rng(1).normal(size=(30, 4, 5))
    batch = everything[:11]
    expected = {}
    for name, moment in (
        ("mean", lambda x: x.mean(axis=0)),
        ("covariance", lambda x: np.cov(x.T, bias=True)),
    ):
        pairs = {f"o{t + 1}": (batch[:, t], everything[:, t]) for t in range(4)}
        pairs |= {"o1_o2": (batch[:, 0], batch[:, 1]), "o3_o4": (batch[:, 2], batch[:, 3])}
        for pair, (one, other) in pairs.items():
            expected[f"loss_{name}_{pair}"] = np.square(moment(one) - moment(other)).sum()
    local, overall = (torch.tensor(each, requires_grad=True) for each in (batch, everything))
    terms = loss_terms(moments(local), moments(overall))
    assert dict(zip(TERMS, terms.tolist(), strict=True)) == pytest.approx(expected)
    terms.sum().backward()
    assert overall.grad is None


@pytest.mark.parametrize(("loss", "join"), [("minmax", max), ("sum", sum)])
def test_the_loss_joins_the_terms(loss, join):
    history = DIDAD(loss=loss, max_epochs=1).fit(ROWS).history_
    assert history["loss"][0] == pytest.approx(join(history[name][0] for name in TERMS), rel=1e-5)


def test_the_pool_admits_by_three_standard_deviations_in_any_output():
    outputs = np.tile([0.01, -0.01], 50)[:, None, None] * np.ones((100, 4, 3))
    outputs[3, 0], outputs[4, 3], outputs[5, 1] = 0.04, -0.04, 0.025
    pools = {rule: ExperiencePool(0.2, 200, rule) for rule in ("std", "variance")}
    for pool in pools.values():
        pool.admit(np.arange(100) + 1000, outputs)
    assert list(pools["std"].entries) == [1003, 1004]
    assert len(pools["variance"].entries) == 100


@pytest.mark.parametrize("ratio", [0.1, 0.2, 0.5, 0.9])
def test_the_ratio_is_the_pools_share_of_a_batch(ratio):
    baseline = torch.arange(101.0).view(1, 101, 1, 1)
    batches = PooledBatches(baseline, DIDAD(balance_ratio=ratio))
    drawn = torch.cat([indices for indices, _ in batches])
    assert len(drawn) == len(drawn.unique()) == 100  # from the data alone while the pool is empty
    batches.pool.entries.append(42)
    for indices, matrices in batches:
        assert matrices.flatten().tolist() == indices.tolist()
        assert len(indices) == 50
        assert (indices == 42).sum() - 50 * ratio in (0, 1)


def test_the_pool_fills_within_its_bound_and_changes_training():
    pooled = DIDAD(max_epochs=4, pool_rule="variance", pool_capacity=9).fit(ROWS).history_
    assert pooled["pool_size"] == [9] * 4
    default, without = (DIDAD(max_epochs=4, balance_ratio=r).fit(ROWS) for r in (0.2, 0))
    assert 1 <= default.history_["pool_distinct"][-1] <= default.history_["pool_size"][-1] < 9
    assert without.history_["pool_size"] == [0] * 4
    assert not np.allclose(default.score_samples(ROWS), without.score_samples(ROWS))


@pytest.mark.parametrize("width", [7, 16])
def test_scores_are_log_distances_from_the_baselines_mean_outputs(width):
    detector = DIDAD(max_epochs=2, width=width).fit(ROWS)
    scaled = ROWS / np.sqrt(np.square(ROWS, dtype=float).mean(axis=(0, 2), keepdims=True))
    outputs = detector._network(torch.tensor(scaled).transpose(0, 1).unflatten(2, (4, 128))).numpy()
    distances = np.square(outputs - outputs.mean(axis=0)).sum(axis=2)
    np.testing.assert_allclose(10 ** detector.output_scores(ROWS), distances, rtol=1e-3)
    np.testing.assert_allclose(10 ** -detector.score_samples(ROWS), distances.sum(1), rtol=1e-3)
    fourth = detector.set_params(output="S4").score_samples(ROWS)
    np.testing.assert_allclose(10**-fourth, distances[:, 3], rtol=1e-3)


@pytest.mark.parametrize(
    ("inputs", "band", "moved"),
    [
        ("both", 0, [True, False, True, True]),
        ("both", 1, [False, True, True, True]),
        ("d1", 0, [True] * 4),
        ("d1", 1, [False] * 4),
        ("d2", 0, [False] * 4),
    ],
)
def test_which_outputs_a_band_reaches(inputs, band, moved):
    detector = DIDAD(inputs=inputs, max_epochs=0).fit(ROWS)
    louder = ROWS[:1].copy()
    louder[:, band] *= 2
    assert (detector.output_scores(louder) != detector.output_scores(ROWS[:1]))[0].tolist() == moved


def test_finds_the_onset_on_ims(real_data):
    recording = IMS().load().recording[:600]
    monitor = build_monitor("didad", ["trainer.max_epochs=30"]).fit(recording[:300])
    assessment = monitor.assess(recording[300:])
    assert 533 <= assessment.onset <= 538
    assert roc_auc_score(np.arange(301, 601) >= 533, assessment.scores) > 0.99
