"""The feeds of the home and player pages: each shows a change unasked, shares what it can, and leaks nothing."""

import asyncio

import pytest

from server.games.chess.match import ChessMatch
from server.play import lobby, topics
from server.play.people import accounts
from server.store import challenges
from server.store.users import FOR_GOOD_MS
from tests.support.failures import losing_the_answer_to
from tests.support.programs import organiser, programs
from tests.support.servers import run_adjourn
from tests.web.site import PageSocket


@pytest.fixture
def page_of(site, visit):
    async def page_of(user_id, *feeds, **fields):
        page = await PageSocket.open(await visit(site, user_id))
        for number, feed in enumerate(feeds, 1):
            await page.request(feed, feed=number, **fields)
        return page

    return page_of


def seekers(*names):
    return lambda reply: sorted(each["from"] for each in reply["seeks"]) == [*names]


async def test_one_reading_of_the_seeks_serves_all_and_heeds_blocks_and_ratings(site, page_of, monkeypatch):
    teacher, [ann, bob, _] = await organiser(site), await programs(site, "ann bob fussy")
    await teacher.do("pair ann bob rated", "result 1 1-0")
    names = ["ann", "bob", "cy", *(f"idle{number}" for number in range(10))]
    pages = {name: await page_of(name, "list-seeks") for name in names}
    await ann.do("block cy")
    readings, seeks = [], site.app.lobby.seeks
    monkeypatch.setattr(site.app.lobby, "seeks", lambda *given: readings.append(given) or seeks(*given))

    fussy = site.app.presence.logins["fussy"][0].owner
    await site.app.lobby.seek(fussy, ChessMatch.read_terms("1+0"), range(1400, 3000))
    await ann.do("seek 2+0")
    for name, expected in {"ann": ["fussy"], "bob": ["ann"], "cy": ["fussy"], "idle9": ["ann", "fussy"]}.items():
        await pages[name].shown(1, seekers(*expected))
    assert len(readings) < len(pages) / 2
    assert seekers("fussy")(await pages["cy"].request("list-seeks"))

    await ann.do("unblock cy")
    await pages["cy"].shown(1, seekers("ann", "fussy"))
    await bob.do("accept ann")
    await pages["cy"].shown(1, seekers("fussy"))


async def test_challenges_come_go_and_lapse_on_the_users_own_topic(site, page_of, monkeypatch):
    [bob], ann = await programs(site, "bob"), await page_of("ann", "list-challenges")
    assert site.app.hub.lists() == [topics.SHOWS, "#user ann"]
    await bob.do("challenge ann 3+2 black")
    [challenge] = (await ann.shown(1, lambda reply: reply["challenges"]))["challenges"]
    assert (challenge["terms"], challenge["brief"]) == ("3+2, bob has Black", "3+2, you play White")
    await ann.request("decline-challenge", id=challenge["id"])
    await ann.shown(1, lambda reply: not reply["challenges"])
    assert (await ann.refusal("accept-challenge", id=challenge["id"]))["code"] == "stale"
    assert (await ann.refusal("seek", terms={"variant": "go"}))["reason"] == "no-such-terms"
    under_a_second_once_stored = {"clock": {"minutes": "0.0166583334", "added_s": 0}}
    assert (await ann.refusal("seek", terms=under_a_second_once_stored))["reason"] == "base-time-range"

    monkeypatch.setattr(lobby, "CLOCKED_LAPSES_MS", 500)
    monkeypatch.setattr(challenges, "calendar_ms", lambda: 0)
    await ann.request("send-challenge", opponent="bob", terms={"clock": {"minutes": "5", "added_s": 0}})
    await ann.shown(1, lambda reply: reply["sent"])
    monkeypatch.undo()
    await ann.shown(1, lambda reply: not reply["sent"])


async def test_a_suspension_takes_challenges_off_the_others_lists(site, page_of):
    teacher, [bob, _] = await organiser(site), await programs(site, "bob cy")
    ann = await page_of("ann", "list-challenges")
    await bob.do("challenge ann")
    await ann.request("send-challenge", opponent="cy", terms={})
    await ann.shown(1, lambda reply: reply["challenges"] and reply["sent"])
    await teacher.do("suspend bob")
    await site.app.store.people.suspend(["cy"], FOR_GOOD_MS, [])  # as a shell does, which tells only the database
    await ann.shown(1, lambda reply: not (reply["challenges"] or reply["sent"]))


