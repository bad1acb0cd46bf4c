"""What the pages of Sokoban and the race send, with no browser."""

from tests.web.site import PageSocket


async def test_sokoban_resumes_the_newest_unfinished_game_and_no_ended_one(site, ann):
    lines = await site.login("ann")
    await lines.do("start sokoban Map 2", "d", "adjourn", "start", "adjourn", "start sokoban", "end")
    page = await PageSocket.open(ann, "game=3")
    resumed = (await page.request("resume-sokoban"))["front"]
    assert [resumed[key] for key in ("game", "level", "turns")] == [1, 2, 1]
    assert "Stage 2" in (await site.login("ann")).welcome.body
    await page.request("act", game=1, action={"type": "End"})
    assert await page.request("resume-sokoban") == {"front": None}


async def test_a_key_is_answered_with_all_that_the_page_draws(site, ann):
    page = await PageSocket.open(ann)
    game = (await page.request("open-pack", pack="Map", kind="sokoban"))["game"]
    stepped = await page.request("play", game=game, arguments="da", step=0)
    assert stepped["cleared"] == {"stage": "Stage 1", "turns": 1, "pushes": 1, "map": ["#####", "#0P #", "#####"]}
    assert [stepped[key] for key in ("step", "stage", "turns", "dead")] == [1, "Stage 2", 0, []]
    assert (await page.refusal("play", game=game, arguments="d", step=0))["code"] == "stale"


async def test_a_best_that_is_set_elsewhere_is_shown(site, ann):
    page = await PageSocket.open(ann)
    await page.request("list-bests", feed=1, pack="map")
    assert (await page.shown(1))["bests"] == []
    lines = await site.login("ann")
    for keys, turns in ("lurd rlrrRllUluRRR", 13), ("lurd rrRllUluRRR", 11):
        await lines.do("start sokoban Map 2", keys)
        [best] = (await page.shown(1))["bests"]
        assert (best["title"], best["level"], best["turns"]) == ("Map 2 (Stage 2)", 2, turns)
        await lines.do("end")


async def test_a_race_is_one_request_with_its_values_checked(site, ann):
    page = await PageSocket.open(ann)
    for cars, rounds, reason in [("", 1, "car-name-empty"), ("a 5", 1, "car-name-characters"), ("a", 0, "rounds")]:
        assert (await page.refusal("start-race", cars=cars, rounds=rounds))["reason"] == reason
    race = await page.request("start-race", cars="quit, b", rounds=3)
    assert (race["game"], race["cars"], len(race["rounds"])) == (1, ["quit", "b"], 3)
