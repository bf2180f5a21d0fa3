"""`incipient run`: the pipeline through Hydra."""

import argparse
from pathlib import Path

from incipient.errors import require

_WHOLE = ("hydra", "experiment")  # overrides that shape the whole sweep, not just its jobs


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)

    from omegaconf import OmegaConf

    from incipient.config import CONF
    from incipient.pipeline.jobs import parse, plan, quoted
    from incipient.pipeline.launch import run_in_turn, run_sweep
    from incipient.pipeline.settings import composed, hydra_on, one_line_errors

    if options.config_dir:
        require(options.config_dir.is_dir(), f"{options.config_dir} is not a folder")
        place = quoted(f"file://{options.config_dir.resolve()}")
        options.overrides.append(f"hydra.searchpath=[{place}]")
    with hydra_on(CONF):
        with one_line_errors():
            given = parse(options.overrides)
            whole = [each for each in given if each.key_or_group.startswith(_WHOLE)]
            master = composed([str(each.input_line) for each in whole], with_hydra=True)
            sweeps = options.multirun or master.hydra.runtime.choices.experiment is not None
            for each in given:
                require(
                    sweeps or not each.is_sweep_override(),
                    f"{each.input_line} has several values: add -m to sweep, or quote the text",
                )
            jobs = plan(given, master.hydra.sweeper.params or {})
        if options.cfg:
            detectors = {job.detector: job.config["detectors"][job.detector] for job in jobs[::-1]}
            config = jobs[0].config | {"detectors": dict(reversed(detectors.items()))}
            print(OmegaConf.to_yaml(config), end="")
        elif sweeps:
            run_sweep(jobs, master, arguments)
        else:
            run_in_turn(jobs, Path(master.hydra.run.dir))
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "incipient run",
        description="Train and evaluate detectors on a run to failure, and log them to MLflow.",
        epilog="Examples: incipient run dataset=ims detector=didad; "
        "incipient run -m experiment=balance_ratio seed=0,1,2",
    )
    add = parser.add_argument
    add("overrides", metavar="key=value", nargs="*", default=[], help="in Hydra's grammar")
    add("-m", "--multirun", action="store_true", help="sweep each key that has several values")
    add("-cd", "--config-dir", type=Path, help="your own detector/, dataset/ or experiment/ files")
    add("-c", "--cfg", choices=["job"], help="print the settings, and run nothing")
    add("--resolve", action="store_true", help="accepted as in Hydra: --cfg always resolves")
    return parser
