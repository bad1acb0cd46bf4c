"""Life round the boards: who is here, watching, talking, and the ladder."""

from server.console import game_lists
from server.console.commands.command import Command
from server.console.commands.login import Welcome
from server.console.fronts import Fronts
from server.console.messages import Reply
from server.console.session import ExpectedStep, Session
from server.console.topics import CLUB
from server.games.interface import Manual
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, whole_number
from server.games.views import Text
from server.play.chat import Chat
from server.play.directory import Directory
from server.play.games import Games
from server.play.library import Library
from server.play.people.accounts import Accounts
from server.store.ratings import LadderEntry


class ClubCommands:
    def __init__(
        self,
        directory: Directory,
        library: Library,
        games: Games,
        chat: Chat,
        accounts: Accounts,
        fronts: Fronts,
        welcome: Welcome,
    ) -> None:
        self._directory = directory
        self._library = library
        self._games = games
        self._chat = chat
        self._accounts = accounts
        self._fronts = fronts
        self._welcome = welcome
        self.table = [
            Command(CLUB, Manual("who", "list who is online"), self._who),
            Command(CLUB, Manual("watch [NUMBER]", "list the running games, or follow one"), self._watch),
            Command(CLUB, Manual("unwatch", "stop following it"), self._unwatch),
            Command(CLUB, Manual("say TEXT", "talk to your opponent, or as a spectator to the others"), self._say),
            Command(CLUB, Manual("top", "show the ladder"), self._top),
        ]

    async def _who(self, session: Session, _: str, expected: ExpectedStep | None) -> Reply:
        count, first = await self._directory.online()
        lines = [f"  {name}, playing game {game}" if game else f"  {name}" for name, game in first]
        if count > len(first):
            lines.append(f"  and {count - len(first)} more")
        online = [{"name": name, "playing": game} for name, game in first]
        return Reply([Text(f"{counted(count, 'user')} online:", *lines, online=online, count=count)])

    async def _watch(self, session: Session, arguments: str, expected: ExpectedStep | None) -> Reply:
        words = arguments.lower().split()
        number = whole_number(words[-1]) if words else None
        if words and (number is None or words[:-1] not in ([], ["before"])):
            raise Refusal(Code.BAD_ARGUMENT, f"{quoted(arguments)} is no game number; `watch` alone lists the games")
        if number is None or len(words) > 1:
            return Reply([game_lists.running_games(*await self._library.running(number))])
        await self._library.require_public(number)
        if await self._games.side_in(session.actor, number) is not None:
            return Reply([Text(f"Game {number} is yours, and in front."), *await self._fronts.load(session, number)])
        return Reply([Text(f"You are watching game {number}. `unwatch` stops."), *await session.bring_to_front(number)])

    async def _unwatch(self, session: Session, _: str, expected: ExpectedStep | None) -> Reply:
        if not session.watching:
            raise Refusal(Code.NO_GAME, "you are not watching a game")
        account = await self._accounts.reread(session.actor)
        session.leave_front()
        front = account.front and account.front.game
        back = await self._welcome.resume(session.actor, account, front, session.bring_to_front) if front else ()
        return Reply([Text("You have stopped watching."), *back])

    async def _say(self, session: Session, text: str, expected: ExpectedStep | None) -> Reply:
        said, opponent_away = await self._chat.say(session.actor, session.require_front().game.number, text)
        lines = [f"You say to the {'spectators' if said.among_spectators else 'other player'}: {text}"]
        if opponent_away:
            lines.append("warning: your opponent is not at the board, and talk is not kept")
        return Reply([Text(*lines, said={"name": said.name, "text": said.text})])

    async def _top(self, session: Session, _: str, expected: ExpectedStep | None) -> Reply:
        if not (ladder := await self._directory.ladder(session.actor)):
            return Reply([Text("Nobody has a rating yet. `challenge ID 5+3 rated` plays for one.", ladder=[])])
        lines = [f"{place:4}  {each.rating!s:5}  {each.name}, {counted(each.games, 'game')}" for place, each in ladder]
        heading = "The ladder. A ? marks a rating that is still provisional."
        return Reply([Text(heading, *lines, ladder=[_entry_fields(*each) for each in ladder])])


def _entry_fields(place: int, entry: LadderEntry) -> dict[str, object]:
    rating = {"rating": round(entry.rating.rating), "provisional": entry.rating.provisional}
    return {"place": place, "name": entry.name, **rating, "games": entry.games}
