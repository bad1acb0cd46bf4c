"""A game's comments, marks, arrows and variations, as a page shows them."""

from collections.abc import Sequence

import chess
from msgspec import Struct

from server.games.chess.tree import Node, nodes_in
from server.games.interface import Game
from server.play.games import Games
from server.protocol.caller import Caller
from server.protocol.chess import as_chess
from server.protocol.messages import Number, Request


class Annotations(Struct):
    nodes: Sequence[Node]


class ReadAnnotations(Request[Annotations], frozen=True):
    """What `read-pgn` gives, as a tree. `show-position` has the position of any node, given the moves to it."""

    game: Number


class AnnotationHandlers:
    def __init__(self, games: Games) -> None:
        self._games = games

    async def read_annotations(self, caller: Caller, request: ReadAnnotations) -> Annotations:
        def read(game: Game) -> tuple[str, chess.Board]:
            found = as_chess(game, request.game)
            return "\n".join(found.pgn_lines()), found.score_so_far()[0]

        pgn, first = await self._games.read(caller.actor, request.game, read)
        return Annotations(await caller.actor.processes.run(nodes_in, pgn, first))
