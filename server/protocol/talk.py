"""Talking at the board, reading what was said, and what to do about someone who is rude."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from server.games.match.results import NAME_OF_SIDE
from server.play import events, topics
from server.play.chat import Chat
from server.play.people.accounts import read_user
from server.play.people.actor import Actor
from server.play.safety import Safety
from server.protocol.caller import Caller
from server.protocol.messages import Feed, News, Number, Request, news_of
from server.store.talk import KEPT_DAYS, TalkLine


class Spoken(Struct):
    name: str
    text: str


class Line(Struct):
    number: int
    game: int
    name: str
    side: str | None  # None for a spectator
    text: str
    at_ms: int

    @classmethod
    def of(cls, said: TalkLine) -> "Line":
        side = None if said.side is None else NAME_OF_SIDE[said.side]
        return cls(said.number, said.game, said.name, side, said.text, said.at_ms)


class Said(Struct):
    said: Spoken
    among_spectators: bool
    opponent_away: bool


class Say(Request[Said], frozen=True):
    game: Number
    text: str


class Talk(Struct):
    talk: Sequence[Line]
    more: bool
    kept_days: int
    talk_on: bool


class ReadTalk(Feed[Talk], frozen=True):
    game: Number
    before: Number | None = None

    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.talk(self.game)]


class TalkSetting(Struct):
    talk_on: bool
    kept_days: int


class ShowTalkSetting(Feed[TalkSetting], frozen=True):
    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.SETTINGS]

    def is_public(self) -> bool:
        return True


class Blocked(Struct):
    blocked: Sequence[str]


class ListBlocked(Feed[Blocked], frozen=True):
    def topics(self, actor: Actor) -> Iterable[events.Topic]:
        return [topics.user(actor.user.id)]


class BlockChanged(Struct):
    id: str  # as its owner spells it


class Block(Request[BlockChanged], frozen=True):
    id: str
    blocked: bool = True


class ReportMade(Struct):
    has_organisers: bool


class Report(Request[ReportMade], frozen=True):
    game: Number
    text: str = ""


class TalkHandlers:
    def __init__(self, chat: Chat, safety: Safety) -> None:
        self._chat = chat
        self._safety = safety

    async def say(self, caller: Caller, request: Say) -> Said:
        said, opponent_away = await self._chat.say(caller.actor, request.game, request.text)
        return Said(Spoken(said.name, said.text), said.among_spectators, opponent_away)

    async def read_talk(self, caller: Caller, request: ReadTalk) -> Talk:
        said, more = await self._chat.history(caller.actor, request.game, request.before)
        return Talk([*map(Line.of, said)], more, KEPT_DAYS, self._chat.is_on or caller.actor.seems_staff)

    async def show_talk_setting(self, caller: Caller, request: ShowTalkSetting) -> TalkSetting:
        return TalkSetting(self._chat.is_on or caller.actor.seems_staff, KEPT_DAYS)

    async def list_blocked(self, caller: Caller, request: ListBlocked) -> Blocked:
        return Blocked([user.name for user in await self._safety.blocked(caller.actor)])

    async def block(self, caller: Caller, request: Block) -> BlockChanged:
        change = self._safety.block if request.blocked else self._safety.unblock
        return BlockChanged((await change(caller.actor, read_user(request.id))).name)

    async def report(self, caller: Caller, request: Report) -> ReportMade:
        return ReportMade(await self._safety.report(caller.actor, request.game, request.text))


class Talked(News, tag="talk"):
    said: Spoken


class TalkMissed(News, tag="missed-talk"):
    talk: Sequence[Line]
    more: bool


@news_of.register
def _talked(event: events.Said) -> Talked:
    return Talked(Spoken(event.name, event.text))


@news_of.register
def _talk_missed(event: events.TalkMissed) -> TalkMissed:
    return TalkMissed([*map(Line.of, event.lines)], event.more)
