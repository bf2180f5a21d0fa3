import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from incipient.alarm import Alarm
from incipient.alarm.limits import tail_limit
from incipient.alarm.rules import ALLOWANCE

LETTERS = {"healthy": ".", "watch": "?", "warning": "!"}


def limited(**settings):
    alarm = Alarm(**settings)
    alarm.fit(np.random.default_rng(0).normal(size=200))
    return alarm


def accumulating(cells=50, level_cells=1):
    alarm = Alarm("cusum")
    alarm.fit_cells(cells, level_cells)
    return alarm


def follow(alarm, evidence, **options):
    rows = np.array(evidence, np.float32).reshape(len(evidence), -1)
    return [alarm.step(number, cells, **options) for number, cells in enumerate(rows, 1)]


def drawn(verdicts):
    return "".join(LETTERS[verdict.state] for verdict in verdicts)


def test_persistence_and_hysteresis():
    scores = [9 * (mark == "x") for mark in "xx.xxx..x...xxx"]
    verdicts = follow(limited(release=3), scores)
    assert drawn(verdicts) == "??.??!!!!!!.??!"
    assert [verdicts[5].onset, verdicts[10].onset, verdicts[14].onset] == [4, 4, 13]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=40), st.integers(1, 4))
def test_without_hysteresis_a_warning_is_a_full_streak(over, persistence):
    verdicts = follow(limited(persistence=persistence, release=1), [9 * each for each in over])
    streaks = [n >= persistence and all(over[n - persistence : n]) for n in range(1, len(over) + 1)]
    assert [verdict.state == "warning" for verdict in verdicts] == streaks


def test_a_score_that_is_not_a_number_is_not_healthy():
    assert drawn(follow(limited(), [np.nan] * 3)) == "??!"


def test_the_limit_is_the_normal_tail_and_knocks_hardly_move_it():
    scores = np.random.default_rng(1).normal(10, 2, 5000)
    assert tail_limit(scores, 1e-4) == pytest.approx(stats.norm.isf(1e-4, 10, 2), abs=0.4)
    scores[::50] = 1000
    assert tail_limit(scores, 1e-4) < 19


@pytest.mark.parametrize("held_out", [10, 75])
def test_false_episodes_stay_under_the_stated_rate(held_out):
    rng, episodes = np.random.default_rng(2), 0
    for _ in range(200):
        alarm = Alarm()
        alarm.fit(rng.normal(size=held_out))
        episodes += len({each.onset for each in follow(alarm, rng.normal(size=250))} - {None})
    assert episodes <= 200 * 250 * alarm.false_alarm_rate


def test_accumulated_noise_stays_under_the_stated_rate():
    noise = np.random.default_rng(3).standard_normal((20_000, 200), np.float32)
    assert "!" not in drawn(follow(accumulating(200), noise))


def test_the_sum_is_a_literal_cusum():
    evidence = np.random.default_rng(4).normal(0.6, 1, 60)
    total, expected = 0.0, []
    for value in evidence:
        total = max(0.0, total + value - ALLOWANCE)
        expected.append(total)
    scores = [verdict.score for verdict in follow(accumulating(1), evidence)]
    assert scores == pytest.approx(expected, abs=1e-4)


def test_weak_evidence_adds_up_only_where_it_stays_in_one_cell():
    staying, wandering = np.zeros((2, 30, 50))
    staying[10:, 7] = wandering[np.arange(10, 30), np.arange(10, 30)] = 2
    verdicts = follow(accumulating(), staying)
    assert verdicts[-1].state == "warning"
    assert verdicts[-1].onset in (11, 12)
    assert set(drawn(follow(accumulating(), wandering))) == {"."}


def test_one_huge_value_is_a_knock_and_two_are_damage():
    assert drawn(follow(accumulating(1), [0, 900, -5, 0, 900, 900])) == ".?..?!"


def test_a_slow_drift_must_grow_large_before_it_warns():
    creeping = np.zeros((900, 2))
    creeping[:, 1] = np.linspace(0, 6, 900)
    first = drawn(follow(accumulating(2), creeping)).index("!")
    assert 3 < creeping[first, 1] < 5


def test_a_warning_ends_soon_after_its_cause():
    assert drawn(follow(accumulating(1), [50] * 200 + [-3] * 20))[-3:] == "..."


def test_run_in_at_the_start_does_not_widen_the_limit():
    settled = np.random.default_rng(5).normal(size=150)
    run_in = np.concatenate([np.linspace(12, 4, 50), settled])
    assert tail_limit(run_in, 1e-4) == pytest.approx(tail_limit(settled, 1e-4), abs=0.3)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, "????"), ({"wait_while_quieter": False}, "??!!"), ({"rule": "textbook"}, "??!!")],
)
def test_a_change_in_a_quieter_machine_is_taken_for_run_in(settings, expected):
    assert drawn(follow(limited(**settings), [9] * 4, quieter=True)) == expected
