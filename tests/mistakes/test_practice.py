"""A player's own run through their mistakes in one game."""

from server.play.teaching import practice
from tests.mistakes.games import MISSED_MATE, MISSED_QUEEN, SOUND, Gate, begin, finish
from tests.support.programs import Program


async def practise(player, game):
    """However long the search takes."""
    if (reply := await player.do(f"practise {game}"))["puzzles"] is None:
        await player.hear("practice")
        return await player.do(f"practise {game}")
    return reply


async def test_it_is_private_and_outlasts_a_restart(school):
    ann, game = school.ann, await finish(school, "ann", "bob", MISSED_MATE)
    run = await practise(ann, game)
    assert (run["pack"], run["puzzles"], run["mate_in"]) == (f"Your mistakes in game {game}", 1, 1)
    assert "you played a3" in run["task"] and (await ann.do(f"practise {game}"))["game"] == run["game"]
    assert (await school.head.do("pack list"))["packs"] == []
    assert (
        await school.kim.refused(f"watch {run['game']}")
        and await school.cy.refused(f"practise {game}") == "no-such-game"
    )

    await school.kim.do("pack mistakes Same ann")  # which must not take the run's place
    await school.kim.hear("pack", size=1)
    await school.server.restart()
    ann = await Program.log_in(school.server, "ann")
    assert ann.welcome["game"] == run["game"] and (await ann.do("Qxe5"))["verdict"] == "wrong"
    assert (await ann.do("Qxf7"))["result"] == "finished"
    assert (await practise(ann, game))["game"] > run["game"]


async def test_a_slow_search_is_told_by_events_and_so_is_finding_nothing(school, monkeypatch):
    monkeypatch.setattr(practice, "_ANSWERED_WITHIN_S", 0)
    ann, bob, gate, game = school.ann, school.bob, Gate(monkeypatch), await finish(school, "ann", "bob", MISSED_QUEEN)
    for player in (ann, bob, bob):
        assert (await player.do("practise"))["puzzles"] is None
    gate.open()
    await bob.hear("practice-progress", total=3)
    await bob.hear("practice", mistakes_in=game, puzzles=1)
    assert "no blunder" in (await ann.hear("practice", puzzles=0))["lines"][0] and len(gate.searched) == 2
    assert (await ann.do("practise"))["puzzles"] == 0 and (await bob.do("practise", "Nxg4"))["verdict"] == "solved"


async def test_it_helps_with_no_game_that_is_being_played(school):
    ann, old = school.ann, await finish(school, "ann", "bob", MISSED_MATE)
    await begin(school, "ann", "bob", MISSED_MATE.removesuffix(" a3"))
    assert await ann.refused("practise") == "still-being-played"
    assert await ann.refused(f"practise {old}") == "position-in-play"
    await ann.do("resign", "start standard", "e4")
    assert await ann.refused("practise") == "not-over"
    await ann.do("end")
    await begin(school, "ann", "bob", SOUND, "5+0")
    assert await ann.refused(f"practise {old}") == "on-the-clock"
