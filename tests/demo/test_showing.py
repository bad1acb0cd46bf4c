"""Who is brought to the teacher's board, what they may do there, and how they are let go."""

import asyncio
import json
import re

import pytest

from infra.sql import query
from server.cli.shelves import load_shelves
from server.store.shows import TEACHER_GONE_MS
from tests.classes.school import School
from tests.demo.test_board import ROOK, STUDY
from tests.leaving.school import everything
from tests.support.programs import PASSWORD, Program, organiser, programs
from tests.web.site import PageSocket

AHEAD = re.compile("Qxf7|h5f7|Too late|Better is|Scholar|/2n2n2/|1-0")


async def lesson(server, *lines):
    """Kim shows 7a a board, after those lines."""
    school = await School.open(server)
    school.game = (await school.kim.do("start demo", *lines))["game"]
    await school.kim.do("show group:7a")
    for pupil in (school.ann, school.bob):
        await pupil.hear("start", game=school.game)
    return school


async def write(server, text, *values):
    await server.app.store.database.write(lambda: query(text, *values))


async def test_the_class_follows_and_begins_nothing_until_it_is_let_go(either):
    school = await School.open(either)
    kim, ann = school.kim, school.ann
    own = (await ann.do("start standard", "d4"))["game"]
    await school.cy.do("challenge ann")
    game = (await kim.do("start demo", "e4"))["game"]
    assert (await kim.do("show all"))["here"] == ["ann", "bob"]
    await ann.hear("start", game=game, last_move="e2e4")
    await kim.do("e5", "arrow g1f3", "turn")
    await ann.hear("standing", last_move="e7e5", arrows=["g1f3"], turned=True)
    for line in ("start", "start computer 1", "start race", "start learn", "challenge bob", "seek 5+0", "accept cy"):
        assert await ann.refused(line) == "board-on-show", line
    for line in ("goto 0", "setup 8/8/8/8/8/8/8/8", "arrow e4", "ask", "comment hi", "line cut", "end", "turn"):
        assert await ann.refused(line) == "teacher-steers", line
    for line in ("save mine", f"delete {game}", f"load {game}", "show bob", "unshow", "reveal", "resign", "say hi"):
        assert await ann.refused(line), line
    for outsider in (school.cy, school.lee, school.head):
        assert await outsider.refused(f"watch {game}") == "no-public-game"
    assert await school.lee.refused(f"start demo game {game}") == "no-such-game"
    await kim.do("unshow", "Nf3")
    assert (await ann.hear("gone"))["why"]["reason"] == "show-over"
    await ann.hear("start", game=own)
    assert await ann.refused(f"watch {game}") and not await ann.has_heard("step", last_move="g1f3")
    await school.bob.do("start")


async def test_only_staff_begin_a_board_and_a_teacher_shows_it_only_to_their_own(server):
    school = await School.open(server)
    assert await school.ann.refused("start demo") == await school.ann.refused("start demo game 1") == "organisers-only"
    assert "demo" not in (await school.ann.do("help"))["topics"]
    await school.kim.do("start standard")
    assert await school.kim.refused("show all") == "no-teachers-board"
    await school.kim.do("start demo")
    assert await school.kim.refused("show group:8b") == "not-their-class"
    assert await school.kim.refused("show ann cy") == await school.kim.refused("show lee") == "not-their-pupil"
    assert not await school.ann.has_heard("start")


async def test_a_board_begins_from_a_game_or_a_puzzle_and_names_no_player(start_local):
    school = await School.open(await start_local(shelves=load_shelves(None)))
    [board] = (await school.kim.do("pair ann bob mini pawns"))["games"]
    await school.ann.do(f"load {board['game']}", "e4")
    first = await school.kim.do(f"start demo game {board['game']}")
    assert (first["ply"], first["next"]) == (0, ["e4"]) and "ann" not in (await school.kim.do("pgn"))["pgn"]
    assert (await school.kim.do(f"start demo game {first['game']}", "goto end"))["last_move"] == "e2e4"
    puzzle = await school.kim.do("start puzzle Starter 3")
    for source in (f"game {puzzle['game']}", "puzzle Starter 3"):
        shown = await school.kim.do(f"start demo {source}")
        assert shown["fen"] == puzzle["fen"] and shown["next"]
    assert await school.kim.refused("start demo puzzle Starter 999") == "no-such-puzzle"
    sokoban = (await school.kim.do("start sokoban"))["game"]
    assert await school.kim.refused(f"start demo game {sokoban}") == "no-chess-board"


