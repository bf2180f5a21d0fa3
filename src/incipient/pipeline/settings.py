"""The pipeline's config, composed by Hydra, with each mistake in it reported as one line."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from incipient.errors import IncipientError, require

Settings = dict[str, Any]


def outputs() -> Path:
    """Where all is written. DVC's queued experiments, each in a copy, share the project's."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve() / "outputs"


@contextmanager
def hydra_on(conf: Path) -> Iterator[None]:
    """Let `composed` read a config folder."""
    with initialize_config_dir(str(conf.resolve()), "incipient", "1.3"):
        yield


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except MissingConfigException as error:
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        options = GlobalHydra.instance().config_loader().get_group_options(group) if group else []
        known = [each for each in options if not each.startswith("_")]
        choice = f": choose from {', '.join(known)}" if known else ""
        raise IncipientError(f"unknown {group or 'config'} {name!r}{choice}") from error
    except yaml.YAMLError as error:
        raise IncipientError(f"not valid YAML: {' '.join(str(error).split())}") from error
    except (HydraException, OmegaConfBaseException) as error:
        reason, key = str(error).splitlines()[0], getattr(error, "full_key", None)
        raise IncipientError(f"{key}: {reason}" if key else reason) from error


def composed(overrides: Sequence[str] = (), *, with_hydra: bool = False) -> DictConfig:
    try:
        return compose("config", list(overrides), return_hydra_config=with_hydra)
    except ValueError as error:  # a group set to null or a number
        raise IncipientError(f"cannot apply {' '.join(overrides)}: {error}") from error
    except HydraException as error:
        if not (mistyped := re.match(r"Could not override '(.+?)'\.\s+To append", str(error))):
            raise
        key = mistyped[1]
        rest = composed([each for each in overrides if each.partition("=")[0] != key])
        raise unknown_setting(key, resolved(rest, resolve=False)) from error


def require_sections(config: Settings) -> None:
    require(config.get("detectors"), "no detector is chosen")
    for key in ("dataset", "detectors", "alarm", "experiment"):
        require(isinstance(config.get(key), dict), f"{key} must be a group of settings")
    for name, settings in config["detectors"].items():
        whole = isinstance(settings, dict) and "_target_" in settings and "transform" in settings
        require(whole, f"detectors.{name} needs a _target_ and a transform")


def unknown_setting(key: str, config: Settings) -> IncipientError:
    known = [*flattened(config), "dataset", "detector", "experiment"]
    own = [name for name in known if name.endswith(f".{key}")]
    close = own or get_close_matches(key, known, n=1, cutoff=0.8)
    hint = f"did you mean {close[0]}?" if close else "`incipient run --cfg job` lists them"
    return IncipientError(f"unknown setting {key!r}: {hint}")


def resolved(config: DictConfig, *, resolve: bool = True) -> Settings:
    """Plain dictionaries, which pickle and compare."""
    return cast(Settings, OmegaConf.to_container(config, resolve=resolve, throw_on_missing=resolve))


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Settings:
    """Each value under the dotted key that overrides it."""
    flat = {}
    for key, value in settings.items():
        if isinstance(value, Mapping) and value:
            flat.update(flattened(value, f"{prefix}{key}."))
        else:
            flat[f"{prefix}{key}"] = value
    return flat
