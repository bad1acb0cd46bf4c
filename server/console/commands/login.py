"""The greeting, and logging in."""

from collections.abc import Collection, Sequence
from functools import partial

from server.console import game_lists, views
from server.console.commands import club, lobby, teaching, tournaments
from server.console.commands.help import first_steps
from server.console.messages import Reply
from server.console.session import LineSession, OpenQuestion
from server.games.interface import Game
from server.games.layout import wrapped
from server.games.views import Text, View, Worded
from server.languages import Languages
from server.play.library import Library
from server.play.people.accounts import LONGEST_ID, Accounts, read_user
from server.play.people.actor import Actor
from server.play.people.browsers import BrowserLogin
from server.protocol.caller import Caller
from server.protocol.game_lists import OwnGames
from server.protocol.languages import SetLanguage, read_language
from server.protocol.logins import Logins, Resumed
from server.protocol.messages import Done
from server.protocol.records import NoteActivity
from server.store.settings import NewIds
from server.store.users import Account, Role
from server.words import ENGLISH, Sentence, Words, joined, tr

_MORE = tr("`style labels` labels the board, `end` ends a game, and `help` says more.")
_WHAT_THIS_IS = tr("This is a server for chess and other games. Your user id keeps your games.")
_WHAT_AN_ID_IS = tr("An id is up to {most} letters or digits, with no spaces. `quit` leaves.", most=LONGEST_ID)
_NO_GAMES = Worded(OwnGames([], more=False), game_lists.own_games, None)


def _hello(greeting: Sentence, actor: Actor) -> View:
    said = [greeting.filled(name=actor.user.name)]
    if actor.role is Role.ORGANISER:
        said.append(tr("You are an organiser: see `help lesson` and `help members`."))
    elif actor.role is Role.TEACHER:
        said.append(tr("You are a teacher: see `help lesson` and `help members`."))
    return Text(joined(" ", said), user=actor.user.name, role=actor.role if actor.seems_staff else Role.PLAYER)


class Welcome:
    """What a login is told."""

    def __init__(self, games: Collection[type[Game]], library: Library) -> None:
        self._games = games
        self._library = library

    def newcomer(self, actor: Actor) -> Reply:
        return Reply([_hello(tr("Hello, {name}."), actor), self._first_steps()])

    async def news(self, caller: Caller, account: Account) -> Sequence[View]:
        shown = [_hello(tr("Welcome back, {name}."), caller.actor), *await self._engagements(caller, account)]
        shown += await lobby.at_login(caller) if account.challenged else []
        return [*shown, *[Text(tr("You are still seeking a game. `cancel` stops."))] * account.seeking]

    async def by_cookie(self, caller: Caller, account: Account) -> Sequence[View]:
        challenges = await lobby.at_login(caller)
        return [_hello(tr("Hello, {name}."), caller.actor), *challenges, *await self._engagements(caller, account)]

    async def name_of(self, caller: Caller) -> View:
        return Text(name=await self._library.name_of(caller.actor, caller.game.number) if caller.game else None)

    async def game(self, caller: Caller, account: Account, before: Sequence[View], found: Resumed) -> Reply:
        """The game in front, or else what there is to play."""
        reply = views.resumed(found)
        reply.views = [*before, *reply.views]
        if not (found.shown or found.refusal):
            games = await club.unfinished_games(caller) if account.has_unfinished_games else _NO_GAMES
            reply.views += [self._first_steps(), games]
        return reply

    async def _engagements(self, caller: Caller, account: Account) -> Sequence[View]:
        homework = await teaching.at_login(caller) if account.has_homework else ()
        return [*homework, *await tournaments.at_login(caller)]

    def _first_steps(self) -> View:
        question = tr("What would you like to play?")
        return Worded(Done(), lambda _: [question, *first_steps(self._games), *wrapped(_MORE)])


class LoginCommands:
    def __init__(self, accounts: Accounts, logins: Logins, welcome: Welcome, languages: Languages) -> None:
        self._languages = languages
        self._accounts = accounts
        self._logins = logins
        self._welcome = welcome

    def greeting(self, session: LineSession) -> Reply:
        return self._ask_for_the_id(session, tr("Welcome to Adjourn."))

    async def enter_by_cookie(self, session: LineSession, browser: BrowserLogin, game: int | None, kind: str) -> Reply:
        async with self._logins.logging_in(session, browser.account):
            news = await self._welcome.by_cookie(session, browser.account)
            found = await self._logins.resume_browser(session, browser, game, kind)
            if game == 0:
                return Reply(news)
            return await self._welcome.game(
                session, browser.account, [*news, await self._welcome.name_of(session)], found
            )

    def _ask_for_the_id(self, session: LineSession, opening: Words, *before: Words) -> Reply:
        is_open = (stranger := self._logins.stranger(session)).new_ids is NewIds.OPEN
        advice = tr("Enter any user id: a new one just works.") if is_open else tr("Enter your user id.")
        said = [*before, joined(" ", [opening, advice])]
        if session.language is not ENGLISH:  # for whoever cannot read the rest
            others = [each for each in self._languages.all if each is not session.language]
            said += [", ".join(f"{each.name}: `language {each.code}`" for each in others)] if others else []
        shown = Worded(stranger, lambda _: [line for each in said for line in wrapped(each)])
        return session.ask(OpenQuestion("user id", self._take_id), shown)

    async def _take_id(self, session: LineSession, text: str) -> Reply:
        word, _, rest = text.lower().partition(" ")
        if word in ("help", "?", "quit", "language") and (rest or not await self._accounts.find(word)):
            if word == "language":
                return self._choose_language(session, rest.strip())
            if word == "quit":
                return Reply([Text(tr("Goodbye."))], bye=True)
            return self._ask_for_the_id(session, tr("After login, `help` says more."), _WHAT_THIS_IS, _WHAT_AN_ID_IS)
        account, is_new = await self._accounts.find_or_add(user := read_user(text), session.address)
        if account.password_hash:
            question = OpenQuestion("password", partial(self._take_password, account.user.id), secret=True)
            name = account.user.name if account.user.id == user.id else user.name
            line = tr("{name} has a password. If that is not you, connect again with another id.", name=name)
            return session.ask(question, Text(line, *filter(None, [session.language_pointer(name)])))
        return await self._enter(session, account, is_new=is_new)

    def _choose_language(self, session: LineSession, code: str) -> Reply:
        if not code:
            return self._ask_for_the_id(session, tr("`language CODE` chooses one."), str(self._languages))
        session.language = read_language(self._languages, code)
        session.chosen_language = session.language.code
        return self.greeting(session)

    async def _take_password(self, user_id: str, session: LineSession, password: str) -> Reply:
        account = await self._accounts.check_password(user_id, password, session.origin, lambda: session.connected)
        return await self._enter(session, account)

    async def _enter(self, session: LineSession, account: Account, *, is_new: bool = False) -> Reply:
        async with self._logins.logging_in(session, account) as actor:
            account = await self._accounts.reread(actor)
            await session.call(NoteActivity())
            if session.chosen_language:
                await session.call(SetLanguage(session.chosen_language))
            if is_new:
                reply = self._welcome.newcomer(actor)
            else:
                news = await self._welcome.news(session, account)
                game = await self._logins.on_show(actor) or (account.front and account.front.game)
                found = await self._logins.resume(session, game)
                reply = await self._welcome.game(session, account, news, found)
            pointer = None if actor.language else session.language_pointer(actor.user.name)
            reply.views = [*reply.views, Text(*filter(None, [pointer]), language=session.language.code)]
            return reply
