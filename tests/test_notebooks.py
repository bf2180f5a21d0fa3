from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SIZES = "sizes |= dict(snapshots=70, healthy=40, onset=51, length=2048, onset_db=0)"
SMALL = {
    "didad": "settings['max_epochs'] = 2",
    "deep_adkpca": "settings['n_reference'] = 64",
    "fault_lines": "sizes['length'] = 8192",
    "compare_runs": "settings = ['detector=rms,kurtosis']",
}


def test_every_notebook_runs_and_draws(tmp_path):
    """They share one kernel, whose names are cleared before each, since imports take seconds."""
    assert {path.stem for path in NOTEBOOKS.glob("*.ipynb")} == set(SMALL)
    joined, own_cells = nbformat.v4.new_notebook(), {}
    for name, small in SMALL.items():
        own_cells[name] = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells
        joined.cells.append(nbformat.v4.new_code_cell("%reset -f"))
        for cell in own_cells[name]:
            if "parameters" in cell.metadata.get("tags", ()):
                cell.source += f"\n{SIZES}\n{small}"
            joined.cells.append(cell)
    NotebookClient(joined, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    for name, cells in own_cells.items():
        outputs = [output for cell in cells for output in cell.get("outputs", ())]
        assert any("image/png" in output.get("data", ()) for output in outputs), name
