from hypothesis import given
from hypothesis import strategies as st

from server.play.tournaments import arena
from server.play.tournaments.tournament import Tournament
from server.store.tournament_rows import Entrant, Format, Header, Settings
from tests.support.lines import eventually
from tests.tournaments.event import Event


async def next_games(event, time):
    async def running():
        time.advance(0.5)
        return await event.running()

    return await eventually(running)


async def test_two_are_paired_again_a_streak_doubles_and_a_late_game_does_not_count(either, time):
    event, whites = await Event.start(either, "a b", "arena 10 noshow 0"), []
    for winner in "aaa=a":
        [board] = await next_games(event, time)
        whites.append(board["white"])
        await event.rule("1/2-1/2" if winner == "=" else "1-0" if board["white"] == winner else "0-1")
    [late] = await next_games(event, time)
    time.advance(600)
    await event.until(state="finished")
    await event.teacher.do(f"result {late['game']} 1-0")
    first, second = (await event.do("crosstable"))["crosstable"]
    assert [game["points"] for game in first["games"]] == [2, 2, 4, 2, 2, None] and whites == [*"ababa"]
    assert (first["points"], second["points"]) == (12, 1) and first["tiebreaks"]["TPR"] > 1500
    assert "no rounds" in (await event.export_in_a_shell("trf")).stderr


async def test_only_those_who_are_online_and_free_are_paired_and_a_latecomer_at_once(server, time):
    event = await Event.open(server, "a b c d", "arena 10")
    await event.connect("x")
    await event.teacher.do("pair c x 5+0", "suspend d")
    await event.paired("start")
    assert await event.boards() == [("a", "b", None)]
    begun = await event["a"].hear("start")
    assert begun["in_tournament"]["format"] == "arena" and "Round 1 of" not in " ".join(begun["lines"])
    await event.rule("1-0")
    await event.connect("e")
    await event["e"].do("tournament join 1")
    await event.do("withdraw", "b")
    [board] = await next_games(event, time)
    assert (board["white"], board["black"]) == ("e", "a")
    await event.do("stop")
    await event.rule("1-0")
    await event.until(state="finished")
    assert await event.points() == {"e": 2, "a": 2, "b": 0, "c": 0}


@given(st.lists(st.lists(st.integers(1, 7), min_size=2, unique=True), max_size=12))
def test_nobody_meets_their_last_opponent_while_a_third_is_free(batches):
    header = Header(1, Settings("x", Format.ARENA, 10, False, 0, 0, ""))
    tournament = Tournament(header).updated(header, [Entrant(n, str(n), str(n), 1500, n) for n in range(1, 8)], ())
    for free in batches:
        last = {n: each[-1].opponent for n, each in tournament.encounters.items() if each}
        pairings = arena.pair(tournament, {each: each % 3 for each in free}, may_repeat=len(free) == 2)
        seated = [number for each in pairings for number in (each.white, each.black)]
        assert len(set(seated)) == len(seated) >= 2 and set(seated) <= set(free)
        assert len(free) == 2 or all(last.get(p.white) != p.black and last.get(p.black) != p.white for p in pairings)
        tournament = tournament.updated(tournament.header._replace(round=tournament.header.round + 1), (), pairings)
