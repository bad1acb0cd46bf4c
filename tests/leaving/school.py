import json

from infra.sql import query
from server.store.migrations import latest_version
from server.store.tables import tables_at
from tests.club.table import play
from tests.support.programs import organiser, programs


async def everything(server):
    """Every row of every table, in lower case."""
    read = server.app.store.database.read
    rows = {name: await read(lambda name=name: query(f"SELECT * FROM {name}")) for name in tables_at(latest_version())}
    return json.dumps(rows, ensure_ascii=False, default=str).lower()


async def finished_game(teacher, white, black, names):
    """Black wins. Returns its number, and leaves it in front of both."""
    [board] = (await teacher.do(f"pair {names} rated"))["games"]
    for each in (white, black):
        await each.hear("start", game=board["game"])
    await play(white, black, "e4 e5")
    await white.do("resign")
    return board["game"]


async def zebedee_and_bob(server):
    """An organiser, and two pupils of 7a. Zebedee has lost game 1."""
    teacher, (zebedee, bob) = await organiser(server), await programs(server, "Zebedee bob")
    await teacher.do('name zebedee "Quentin Xylo"', 'name bob "Robert Marsh"', "group 7a add zebedee bob")
    await finished_game(teacher, zebedee, bob, "zebedee bob")
    return teacher, zebedee, bob


async def players(program, game):
    return [*(await program.do(f"watch {game}"))["players"].values()]