async def test_ones_games_follow_turns_names_results_and_deletions(site, page_of):
    (ann, bob), page = await programs(site, "ann bob"), await page_of("ann", "list-games", finished_too=True)

    async def newest(**wanted):
        await page.shown(1, lambda reply: reply["games"] and wanted.items() <= reply["games"][0].items())

    await ann.do("challenge bob white")
    await bob.do("accept")
    await newest(my_turn=True, heading="Against bob", details=["no clock"])
    await ann.hear("start")
    await ann.do("e4")
    await newest(my_turn=False)
    assert (await page.request("list-games", my_turn=True))["games"] == []
    await bob.do("e5")
    assert len((await page.request("list-games", my_turn=True))["games"]) == 1
    await ann.do("save first")
    await newest(name="first")
    await bob.do("resign")
    await newest(outcome="1-0", how_it_ended="White wins by resignation")
    await ann.do("start sokoban")
    await newest(number=2, outcome=None)
    await ann.do("end")
    await newest(number=2, reason="with 0 stages cleared")
    await ann.do("delete 2")
    await newest(number=1)


async def test_a_turn_shows_among_ones_turns_on_leaving_its_board(site, page_of):
    teacher, [ann, bob] = await organiser(site), await programs(site, "ann bob")
    await teacher.do("pair ann bob")
    await asyncio.gather(ann.hear("start"), bob.hear("start"))
    page = await page_of("bob", "list-games", my_turn=True)
    await ann.do("e4")
    await bob.do("adjourn alone")
    await page.shown(1, lambda reply: reply["games"])


async def test_a_result_whose_commit_seemed_to_fail_reaches_the_lists(site, page_of, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 0.05)
    teacher, [ann, _] = await organiser(site), await programs(site, "ann bob")
    await teacher.do("pair ann bob")
    await ann.hear("start")
    eve = await page_of("eve", "list-running-games")
    await eve.shown(1, lambda reply: reply["running_games"])
    with losing_the_answer_to(monkeypatch, site.app.store.database, "INTO steps"):
        assert await ann.refused("resign") == "unconfirmed"
    await eve.shown(1, lambda reply: not reply["running_games"])


async def test_a_shells_tokens_and_imports_reach_an_open_page(site, page_of, tmp_path, monkeypatch):
    monkeypatch.setattr(accounts, "_WATCH_EVERY_S", 0.05)
    ann = await page_of("ann", "list-tokens")
    await ann.request("list-games", feed=2, finished_too=True)
    (file := tmp_path / "game.pgn").write_text("1. e4 e5 1-0")
    for arguments, feed, has_changed in [
        (["token", "add", "ann"], 1, lambda reply: reply["tokens"]),
        (["token", "revoke", "ann", "--all"], 1, lambda reply: not reply["tokens"]),
        (["pgn", "import", "--id", "ann", file], 2, lambda reply: reply["games"]),
    ]:
        await asyncio.to_thread(run_adjourn, *arguments, "--db", site.db)
        await ann.shown(feed, has_changed)


async def test_a_players_groups_and_name_reach_only_themselves(site, page_of):
    teacher, _ = await organiser(site), await programs(site, "ann")
    await teacher.do("group 4b add ann", "name ann Ann Lee")
    bob, ann = [await page_of(name, "read-player", id="ANN") for name in ("bob", "ann")]
    await teacher.do("mute ann")
    assert (await ann.shown(1, lambda reply: reply["muted"]))["groups"] == ["4b"]
    await teacher.do("pair ann bob rated", "result 1 1-0")
    seen = await bob.shown(1, lambda reply: reply["rating"] > 1500)
    assert (seen["groups"], seen["real_name"], seen["muted"]) == ([], None, None)


async def test_who_is_online_and_at_which_board(site, page_of):
    eve = await page_of("eve", "list-online")
    ann, bob = await programs(site, "ann bob")
    await ann.do("challenge bob")
    await bob.do("accept")
    await eve.shown(1, lambda reply: [each["playing"] for each in reply["online"]] == [1, 1, None])
    await ann.do("adjourn alone")
    await eve.shown(1, lambda reply: [each["playing"] for each in reply["online"]] == [None, 1, None])
    bob.close()
    await eve.shown(1, lambda reply: reply["count"] == 2)
