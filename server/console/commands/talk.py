"""Talking at the board, reading what was said, and what to do about someone who is rude."""

from server.console import views
from server.console.arguments import misuse, read_number, read_page, without_prefix
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import ExpectedStep, Session
from server.console.times import moment
from server.console.topics import TALK
from server.games.interface import Manual
from server.games.views import Text
from server.play.chat import Chat
from server.play.people.accounts import read_user
from server.play.safety import Safety
from server.store.talk import KEPT_DAYS, TalkLine

_SAY = Manual("say TEXT", "talk to your opponent, or as a spectator to the others", TALK.details)
_TALK = Manual(
    "talk [NUMBER]",
    "show what was said in the game in front, or in another",
    f"{TALK.details}\n`talk NUMBER before LINE` goes on with a long list.",
)
_BLOCK = Manual(
    "block [ID]",
    "hear no talk from someone, and get no game with them",
    """\
They cannot challenge you, and your seeks do not meet. An organiser can still
pair the two of you. With no id it lists those whom you have blocked.""",
)
_UNBLOCK = Manual("unblock ID", "undo that")
_REPORT = Manual("report NUMBER [TEXT]", "ask the organisers to look at a game")


class TalkCommands:
    def __init__(self, chat: Chat, safety: Safety) -> None:
        self._chat = chat
        self._safety = safety
        self.table = [
            Command(TALK, _SAY, self._say),
            Command(TALK, _TALK, self._talk),
            Command(TALK, _BLOCK, self._block),
            Command(TALK, _UNBLOCK, self._unblock),
            Command(TALK, _REPORT, self._report),
        ]

    async def _say(self, session: Session, text: str, expected: ExpectedStep | None) -> Reply:
        said, opponent_away = await self._chat.say(session.actor, session.require_front().game.number, text)
        lines = [f"You say to the {'spectators' if said.among_spectators else 'other player'}: {text}"]
        if opponent_away:
            lines.append("warning: your opponent is not at the board, and gets it now or at their next login")
        return Reply([Text(*lines, said={"name": said.name, "text": said.text}, opponent_away=opponent_away)])

    async def _talk(self, session: Session, arguments: str, expected: ExpectedStep | None) -> Reply:
        word, _, rest = arguments.partition(" ")
        game = read_number(word, _TALK.usage) if word else session.require_front().game.number
        said, more = await self._chat.history(session.actor, game, read_page(rest, _TALK.usage))
        where = f"in game {game} in the last {KEPT_DAYS} days"
        lines = [f"Said {where}:" if said else f"Nothing was said {where}."]
        lines += [*map(_line, said), *([f"`talk {game} before {said[0].number}` shows earlier talk."] if more else [])]
        fields = {"talk": [*map(views.talk_fields, said)], "more": more, "kept_days": KEPT_DAYS}
        return Reply([Text(*lines, **fields, talk_on=self._chat.is_on or session.actor.seems_organiser)])

    async def _block(self, session: Session, name: str, expected: ExpectedStep | None) -> Reply:
        if name:
            user = await self._safety.block(session.actor, read_user(without_prefix(name)))
            return Reply([Text(f"You have blocked {user.name}. `unblock {user.name}` undoes that.")])
        names = [user.name for user in await self._safety.blocked(session.actor)]
        return Reply([Text(f"You have blocked {', '.join(names) or 'nobody'}.", blocked=names)])

    async def _unblock(self, session: Session, name: str, expected: ExpectedStep | None) -> Reply:
        if not name:
            raise misuse(_UNBLOCK.usage)
        user = await self._safety.unblock(session.actor, read_user(without_prefix(name)))
        return Reply([Text(f"{user.name} is not blocked.")])

    async def _report(self, session: Session, arguments: str, expected: ExpectedStep | None) -> Reply:
        word, _, text = arguments.partition(" ")
        is_read = await self._safety.report(session.actor, game := read_number(word, _REPORT.usage), text.strip())
        line = (
            "The organisers are asked to look at game {}."
            if is_read
            else "Game {} is reported, but there is no organiser yet."
        )
        return Reply([Text(line.format(game), has_organisers=is_read)])


def _line(said: TalkLine) -> str:
    return f"  {moment(said.at_ms)}  {said.name}{', watching' if said.side is None else ''}: {said.text}"
