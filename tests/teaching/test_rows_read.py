"""Homework takes rows in proportion to what it shows, however many other packs and how much other work there is."""

from itertools import product

from infra.sql import insert
from server.cli.shelves import load_shelves
from tests.classes.school import School
from tests.support.programs import Program, organiser
from tests.teaching.packs import BACK_RANK, EPD, FORK, put

OTHERS = 1500


def rows_read(mariadb):
    return sum(int(row.split()[1]) for row in mariadb.sql("SHOW GLOBAL STATUS LIKE 'Handler_read%'"))


async def test_other_packs_and_other_work_are_not_read(start_local, mariadb):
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
            first, before = rows_read(mariadb), rows_read(mariadb)  # on MySQL, asking takes hundreds of rows too
            await program.do(line)
            assert rows_read(mariadb) - before - (before - first) < OTHERS / 10, line


def other_classes():
    """Forty of them, with as much homework, work and days as a class has."""
    keys, packs = [str(number) for number in range(40)], ["week", *map(str, range(9))]
    pupils = [(f"{key}-{number}", key) for key in keys for number in range(30)]
    yield from insert("INSERT INTO users (id, name, created_ms, stamp)", [(each, each, 0, 0) for each, _ in pupils])
    yield from insert("INSERT INTO classes (group_key, name)", [(key, key) for key in keys])
    yield from insert("INSERT INTO memberships (user_id, group_key, group_name)", [(*each, each[1]) for each in pupils])
    yield from insert("INSERT INTO class_assignments (group_key, pack)", [*product(keys, packs)])
    yield from insert(
        "INSERT INTO homework_exceptions (user_id, group_key, pack, is_excused)", [(*each, "0", 1) for each in pupils]
    )
    own = [(each, "week", 1) for each, _ in pupils]
    yield from insert("INSERT INTO pupil_assignments (user_id, pack, number)", own)
    yield from insert(
        "INSERT INTO days_here (user_id, day_ms, first_ms, last_ms)", [(each, 0, 0, 0) for each, _ in pupils]
    )


def seeming_empty(table):
    which = f"WHERE database_name = 'chess_test' AND table_name = '{table}'"
    return (
        f"UPDATE mysql.innodb_table_stats SET n_rows = 1, clustered_index_size = 1 {which};"
        f"UPDATE mysql.innodb_index_stats SET stat_value = 1 {which}; FLUSH TABLE {table};"
    )


async def test_other_classes_are_not_read(start_local, mariadb):
    school = await School.open(server := await start_local(mariadb.empty_schema(), shelves=load_shelves(None)))
    kim = school.kim
    await kim.do(f"pack add week Ra8 fen {BACK_RANK}")
    lines = ["assign week group:7a", "assign week ann due 2099-01-15", "unassign week bob", "pack list"]
    lines += ["progress week", "progress week group:7a", "tries week ann 1", "record ann"]

    async def rows_of(program, line):
        """The least of a few, since the server also reads by itself."""
        counts = []
        for _ in range(2):
            before = rows_read(mariadb)
            await program.do(line)
            counts.append(rows_read(mariadb) - before)
        return min(counts)

    async def rows():
        return {line: await rows_of(kim, line) for line in lines} | {"homework": await rows_of(school.ann, "homework")}

    alone = await rows()
    tables = ["class_assignments", "homework_exceptions", "memberships", "pupil_assignments", "days_here"]
    mariadb.sql("".join(f"ALTER TABLE chess_test.{table} STATS_AUTO_RECALC = 0;" for table in tables))
    await server.app.store.database.write(other_classes)
    for statistics in ("DO 0", f"ANALYZE TABLE {', '.join(tables)}", "".join(map(seeming_empty, tables[:2]))):
        mariadb.sql(f"USE chess_test; {statistics}")
        assert {line: count for line, count in (await rows()).items() if count > alone[line] + 100} == {}, alone
