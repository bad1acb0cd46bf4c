"""Homework takes rows in proportion to what it shows, however many other packs and how much other work there is."""

from infra.sql import insert
from server.cli.shelves import load_shelves
from tests.support.programs import Program, organiser
from tests.teaching.packs import EPD, FORK, put

OTHERS = 1500


async def test_other_packs_and_other_work_are_not_read(start_local, mariadb):
    def rows_read():
        return sum(int(row.split()[1]) for row in mariadb.sql("SHOW GLOBAL STATUS LIKE 'Handler_read%'"))

    server = await start_local(mariadb.empty_schema(), shelves=load_shelves(None))
    teacher, ann = await organiser(server), await Program.log_in(server, "ann")
    await put(server, "week", EPD)
    await put(server, "large", "".join(f'{FORK} bm Nc7; id "{number}";\n' for number in range(OTHERS)))
    await teacher.do("assign week ann")
    work = [("ann", f"task {number}", 1, 0, 0, 0, "") for number in range(OTHERS)]
    head = "INSERT INTO progress (user_id, task, solved, wrong, hints, skips, tried)"
    await server.app.store.database.write(lambda: insert(head, work))
    for program, lines in [
        (teacher, ["pack list", "progress week", "progress week ann", "tries week ann 1", "assign large teacher"]),
        (ann, ["homework", "puzzles"]),
    ]:
        for line in lines:
            before = rows_read()
            await program.do(line)
            assert rows_read() - before < OTHERS / 3, line
