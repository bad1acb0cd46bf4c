import pytest

from server.cli.shelves import load_shelves
from tests.sokoban.samples import MINE


@pytest.fixture
def folder(tmp_path):
    """A `--levels` folder with the pack `mine`."""
    folder = tmp_path / "levels"
    folder.mkdir()
    (folder / "mine.txt").write_text(MINE)
    return folder


@pytest.fixture
async def server(start_local, folder):
    return await start_local(shelves=load_shelves(folder))


@pytest.fixture
async def ann(server):
    return await server.login("ann")
