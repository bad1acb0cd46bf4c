"""A forgotten child is named nowhere, and what is other people's stands."""

import asyncio
import io
import json
import re

import pytest

from harness.released import FORMAT_1, FORMAT_7
from infra.sql import Sql, StorageError
from server.play.organising import leavers
from server.play.people.accounts import read_user
from server.store import forgetting, removal
from tests.leaving.school import everything, finished_game, players, zebedee_and_bob
from tests.support.lines import eventually
from tests.support.programs import organiser, programs
from tests.support.programs import teacher as appointed_teacher
from tests.support.servers import run_adjourn

FIRST, SECOND = "Former pupil 1", "Former pupil 2"
NAMES = re.compile(".{0,60}(?:zebedee|quentin|xylo).{0,60}")


@pytest.fixture(autouse=True)
def _without_waiting(monkeypatch):
    monkeypatch.setattr(leavers, "_LOOK_EVERY_S", 0.02)
    monkeypatch.setattr(removal, "_BETWEEN_BATCHES_S", 0)


async def import_pgn(server, user_id, text):
    await server.app.archive.import_pgn(read_user(user_id), io.BytesIO(text.encode()))


async def exported(server, user_id):
    return [game async for game in server.app.archive.export_pgn(user_id)]


async def is_nowhere(server):
    return not NAMES.search(await everything(server))


async def is_in_no_file(server):
    """Read by another process, since closing a file would drop this one's locks on it."""
    grep = await asyncio.create_subprocess_exec("grep", "-qiE", "zebedee|xylo", server.db, f"{server.db}-wal")
    return await grep.wait() == 1


async def test_the_name_goes_from_games_texts_and_the_log(either):
    teacher, zebedee, bob = await zebedee_and_bob(either)
    cy, dee = await programs(either, "cy dee")
    await zebedee.do("say good game", "start race Zeb,x 1", "block cy", "challenge dee")
    await bob.do("say thanks Quentin", "save I beat zebedee", "challenge zebedee")
    await import_pgn(either, "cy", (await exported(either, "bob"))[0].replace("1. e4", "1. e4 {Xylo hurries}"))
    other = await finished_game(teacher, cy, bob, "cy bob")
    await bob.do("save I beat Quentin")
    await cy.do(f"report {other} bob said that Zebedee cheats")
    await teacher.do("announce Well done, Quentin Xylo!", "mute zebedee", "tournament new Cup swiss 1")
    await teacher.do("tournament join 1 zebedee bob")
    rating = (await bob.do("player"))["rating"]

    assert (await teacher.do("forget zebedee"))["forgotten"] == ["Zebedee"]

    assert NAMES.findall(await everything(either)) == []
    assert (await bob.do("player"))["rating"] == rating and await players(dee, 1) == [FIRST, "bob"]
    assert [line["text"] for line in (await teacher.do("talk 1"))["talk"]] == [f"thanks {FIRST}"]
    assert (await teacher.do("reports"))["reports"][0]["text"] == f"bob said that {FIRST} cheats"
    assert [(await bob.do(f"load I beat {FIRST}{end}"))["game"] for end in ("", f" ({other})")] == [1, other]
    assert [game["number"] for game in (await bob.do("games all opponent:former"))["games"]] == [1]
    copy = (await exported(either, "cy"))[0]
    assert f'[White "{FIRST}"]' in copy and f"{FIRST} hurries" in copy
    log = "\n".join((await teacher.do("log"))["lines"])
    assert f"Well done, {FIRST}!" in log and f"who is now called {FIRST}" in log


async def test_those_who_have_the_game_open_see_the_label_and_a_running_game_is_void(server):
    teacher, zebedee, bob = await zebedee_and_bob(server)
    [eve] = await programs(server, "eve")
    await eve.do("watch 1")
    await teacher.do("pair zebedee bob 5+0")
    await zebedee.hear("start", game=2)
    await zebedee.do("e4")
    await bob.do("pgn")  # from a copy for readers
    await teacher.do("forget zebedee")
    await zebedee.hear("logout")
    await bob.hear("step", game=2, result="*")
    for each in (bob, eve):
        assert (await each.hear("renamed"))["names"] == [FIRST, "bob"]
        assert not NAMES.search(json.dumps([await each.do(line) for line in ("board", "pgn")]).lower())


