"""PGN text to games and back, with no store."""

import io
import json

from server.games.chess.game import ChessGame
from server.games.chess.imported import players_of
from server.games.chess.pgn.checking import check
from server.games.chess.pgn.findings import Unplayable
from server.games.chess.pgn.reader import read_games
from server.games.chess.pgn.written import WrittenGame
from server.games.interface import Origin
from server.play.archive import Archive
from server.play.people.limits import Limits
from server.play.people.storage import StorageBound
from server.store.users import User

ANN = User("ann", "Ann")


def game(moves="1. e4 e5 2. Nf3 1-0", **tags):
    return "".join(f'[{name} "{value}"]\n' for name, value in ({"Event": "Club"} | tags).items()) + f"\n{moves}\n\n"


class Read:
    """One game of a file: either `fault`, or its stored form replayed."""

    def __init__(self, written):
        self.fault = None
        try:
            setup, self.steps, findings = check(written)
        except Unplayable as unplayable:
            self.fault, self.finding = str(unplayable.message), unplayable.finding
            return
        self.remarks = [str(finding.text) for finding in findings]
        facts = json.loads(json.dumps(setup.facts))
        self.tags, self.rules = facts["imported"]["tags"], facts["rules"]
        self.game = ChessGame.begin(Origin(facts, players_of(facts), 0))
        for step in self.steps:
            assert self.game.result is None
            self.game.replay(step)
        assert self.game.result is not None
        self.lines = self.game.pgn_lines()
        self.pgn = "\n".join(self.lines)
        self.moves = " ".join(self.lines[self.lines.index("") + 1 :])


def entries(text, chunk_size=4096, encoding=None):
    data = text.encode() if isinstance(text, str) else text
    chunks = (data[start : start + chunk_size] for start in range(0, len(data), chunk_size))
    return list(read_games(chunks, encoding=encoding))


def read(text, chunk_size=4096, encoding=None):
    return [Read(entry) for entry in entries(text, chunk_size, encoding) if isinstance(entry, WrittenGame)]


def read_one(text):
    [only] = read(text)
    assert only.fault is None
    return only


def archive_of(store, most_mib=Limits.max_storage):
    return Archive(store, StorageBound(store.sizes, most_mib))


async def store_text(store, text, report=None, user=ANN, encoding=None):
    file = io.BytesIO(text.encode() if isinstance(text, str) else text)
    return await archive_of(store).import_pgn(user, file, report, encoding=encoding)


async def exported(store, user_id="ann"):
    return [text async for text in archive_of(store).export_pgn(user_id)]
