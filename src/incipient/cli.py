"""The `incipient` command. Each subcommand imports its own work, so that `--help` is instant."""

import argparse
import gc
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn

import incipient
from incipient.errors import IncipientError

FAILED, MISUSED, WARNED, INTERRUPTED = 1, 2, 3, 130
REPORT_FOLDER, WATCH_FOLDER = "incipient-report", "incipient-watch"

# These parse their own arguments.
_PIPELINE_COMMANDS = {
    "run": "run the research pipeline through Hydra: [-m] [dataset=NAME] [key=value ...]",
    "ui": "open MLflow's UI on the project's runs",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if arguments and arguments[0] in _PIPELINE_COMMANDS:
            return int(import_module(f"incipient.pipeline.{arguments[0]}").main(arguments[1:]))
        options = _parse(arguments)
        return int(options.pop("handler")(**options))
    except (IncipientError, OSError, MemoryError) as error:
        reason = " ".join(str(error).splitlines()) or "out of memory"
        _say(f"incipient: {reason}", sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _analyze(fail_on_warning: bool = False, **options: Any) -> int:
    return _answer(_loaded("analyze")(**options, progress=True), options["out"], fail_on_warning)


def _fit(**options: Any) -> int:
    machine = _loaded("fit")(**options, progress=True)
    _say(f"{machine}\n\nSaved the monitor as {options['out']}")
    return 0


def _score(fail_on_warning: bool = False, **options: Any) -> int:
    return _answer(_loaded("score")(**options, progress=True), options["out"], fail_on_warning)


def _watch(fail_on_warning: bool = False, **options: Any) -> int:
    warned = _loaded("watch")(**options, until_warning=fail_on_warning, progress=True)
    return WARNED if fail_on_warning and warned else 0


def _simulate(**options: Any) -> int:
    from incipient.monitoring.example import write_example

    _say(write_example(**options))
    return 0


def _loaded(name: str) -> Any:
    """Imports leave no garbage, and searching them for it costs a quarter of their time."""
    gc.disable()
    try:
        return getattr(incipient, name)
    finally:
        gc.freeze()
        gc.enable()


def _answer(result: Any, out: str, fail_on_warning: bool) -> int:
    _say(f"{result}\n\nWrote report.html, scores.csv and summary.json to {out}")
    return WARNED if fail_on_warning and result.warned else 0


def _say(text: str, stream: Any = None) -> None:
    """Print text that may hold users' names, which must neither steer nor break the terminal."""
    stream = stream or sys.stdout
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
    encoding = stream.encoding or "utf-8"
    print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(MISUSED, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _parse(arguments: list[str]) -> dict[str, Any]:
    """Only what was given, so that every default is the Python function's."""
    parser = _parser()
    namespace, rest = parser.parse_known_args(arguments)
    options = vars(namespace)
    # argparse leaves over the key=value settings that follow an option.
    if "overrides" in options and all("=" in each and each[0] != "-" for each in rest):
        options["overrides"] = [*options["overrides"], *rest]
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return options


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="incipient", description=incipient.__doc__)
    parser.add_argument("--version", action=_Version, nargs=0, default=argparse.SUPPRESS)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, handler: Callable[..., int], purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name, help=purpose, description=purpose, argument_default=argparse.SUPPRESS
        )
        added.set_defaults(handler=handler)
        return added

    analyze = command("analyze", _analyze, "learn from the first recordings and judge the rest")
    _add_learning(analyze)
    _add_outputs(analyze, REPORT_FOLDER)

    fit = command("fit", _fit, "learn from healthy recordings and save a monitor")
    _add_learning(fit)
    fit.add_argument("--out", metavar="MONITOR", required=True, help="the file to write")

    score = command("score", _score, "judge recordings with a saved monitor")
    _add_monitor(score)
    score.add_argument("path", metavar="PATH", help="a folder with a file a snapshot, or one file")
    _add_rate(score)
    _add_outputs(score, REPORT_FOLDER)

    watch = command("watch", _watch, "judge files as they arrive; print a JSON line on each change")
    _add_monitor(watch)
    add = watch.add_argument
    add("folder", metavar="FOLDER", help="where the files arrive")
    add("--once", action="store_true", help="judge the files that are there, then exit")
    add("--settle", type=float, metavar="S", help="seconds that a new file must rest unchanged")
    add("--silence", type=float, metavar="S", help="say so after this many seconds without a file")
    _add_outputs(watch, WATCH_FOLDER)

    simulate = command("simulate", _simulate, "write simulated recordings to try `analyze` on")
    simulate.add_argument("folder", metavar="FOLDER", help="a new or empty folder")

    for name, purpose in _PIPELINE_COMMANDS.items():
        commands.add_parser(name, help=purpose)
    return parser


def _add_learning(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", help="a folder with a file a snapshot, or one file")
    add("overrides", metavar="key=value", nargs="*", default=[], help="detector or alarm settings")
    _add_rate(parser)
    _add_speed(parser)
    add("--bearing", metavar="B", help="6205, or 9,7.94,39.04,0, or bpfo=..,bpfi=..,bsf=..,ftf=..")
    add("--channel", metavar="C", action="append", help="a number or name; repeat for several")
    add("--healthy", metavar="N", help="the baseline: first N, 101..400 or 2024-03-01..2024-03-07")
    add("--detector", metavar="NAME", help="such as didad, deep_adkpca or rms")
    add("--unit", help="of the samples; g, m/s2, mm/s or in/s also give the velocity RMS")
    add("--seconds", type=float, metavar="S", help="cut a long recording into snapshots this long")
    add("--name", help="the machine's name, for the report")


def _add_monitor(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("monitor", metavar="MONITOR", help="a file that `incipient fit` wrote")
    _add_speed(parser)
    add("--trust", dest="trusted", metavar="CLASS", action="append", help="a plug-in class to load")


def _add_rate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rate", type=float, metavar="HZ", help="for files that do not state it")


def _add_speed(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--rpm", type=float, help="the shaft speed")
    add("--manifest", metavar="CSV", help="a table of each file's time and speed")


def _add_outputs(parser: argparse.ArgumentParser, folder: str) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", default=folder, help="for the results (default: %(default)s)")
    add("--fail-on-warning", action="store_true", help=f"exit with {WARNED} on a warning")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        print(f"incipient {incipient.__version__}")
        parser.exit()
