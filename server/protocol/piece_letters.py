"""Refusing a move that is typed in the reader's own piece letters, where reading it as English would play another."""

import re

from server.games.chess.moves import can_reach
from server.play.games import Games
from server.play.reasons import Reason
from server.protocol.caller import Caller

_MOVE = re.compile(r"(?P<piece>[A-Z])[a-h]?x?(?P<target>[a-h][1-8])[+#]?")
_PROMOTION = re.compile(r"[a-h1-8x]{1,3}[18]=?(?P<piece>[A-Z])[+#]?")
_ENGLISH = "KQRBN"


async def refuse_own_letters(games: Games, caller: Caller, game: int, typed: str) -> None:
    """The Spanish Cc3 would move a pawn. Rd1 would move the rook, so it is refused while the king could go there."""
    letters, found = caller.language.piece_letters, _MOVE.fullmatch(typed) or _PROMOTION.fullmatch(typed)
    if found is None or found["piece"] not in letters:
        return
    if found["piece"] in _ENGLISH:
        views = (await games.look(caller.actor, game)).views if found.re is _MOVE else ()
        fens = [str(fen) for view in views if (fen := view.fields().get("fen"))]
        if not (fens and can_reach(fens[0], letters[found["piece"]], found["target"])):
            return
    raise Reason.OWN_PIECE_LETTER.refusal(move=typed)