async def test_a_pupil_comes_when_they_log_in_join_the_class_or_their_clock_stops(either):
    school = await School.open(either)
    kim = school.kim
    await school.head.do("pair ann cy 5+0")
    school.bob.close()
    game = (await kim.do("start demo"))["game"]
    assert (await kim.do("show group:7a"))["playing"] == ["ann"]
    assert (await Program.log_in(either, "bob")).welcome["game"] == game
    assert await school.ann.refused(f"watch {game}")
    await school.ann.do("e4", "resign")
    await school.ann.hear("start", game=game)
    await school.head.do("group 7a add dee")
    await school.dee.hear("start", game=game)
    await school.head.do("group 7a remove dee")
    await school.dee.hear("gone")


async def test_a_game_that_is_paired_meanwhile_takes_its_players_away(server):
    school = await lesson(server)
    [board] = (await school.kim.do("pair ann bob 5+0"))["games"]
    await school.ann.hear("start", game=board["game"])
    await server.app.audiences.refresh()
    assert (await school.ann.do("e4"))["game"] == board["game"]


async def test_nobody_is_taken_from_a_tournament_game_that_they_could_forfeit(either):
    school = await School.open(either)
    await school.kim.do("tournament new Cup swiss 1 noshow 600", "tournament join 1 group:7a", "tournament start 1")
    for pupil in (school.ann, school.bob):
        await pupil.hear("start", kind="chess")
    for move in ("e4", "e5"):
        await asyncio.gather(school.ann.ask(move), school.bob.ask(move))
    game = (await school.kim.do("start demo"))["game"]
    assert (await school.kim.do("show all"))["playing"] == ["ann", "bob"]
    await school.kim.do("pause all")
    await school.ann.hear("start", game=game)


async def test_of_two_teachers_the_later_has_the_pupil_and_the_earlier_gets_them_back(server):
    school = await lesson(server)
    other = (await school.head.do("start demo"))["game"]
    assert "kim" in (await school.head.do("show ann"))["summary"]
    await school.ann.hear("start", game=other)
    assert await school.ann.refused(f"watch {school.game}")
    await school.head.do("unshow")
    await school.ann.hear("start", game=school.game)


async def test_an_organisers_all_is_everyone_but_staff_and_takes_in_new_ids(server):
    head, [ann] = await organiser(server, "head"), await programs(server, "ann")
    other = await organiser(server, "deputy")
    game = (await head.do("start demo"))["game"]
    await head.do("show all")
    for pupil in (ann, *await programs(server, "newcomer")):
        await pupil.hear("start", game=game)
    await other.do("start")


async def test_showing_again_calls_back_whoever_has_left_and_a_question_at_the_prompt_makes_way(server):
    school = await School.open(server)
    assert (await school.bob.do("start race"))["type"] == "question"
    game = (await school.kim.do("start demo"))["game"]
    await school.kim.do("show all", "ask")
    for pupil in (school.ann, school.bob):
        await pupil.hear("start", game=game)
    await school.ann.do("unwatch")
    await school.kim.do("show all")
    await school.ann.hear("start", game=game)
    assert (await school.bob.do("e4"))["answer"] == "e2e4" and not await school.bob.has_heard("gone")


async def test_the_bell_lets_its_class_go_whoever_is_showing(either):
    school = await lesson(either)
    await school.head.do("group 8b share kim")
    await school.kim.do("show cy", "lesson end 8b")
    await school.cy.do("start")
    assert await school.ann.refused("start") == "board-on-show"
    await school.head.do("lesson end 7a")
    await school.ann.do("start")
    assert not await either.app.store.shows.shows()


async def test_a_teacher_who_loses_the_class_or_the_role_learns_no_names_and_steers_nothing(server):
    school = await lesson(server, "ask")
    await school.ann.do("e4")
    await school.head.do("group 7a unshare kim")
    assert (await school.kim.do("answers"))["answers"][0]["ids"] == []
    await school.head.do("staff remove kim")
    assert await school.kim.refused("answers") == await school.kim.refused("e4") == "organisers-only"


async def test_a_browser_keeps_its_own_game_through_a_show(site, visit):
    school, ann = await School.open(site), await visit(site, "ann")
    own = (await ann.post("/start"))["game"]
    game = (await school.kim.do("start demo"))["game"]
    await school.kim.do("show all")
    page, lines = await PageSocket.open(ann, f"game={game}"), await ann.connect()
    assert page.greeting["front"]["game"] == (await lines.do("board"))["game"] == game
    await school.kim.do("unshow")
    await page.event("gone")
    await page.send("")
    assert (await ann.get("/status"))["game"] == own


