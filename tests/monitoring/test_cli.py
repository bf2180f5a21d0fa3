import json
import shlex
import subprocess
import sys

import pytest

import incipient
from incipient import cli


def run(*arguments):
    return cli.main([str(argument) for argument in arguments])


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["analyze", "--rate=x"], 2)])
def test_help_and_usage_errors_import_nothing_heavy(arguments, status):
    command = [sys.executable, "-X", "importtime", "-m", "incipient", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status
    assert "incipient.cli" in done.stderr
    assert "numpy" not in done.stderr


def test_analyze_imports_only_what_it_uses(rig, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "incipient", "analyze", rig.folder]
    done = subprocess.run([*command, *rig.arguments], capture_output=True, text=True, cwd=tmp_path)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "outer race" in done.stdout
    assert (tmp_path / cli.REPORT_FOLDER / "report.html").exists()
    assert not imported & {"torch", "mlflow", "matplotlib", "plotly", "skops", "scipy.signal"}


def test_every_public_name_resolves():
    assert all(callable(getattr(incipient, name)) for name in incipient.__all__)


def test_the_printed_first_try_finds_the_simulated_damage(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run("simulate", "first try") == 0
    printed = capsys.readouterr().out
    assert "simulated" in printed
    assert run(*shlex.split(printed.splitlines()[-1])[1:], "--fail-on-warning") == 3
    channel = json.loads((tmp_path / cli.REPORT_FOLDER / "summary.json").read_text())["channels"][0]
    assert (channel["fault"], channel["notes"]) == ("outer race", [])
    assert 150 <= channel["first_warning"] <= 160
    assert run("simulate", "first try") == 1


def test_the_commands_work_on_awkward_paths(rig, analyzed, tmp_path, capsys):
    place = tmp_path / "насос, 7 [泵] (a=b)"
    place.mkdir()
    folder, monitor = rig.copy(place / "da ta*"), place / "m [1].monitor"
    assert run("fit", folder, *rig.arguments, "--out", monitor) == 0
    assert run("score", monitor, folder, "--out", place / "s") == 0
    capsys.readouterr()
    watching = ("--out", place / "w", "--settle", 0.01, "--fail-on-warning")
    assert run("watch", monitor, folder, *watching) == 3
    assert "warning" in [json.loads(line)["state"] for line in capsys.readouterr().out.splitlines()]
    assert rig.states(place / "s") == rig.states(place / "w") == rig.states(analyzed)


def test_settings_reach_the_monitor_wherever_they_stand(rig, tmp_path):
    settings = (
        "alarm.persistence=7",
        "--detector",
        "rms",
        "+transform.band=1",
        "--channel",
        "DRIVE",
    )
    assert run("analyze", rig.folder, *settings, *rig.arguments, "--out", tmp_path) == 0
    summary = json.loads((tmp_path / "summary.json").read_text())
    [channel] = summary["channels"]
    assert channel["first_warning"] - channel["onset"] == 6
    assert summary["settings"]["transform.band"] == "1"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("analyze {tmp}/nothing --rate 1", "does not exist"),
        ("analyze {data}", "sample rate"),
        ("analyze {data} --rate nan", "rate must be"),
        ("analyze {data} --rate 20480 --bearing 9999", "unknown bearing"),
        ("analyze {data} --rate 20480 --channel 3", "no channel '3'"),
        ("analyze {data} --rate 20480 --detector nope", "unknown detector"),
        ("analyze {data} --rate 20480 typo=1", "unknown setting"),
        ("analyze {data} --rate 20480 --healthy 5", "at least 20"),
        ("analyze {data} --rate 20480 --out {data}", "holds the recordings"),
        ("analyze {data} --rate 20480 --out {tmp}/cut/below", "is a file"),
        ("fit {data} --rate 20480 --out {tmp}", "is a folder"),
        ("score {tmp}/cut {data}", "cut short"),
        ("score {tmp}/edited {data}", "edited"),
        ("watch {saved} {tmp}/nothing", "does not exist"),
        ("watch {saved} {data} --settle -1", "settle must be"),
    ],
)
def test_bad_input_is_one_line(rig, saved, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    whole = saved.read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-100])
    (tmp_path / "edited").write_bytes(whole[:5000] + b"edit" + whole[5004:])
    places = {"tmp": tmp_path, "data": rig.folder, "saved": saved}
    assert run(*(each.format(**places) for each in arguments.split())) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cut", "edited"]


@pytest.mark.parametrize("name", ["report.html", "scores.csv", "summary.json", "monitor"])
def test_only_our_own_earlier_output_is_replaced(rig, tmp_path, capsys, name):
    command, out = ("fit", tmp_path / name) if name == "monitor" else ("analyze", tmp_path)
    arguments = (command, rig.folder, *rig.arguments, "--detector", "rms", "--out", out)
    assert [run(*arguments), run(*arguments)] == [0, 0]
    (tmp_path / name).write_text("my own work")
    assert run(*arguments) == 1
    assert "not incipient's own output" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "my own work"


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(rig, tmp_path, capsys):
    (tmp_path / "in").mkdir()
    for number, samples in enumerate(rig.samples[:21, :, :256], 1):
        rig.write(tmp_path / "in" / f'=SUM(1,"\x1b[2J\r")_{number}.csv', samples)
    assert run("analyze", tmp_path / "in", "--rate=1e4", "--detector=rms", "--out", tmp_path) == 0
    assert rig.rows(tmp_path)[0]["file"] == '\'=SUM(1,"\x1b[2J\r")_1.csv'
    assert "\x1b" not in capsys.readouterr().out


def test_pipeline_commands_get_their_arguments_and_ctrl_c_is_quiet(monkeypatch, capsys):
    def main(arguments):
        assert arguments == ["-m", "--help", "a=1,2"]
        raise KeyboardInterrupt

    monkeypatch.setitem(sys.modules, "incipient.pipeline.run", type("Run", (), {"main": main}))
    assert run("run", "-m", "--help", "a=1,2") == 130
    assert capsys.readouterr() == ("", "")
