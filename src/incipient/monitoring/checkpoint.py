"""All that `watch` needs to go on after a kill, in one file that is replaced whole."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from incipient import storage
from incipient.errors import require
from incipient.monitoring import outputs
from incipient.monitoring.inbox import Ledger
from incipient.monitoring.machine import Machine
from incipient.monitoring.session import Session


@dataclass(frozen=True)
class Checkpoint:
    """`scores.csv` counts up to byte `scores_size`; a kill may have left more.

    What grows with the number of files is one JSON text, `lists`, which saves far faster.
    """

    session: Session
    lists: str
    scores_size: int


def save(out: Path, session: Session, ledger: Ledger) -> None:
    lists = json.dumps({"places": session.places, "ledger": vars(ledger)})
    size = (out / outputs.SCORES).stat().st_size
    storage.save(Checkpoint(replace(session, places={}), lists, size), out / outputs.WATCH_STATE)


def resume(out: Path, machine: Machine, trusted: Iterable[str]) -> tuple[Session, Ledger]:
    """Go back to the last checkpoint: later rows are dropped, and their files judged again."""
    saved = storage.load(out / outputs.WATCH_STATE, Checkpoint, trusted=trusted)
    require(
        saved.session.machine.id == machine.id,
        f"{out} holds the results of watching with another monitor: choose another --out",
    )
    scores = out / outputs.SCORES
    require(
        scores.is_file() and scores.stat().st_size >= saved.scores_size,
        f"{scores} was removed or cut short: restore it, or choose another --out to start over",
    )
    with scores.open("rb+") as file:
        file.seek(saved.scores_size - 1)
        require(file.read(1) == b"\n", f"{scores} was edited: restore it, or choose another --out")
        file.truncate()
    for draft in out.glob(".????????????.draft*"):
        draft.unlink()
    lists = json.loads(saved.lists)
    places = {int(number): (file, time) for number, (file, time) in lists["places"].items()}
    return replace(saved.session, places=places), Ledger(**lists["ledger"])