@pytest.mark.parametrize("user_id", ["white", "e4", "tal", "clock", "bo"])
async def test_an_id_that_is_a_word_garbles_nothing(server, user_id):
    teacher, (child, bob) = await organiser(server), await programs(server, f"{user_id} bob")
    await finished_game(teacher, child, bob, f"{user_id} bob")
    await bob.do(said := "say I thought White would lose on the clock after e4, a total bore")
    old = '[White "Tal"][Black "White"][Date "1960.??.??"][Result "*"] 1. e4 {Tal has White} (1. d4 e5 2. e4) *'
    await import_pgn(server, "bob", old + '\n\n[White "White"][Black "Black"][Result "*"] 1. d4 *')
    game, *imported = await exported(server, "bob")
    await teacher.do(f"forget {user_id}")
    assert await exported(server, "bob") == [game.replace(f'White "{user_id}"', f'White "{FIRST}"'), *imported]
    assert f"say {(await teacher.do('talk 1'))['talk'][0]['text']}" == said
    assert (await bob.do("games all"))["games"][-1]["title"] == f"{FIRST} - bob, no clock, rated"


async def test_each_child_in_a_tournament_gets_a_label_of_their_own(either):
    teacher, _ = await organiser(either), await programs(either, "ann bob cy dee")
    await teacher.do("tournament new Cup swiss 3 manual", "tournament join 1 ann bob cy dee", "tournament start 1")
    for is_first in (True, False):
        for board in (await teacher.do("tournament pairings 1"))["pairings"]:
            if board["game"]:
                await teacher.do(f"result {board['game']} 1-0")
        await teacher.do("remove ann")
        await programs(either, "ann")
        if is_first:
            await teacher.do("tournament join 1 ann", "tournament next 1")
    before = (await teacher.do("tournament standings 1"))["standings"]
    await teacher.do("forget dee removed:ann")
    after = (await teacher.do("tournament standings 1"))["standings"]
    assert [row["points"] for row in after] == [row["points"] for row in before]
    assert sorted(row["id"] for row in after) == [FIRST, SECOND, "Former pupil 3", "bob", "cy"]
    for number in (1, 2):
        for board in (await teacher.do(f"tournament pairings 1 {number}"))["pairings"]:
            if {board["white"], board["black"]} & {"bob", "cy"}:
                assert await players(teacher, board["game"]) == [board["white"], board["black"]]


@pytest.mark.parametrize("is_the_earlier", [True, False])
async def test_an_id_that_two_children_have_had_is_forgotten_for_one(either, is_the_earlier):
    teacher, _, bob = await zebedee_and_bob(either)
    await teacher.do("remove zebedee")
    [newcomer] = await programs(either, "zebedee")
    await finished_game(teacher, newcomer, bob, "zebedee bob")
    done = await teacher.do("forget removed:zebedee" if is_the_earlier else "forget zebedee")
    whites = [(await players(bob, game))[0] for game in (1, 2)]
    assert whites == ([FIRST, "zebedee"] if is_the_earlier else ["Zebedee", FIRST])
    assert done["still_named"] == (await teacher.do("removed"))["ids"] == ([] if is_the_earlier else ["Zebedee"])
    assert ("removed Zebedee" in str(await teacher.do("log"))) != is_the_earlier
    await teacher.do("forget zebedee")
    assert await is_nowhere(either) and await teacher.refused("forget zebedee") == "nobody-to-forget"


@pytest.mark.parametrize(
    ("release", "removed", "present"), [(FORMAT_1, "gone", "ann"), (FORMAT_7, "Finn.G", "Omar.K")], ids=str
)
async def test_a_released_database_forgets_those_whom_it_has_and_has_removed(
    start_local, db, release, removed, present
):
    await release.load(db)
    teacher = await organiser(server := await start_local(db), "head")
    for report in (await teacher.do("reports"))["reports"]:
        await teacher.do(f"reports close {report['game']}")
    assert (await teacher.do("removed"))["ids"] == [removed]
    await teacher.do(f"forget {removed}", f"forget {present}")
    names = "|".join(name.lower().partition(".")[0] for name in (removed, present))
    assert re.findall(rf".{{0,60}}\b(?:{names})\b.{{0,60}}", await everything(server)) == []


async def test_a_teacher_forgets_only_those_who_are_theirs_alone(server):
    head, _, bob = await zebedee_and_bob(server)
    await programs(server, "cy dee")
    await head.do("group 8b add bob cy dee", "remove dee")
    kim = await appointed_teacher(server, "kim")
    await head.do("group 7a share kim")
    for line in ("forget bob", "forget group:7a", "forget zebedee cy", "forget dee", "forget removed:dee", "removed"):
        assert (await kim.ask(line))["error"]["code"] == (await bob.ask(line))["error"]["code"] == "not-allowed"
    assert await head.refused("forget zebedee nobody") == "nobody-to-forget"
    assert await head.refused("forget teacher") == "is-organiser"
    await bob.do("report 1")
    assert await kim.refused("forget zebedee") == "still-reported"
    assert not (await head.do("player zebedee"))["suspended"]
    await kim.do("reports close 1", "forget zebedee")
    assert FIRST in str(await kim.do("log")) and await is_nowhere(server)


