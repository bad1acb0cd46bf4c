"""The benchmarks still run. They check every reply and the database themselves, and raise if either is wrong."""

from xml.etree import ElementTree

import pytest

from bench import (
    backup,
    classes,
    demo,
    evening,
    forgetting,
    idle,
    lesson,
    moves,
    neighbour,
    opponent,
    pages,
    spectators,
    storm,
    tournament,
    trees,
    viewers,
    year,
)
from bench.contestants import CONTESTANTS
from harness.stores import Store
from tests.programs import require

pytestmark = pytest.mark.slow


def test_the_python_contestants_play_and_are_charted(tmp_path, capsys):
    require("mariadbd")
    names = [name for name, contestant in CONTESTANTS.items() if not (contestant.on_node or contestant.installed_in)]
    moves.run(tmp_path, names, [3], rounds=1, seconds=0.05, chart=tmp_path / "chart.svg")
    printed = capsys.readouterr().out
    assert all(f"| {CONTESTANTS[name].title} |" in printed for name in names)
    assert "plain python-chess" in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()


@pytest.mark.parametrize(
    "run",
    [
        pytest.param(lambda folder: evening.run(folder, "SQLite", games=50, seconds=0.2), id="evening"),
        pytest.param(lambda folder: idle.run(folder, "SQLite", users=3), id="idle"),
        pytest.param(lambda folder: storm.run(folder, "SQLite", games=103, rounds=1), id="storm"),
        pytest.param(lambda folder: pages.run(folder, "SQLite", count=3, rounds=1), id="pages"),
        pytest.param(lambda folder: viewers.run(folder, "SQLite", 3, rounds=1, changes=2), id="viewers"),
        pytest.param(lambda folder: spectators.run(folder, "SQLite", 10, 3, rounds=1, seconds=0.2), id="spectators"),
        pytest.param(lambda folder: neighbour.run(folder, "SQLite", 2, 1, 0.5, ["commands"]), id="neighbour"),
        pytest.param(lambda folder: opponent.run(folder, "SQLite", 2, 1, 0.2, pupils=3, levels=[1]), id="opponent"),
        pytest.param(lambda folder: lesson.run(folder, "SQLite", 1, 1, 0.2, pupils=20, accounts=3), id="lesson"),
        pytest.param(lambda folder: demo.run(folder, "SQLite", 4, 1, 0.5, 3, trees.Sizes(50, 60, 70, 80)), id="demo"),
        pytest.param(lambda folder: backup.run(folder, "SQLite", 25, 2, rounds=1, seconds=0.2), id="backup"),
        pytest.param(lambda folder: forgetting.run(folder, "SQLite", 25, 20, 2, 1, 0.2), id="forgetting"),
        pytest.param(lambda folder: year.run(folder, "SQLite", pupils=50, rounds=1), id="year"),
        pytest.param(lambda folder: classes.run(folder, "SQLite", classes=2, rounds=1), id="classes"),
        pytest.param(
            lambda folder: tournament.run(folder, "SQLite", 2, 0.2, tournament.Sizes(4, 2, 2, 0)), id="tournament"
        ),
    ],
)
def test_a_benchmark_ends_with_its_target(run, tmp_path, capsys):
    run(tmp_path)
    assert capsys.readouterr().out.endswith(("| yes |\n", "| NO |\n"))


def test_a_missing_move_fails_the_run(tmp_path):
    store = Store(tmp_path, "empty")
    store.serve().kill()
    with pytest.raises(RuntimeError, match="1 moves were acknowledged"):
        store.check_holds(1)
