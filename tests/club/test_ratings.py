import asyncio

import pytest

from server.store.glicko import Rating, after_period
from tests.club.table import as_json, play, sit_down


def test_the_worked_example_in_glickmans_paper():
    games = [(Rating(1400, 30), 1), (Rating(1550, 100), 0), (Rating(1700, 300), 0)]
    rating, deviation, volatility = after_period(Rating(1500, 200, 0.06), games)
    assert (rating, deviation) == pytest.approx((1464.06, 151.52), abs=0.01)
    assert volatility == pytest.approx(0.05999, abs=0.00001)


def test_an_upset_between_distant_ratings_and_a_rating_that_settles():
    assert after_period(Rating(400, 45), [(Rating(3000, 45), 1)]).volatility > 0.06
    player = Rating()
    for _ in range(30):
        player = after_period(player, [(Rating(1500, 60), 0.5)])
    assert (str(Rating()), str(player)) == ("1500?", "1500")


async def test_a_rated_result_changes_both_ratings_once(either):
    ann, bob = await sit_down(either, "5+0 rated")
    assert "bob is now rated 1662 (+162)." in (await play(ann, bob, "f3 e5 g4 Qh4")).body
    await ann.hear("ann is now rated 1338 (-162).")
    assert (await as_json(ann, "board"))["rating_changes"]["white"] == {"before": 1500, "after": 1338}
    await either.restart()
    ann = await either.login("ann")
    assert (await ann.do("top")).body[1:] == ["   1  1662?  bob, 1 game", "   2  1338?  ann, 1 game"]


@pytest.mark.parametrize(("terms", "ending"), [("", "resign"), ("rated", "abort")])
async def test_casual_and_aborted_games_rate_nobody(server, terms, ending):
    ann, _ = await sit_down(server, terms)
    assert "Nobody" in (await ann.do(ending, "top")).text


async def test_games_that_end_in_one_commit_each_count_as_a_period(either):
    opponents = [(await sit_down(either, "rated", ("ann", f"p{number}")))[1] for number in range(5)]
    await asyncio.gather(*(opponent.do("resign") for opponent in opponents))
    expected = Rating()
    for _ in opponents:
        expected = after_period(expected, [(Rating(), 1)])
    first = (await as_json(opponents[0], "top"))["ladder"][0]
    assert (first["name"], first["rating"], first["games"]) == ("ann", round(expected.rating), 5)
