"""What a page learns as its WebSocket opens."""


async def test_the_greeting_has_the_name_of_the_game_in_front(ann):
    await (await ann.connect()).do("start", "save club night", "adjourn", "start")
    assert [(await ann.connect(query)).greeting["name"] for query in ("", "?game=1", "")] == [None, *["club night"] * 2]
