"""What a page is sent of a game of chess: all of it once, and then steps that need no follow-up."""

import chess
import pytest

from server.games.chess import views
from server.protocol import pages
from tests.support.programs import organiser, programs
from tests.web.site import PageSocket

SHUFFLE = ["Nf3", "Nf6", "Ng1", "Ng8"]


@pytest.fixture
async def table(site, visit):
    """Game 1, as programs and as the pages of both players and a spectator."""
    lines = await programs(site, "ann bob")
    await lines[0].do("challenge bob 10+0 white rated")
    await lines[1].do("accept ann")
    return lines, [await PageSocket.open(await visit(site, name), "game=1") for name in ("ann", "bob", "eve")]


async def play(lines, moves):
    for index, move in enumerate(moves):
        await lines[index % 2].do(move)


async def step_of(page, **fields):
    return await page.hear(lambda each: each.get("event") == "chess-step" and fields.items() <= each.items())


async def test_a_step_is_enough_and_is_worked_out_once_and_only_for_pages(site, table, monkeypatch):
    _, (white, black, spectator) = table
    worked_out, real = [], views.san_and_legal
    monkeypatch.setattr(views, "san_and_legal", lambda *arguments: worked_out.append(1) or real(*arguments))
    assert white.greeting["front"]["match"]["side"] == "white"
    step = await white.request("play", game=1, command="move", arguments="g1f3", step=0)
    assert step == await step_of(black) == await step_of(spectator)
    (board := chess.Board()).push_san("Nf3")
    assert sorted(step["position"].pop("legal")) == sorted(move.uci() for move in board.legal_moves)
    assert step["position"].items() >= {"fen": board.fen(), "last_move": "g1f3", "san": "Nf3"}.items()
    assert step["clocks"] == {"white": 600_000, "black": 600_000}
    (cy,) = await programs(site, "cy")
    await cy.do("start standard", "e4", "e5", "undo")
    assert len(worked_out) == 1


async def test_offers_stay_private_and_everyone_hears_of_a_takeback(table):
    (ann, bob), (_, black, spectator) = table
    await play((ann, bob), ["e4", "e5", "Nf3"])
    await ann.do("takeback")
    await step_of(black, offers={"takeback": "white"})
    await black.request("act", game=1, action={"type": "Accept", "offer": "takeback"}, step=3)
    steps = [await step_of(spectator) for _ in range(4)]
    assert [each["step"] for each in steps] == [1, 2, 3, 4]
    assert steps[3]["note"] == "ann's last move is taken back."
    assert steps[3]["position"].pop("scores") == {"white": 38, "black": 38}
    assert steps[3]["position"] | {"san": "e5"} == steps[1]["position"]


async def test_a_step_has_the_scores_only_if_they_can_have_changed(ann):
    page = await PageSocket.open(ann)
    await page.request("start-chess", fen="8/P6k/8/3p4/4P3/4P3/8/K7 w - - 0 1")
    steps = [await page.request("play", game=1, arguments=move) for move in ("exd5", "Kh6", "a8=R")]
    scores = [each["position"].get("scores") for each in steps]
    assert scores == [{"white": 3, "black": 0}, None, {"white": 7, "black": 0}]


async def test_a_draw_to_claim_a_result_and_what_an_organiser_corrects(site, table):
    (ann, bob), (white, _, spectator) = table
    await play((ann, bob), SHUFFLE * 2)
    assert "can_claim_draw" not in (await step_of(white, step=7))["position"]
    assert (await step_of(white, step=8))["position"]["can_claim_draw"]
    await (head := await organiser(site, "head")).do("clock 1 black +60")
    corrected = await step_of(spectator, note="A teacher or organiser adds 60 seconds to Black's clock.")
    assert corrected["clocks"]["black"] > 600_000 and corrected["running"] == "white"
    ended = (await white.request("act", game=1, action={"type": "Propose", "offer": "draw"}, step=8))["ended"]
    assert ended["reason"] == "Draw by threefold repetition" and ended["rating_changes"].keys() == {"white", "black"}
    await head.do("result 1 void")
    void = await step_of(spectator, step=10)
    assert (void["ended"]["result"], void["ended"]["rating_changes"], void.get("running")) == ("*", {}, None)


async def test_a_step_that_is_replayed_from_the_database_is_as_good(site, table):
    (ann, _), (white, _, spectator) = table
    live = site.app.games._live.get(1)
    await ann.do("e4")
    first = await step_of(spectator)
    live.state, live.stored_steps = None, 0  # as if another server had stored it
    assert (await white.refusal("play", game=1, arguments="d4", step=0))["code"] == "stale"
    assert await step_of(spectator) == first


async def test_a_long_game_is_not_written_out_while_its_players_wait(site, table, visit, monkeypatch):
    monkeypatch.setattr(pages, "_MOST_WRITTEN", 2)
    await play(table[0], SHUFFLE)
    late = await PageSocket.open(await visit(site, "cy"), "game=1")
    assert late.greeting["front"]["history"]["san"] == []
    assert (await late.request("show-chess", game=1))["history"]["san"] == SHUFFLE
    assert (await late.request("show-position", game=1, ply=1))["position"]["legal"] == []
    assert (await late.refusal("show-position", game=1, ply=0, tried=["e4"]))["reason"] == "still-being-played"


async def test_a_solo_game_is_begun_undone_studied_and_written_as_pgn(ann):
    page = await PageSocket.open(ann)
    front = await page.request("start-chess", rules="standard", fen="7k/P7/8/8/8/8/8/K7 w - - 0 1")
    assert "a7a8n" in front["now"]["position"]["legal"]
    assert (await page.refusal("start-chess"))["code"] == "game-running"
    assert (await page.request("play", game=1, arguments="a8=Q"))["position"]["san"] == "a8=Q+"
    assert "1. a8=Q+" in (await page.request("read-pgn", game=1))["pgn"]
    studied = await page.request("show-position", game=1, ply=0, tried=["a7a8r", "Kg7"])
    assert studied["tried"] == ["a8=R+", "Kg7"] and "a8g8" in studied["position"]["legal"]
    assert (await page.request("play", game=1, command="undo"))["position"] == front["now"]["position"]
    await page.request("save", game=1, name="ending")
    assert (await PageSocket.open(ann, "game=1")).greeting["front"]["name"] == "ending"


async def test_values_that_no_form_would_send_are_refused(site, ann):
    page = await PageSocket.open(ann)
    await (await site.login("ann")).do("start sokoban", "adjourn", "start")
    for name, fields, reason in [
        ("start-chess", {"fen": "x"}, "unreadable-fen"),
        ("play-computer", {"level": 9, "terms": {}}, "no-such-level"),
        ("play-computer", {"level": 1, "terms": {"rated": True}}, "computer-terms"),
        ("play-computer", {"level": 1, "terms": {"side": 2}}, "no-such-terms"),
        ("show-chess", {"game": 1}, "other-kind"),
        ("show-position", {"game": 2, "ply": 1}, "no-such-ply"),
        ("show-position", {"game": 2, "ply": 0, "tried": SHUFFLE * 51}, "variation-length"),
        ("read-pgn", {"game": 3}, "no-such-game"),
    ]:
        assert (await page.refusal(name, **fields))["reason"] == reason
