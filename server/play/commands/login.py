"""The greeting, logging in, and `password`."""

from collections.abc import Sequence
from functools import partial

from server.games.refusal import Refusal
from server.games.views import Text, View
from server.play.commands.listing import NO_GAMES, list_games
from server.play.commands.lobby import list_challenges
from server.play.live import Guard
from server.play.replies import Reply
from server.play.session import OpenQuestion, Session
from server.store.users import Account

_FIRST_STEPS = Text("`start` begins a game of chess, `end` ends it, and `help` lists every command.")


def greet(session: Session) -> Reply:
    advice = "Enter any user id: a new one just works." if session.hall.accounts.admits(None) else "Enter your user id."
    return session.ask(_USER_ID, Text(f"Welcome to Adjourn. {advice}"))


async def _take_id(session: Session, text: str) -> Reply:
    account, is_new = await session.hall.accounts.find_or_add(text, session.address)
    if account.password_hash:
        question = OpenQuestion("password", partial(_take_password, account.user.id), secret=True)
        return session.ask(
            question, Text(f"{account.user.name} has a password. If that is not you, connect again with another id.")
        )
    return await enter(session, account, is_new=is_new)


_USER_ID = OpenQuestion("user id", _take_id)


async def _take_password(user_id: str, session: Session, password: str) -> Reply:
    return await enter(session, await session.hall.accounts.check_password(user_id, password, session.address))


async def enter(session: Session, account: Account, *, is_new: bool = False) -> Reply:
    """Log in someone who has proved their right to the account, and show them where they were."""
    session.log_in(account)
    name, hall = account.user.name, session.hall
    try:
        if hall.peers.exist:  # from now on they tell us of challenges and new games, so look again for earlier ones
            await hall.peers.published()
            account = await hall.store.users.find(account.user.id) or account
        if is_new:
            return Reply([Text(f"Hello, {name}.", user=name), _FIRST_STEPS])
        # The game comes last: any wait after it could let its next event overtake this reply.
        challenges = [*await list_challenges(session)] if account.challenged else []
        if account.seeking:
            challenges.append(Text("You are still seeking a game; `cancel` stops."))
        return Reply([Text(f"Welcome back, {name}.", user=name), *challenges, *await resume(session, account)])
    except BaseException:
        session.log_out()
        hall.gate.doubt(session)
        raise


async def resume(session: Session, account: Account) -> Sequence[View]:
    views: list[View] = []
    if front := account.front:
        try:
            shown = await session.bring_to_front(front, remember=False)
            return [Text(f"Game {front.game} is in front. `help` lists the commands."), *shown]
        except Refusal as damage:  # a damaged game never blocks a login
            views.append(Text(f"warning: {damage.message}"))
    return [*views, _FIRST_STEPS, await list_games(session) if account.has_unfinished_games else NO_GAMES]


async def password(session: Session, _: str, guard: Guard | None) -> Reply:
    account = await session.hall.store.users.find(session.user.id)
    if account and account.password_hash:
        question = OpenQuestion("old password", _take_old_password, secret=True)
        return session.ask(question, Text("First the password that you have now. A blank line cancels."))
    return _ask_for_a_new_password(session)


async def _take_old_password(session: Session, text: str) -> Reply:
    await session.hall.accounts.check_password(session.user.id, text, session.address)
    return _ask_for_a_new_password(session)


def _ask_for_a_new_password(session: Session) -> Reply:
    question = OpenQuestion("new password", _take_new_password, secret=True)
    return session.ask(question, Text(f"Choose the password that {session.user.name} will need. A blank line cancels."))


async def _take_new_password(session: Session, text: str) -> Reply:
    await session.hall.accounts.set_password(session, text)
    return Reply([Text("Your password is set, and your other logins have ended.", password_set=True)])
