"""The greeting, and logging in with a user id."""

import unicodedata
from collections.abc import Sequence

from server.games.refusal import Code, Refusal, quoted
from server.games.text import fold
from server.games.views import Text, View
from server.play.listing import list_games
from server.play.replies import Reply
from server.play.session import OpenQuestion, Session
from server.store.users import User

LONGEST_ID = 32


def read_user(text: str) -> User:
    name = unicodedata.normalize("NFC", text) if len(text) <= 4 * LONGEST_ID else text
    if not 1 <= len(name) <= LONGEST_ID:
        raise Refusal(Code.BAD_ID, f"an id has 1 to {LONGEST_ID} characters")
    for character in name:
        category = unicodedata.category(character)
        if category[0] not in "LM" and category != "Nd" and character not in "_-.":
            raise Refusal(Code.BAD_ID, f"an id holds only letters, digits, _, - and ., so not {quoted(character)}")
    return User(fold(name), name)


def greet(session: Session) -> Reply:
    session.question = _USER_ID
    welcome = Text("Welcome to Adjourn. Enter any user id: a new one just works.")
    return Reply([welcome], question=_USER_ID.text)


async def _log_in(session: Session, text: str) -> Reply:
    user, front = read_user(text), None
    users = session.hall.store.users
    if known := await users.find(user.id):
        user, front = known
    else:
        await users.add(user)
    session.log_in(user)
    try:
        hello = Text(f"Welcome back, {user.name}." if known else f"Hello, {user.name}.", user=user.name)
        return Reply([hello, *(await _resume(session, front) if known else [_FIRST_STEPS])])
    except BaseException:
        session.log_out()
        raise


async def _resume(session: Session, front: int | None) -> Sequence[View]:
    views: list[View] = []
    if front is not None:
        try:
            shown = await session.bring_to_front(session.hall.live.open(front), remember=False)
            return [Text(f"Game {front} is in front. `help` lists the commands."), *shown]
        except Refusal as damage:  # a damaged game never blocks a login
            views.append(Text(f"warning: {damage.message}"))
    return [*views, _FIRST_STEPS, await list_games(session)]


_USER_ID = OpenQuestion("user id", _log_in)
_FIRST_STEPS = Text("`start` begins a game of chess, `end` ends it, and `help` lists every command.")
