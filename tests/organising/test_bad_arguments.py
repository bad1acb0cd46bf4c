"""Commands that lack an argument, or have a wrong one, say what is wanted."""

from tests.support.programs import organiser, programs


async def test_each_refusal_names_its_cause(server):
    teacher, _ = await organiser(server), await programs(server, "ann bob")
    await teacher.do("tournament new Cup swiss 3", "tournament new Blitz arena 10", "tournament join 2 ann bob")
    await teacher.do("tournament start 2", "start race", "pobi,woni", "3")
    causes = {
        "announce": "announce [group:NAME] TEXT",
        "reports everything": "say `reports",
        "unblock": "unblock ID",
        "tokens shred": "say `tokens",
        "cancel": "no such challenge",
        "adjourn now": "adjourn alone",
        "watch this": "no game number",
        "player ann after 3": "say `player",
        "ladder 4 b": "double quotes",
        "draw": "needs a game of chess",
        "rematch": "rematch",
        "talk": "nobody",
        "analyse 1 2": "say `analyse",
        "pack shuffle": "pack list",
        "pack add mates e4": "no chess position",
        "progress": "say `progress",
        "progress mates": "no pack",
        "tries": "say `tries",
        "tournament shuffle 1": "say one of",
        "tournament start 1 now": "say `tournament",
        "tournament bye 1": "say `tournament bye",
        "tournament bye 1 ann": "not playing",
        "tournament pairings 1 4": "no such round",
        "tournament next 1": "not begun",
        "tournament start 2": "already",
        "tournament next 2": "no rounds",
    }
    said = {line: (await teacher.ask(line))["error"]["message"] for line in causes}
    assert {line: message for line, message in said.items() if causes[line].lower() not in message.lower()} == {}
