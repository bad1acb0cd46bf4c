"""The list of a user's games."""

import re
from datetime import UTC, datetime

from server.games.refusal import Code, Refusal
from server.games.text import counted
from server.games.views import Text, View
from server.play.live import Guard
from server.play.replies import Reply
from server.play.session import Session
from server.store.games import ListedGame

GAMES_A_PAGE = 200
BEYOND_EVERY_GAME = 2**63 - 1
NO_GAMES = Text("You have no unfinished games.", games=[], more=False)
_GAMES_ARGUMENTS = re.compile(r"(all ?)?(?:before ([0-9]{1,18}))?")


async def games(session: Session, arguments: str, guard: Guard | None) -> Reply:
    match = _GAMES_ARGUMENTS.fullmatch(" ".join(arguments.lower().split()))
    if not match:
        raise Refusal(Code.BAD_ARGUMENT, "say `games`, or `games all` for the finished ones too")
    before = int(match[2]) if match[2] else None
    return Reply([await list_games(session, finished_too=bool(match[1]), before=before)])


async def list_games(session: Session, *, finished_too: bool = False, before: int | None = None) -> View:
    found = await session.hall.store.games.newest(
        session.user.id,
        finished_too=finished_too,
        before=BEYOND_EVERY_GAME if before is None else before,
        most=GAMES_A_PAGE + 1,
    )
    games = found[:GAMES_A_PAGE]
    which = "games" if finished_too else "unfinished games"
    lines = [f"Your {which}; `load NUMBER` brings one to the front:" if games else f"You have no {which}."]
    front = session.front_number
    lines += [_line(game, game.number == front) for game in games]
    if len(found) > len(games):
        lines.append(f"`games {'all ' if finished_too else ''}before {games[-1].number}` lists older ones.")
    return Text(*lines, games=[game._asdict() for game in games], more=len(found) > len(games))


def _line(game: ListedGame, in_front: bool) -> str:
    parts = [f"{game.kind} ({game.title})"]
    if game.steps is not None:
        parts.append(counted(game.steps, "step"))
    if game.my_turn is not None:
        parts.append("your turn" if game.my_turn else "waiting for the other side")
    if game.name:
        parts.insert(0, f'"{game.name}"')
    parts.append(f"begun {datetime.fromtimestamp(game.started_ms / 1000, UTC):%Y-%m-%d}")
    if game.result:
        parts.append(game.result)
    if in_front:
        parts.append("in front")
    return f"  {game.number}  {', '.join(parts)}"
