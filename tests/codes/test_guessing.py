import asyncio
from collections import Counter

from server.store import code_attempts
from tests.support.programs import PASSWORD
from tests.web.site import PageSocket


async def statuses(tablets, code="000000"):
    return Counter(each.status for each in await asyncio.gather(*(each.get(f"/join?code={code}") for each in tablets)))


async def test_guesses_are_counted_for_all_servers_and_shut_no_class_out(school, start_site, visit):
    other_site, known = await start_site(school.site.db), await school.tablet()
    assert (await known.post("/join", code=await school.open(), id="nobody")).status == 403
    code = await school.open()
    guessers = [await school.tablet(site=site) for site in (school.site, other_site)]
    assert await statuses(guessers * 25) == {403: 30, 429: 20}
    assert await school.offered(code) == (await guessers[1].post("/join", code=code, id="ann")).status == 429
    assert (await guessers[0].get(f"/join?code={code}&key={'a' * 20}")).status == 429

    assert await statuses([known]) == {403: 1}
    assert (await known.post("/join", code=code, id="ann")).status == 200
    projector = await PageSocket.open(await visit(school.site, "kim", PASSWORD))
    key = (await projector.request("show-class-code", group="7a"))["open"]["key"]
    assert (await (await school.tablet()).get(f"/join?code={code}&key={key}")).status == 200

    await school.move_back("wrong_codes", "at_ms", 60_000)
    assert await school.offered(code) == ["bob"]
    for nonsense in ("", "12345", "%00", "١٢٣٤٥٦", "9" * 5000):
        assert await school.offered(nonsense) == 403


async def test_whoever_knows_some_codes_cannot_try_all_the_others(school, monkeypatch):
    monkeypatch.setattr(code_attempts, "MOST_WRONG_OF_A_CLASS", 5)
    monkeypatch.setattr(code_attempts, "MOST_WRONG_FOR_THE_KNOWN", 7)
    tablets, of_8b = [await school.tablet() for _ in range(8)], await school.tablet()
    for each in tablets:
        assert await statuses([each], code := await school.open()) == {200: 1}
    assert await statuses([of_8b], other_code := await school.open("8b")) == {200: 1}
    assert await statuses(tablets) == {403: 5, 429: 3}
    assert await statuses(tablets, other_code) == {429: 8}
    assert await statuses(tablets[-1:], code) == {200: 1}
    assert await statuses([of_8b] * 4) == {403: 2, 429: 2}
