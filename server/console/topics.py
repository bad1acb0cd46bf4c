"""The topics of `help`. One appears there as soon as a command names it, wherever it is defined."""

from typing import NamedTuple

from server.games.interface import Game
from server.store.talk import KEPT_DAYS
from server.words import Words, tr, trn


class Topic(NamedTuple):
    name: str
    summary: Words  # its line in bare `help`
    details: Words = ""  # above its commands
    for_staff: bool = False  # if so, only staff may use its commands


def topic_of(game: type[Game]) -> Topic:
    return Topic(game.kind, game.manual.summary, game.manual.details)


COMPUTER = Topic(
    "computer",
    tr("play chess against the computer, at one of eight levels"),
    tr(
        "  start computer [1-8] [white|black] [MIN+SEC]\nLevel 1 is for beginners, and 8 is strong; with none it is "
        "3. The colour is yours, and with none it is White. Add `960`, `mini pawns`, or `fen` and a FEN, if you like. "
        "Type moves such as `e4`, `Nf3` or `g1f3`; `help chess` has more about them. `takeback` takes your last move "
        "back, `resign` gives up, and `rematch` plays again. It is not rated, and has a clock only if you give one, "
        "such as 5+3. If you are in a class, your teachers can open these games."
    ),
)
BASICS = Topic(
    "basics",
    tr("begin, look at, put aside, bring back and end your games"),
    tr("Commands act on the game in front: the one that you last began or loaded."),
)
OPPONENTS = Topic(
    "opponents",
    tr("challenge someone, or seek a game with whoever comes"),
    tr("`who` lists those who are online. Try `challenge bob 5+3`, or `seek 10+0`."),
)
OFFERS = Topic(
    "offers",
    tr("against someone: draw, take back, resign, abort"),
    tr("An offer is accepted with the same word, or turned down with `decline`."),
)
CLUB = Topic("club", tr("see who is here, watch games, and see the ladder"))
TALK = Topic(
    "chat",
    tr("talk at the board, block someone, or report a game"),
    trn(
        "Players hear each other, and spectators each other. Talk is kept for {days} day, and the players' teachers "
        "and the organisers can read all of it.",
        "Players hear each other, and spectators each other. Talk is kept for {days} days, and the players' teachers "
        "and the organisers can read all of it.",
        days=KEPT_DAYS,
    ),
)
SETTINGS = Topic("settings", tr("how boards are drawn, your password, and leaving"))
