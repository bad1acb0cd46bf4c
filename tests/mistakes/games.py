"""Short games with known blunders, and a way to stop a search half-way."""

import asyncio

from server.play.teaching.scout import Scout
from tests.club.table import play

MISSED_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 a3"  # White had Qxf7
MISSED_QUEEN = "e4 e5 Qg4 Nf6 a3 a6"  # Black had Nxg4
SOUND = "e4 e5 Nf3 Nc6"


async def begin(school, white, black, moves, terms=""):
    first, second = getattr(school, white), getattr(school, black)
    await first.do(f"challenge {black} white {terms}")
    game = (await second.do(f"accept {white}"))["game"]
    await first.hear("start", game=game)
    await play(first, second, moves)
    return game


async def finish(school, white, black, moves):
    game = await begin(school, white, black, moves)
    await getattr(school, white).do("resign")
    return game


async def keys_of(server, name):
    pack = await server.app.packs.find(name)
    return [pack.rules.solution(part)[1][0] for part in pack.material.parts]


class Gate:
    """So many searches of a game pass, and the rest wait until it opens."""

    def __init__(self, monkeypatch, passing=0):
        self.searched, self.reached, self._opened = [], asyncio.Event(), asyncio.Event()
        search = Scout.search

        async def held(scout, asker, game, score, side, *more):
            if len(self.searched) >= passing:
                self.reached.set()
                await self._opened.wait()
            self.searched.append((game, side))
            return await search(scout, asker, game, score, side, *more)

        monkeypatch.setattr(Scout, "search", held)

    def open(self):
        self._opened.set()
