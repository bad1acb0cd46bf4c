import asyncio
import unicodedata
from unittest.mock import AsyncMock

import pytest

from infra.sql import query
from server.games.chess.match import ChessMatch
from server.play import lobby
from server.store.removal import remove_user
from server.store.users import User
from tests.club.table import as_json, leave, sit_down
from tests.support.lines import eventually


async def test_an_accepted_challenge_comes_to_the_front_on_every_connection(either):
    ann, twin, bob = await either.login("Ann"), await either.login("ann"), await either.login("bob")
    await ann.do("challenge BOB 5+3 black")
    assert "5+3, Ann has Black" in await bob.hear("Ann challenges you")
    accepted = await bob.do("accept")
    assert "You are White" in accepted.text and len(accepted.board) == 8
    for player in (ann, twin):
        await player.hear("You are Black")
        assert await player.status("white player") == "bob"
    assert (await bob.ask("accept ann")).code == "not-allowed"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "whom"),
        ("ann", "yourself"),
        ("nobody", "Nobody has"),
        ("bob 0+5", "one second"),
        ("bob 0.016+0", "one second"),
        ("bob 1440.1+0", "24 hours"),
        ("bob 5+181", "180"),
        ("bob 5", "no time control"),
        ("bob -1+0", "no time control"),
        ("bob 1e3+0", "no time control"),
        ("bob 5+0 3+0", "earlier word"),
        ("bob white black", "earlier word"),
        ("bob quickly", "none of"),
        ("bob rated 960", "rated"),
        ("bob rated capture", "rated"),
        ("bob rated fen 7k/8/8/8/8/8/P7/K7 w - - 0 1", "rated"),
        ("bob fen 8/8/8/8/8/8/8/K7 w - - 0 1", "king"),
        ("bob fen 7k/8/8/8/8/8/8/K7 w - - 0 1", "already decided"),
        ("bob fen", "FEN"),
    ],
)
async def test_a_bad_challenge_says_why_and_changes_nothing(server, words, cause):
    ann, bob = await server.login("ann"), await server.login("bob")
    refused = await ann.ask(f"challenge {words}")
    assert refused.code == "bad-argument" and cause in refused.last
    assert (await as_json(bob, "lobby"))["challenges"] == []


@pytest.mark.parametrize(
    "words", ["", "0.0167+0", "1440+180 black rated", "100+0", ".5+1 capture", "960 fen 7k/8/8/8/8/8/P7/K7 b - - 3 9"]
)
def test_terms_read_back_from_their_own_spelling(words):
    assert ChessMatch.read_terms(str(ChessMatch.read_terms(words))) == ChessMatch.read_terms(words)


async def test_declined_withdrawn_and_lapsed_challenges_cannot_be_accepted(either, monkeypatch):
    ann, bob = await either.login("ann"), await either.login("bob")
    await ann.do("challenge bob")
    await bob.do("decline")
    await ann.hear("bob declines")
    assert "lapsed" in (await bob.ask("accept ann")).last
    await ann.do("challenge bob", "cancel")
    await bob.hear("withdraws")
    assert (await bob.ask("accept")).code == "not-allowed"
    monkeypatch.setattr(lobby, "CLOCKED_LAPSES_MS", 0)
    await ann.do("challenge bob 5+0")
    assert (await bob.ask("accept ann")).code == "not-allowed"
    assert "no unfinished" in (await bob.do("games")).text


async def test_a_challenge_waits_through_a_restart_for_someone_who_is_away(either):
    await leave(either, await either.login("bob"), "bob")
    assert "away" in (await (await either.login("ann")).do("challenge bob white")).text
    await either.restart()
    bob = await either.login("bob")
    assert "ann challenges you" in bob.welcome.text
    await bob.do("accept")
    assert "You are White" in (await either.login("ann")).welcome.text


async def test_two_who_accept_at_once_make_one_game(either):
    ann, bob, twin = await either.login("ann"), await either.login("bob"), await either.login("bob")
    await ann.do("challenge bob")
    replies = await asyncio.gather(bob.ask("accept ann"), twin.ask("accept ann"))
    assert sorted(reply.ok for reply in replies) == [False, True]
    assert len((await as_json(ann, "games"))["games"]) == 1


