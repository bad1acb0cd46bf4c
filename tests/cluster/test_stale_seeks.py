from tests.store.test_stale_seeks import leave_seeks, stored_terms
from tests.support.lines import eventually


async def test_a_seek_on_another_server_is_found_behind_stale_ones(start_node):
    here, there = await start_node(), await start_node()
    zed, bob = await there.login("zed"), await here.login("bob")
    await zed.do("seek 5+3")
    terms = await stored_terms(here)
    await here.app.store.database.write(lambda: leave_seeks(terms))
    await eventually(lambda: here.app.presence.online_among(["zed"]))
    assert [text.split()[0] for text in (await bob.do("lobby")).body] == ["zed"]
    await bob.do("accept zed")
    await zed.hear("You are")
