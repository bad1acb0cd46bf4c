"""Logging a session in and out, and the game that it finds in front."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from msgspec import Struct

from server.games.refusal import Refusal
from server.play.games import Games
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.audiences import Audiences
from server.play.people.browsers import BrowserLogin, Browsers
from server.play.people.limits import AdmissionControl
from server.play.people.presence import Presence
from server.play.people.settings import LiveSettings
from server.play.reasons import Reason
from server.protocol.caller import Caller, InFront
from server.protocol.messages import Problem
from server.protocol.runs import Runs
from server.protocol.session import Session
from server.store.settings import NewIds
from server.store.users import Account, Role


class Greeting(Struct):
    """A page's first message."""

    user: str
    role: Role
    by_code: bool
    simple: bool  # they have the simple home page
    front: InFront | None
    problem: Problem | None  # why the game that was meant is not in front
    language: str  # which the page must be in
    has_language: bool  # by their own choice or their class's
    release: str  # of the pages. One of another release must reload
    on_show: int | None  # the teacher's board that they are to follow


class Stranger(Struct):
    """What a connection is told while nobody is logged in."""

    members_only: bool
    new_ids: NewIds
    school: str
    language: str


class LoggedIn(Struct):
    """From these a page can tell that the password it was given went unused."""

    new_id: bool
    has_password: bool


class Pulse(Struct):
    """The reply to a page's heartbeat."""

    step: int | None  # of the game in front


class Resumed(Struct):
    shown: InFront | None = None
    warning: Refusal | None = None  # why the game that was in front is not
    refusal: Refusal | None = None  # why the game that was asked for is not
    on_show: int | None = None  # the teacher's board that a browser is to follow


async def resumed(show: Callable[[int], Awaitable[InFront]], game: int | None) -> Resumed:
    """A damaged game never blocks a login, and one that is gone needs no word."""
    try:
        return Resumed(await show(game) if game else None)
    except Refusal as refusal:
        return Resumed(warning=None if Reason.NO_SUCH_GAME.matches(refusal) else refusal)


class Logins:
    def __init__(
        self,
        accounts: Accounts,
        presence: Presence,
        browsers: Browsers,
        admission: AdmissionControl,
        games: Games,
        runs: Runs,
        settings: LiveSettings,
        audiences: Audiences,
    ) -> None:
        self._audiences = audiences
        self._settings = settings
        self._accounts = accounts
        self._presence = presence
        self._browsers = browsers
        self._admission = admission
        self._games = games
        self._runs = runs

    def stranger(self, session: Session) -> Stranger:
        members_only, settings = self._accounts.members_only, self._settings.now
        return Stranger(
            members_only, NewIds.CLOSED if members_only else settings.new_ids, settings.school, session.language.code
        )

    @contextlib.asynccontextmanager
    async def logging_in(self, session: Session, account: Account) -> AsyncIterator[Actor]:
        """The id's events are heard from the start, so that none is missed, but they come after the reply."""
        session.hold_notifications()
        session.login = self._presence.arrive(account, session.address, session)
        session.actor, session.siblings = session.login.owner, self._presence.logins[account.user.id]
        before = session.language
        session.use_language(account.language)
        try:
            yield session.actor
        except BaseException:
            session.language = before
            self.log_out(session)
            session.drop_notifications()
            raise
        self._admission.logged_in(session)

    def log_out(self, session: Session) -> None:
        """Call this once its last request has been answered."""
        if login := session.login:
            session.login = None
            session.leave_front()
            if session.browser:
                self._browsers.disconnect(session.browser, session)
            self._presence.leave(login)

    async def on_show(self, actor: Actor) -> int | None:
        return await self._audiences.at_login(actor)

    async def resume(self, caller: Caller, game: int | None) -> Resumed:
        return await resumed(partial(self._runs.resume, caller), game)

    async def resume_browser(self, session: Session, browser: BrowserLogin, game: int | None, kind: str) -> Resumed:
        """While `logging_in`: that game in front (0 for none), or else the cookie's if it is of that kind, or any."""
        actor = session.actor
        self._browsers.connect(browser, session)
        session.browser, actor.by_code = browser, browser.by_code
        shown = await self.on_show(actor)
        try:
            if game and game != shown:
                await self._choose(actor, browser, game)
            elif game is None and kind and await self._is_of_another_kind(actor, browser.front, kind):
                game = 0  # even a moment in front would count as coming to its board, and could start its clocks
            if game is None:
                game = browser.front if kind else shown or browser.front
            found = await self.resume(session, game)
        except Refusal as refusal:
            found = Resumed(refusal=refusal)
        # So that a page with no game of its own leaves the cookie's as it is.
        browser.front = None if session.is_in_audience else session.front_number
        found.on_show = shown
        return found

    async def _is_of_another_kind(self, actor: Actor, game: int | None, kind: str) -> bool:
        try:
            rules = None if game is None else (await self._games.open(actor, game))[0].rules
            return rules is not None and kind not in (rules.kind, rules.page)
        except Refusal:  # it is gone or damaged, which `resume` deals with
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
