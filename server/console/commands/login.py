"""The greeting, logging in, and `password`."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from functools import partial

from server.console import game_lists, lobby_views, teaching_views, tournament_views
from server.console.commands.command import Command
from server.console.commands.help import first_steps
from server.console.commands.runs import Runs
from server.console.messages import Reply
from server.console.refusals import error_fields
from server.console.session import ExpectedStep, OpenQuestion, Session
from server.console.topics import SETTINGS
from server.games.interface import Game, Manual
from server.games.refusal import Refusal
from server.games.views import Text, View
from server.play.games import Games
from server.play.library import Library
from server.play.lobby import Lobby
from server.play.people.accounts import LONGEST_ID, Accounts, read_user
from server.play.people.actor import Actor
from server.play.people.browsers import BrowserLogin, Browsers
from server.play.people.limits import AdmissionControl
from server.play.people.new_ids import NewIdsSetting
from server.play.people.presence import Presence
from server.play.reasons import Reason
from server.play.teaching.homework import Homework
from server.play.tournaments.service import Tournaments
from server.store.settings import NewIds
from server.store.users import Account, Role

Show = Callable[[int], Awaitable[Sequence[View]]]

_WHAT_THIS_IS = "This is a server for chess and other games. Your user id keeps your games."
_WHAT_AN_ID_IS = f"An id is up to {LONGEST_ID} letters or digits, with no spaces. `quit` leaves."


def _hello(greeting: str, actor: Actor) -> View:
    if actor.seems_organiser:
        line = f"{greeting}, {actor.user.name}. You are an organiser: see `help lesson` and `help members`."
        return Text(line, user=actor.user.name, role=Role.ORGANISER)
    return Text(f"{greeting}, {actor.user.name}.", user=actor.user.name, role=Role.PLAYER)


class Welcome:
    """What a login is told. The game comes last, since any wait after it could let its next event overtake it."""

    def __init__(
        self, lobby: Lobby, library: Library, tournaments: Tournaments, homework: Homework, games: Iterable[type[Game]]
    ) -> None:
        self._lobby = lobby
        self._library = library
        self._tournaments = tournaments
        self._homework = homework
        self._first_steps = Text("What would you like to play?", *first_steps(games))

    def newcomer(self, actor: Actor) -> Sequence[View]:
        return [_hello("Hello", actor), self._first_steps]

    async def back(self, actor: Actor, account: Account, show: Show) -> Sequence[View]:
        news = [_hello("Welcome back", actor), *await self.engagements(actor, account)]
        challenges = [await self.invitations(actor)] if account.challenged else []
        seeking = [Text("You are still seeking a game; `cancel` stops.")] if account.seeking else []
        return [
            *news,
            *challenges,
            *seeking,
            *await self.resume(actor, account, account.front and account.front.game, show),
        ]

    async def invitations(self, actor: Actor) -> View:
        return lobby_views.challenges(await self._lobby.received(actor))

    async def engagements(self, actor: Actor, account: Account) -> Sequence[View]:
        shown = []
        if account.has_homework and (still_open := [each for each in await self._homework.own(actor) if each.next]):
            shown.append(teaching_views.homework(still_open))
        if playing := await self._tournaments.playing_in(actor):
            shown.append(tournament_views.whereabouts(playing, actor.user.id))
        if deserted := await self._tournaments.deserted(actor):
            shown.append(tournament_views.deserted(deserted))
        return shown

    async def name_of(self, actor: Actor, game: int | None) -> View:
        return Text(name=await self._library.name_of(actor, game) if game else None)

    async def resume(self, actor: Actor, account: Account, game: int | None, show: Show) -> Sequence[View]:
        warnings = []
        if game:
            try:
                return [Text(f"Game {game} is in front. `help` says what you can do."), *await show(game)]
            except Refusal as refusal:  # a damaged game never blocks a login, and one that is gone needs no word
                if not Reason.NO_SUCH_GAME.matches(refusal):
                    warnings.append(Text(f"warning: {refusal}", warning=error_fields(refusal)))
        games, more = await self._library.newest(actor) if account.has_unfinished_games else ([], False)
        return [*warnings, self._first_steps, game_lists.own_games(games, more, None)]


class LoginCommands:
    def __init__(
        self,
        accounts: Accounts,
        presence: Presence,
        browsers: Browsers,
        admission: AdmissionControl,
        games: Games,
        new_ids: NewIdsSetting,
        welcome: Welcome,
        runs: Runs,
    ) -> None:
        self._accounts = accounts
        self._presence = presence
        self._browsers = browsers
        self._admission = admission
        self._games = games
        self._new_ids = new_ids
        self._welcome = welcome
        self._runs = runs
        self.table = [
            Command(SETTINGS, Manual("password", "guard your id with a password, or change it"), self._password)
        ]

    def greeting(self, session: Session) -> Reply:
        return self._ask_for_the_id(session, "Welcome to Adjourn.")

    async def enter_by_cookie(self, session: Session, browser: BrowserLogin, game: int | None, kind: str) -> Reply:
        account, refusal = browser.account, None
        async with self._logging_in(session, account) as actor:
            self._browsers.connect(browser, session)
            session.browser = browser
            try:
                if game:
                    await self._choose(actor, browser, game)
            except Refusal as error:
                game, refusal = 0, error
            if game is None and kind and await self._is_of_another_kind(actor, browser.front, kind):
                game = 0  # even a moment in front would count as coming to its board, and could start its clocks
            shown = [_hello("Hello", actor), await self._welcome.invitations(actor)]
            shown += await self._welcome.engagements(actor, account)
            if game != 0:
                shown.append(await self._welcome.name_of(actor, browser.front))
                shown += await self._welcome.resume(actor, account, browser.front, partial(self._runs.resume, session))
            browser.front = session.front_number  # so that a page with no game leaves the cookie's as it is
            return Reply(shown, refusal=refusal)

    def log_out(self, session: Session) -> None:
        if login := session.login:
            session.login = None
            session.leave_front()
            if session.browser:
                self._browsers.disconnect(session.browser, session)
            self._presence.leave(login)

    async def _is_of_another_kind(self, actor: Actor, game: int | None, kind: str) -> bool:
        try:
            return game is not None and (await self._games.open(actor, game))[0].ref.kind != kind
        except Refusal:  # it is gone or damaged, which the welcome deals with
            return False

    async def _choose(self, actor: Actor, browser: BrowserLogin, game: int) -> None:
        """A page's address puts its game in front for the cookie, and for the id too if it is their own."""
        front = browser.account.front
        if front and front.game == game:
            actor.note_side(*front)
        elif await self._games.has_seat(actor, game):
            await self._accounts.set_front(actor, game)
        else:
            await self._games.side_in(actor, game)
        await self._browsers.remember(browser, game, actor.credential_version)

    @contextlib.asynccontextmanager
    async def _logging_in(self, session: Session, account: Account) -> AsyncIterator[Actor]:
        """The id's events are heard from the start, so that none is missed, but they come after the reply."""
        session.hold_notifications()
        session.login = self._presence.arrive(account, session.address, session)
        session.actor, session.siblings = session.login.owner, self._presence.logins[account.user.id]
        try:
            yield session.actor
        except BaseException:
            self.log_out(session)
            session.drop_notifications()
            raise
        self._admission.logged_in(session)

    def _ask_for_the_id(self, session: Session, opening: str, *before: str) -> Reply:
        members_only = self._accounts.members_only
        new_ids = NewIds.CLOSED if members_only else self._new_ids.last_read
        advice = "Enter any user id: a new one just works." if new_ids is NewIds.OPEN else "Enter your user id."
        shown = Text(*before, f"{opening} {advice}", members_only=members_only, new_ids=new_ids.value)
        return session.ask(OpenQuestion("user id", self._take_id), shown)

    async def _take_id(self, session: Session, text: str) -> Reply:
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

    async def _take_password(self, user_id: str, session: Session, password: str) -> Reply:
        return await self._enter(session, await self._check_password(session, user_id, password))

    async def _check_password(self, session: Session, user_id: str, password: str) -> Account:
        return await self._accounts.check_password(user_id, password, session.origin, lambda: session.connected)

    async def _enter(self, session: Session, account: Account, *, is_new: bool = False) -> Reply:
        async with self._logging_in(session, account) as actor:
            account = await self._accounts.reread(actor)
            if is_new:
                return Reply(self._welcome.newcomer(actor))
            return Reply(await self._welcome.back(actor, account, partial(self._runs.resume, session)))

    async def _password(self, session: Session, _: str, expected: ExpectedStep | None) -> Reply:
        account = await self._accounts.find(session.actor.user.id)
        if account and account.password_hash:
            question = OpenQuestion("old password", self._take_old_password, secret=True)
            return session.ask(question, Text("First the password that you have now. A blank line cancels."))
        return self._ask_for_a_new_password(session)

    async def _take_old_password(self, session: Session, text: str) -> Reply:
        await self._check_password(session, session.actor.user.id, text)
        return self._ask_for_a_new_password(session)

    def _ask_for_a_new_password(self, session: Session) -> Reply:
        question = OpenQuestion("new password", self._take_new_password, secret=True)
        line = f"Choose the password that {session.actor.user.name} will need. A blank line cancels."
        return session.ask(question, Text(line))

    async def _take_new_password(self, session: Session, text: str) -> Reply:
        await self._accounts.set_password(session.actor, text, session.origin)
        if browser := session.browser:
            await self._browsers.remember(browser, browser.front, session.actor.credential_version)
        return Reply([Text("Your password is set, and your other logins have ended.", password_set=True)])