async def test_a_report_that_comes_in_between_holds_it_up_until_it_is_closed(server, monkeypatch):
    teacher, _, bob = await zebedee_and_bob(server)
    games, purge = server.app.store.games, server.app.store.games.purge

    async def report_first():
        monkeypatch.setattr(games, "purge", purge)
        await bob.do("report 1")

    monkeypatch.setattr(games, "purge", report_first)
    monkeypatch.setattr(leavers, "_TAKE_OVER_AFTER_S", 0)
    server.app.leavers._takes_over_at = 0
    assert await teacher.refused("forget zebedee") == "forgetting-waits"
    assert await teacher.refused("unsuspend zebedee") == "being-forgotten"
    await teacher.do("reports close 1")
    await eventually(lambda: is_nowhere(server))


@pytest.mark.parametrize("step", ["texts.rewrite_games", "texts.rewrite", "forgettings.remove", "forgettings.end"])
async def test_one_that_is_cut_short_is_finished_at_the_next_start(either, monkeypatch, step):
    teacher, _, bob = await zebedee_and_bob(either)
    await bob.do("say thanks zebedee")

    async def fail(*_):
        raise StorageError("the disk is gone")

    dao, method = step.split(".")
    monkeypatch.setattr(getattr(either.app.store, dao), method, fail)
    assert (await teacher.ask("forget zebedee"))["error"]["code"] == "storage"
    assert not await is_nowhere(either)
    await either.restart()
    await eventually(lambda: is_nowhere(either))
    assert await players((await programs(either, "bob"))[0], 1) == [FIRST, "bob"]


async def test_a_server_that_is_late_to_finish_leaves_the_ids_next_owner_alone(server):
    teacher, _, _ = await zebedee_and_bob(server)
    await teacher.do("forget zebedee")
    await programs(server, "zebedee")
    await server.app.store.forgettings.remove("zebedee")
    await teacher.do("player zebedee")


async def test_another_server_follows(start_node):
    one, other = await start_node(), await start_node()
    teacher, _, _ = await zebedee_and_bob(one)
    await teacher.do("tournament new Cup swiss 1", "tournament join 1 zebedee bob", "tournament start 1")
    [eve] = await programs(other, "eve")
    await eve.do("tournament standings 1", "watch 1")
    await teacher.do("forget zebedee")
    await eve.hear("renamed")
    assert not NAMES.search(json.dumps([await eve.do("board"), await eve.do("tournament standings 1")]).lower())


async def test_the_shell_forgets_beside_a_server_and_no_byte_stays_in_the_files(server):
    _, _, bob = await zebedee_and_bob(server)
    refused = await asyncio.to_thread(run_adjourn, "user", "forget", "zebedee", "nobody", "--db", server.db)
    assert refused.returncode == 1 and "nobody" in refused.stderr
    done = await asyncio.to_thread(run_adjourn, "user", "forget", "zebedee", "--db", server.db)
    assert (done.returncode, done.stdout) == (0, "Zebedee is forgotten.\n")
    await bob.hear("renamed")
    await eventually(lambda: is_in_no_file(server))


@pytest.mark.parametrize("is_large", [False, True])
async def test_what_an_earlier_release_left_in_free_pages_goes_once_no_move_can_wait(server, monkeypatch, is_large):
    def leave_bytes():
        yield Sql("PRAGMA secure_delete=OFF")
        yield Sql("INSERT INTO settings VALUES ('x', ?)", ["zebedee " * 20_000])
        yield Sql("DELETE FROM settings WHERE name = 'x'")

    teacher, _ = await organiser(server), await programs(server, "zebedee")
    await server.app.store.database.write(leave_bytes)
    if is_large:
        monkeypatch.setattr(forgetting, "_LARGEST_SMALL", 0)
    await teacher.do("forget zebedee")
    if is_large:
        assert not await is_in_no_file(server)
        await server.restart()
    await eventually(lambda: is_in_no_file(server))


async def test_a_class_list_may_give_a_forgotten_id_again(server):
    teacher, _ = await organiser(server), await programs(server, "Ann.L Bob.M")
    await teacher.do("remove Ann.L Bob.M", "forget ann.l")
    assert await server.app.store.members.removed_names() == ["Bob.M"]
