"""Looking into a pack, and changing its exercises while pupils work on it."""

import asyncio

import pytest

from server.games.puzzle.puzzle import Puzzle
from server.games.puzzle.revising import Draft, drafted, revised
from server.games.refusal import Refusal
from server.play.teaching.days import read_due
from server.play.teaching.packs import store_pack
from server.store import progress
from server.store.users import Role
from tests.programs import require
from tests.support.programs import PASSWORD, appoint
from tests.teaching.packs import BACK_RANK, EPD, FORK, LADDER, STUDY, put, read
from tests.web.site import PageSocket

# Five mates in one, by Ra8, that differ in a pawn.
MATES = "".join(f'6k1/5ppp/8/8/8/8/{n}P{7 - n}/R5K1 w - - bm Ra8#; id "{n}";\n' for n in range(1, 6))
FORKED = Puzzle.from_part(read(STUDY).parts[0])


@pytest.fixture
async def site(start_site):
    return await start_site(engine="none")


@pytest.fixture
def staff(visit):
    async def staff(site, user_id, role=Role.TEACHER):
        if not await site.app.accounts.find(user_id):
            await appoint(site, user_id, role)
        return await PageSocket.open(await visit(site, user_id, PASSWORD))

    return staff


@pytest.fixture
async def head(site, staff):
    await put(site, "week", MATES)
    return await staff(site, "head", Role.ORGANISER)


async def spots(page, pack="week"):
    return [each["spot"] for each in (await page.request("read-pack", pack=pack))["exercises"]]


async def titles(page, pack="week"):
    return [each["puzzle"]["title"] for each in (await page.request("read-pack", pack=pack))["exercises"]]


def test_new_texts_and_further_solutions_leave_it_the_same_puzzle():
    draft = Draft(" A\x1b  fork ", "Win\nit.", [*FORKED.solutions, "Ne7 Kxe7 h4"])
    puzzle, new_lines, losses = revised(FORKED, draft)
    assert (puzzle.title, puzzle.task, puzzle.comments) == ("A fork", "Win it.", FORKED.comments)
    assert puzzle.fingerprint == FORKED.fingerprint and not losses and new_lines == [["d5e7", "e8e7", "h2h4"]]
    either = Puzzle.from_part(read(EPD).parts[1])
    assert revised(either, Draft(lines=either.solutions[::-1])).puzzle.fingerprint == either.fingerprint
    puzzle, _, [loss] = revised(either, Draft(lines=either.solutions[:1]))
    assert puzzle.solutions == ["d5c7"] and "it is a new puzzle" in str(loss)


def test_what_no_longer_fits_a_solution_is_named_and_left_out():
    puzzle, _, losses = revised(FORKED, Draft(lines=["Nc7+ Kd8 Nxa8", *FORKED.solutions, "Nc7+", "Nf6+"]))
    assert (puzzle.solutions, puzzle.alternatives) == (["d5c7 e8d8 c7a8"], ["d5f6"])
    assert puzzle.comments == {"d5c7": "A fork!"} and puzzle.fingerprint != FORKED.fingerprint
    named = "1. Nc7+ Kd7 2. Nxa8 is left", "1. Nc7+ is left", "That wins nothing", "And now?", "Well done"
    assert len(losses) == len(named) and all(each in " ".join(map(str, losses)) for each in named)


@pytest.mark.parametrize(
    ("fen", "draft", "reason"),
    [
        (FORK, Draft(), "no-solution"),
        (FORK, Draft(lines=["Nc7+", ""]), "no-solution"),
        (FORK, Draft(lines=["Qh5"]), "bad-move"),
        (FORK, Draft(task="x" * 1001, lines=["Nc7+"]), "text-too-long"),
        (FORK, Draft(lines=["Nc7+"] * 101), "too-many-solutions"),
        ("8/8/8/8/8/8/8/R7 w - - 0 1", Draft(lines=["Ra8"]), "impossible-position"),
        ("3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 1", Draft(lines=["h3", "Rc7"]), "walks-into-mate"),
        ("3r2k1/5ppp/8/8/8/8/5PPP/2R3K1 w - - 0 1", Draft(lines=["Rc7 Rd1", "h3"]), "which-side"),
    ],
)
def test_a_draft_that_is_no_puzzle_is_refused(fen, draft, reason):
    with pytest.raises(Refusal) as refused:
        drafted(fen, False, draft)
    assert refused.value.reason == reason


