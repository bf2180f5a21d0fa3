import pandas as pd


def test_the_benchmark_runs_on_any_dataset_and_logs_each_rule(run, runs, tmp_path):
    run(
        *("-m", "experiment=benchmark", "detector=fault_lines,rms", "experiment.runs=null"),
        *("experiment.seeds=[0]", "experiment.healthy_snapshots=0", "dataset.onset=61"),
        "dataset.onset_db=-10",
    )
    board = pd.read_csv(tmp_path / "benchmark.csv").set_index(["detector", "rule"])
    assert board.index.tolist() == [
        ("fault_lines", "our alarm"),
        ("fault_lines", "textbook"),
        ("fault_lines", "our alarm, rate only"),
        ("rms", "our alarm"),
        ("rms", "textbook"),
    ]
    assert board.margin["rms", "textbook"] >= 6
    logged = runs()["fault_lines"].data.metrics
    assert logged["sensitivity"] == board.sensitivity["fault_lines", "our alarm"]
    assert logged["rate_only_right"] == 1
    assert len(pd.read_csv(tmp_path / "jobs/0/leave_one_out.csv")) == 3
    assert {path.name for path in tmp_path.glob("*.png")} == {"detection.png", "timelines.png"}
