"""Every speed comparison, as one table: `python benchmarks/run.py [NAME ...]`."""

import os
import platform
import sys
from importlib import import_module

from tabulate import tabulate

NAMES = ("analyze", "kpca", "didad_training", "sweep")
HEADERS = ("Work", "Beside", "Ours", "Theirs", "Ratio", "Target", "Answers")


def main(names: list[str]) -> None:
    rows = []
    for name in names or NAMES:
        print(f"Timing {name}", file=sys.stderr)
        for each in import_module(name).compare():
            times = f"{each.ours:.3g} s", f"{each.theirs:.3g} s"
            ratios = f"{each.ratio:.3g}x", f"{each.target:g}x"
            rows.append((each.work, each.beside, *times, *ratios, each.agreement))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print(tabulate(rows, HEADERS, "github", disable_numparse=True))


if __name__ == "__main__":
    main(sys.argv[1:])