async def test_showing_another_board_ends_the_first(server):
    school = await lesson(server)
    await school.kim.do("start demo", "show ann", "unshow")
    for pupil in (school.ann, school.bob):
        await pupil.do("start")


@pytest.mark.parametrize("how", ["delete", "end", "lesson end", "unshare", "suspend", "ten minutes"])
async def test_a_show_ends_with_its_board_its_lesson_or_its_teacher(server, how):
    school = await lesson(server)
    match how:
        case "unshare":
            await school.head.do("group 7a unshare kim")
        case "suspend":
            await school.head.do("suspend kim")
        case "ten minutes":
            await school.kim.do("adjourn")
            await write(server, "UPDATE shows SET seen_ms = seen_ms - ?", TEACHER_GONE_MS)
        case _:
            await school.kim.do({"delete": f"delete {school.game}", "lesson end": "lesson end 7a"}.get(how, how))
    await school.ann.hear("gone")
    await school.ann.do("start")


async def test_a_teacher_at_the_board_keeps_the_show_alive(server):
    await lesson(server)
    await write(server, "UPDATE shows SET seen_ms = seen_ms - ?", TEACHER_GONE_MS // 2)
    [before] = await server.app.store.shows.shows()
    await server.app.audiences.refresh()
    await server.app.audiences.note_teachers()
    assert (await server.app.store.shows.shows())[0].seen_ms >= before.seen_ms + TEACHER_GONE_MS // 2


async def test_answers_are_kept_replaced_and_counted_through_a_restart(either):
    school = await lesson(either, "e4")
    kim, ann, bob = school.kim, school.ann, school.bob
    assert await ann.refused("e5") == await kim.refused("reveal") == "no-question"
    step = (await kim.do("ask", "ask", "arrow e4"))["step"]
    assert await ann.refused("e4") and await ann.refused("answers") == "not-revealed"
    assert (await ann.do("c5", f"e5 @{step}"))["answer"] == "e7e5"
    await bob.do("e7e5")
    assert not await ann.has_heard("step", answer="e7e5") and (await ann.do("board"))["last_move"] == "e2e4"
    await either.restart()
    kim, ann = await Program.log_in(either, "kim", PASSWORD), await Program.log_in(either, "ann")
    assert (ann.welcome["game"], ann.welcome["asking"]) == (school.game, "open")
    tally = [{"move": "e7e5", "san": "e5", "count": 2}]
    revealed = await kim.do("reveal", "reveal")
    assert revealed["answers"] == [{**tally[0], "ids": ["ann", "bob"]}] and "bob" not in str(revealed["lines"])
    assert (await ann.hear("step", asking="revealed"))["answers"] == (await ann.do("answers"))["answers"] == tally
    assert await ann.refused("c5") == "no-question"
    assert (await kim.do("ask", "answers"))["answers"] == []


async def test_an_answer_that_crosses_a_change_of_position_is_stale_and_earlier_ones_are_kept(server):
    school = await lesson(server, "ask")
    kim, ann = school.kim, school.ann
    step = (await ann.do("Nf3"))["step"]
    await kim.do("e4", "e5", "ask")
    assert (await ann.ask(f"Nf3 @{step}"))["error"]["code"] == "stale"
    assert (await kim.do("answers"))["answers"] == []
    assert (await kim.do("goto 0", "reveal"))["answers"][0]["ids"] == ["ann"]


async def test_a_question_that_was_left_open_does_not_count_the_last_classs_answers(server):
    school = await lesson(server, "ask")
    await school.head.do("group 8b share kim")
    await school.ann.do("e4")
    assert (await school.kim.do("unshow", "show group:7a", "answers"))["answers"]
    anew = await school.kim.do("unshow", "show group:8b", "answers")
    assert (anew["asking"], anew["answers"]) == ("open", [])
    await school.cy.hear("start")
    await school.cy.do("d4")
    await school.kim.do("reveal", "unshow", "show group:7a")
    assert "answers" not in await school.ann.hear("start", asking="closed")


async def test_each_answer_that_races_the_reveal_is_counted_or_refused(either):
    head = await organiser(either, "head")
    pupils = await programs(either, " ".join(f"p{number}" for number in range(12)))
    await head.do("start demo", "show all")
    for pupil in pupils:
        await pupil.hear("start")
    for place in (0, 4, 8, 12):
        await head.do("ask")
        asks = [pupil.ask("e4") for pupil in pupils]
        replies = await asyncio.gather(*asks[:place], head.do("reveal"), *asks[place:])
        taken = sum("answer" in reply for reply in replies)
        for each in (head, pupils[0]):
            assert sum(row["count"] for row in (await each.do("answers"))["answers"]) == taken


async def test_the_class_is_on_another_server(two):
    head, ann = await organiser(two[0], "head"), await Program.log_in(two[1], "ann")
    game = (await head.do("start demo", "e4"))["game"]
    await head.do("show ann")
    assert await ann.refused("start") == "board-on-show"
    await ann.hear("start", game=game)
    await head.do("ask")
    await ann.hear("step", asking="open")
    await ann.do("e5")
    assert (await head.do("reveal"))["answers"][0]["ids"] == ["ann"]
    assert "next" not in await ann.hear("step", asking="revealed")
    await head.do("unshow")
    await ann.do("start")


async def test_no_request_or_route_gives_a_pupil_what_lies_ahead(site, visit):
    school, kim = await School.open(site), await visit(site, "kim", PASSWORD)
    game = (await kim.call("POST", "/demo.pgn", data=STUDY.encode()))["game"]
    await school.kim.do(f"load {game}", "goto 5", "show all")
    ann = await visit(site, "ann")
    page = await PageSocket.open(ann, f"game={game}")
    await school.kim.do("comments off", "comment Too late", "chapter name Scholar", "line main", "ask", "reveal")
    await page.hear(lambda message: message.get("demo", {}).get("asking") == "revealed")
    told = [page.greeting, page.unasked, school.ann.events]
    assert page.greeting["on_show"] == game and page.greeting["front"]["demo"]["ply"] == 5
    assert page.greeting["front"]["demo"]["caption"] == "White's queen moves from d1 to h5."
    for request in site.console.edge.handlers.table:
        if "game" in request.__struct_fields__:
            told.append(await page.send({"request": request.__struct_config__.tag, "game": game}))
    for line in ("pgn", "history", "status", "board", "fen", "position 6", "chapter", "try 5 g6", "analyse", "games"):
        told.append(await school.ann.ask(line))
    for path in (f"/demo.pgn?game={game}", f"/status?game={game}", f"/demo?game={game}", "/pgn", f"/end?game={game}"):
        told.append((await ann.get(path)).text)
    assert "Qh5" in json.dumps(told) and not AHEAD.search(json.dumps(told))
    assert "Qxf7" in (await kim.get(f"/demo.pgn?game={game}")).text
    assert (await ann.call("POST", "/demo.pgn", data=STUDY.encode())).status == 403
    assert (await kim.call("POST", "/demo.pgn", data=b"1. e5 *"))["remarks"][0]["is_left_out"]


async def test_the_projector_is_told_counts_and_no_names(site, visit):
    school, kim = await lesson(site, f"setup {ROOK}", "ask"), await visit(site, "kim", PASSWORD)
    desk, screen = await PageSocket.open(kim), await PageSocket.open(kim, "game=0&screen=1")
    await desk.request("read-audience", feed=1, game=school.game)
    await screen.request("read-audience", feed=1, game=school.game, is_projected=True)
    await school.ann.do("Rd8")
    at_the_desk, projected = [await each.shown(1, lambda reply: reply["answered"]) for each in (desk, screen)]
    assert [(each["id"], each["has_answered"]) for each in at_the_desk["people"]] == [("ann", True), ("bob", False)]
    assert projected["here"] == 2 and not re.search("ann|d5d8", json.dumps(projected))


async def test_a_forgotten_child_goes_from_answers_comments_and_titles(start_site, db, visit):
    site = await start_site(db)
    head, [child] = await organiser(site, "head"), await programs(site, "Zebedee")
    await head.do('name zebedee "Quentin Xylo"')
    pgn = b'[White "Quentin Xylo"]\n\n1. e4 { by Quentin Xylo } *'
    game = (await (await visit(site, "head", PASSWORD)).call("POST", "/demo.pgn", data=pgn))["game"]
    await head.do(f"load {game}", "comment Well done, Quentin", "chapter name For Zebedee", "ask", "show zebedee")
    await child.hear("start")
    await child.do("d4")
    await head.do("reveal", "forget zebedee")
    assert not re.search("quentin|xylo|zebedee", await everything(site))
    shown = await head.do("pgn")
    assert "Well done, Former pupil" in shown["pgn"] and "Quentin" not in shown["pgn"]
