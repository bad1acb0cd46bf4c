"""A game that a newer server of the cluster began is not damaged."""

from infra.sql import query
from tests.tournaments.event import Event


async def test_its_board_is_not_voided(server):
    event = await Event.start(server, "a b", "swiss 1 5+0")
    await server.app.store.database.write(lambda: query("UPDATE games SET rules_version = 99"))
    await event.restart()
    await event.do("stop")  # which is answered after the director's next look
    assert [result for _, _, result in await event.boards()] == [None]