async def test_several_challenges_need_a_name_and_have_a_limit(start_local, monkeypatch):
    monkeypatch.setattr(lobby, "MOST_OPEN_CHALLENGES", 1)
    server = await start_local()
    ann, bob, eve = [await server.login(name) for name in ("ann", "bob", "eve")]
    await ann.do("challenge bob", "challenge bob 3+0")
    assert (await ann.ask("challenge eve")).code == "not-allowed"
    await eve.do("challenge bob")
    assert "`accept eve`" in (await bob.ask("accept")).last
    assert "3+0" in (await bob.do("accept ann")).text


async def test_each_seek_is_matched_once_and_only_with_the_same_terms(either):
    players = [await either.login(f"p{number}") for number in range(8)]
    other = await either.login("other")
    await other.do("seek 5+0 rated")
    await asyncio.gather(*(player.do("seek 5.0+0") for player in players))
    games = [await player.status("game") for player in players]
    assert sorted(games.count(game) for game in games) == [2] * 8
    assert (await other.ask("status")).code == "no-game"
    assert "rated" in (await players[0].do("accept other")).text


async def test_a_seek_leaves_with_its_seeker(server, monkeypatch):
    monkeypatch.setattr(lobby, "SEEK_GRACE_S", 0.01)
    ann, bob = await server.login("ann"), await server.login("bob")
    for words in ("", "5+0 960"):
        assert (await ann.ask(f"seek {words}")).code == "bad-argument"
    await ann.do("seek 3+2")
    assert "ann seeks a game: 3+2" in (await bob.do("lobby")).text
    await leave(server, ann, "ann")

    async def withdrawn():
        return not await server.app.store.challenges.seeks()

    await eventually(withdrawn)
    assert (await bob.do("seek 3+2")).last == "ok"


async def test_a_rematch_changes_the_colours_and_keeps_the_terms(either):
    ann, bob = await sit_down(either, "3+2 rated")
    assert (await ann.ask("rematch")).code == "not-allowed"
    await ann.do("resign", "rematch")
    await bob.hear("ann offers a rematch")
    await bob.do("rematch")
    status = await ann.do("status")
    assert (status["white player"], status["terms"], status.result) == ("bob", "3+2, rated", None)
    await ann.do("abort")
    await asyncio.gather(ann.do("rematch"), bob.do("rematch"))
    assert len((await as_json(ann, "games"))["games"]) == 1


async def test_a_new_game_does_not_take_the_board_from_someone_on_the_clock(server):
    ann, bob = await sit_down(server, "5+0")
    eve, number = await server.login("eve"), await ann.status("game")
    await ann.do("e4", "challenge eve")
    await eve.do("accept")
    await ann.hear("against eve begins")
    twin = await server.login("ann")
    assert await ann.status("game") == await twin.status("game") == number
    await twin.do("load 2")
    assert "so does its clock" in (await ann.do("load 2"))["warning"]
    await bob.do("e5")
    await ann.hear("Game 1 (ann - bob): it is your turn")
    await bob.do("resign")
    await ann.hear("Game 1 (ann - bob) has ended: 1-0")


async def test_a_new_game_waits_for_an_open_question(server):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("challenge bob")
    await ann.ask("start race")
    await bob.do("accept")
    await ann.hear("`load 1` opens it")


async def test_challenges_cannot_flood_someone(server):
    ann, _, _ = [await server.login(name) for name in ("ann", "bob", "eve")]
    assert "too-fast" in [(await ann.ask("challenge bob")).code for _ in range(50)]
    await ann.do("challenge eve")


async def test_a_seek_that_outlives_a_crash_is_mentioned_at_login(start_process):
    server = start_process()
    await (await server.login("ann")).do("seek 5+0")
    server.crash_and_restart()
    assert "still seeking" in (await server.login("ann")).welcome.text