async def test_work_on_the_others_stands_and_a_pupil_goes_on(site, head, visit, monkeypatch):
    async def row():
        [own] = (await head.request("read-progress", pack="week"))["progress"]
        return own["marks"], own["due"], own["late"]

    ann = await PageSocket.open(await visit(site, "ann"))
    await head.request("assign", pack="week", people={"ids": ["ann"]}, due="2020-06-30")
    game = (await ann.request("open-pack", pack="week"))["game"]
    with monkeypatch.context() as earlier:
        earlier.setattr(progress, "calendar_ms", lambda: read_due("2020-06-30", None).ends_ms - 1)
        for command, text in ("move", "Ra8"), ("skip", ""), ("move", "Ra8"), ("move", "Ra7"):
            await ann.request("play", game=game, command=command, arguments=text)
        assert await row() == ("+s+?", "2020-06-30", 0)

        first, _, third, *_ = await spots(head)
        await head.request("change-puzzle", pack="week", spot=first, draft={"task": "Mate!"})
        await head.request("move-exercise", pack="week", spot=third, to=1)
        assert await row() == ("++s?", "2020-06-30", 0)
        await ann.request("play", game=game, arguments="Ra8")  # she finishes the one that she has begun
        going_on = await ann.event("start")
        assert (going_on["follows"], going_on["puzzle"]) == (game, 3)  # the first that is not solved

    first, _, skipped, _, last = await spots(head)
    await head.request("remove-exercises", pack="week", spots=[skipped, last])
    assert await row() == ("++o", "2020-06-30", 0)
    await head.request("change-puzzle", pack="week", spot=first, draft={"lines": ["Ra7"]})
    assert await row() == (".+o", None, 0)  # it is a new puzzle, which was not there by that day


async def test_an_edit_of_what_has_moved_or_changed_is_stale(site, head):
    await store_pack(site.app.store.packs, {}, "twins", "puzzle", [FORKED.part] * 3)
    twin = (await spots(head, "twins"))[0]
    await head.request("remove-exercises", pack="twins", spots=[twin])
    assert (await head.refusal("remove-exercises", pack="twins", spots=[twin]))["code"] == "stale"

    one, two, three, four, _ = await spots(head)
    await head.request("move-exercise", pack="week", spot=one, to=2)
    await head.request("change-puzzle", pack="week", spot=three, draft={"title": "three"})
    for name, fields in [
        ("move-exercise", {"spot": one, "to": 2}),
        ("change-puzzle", {"spot": three, "draft": {"task": "Late"}}),
        ("remove-exercises", {"spots": [four, two]}),
        ("try-puzzle", {"spot": {**four, "number": 99}}),
        ("copy-pack", {"name": "new", "spots": [{**four, "number": 0}]}),
    ]:
        assert (await head.refusal(name, pack="week", **fields))["code"] == "stale", name
    assert (await head.refusal("move-exercise", pack="week", spot=four, to=6))["reason"] == "no-such-exercise"
    assert (await head.refusal("remove-exercises", pack="week", spots=await spots(head)))["reason"] == "last-exercise"
    assert await titles(head) == ["2", "1", "three", "4", "5"]


async def test_edits_on_two_servers_at_once_lose_nothing(start_site, staff, db):
    sites = [await start_site(db, engine="none") for _ in range(2)]
    await put(sites[0], "week", MATES)
    pages = [await staff(site, "head", Role.ORGANISER) for site in sites * 3]
    *kept, last = await spots(pages[0])
    changes = [{"request": "change-puzzle", "spot": each, "draft": {"title": f"new {each['number']}"}} for each in kept]
    changes += [{"request": "remove-exercises", "spots": [last]}] * 2
    answers = await asyncio.gather(
        *(page.send({"pack": "week", **each}) for page, each in zip(pages, changes, strict=True))
    )
    assert [each["error"]["code"] for each in answers if "error" in each] == ["stale"]
    assert await titles(pages[1]) == ["new 1", "new 2", "new 3", "new 4"]


