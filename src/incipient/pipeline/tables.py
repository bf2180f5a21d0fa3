"""Tables for the terminal, a spreadsheet and a paper."""

from pathlib import Path
from typing import Any

import pandas as pd

from incipient.storage import atomic


def publish(
    table: pd.DataFrame, stem: Path, caption: str = "", *, shown: pd.DataFrame | None = None
) -> None:
    """Print a table, and write it as `stem.csv` and `stem.md`.

    `shown` takes its place in all but the CSV file, where the figures should stay plain numbers.
    """
    text = markdown(table if shown is None else shown)
    text = f"{caption}\n\n{text}" if caption else text
    with atomic(f"{stem}.csv") as draft:
        table.to_csv(draft, index=False)
    with atomic(f"{stem}.md") as draft:
        draft.write_text(text + "\n", encoding="utf-8")
    print(f"\n{text}\n")


def markdown(table: pd.DataFrame) -> str:
    return table.map(cell).to_markdown(index=False, disable_numparse=True)


def cell(value: Any) -> str:
    """Whole numbers in full, others to four digits, and a dash where there is none."""
    if pd.isna(value):
        return "-"
    if isinstance(value, float):
        text = f"{value:.0f}" if value.is_integer() or abs(value) >= 1000 else f"{value:.4g}"
        return f"{value:.6g}" if text == "1" else text  # an AUC of 0.99999 is not a perfect one
    return str(value).replace("|", "\\|")