async def test_games_says_whose_turn_it_is_and_who_says_who_plays(either):
    ann, bob = await sit_down(either)
    assert "your turn" in (await ann.do("games")).text
    assert "your turn" not in (await bob.do("games")).text
    await ann.do("e4", "draw")
    assert "your turn" not in (await ann.do("games")).text
    assert "ann - bob, no clock, your turn" in (await bob.do("games")).text
    eve = await either.login("eve")
    await eve.do("start")
    assert (await eve.do("who")).body[1:] == ["  ann, playing game 1", "  bob, playing game 1", "  eve"]


@pytest.mark.parametrize("verb", ["accept", "decline"])
async def test_a_name_too_long_for_an_id_is_refused_before_it_is_normalised(server, monkeypatch, verb):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("challenge bob")
    await bob.do("accept")
    await ann.do("challenge bob")
    lengths, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    assert (await bob.ask(f"{verb} a" + "\u0301" * 1000 + "\u0316" * 1000)).code == "bad-id"
    assert max(lengths, default=0) < 1000  # on such accents it takes quadratic time


@pytest.mark.parametrize(
    ("one", "other", "white"),
    [("white", "", "ann"), ("", "white", "bob"), ("black", "white", "bob"), ("black", "", "bob")],
)
async def test_a_seek_gets_its_colour_and_never_meets_one_for_the_same(server, one, other, white):
    ann, bob, eve = [await server.login(name) for name in ("ann", "bob", "eve")]
    await ann.do(f"seek 5+0 {one}")
    if one:
        assert "You seek" in (await eve.do(f"seek 5+0 {one}")).text
    await bob.do(f"seek 5+0 {other}")
    assert await ann.status("white player") == white


def remove_just_before(monkeypatch, server, owner, method, user_id, *, retaken=False):
    original = getattr(owner, method)

    async def late(*arguments):
        await remove_user(server.app.store.database, user_id)
        if retaken:
            await server.app.store.users.add(User(user_id, user_id))
        return await original(*arguments)

    monkeypatch.setattr(owner, method, late)
    monkeypatch.setattr(server.app.accounts, "_update_logins", AsyncMock())  # or the login could end first


async def rows_that_name_people(server):
    text = "SELECT challenger FROM challenges UNION ALL SELECT user_id FROM blocks"
    return [*await server.app.store.database.read(lambda: query(text))]


@pytest.mark.parametrize(
    ("line", "dao", "write"),
    [("challenge bob", "challenges", "post"), ("block bob", "blocks", "add"), ("accept bob", "games", "create_from")],
)
async def test_naming_an_id_that_is_being_removed_leaves_nothing_to_its_next_owner(
    either, monkeypatch, line, dao, write
):
    ann, bob = await either.login("ann"), await either.login("bob")
    await bob.do("challenge ann")
    remove_just_before(monkeypatch, either, getattr(either.app.store, dao), write, "bob")
    assert "Nobody has the id" in (await ann.ask(line)).last
    assert await rows_that_name_people(either) == []


@pytest.mark.parametrize(
    ("line", "dao", "write"),
    [("challenge bob", "challenges", "post"), ("seek 5+0", "challenges", "post"), ("block bob", "blocks", "add")],
)
async def test_what_a_removed_id_had_asked_for_is_not_done_for_its_next_owner(either, monkeypatch, line, dao, write):
    ann, _ = await either.login("ann"), await either.login("bob")
    remove_just_before(monkeypatch, either, getattr(either.app.store, dao), write, "ann", retaken=True)
    assert (await ann.ask(line)).code == "not-allowed"
    assert await rows_that_name_people(either) == []


async def test_the_limit_on_invitations_is_the_accounts_and_a_game_lifts_it(start_local, monkeypatch):
    monkeypatch.setattr(lobby, "_INVITATIONS_A_SECOND", 0)
    monkeypatch.setattr(lobby, "_INVITATIONS_AT_ONCE", 1)
    server = await start_local()
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("challenge bob")
    await bob.do("accept")
    await ann.do("challenge bob")
    assert (await ann.ask("challenge bob")).code == "too-fast"
    await remove_user(server.app.store.database, "ann")
    await (await server.login("ann")).do("challenge bob")
