import numpy as np
import pandas as pd

from incipient.assessment import Assessment, Verdict
from incipient.report import figures


def assessment(peak=3.0):
    states = ["baseline"] * 4 + ["healthy"] * 3 + ["warning"] * 2 + ["stopped"]
    scores = [1.0] * 7 + [2.5, peak, np.nan]
    return Assessment(
        tuple(
            Verdict(number, state, score, 2.0, 8 if state == "warning" else None)
            for number, (state, score) in enumerate(zip(states, scores, strict=True), 1)
        )
    )


def test_the_life_plot_marks_each_state_where_it_held(tmp_path):
    figure = figures.score_over_life(assessment(), r"pump $\oops$", onset=7)
    panel = figure.axes[0]
    spans = {
        each.get_label(): each.get_paths()[0].get_extents().intervalx.tolist()
        for each in panel.collections
    }
    assert spans == {"baseline": [0.5, 4.5], "warning": [7.5, 9.5], "stopped": [9.5, 10.5]}
    lines = {each.get_label(): each.get_xydata() for each in panel.lines}
    assert lines["first warning, 8"].tolist() == [[8, 2.5]]
    assert set(lines["limit"][:, 1]) == {2.0}
    figures.save(figure, tmp_path / "life.pdf")
    assert (tmp_path / "life.pdf").read_bytes().startswith(b"%PDF")


def test_late_damage_does_not_flatten_the_rise_to_the_limit():
    panel = figures.score_over_life(assessment(peak=5000), "").axes[0]
    heights = (panel.transData + panel.transAxes.inverted()).transform([[1, 1.0], [1, 2.0]])[:, 1]
    assert np.diff(heights)[0] > 0.03


def test_a_sweep_of_numbers_draws_medians_and_ranges():
    jobs = pd.DataFrame({"depth": [1, 1, 1, 0], "size": 8, "auc": [0.5, 0.9, 0.6, 0.2]})
    panel = figures.sweep(jobs, ["depth", "size"], ["auc"], "").axes[0]
    assert panel.lines[0].get_xydata().tolist() == [[0, 0.2], [1, 0.6]]
    assert panel.lines[0].get_label() == "size=8"
    assert {0.5, 0.9} <= set(panel.collections[0].get_paths()[0].vertices[:, 1])


def test_a_sweep_of_names_has_a_row_for_each():
    jobs = pd.DataFrame({"detector": ["rms", "ocnn"], "band": [np.nan, 2], "auc": [0.7, 0.8]})
    panel = figures.sweep(jobs, ["detector", "band"], ["auc"], "").axes[0]
    assert [each.get_text() for each in panel.get_yticklabels()] == ["rms", "ocnn band=2"]
    assert panel.lines[0].get_xydata().tolist() == [[0.7, 0], [0.8, 1]]
