"""A few puzzles of our own, in each format."""

import asyncio
import io

from server.games.pack_files import Filters, read_pack
from server.play.teaching.packs import store_pack
from tests.support.servers import run_adjourn

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3R1K1 w - - 0 1"  # either rook mates
LADDER = "7k/8/8/8/8/8/R7/1R4K1 w - - 0 1"  # Ra7 and Rb7 both force mate in two
FORK = "r3k3/8/8/3N4/8/8/7P/4K3 w - - 0 1"

EPD = f'{BACK_RANK[:-4]} bm Ra8#; id "Zoë; first"; pv Ra8 zz\n{FORK[:-4]} bm Nc7+ Nf6+;\n'
PGN = f"""\
[Event "Zoë's lesson"]
[FEN "{LADDER[:-1]}0"]

1. Ra7 Kg8 2. Rb8# 1-0

[Event "?"]
[FEN "{FORK}"]

1. Nc7+ (1. Nf6+) Kd7 2. Nxa8 Kc6 *
"""
CSV = """\
PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl
a1,7k/5ppp/8/8/8/8/8/R5K1 b - - 0 1,h8g8 a1a8,600,80,90,10,mate mateIn1 backRankMate,
Zoë,4k3/8/8/8/3n4/8/7p/R4K2 w - - 0 1,f1e1 d4c2 e1d2 c2a1,1100,80,90,10,fork short,
"""

STUDY = f"""\
[Event "Forks: Chapter 1"]
[FEN "{FORK}"]
[ChapterMode "gamebook"]

{{ Win the <b>rook</b>. }} {{ [%csl Ga8][%cal Gd5c7] }}
1. Nc7+ {{ A fork! }} (1. Nf6+ {{ That wins nothing. }}) 1... Kd7 {{ And now? }} 2. Nxa8 {{ Well done. }} *
"""
TWO_ROOKS = "8/5k2/8/8/8/8/8/RR4K1 w - - 0 1"  # Ra6 and Rb6 both force mate in three


def chapter(fen, moves, **tags):
    tags = {"Event": "Homework", **({"FEN": fen} if fen else {}), **tags}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} *\n\n"


def read(data, **filters):
    return read_pack(io.BytesIO(data.encode() if isinstance(data, str) else data), Filters(**filters))


async def put(server, name, text):
    """As the shell does, with no process."""
    found = read(text)
    await store_pack(server.app.store.packs, {}, name, found.kind, found.parts)


async def add_pack(server, path, text, *options, status=0):
    path.write_text(text, encoding="utf-8")
    done = await asyncio.to_thread(run_adjourn, "pack", "add", path, *options, "--db", server.db)
    assert done.returncode == status, done.stderr
    return done
