"""The greeting, logging in, and `password`."""

from collections.abc import Sequence
from functools import partial

from server.console import views
from server.console.commands import club, lobby, teaching, tournaments
from server.console.commands.command import Command
from server.console.commands.help import first_steps
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession, OpenQuestion
from server.console.topics import SETTINGS
from server.games.interface import Manual
from server.games.views import Text, View
from server.play.app import App
from server.play.people.accounts import LONGEST_ID, Accounts, read_user
from server.play.people.actor import Actor
from server.play.people.browsers import BrowserLogin, Browsers
from server.play.people.new_ids import NewIdsSetting
from server.protocol.caller import Caller
from server.protocol.logins import Logins, Resumed
from server.store.settings import NewIds
from server.store.users import Account, Role
from server.words import Sentence, joined, tr

_WHAT_THIS_IS = "This is a server for chess and other games. Your user id keeps your games."
_WHAT_AN_ID_IS = f"An id is up to {LONGEST_ID} letters or digits, with no spaces. `quit` leaves."


def _hello(greeting: Sentence, actor: Actor) -> View:
    said = [greeting.filled(name=actor.user.name)]
    if actor.seems_organiser:
        said.append(tr("You are an organiser: see `help lesson` and `help members`."))
    return Text(joined(" ", said), user=actor.user.name, role=Role.ORGANISER if actor.seems_organiser else Role.PLAYER)


class Welcome:
    """What a login is told."""

    def __init__(self, app: App) -> None:
        self._app = app

    def newcomer(self, actor: Actor) -> Reply:
        return Reply([_hello(tr("Hello, {name}."), actor), self._first_steps()])

    async def news(self, caller: Caller, account: Account) -> Sequence[View]:
        shown = [_hello(tr("Welcome back, {name}."), caller.actor), *await self._engagements(caller, account)]
        shown += await lobby.at_login(self._app, caller) if account.challenged else []
        return [*shown, *[Text(tr("You are still seeking a game. `cancel` stops."))] * account.seeking]

    async def by_cookie(self, caller: Caller, account: Account) -> Sequence[View]:
        challenges = await lobby.at_login(self._app, caller)
        return [_hello(tr("Hello, {name}."), caller.actor), *challenges, *await self._engagements(caller, account)]

    async def name_of(self, caller: Caller) -> View:
        return Text(name=await self._app.library.name_of(caller.actor, caller.game.number) if caller.game else None)

    async def own_games(self, caller: Caller) -> View:
        return await club.unfinished_games(self._app, caller)

    async def game(self, caller: Caller, account: Account, before: Sequence[View], found: Resumed) -> Reply:
        """The game in front, or else what there is to play."""
        reply = views.resumed(found)
        reply.views = [*before, *reply.views]
        if not (found.shown or found.refusal):
            games = await self.own_games(caller) if account.has_unfinished_games else Text(games=[], more=False)
            reply.views += [self._first_steps(), games]
        return reply

    async def _engagements(self, caller: Caller, account: Account) -> Sequence[View]:
        homework = await teaching.at_login(self._app, caller) if account.has_homework else ()
        return [*homework, *await tournaments.at_login(self._app, caller)]

    def _first_steps(self) -> View:
        return Text(tr("What would you like to play?"), *first_steps(self._app.kinds.values()))


class LoginCommands:
    def __init__(
        self, accounts: Accounts, browsers: Browsers, new_ids: NewIdsSetting, logins: Logins, welcome: Welcome
    ) -> None:
        self._accounts = accounts
        self._browsers = browsers
        self._new_ids = new_ids
        self._logins = logins
        self._welcome = welcome
        self.table = [
            Command(SETTINGS, Manual("password", "guard your id with a password, or change it"), self._password)
        ]

    def greeting(self, session: LineSession) -> Reply:
        return self._ask_for_the_id(session, "Welcome to Adjourn.")

    async def enter_by_cookie(self, session: LineSession, browser: BrowserLogin, game: int | None, kind: str) -> Reply:
        async with self._logins.logging_in(session, browser.account):
            news = await self._welcome.by_cookie(session, browser.account)
            found = await self._logins.resume_browser(session, browser, game, kind)
            if game == 0:
                return Reply(news)
            return await self._welcome.game(
                session, browser.account, [*news, await self._welcome.name_of(session)], found
            )

    def _ask_for_the_id(self, session: LineSession, opening: str, *before: str) -> Reply:
        members_only = self._accounts.members_only
        new_ids = NewIds.CLOSED if members_only else self._new_ids.last_read
        advice = "Enter any user id: a new one just works." if new_ids is NewIds.OPEN else "Enter your user id."
        shown = Text(*before, f"{opening} {advice}", members_only=members_only, new_ids=new_ids.value)
        return session.ask(OpenQuestion("user id", self._take_id), shown)

    async def _take_id(self, session: LineSession, text: str) -> Reply:
        word, _, rest = text.lower().partition(" ")
        if word in ("help", "?", "quit") and (rest or not await self._accounts.find(word)):
            if word == "quit":
                return Reply([Text("Goodbye.")], bye=True)
            return self._ask_for_the_id(session, "After login, `help` says more.", _WHAT_THIS_IS, _WHAT_AN_ID_IS)
        account, is_new = await self._accounts.find_or_add(user := read_user(text), session.address)
        if account.password_hash:
            question = OpenQuestion("password", partial(self._take_password, account.user.id), secret=True)
            name = account.user.name if account.user.id == user.id else user.name
            advice = "If that is not you, connect again with another id."
            return session.ask(question, Text(f"{name} has a password. {advice}"))
        return await self._enter(session, account, is_new=is_new)

    async def _take_password(self, user_id: str, session: LineSession, password: str) -> Reply:
        return await self._enter(session, await self._check_password(session, user_id, password))

    async def _check_password(self, session: LineSession, user_id: str, password: str) -> Account:
        return await self._accounts.check_password(user_id, password, session.origin, lambda: session.connected)

    async def _enter(self, session: LineSession, account: Account, *, is_new: bool = False) -> Reply:
        async with self._logins.logging_in(session, account) as actor:
            account = await self._accounts.reread(actor)
            if is_new:
                return self._welcome.newcomer(actor)
            news = await self._welcome.news(session, account)
            found = await self._logins.resume(session, account.front and account.front.game)
            return await self._welcome.game(session, account, news, found)

    async def _password(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        account = await self._accounts.find(session.actor.user.id)
        if account and account.password_hash:
            question = OpenQuestion("old password", self._take_old_password, secret=True)
            return session.ask(question, Text("First the password that you have now. A blank line cancels."))
        return self._ask_for_a_new_password(session)

    async def _take_old_password(self, session: LineSession, text: str) -> Reply:
        await self._check_password(session, session.actor.user.id, text)
        return self._ask_for_a_new_password(session)

    def _ask_for_a_new_password(self, session: LineSession) -> Reply:
        question = OpenQuestion("new password", self._take_new_password, secret=True)
        line = f"Choose the password that {session.actor.user.name} will need. A blank line cancels."
        return session.ask(question, Text(line))

    async def _take_new_password(self, session: LineSession, text: str) -> Reply:
        await self._accounts.set_password(session.actor, text, session.origin)
        if browser := session.browser:
            await self._browsers.remember(browser, browser.front, session.actor.credential_version)
        return Reply([Text("Your password is set, and your other logins have ended.", password_set=True)])
