"""How a run or a sweep ends: a table, and for a sweep a plot."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from incipient.pipeline.jobs import Outcome
from incipient.pipeline.tables import cell, publish
from incipient.pipeline.tracking import Tracked

_SHOWN = ("first_warning", "onset", "lead_time", "false_warnings", "auc", "auc_held_out")


def who_warned_when(
    metrics: Mapping[str, Mapping[str, float]], run: str, folder: Path, plots: Path
) -> None:
    table = pd.DataFrame([{"detector": name, **values} for name, values in metrics.items()])
    names = [name for name in _SHOWN if name in table or name == "first_warning"]
    publish(table, folder / "summary", run, shown=table.reindex(columns=["detector", *names]))
    print(f"Plots: {plots}\nCompare runs: incipient ui")


def compare(outcomes: Sequence[Outcome], folder: Path, tracked: Tracked) -> None:
    """A sweep's summary, unless its experiment names another: the median and range over seeds."""
    from incipient.report import figures

    done = [each for each in outcomes if each.error is None]
    if not done:
        return
    config = done[0].job.config
    rows = [{"detector": each.job.detector, **each.job.swept, **each.result} for each in done]
    jobs = pd.DataFrame(rows)
    keys = list(dict.fromkeys(key for each in done for key in each.job.swept))
    swept = [key for key in keys if key != "seed"] or ["detector"]
    metrics = list(dict.fromkeys(name for each in done for name in each.result))
    jobs = jobs[[*dict.fromkeys([*swept, *keys]), *metrics]]

    plotted = [name for name in config["experiment"]["plot"] if name in metrics]
    names = [name for name in config["experiment"]["table"] if name in metrics]
    groups = jobs.groupby(swept, sort=False, dropna=False)
    shown = groups[names].agg(_spread) if names else pd.DataFrame(index=groups.size().index)
    title = f"{config['experiment']['name']} on {_datasets(done)}"
    caption = f"{title}: median (range) of {groups.size().max()} jobs" if "seed" in keys else title
    publish(jobs, folder / "summary", caption, shown=shown.reset_index())
    figure = figures.sweep(jobs, swept, plotted or ["fit_time"], title)
    figures.save(figure, folder / f"summary.{config['plot_format']}")


def _spread(values: pd.Series) -> str:
    """Says so where only some seeds have the metric, as when the others never warn."""
    known = values.dropna()
    text = cell(float(known.median()))
    if cell(known.min()) != cell(known.max()):
        text += f" ({cell(known.min())} to {cell(known.max())})"
    return text + (f" in {len(known)} of {len(values)}" if 0 < len(known) < len(values) else "")


def _datasets(outcomes: Sequence[Outcome]) -> str:
    names = list(dict.fromkeys(each.job.run for each in outcomes))
    return names[0] if len(names) == 1 else f"{len(names)} runs"
