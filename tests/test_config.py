from dataclasses import asdict
from inspect import Parameter, signature

import pytest
from hydra.utils import get_class
from omegaconf import OmegaConf

from incipient.alarm import Alarm
from incipient.config import build_monitor, detector_names, settings_for
from incipient.errors import IncipientError

# The detectors whose file restates its classes' defaults; the others are variants of these.
PLAIN = ["fault_lines", "didad", "deep_adkpca", "deep_svdd", "ocnn", "dcgan", "anogan", "envelope"]


@pytest.mark.parametrize("name", detector_names())
def test_every_detector_builds(name):
    monitor = build_monitor(name)
    assert callable(monitor.transform)
    assert callable(monitor.detector.score_samples)


@pytest.mark.parametrize("name", PLAIN)
def test_the_config_and_the_classes_have_the_same_defaults(name):
    own = OmegaConf.to_container(settings_for(name).detectors[name], resolve=True)
    for settings in (own, own["transform"]):
        for key, parameter in signature(get_class(settings["_target_"])).parameters.items():
            if key in settings and parameter.default is not Parameter.empty:
                value = settings[key]
                assert (tuple(value) if isinstance(value, list) else value) == parameter.default, (
                    key
                )


def test_the_config_and_the_alarm_have_the_same_defaults():
    assert settings_for("rms").alarm == asdict(Alarm())


@pytest.mark.parametrize(
    "overrides",
    [["balance_ratio=0.5"], ["detectors.didad.balance_ratio=0.5"], {"balance_ratio": 0.5}],
)
def test_an_override_reaches_the_detector(overrides):
    assert build_monitor("didad", overrides).detector.balance_ratio == 0.5


def test_an_override_outranks_the_detectors_own_alarm():
    assert build_monitor("fault_lines").alarm.rule == "cusum"
    assert build_monitor("fault_lines", ["alarm.rule=textbook"]).alarm.rule == "textbook"


@pytest.mark.parametrize(
    ("name", "override", "says"),
    [
        ("rsm", "seed=1", "unknown detector"),
        ("didad", "balanse_ratio=0.5", "unknown setting"),
        ("rms", "detectors.didad.balance_ratio=0.5", "unknown setting"),
        ("rms", "alarm.persistence=0", "persistence"),
        ("rms", "alarm.false_alarm_rate=often", "false_alarm_rate"),
        ("fault_lines", "tolerance=wide", "wrong type"),
        ("fault_lines", "tolerance=[", "cannot read"),
        ("fault_lines", "tolerance=${nothing}", "cannot read"),
        ("fault_lines", "tolerance", "key=value"),
        ("fault_lines", "alarm=3", "alarm"),
        ("lof", "estimator.novelty=false", "novelty"),
        ("lof", "alarm.rule=cusum", "evidence"),
        ("outlier", "estimator._target_=no.such.Thing", "cannot build"),
    ],
)
def test_a_bad_setting_gets_one_line(name, override, says):
    with pytest.raises(IncipientError, match=says) as refusal:
        build_monitor(name, [override])
    assert "\n" not in str(refusal.value)