async def test_staff_look_and_copy_but_only_its_maker_changes_it(site, head, staff, visit):
    kim, lee = await staff(site, "kim"), await staff(site, "lee")
    ann = await PageSocket.open(await visit(site, "ann"))
    page = await kim.request("read-pack", pack="starter", at=999)
    assert [each["spot"]["number"] for each in page["exercises"]] == [*range(193, 201)] and not page["may_change"]
    chosen = [each["spot"] for each in page["exercises"][:3]]
    assert (await head.refusal("remove-exercises", pack="Starter", spots=chosen))["reason"] == "pack-in-the-box"
    await kim.request("copy-pack", pack="Starter", name="mine", spots=chosen)
    for pack, name, reason in [
        ("Starter", "MINE", "pack-name-taken"),
        ("week", "starter", "pack-name-taken"),
        ("Learn", "course", "pack-in-the-box"),
    ]:
        assert (await head.refusal("copy-pack", pack=pack, name=name))["reason"] == reason

    spot, *_ = await spots(lee, "mine")
    changes = {
        "change-puzzle": {"spot": spot, "draft": {"task": "Ours"}},
        "move-exercise": {"spot": spot, "to": 2},
        "remove-exercises": {"spots": [spot]},
        "make-puzzle": {"fen": BACK_RANK, "draft": {"lines": ["Ra8"]}},
    }
    for name, fields in changes.items():
        assert (await lee.refusal(name, pack="mine", **fields))["reason"] == "not-their-pack"
    for name, fields in (changes | {"read-pack": {}, "try-puzzle": {"spot": spot}, "copy-pack": {"name": "x"}}).items():
        assert (await ann.refusal(name, pack="mine", **fields))["reason"] == "organisers-only"
    assert (await ann.refusal("walk-line", fen=FORK))["reason"] == "organisers-only"
    await head.request("move-exercise", pack="mine", spot=spot, to=3)
    page = await kim.request("read-pack", pack="mine")
    assert (page["size"], page["owner"], page["may_change"]) == (3, "kim", True)


async def test_levels_are_put_in_order_and_pruned_but_not_redrawn(head):
    await head.request("copy-pack", pack="Map", name="yard")
    before = (await head.request("read-pack", pack="yard"))["exercises"]
    first, second = before[0]["spot"], before[1]["spot"]
    assert (await head.refusal("change-puzzle", pack="yard", spot=first, draft={}))["reason"] == "other-kind-of-pack"
    await head.request("move-exercise", pack="yard", spot=second, to=1)
    await head.request("remove-exercises", pack="yard", spots=(await spots(head, "yard"))[1:])
    [left] = (await head.request("read-pack", pack="yard"))["exercises"]
    assert left["picture"] == before[1]["picture"]


async def test_a_puzzle_is_made_once_and_tried_as_nobodys_work(site, head):
    walked = await head.request("walk-line", fen=LADDER, moves=["a2a7", "h8g8"])
    assert walked["notation"] == "1. Ra7 Kg8" and "b1b8" in walked["legal"]
    made = {"pack": "new", "fen": LADDER, "draft": {"task": "Climb.", "lines": ["a2a7 h8g8 b1b8"]}}
    for _ in range(2):
        assert (await head.request("make-puzzle", **made))["stored"] == {"pack": "new", "number": 1}
    made["draft"]["task"] = "Another task, which must not be dropped in silence."
    assert (await head.refusal("make-puzzle", **made))["reason"] == "exercise-in-pack"

    [spot] = await spots(head, "new")
    for moves, verdict, next_move in [
        ([], None, "a2a7"),
        (["a2a3"], "wrong", "a2a7"),
        (["b1b7"], "right", "a2a8"),  # it mates as quickly
        (["b1b7", "a2a8"], "solved", None),
    ]:
        tried = await head.request("try-puzzle", pack="new", spot=spot, moves=moves)
        assert (tried["verdict"], tried["next_move"]) == (verdict, next_move)
    assert not await site.app.store.progress.solved("head")


async def test_a_doubted_solution_is_saved_only_if_it_is_meant(start_site, staff):
    site = await start_site(engine=require("stockfish"))
    await put(site, "week", STUDY)
    head = await staff(site, "head", Role.ORGANISER)
    [spot] = await spots(head)
    change = {"pack": "week", "spot": spot, "draft": {"lines": ["h3"]}}
    held = await head.request("change-puzzle", **change)
    assert not held["stored"] and "Nc7+ is better" in held["warnings"][0] and "A fork!" in held["warnings"][1]
    assert await spots(head) == [spot]
    assert (await head.request("change-puzzle", **change, store="always"))["stored"]
