"""Bringing a new connection to where a lost one was: logged in, the same game in front, the same question open."""

from dataclasses import dataclass, field

from client.front import Front
from client.link import ClientError, Dropped, Link, Message, error_code
from client.words import tr

_CHANGES_THE_FRONT = ("start", "load", "adjourn", "delete", "accept", "seek", "rematch")
_WORTH_ANOTHER_TRY = ("storage", "busy", "too-fast")


@dataclass
class Trail:
    """The lines that made a connection what it is. They are kept only in memory."""

    language: str | None = None  # chosen before a login that is still to come
    user_id: str | None = None
    password: str | None = field(default=None, repr=False)
    new_password: str | None = field(default=None, repr=False)  # sent, and not yet confirmed
    style: str | None = None
    dialogue: list[str] = field(default_factory=list, repr=False)  # what led to the open question


@dataclass
class Rejoined:
    news: list[Message]  # the replies that show where things stand
    same_place: bool  # so the line whose reply was lost may be sent again


async def rejoin(link: Link, trail: Trail, was: Front, unanswered: str | None) -> Rejoined:
    if trail.language:
        await _ask(link, trail.language)
    if trail.user_id is None:
        return Rejoined([], same_place=True)
    password = trail.password
    welcome = await _log_in(link, trail.user_id, trail)
    if welcome["type"] == "question":  # as it was before the line dropped
        return Rejoined([], same_place=True)
    shown = welcome
    began_with = trail.dialogue[0] if trail.dialogue else unanswered or ""
    if was.game and welcome.get("game") != was.game and not _belongs_in_front(welcome, was, began_with):
        shown = await _ask(link, f"{'watch' if was.watching else 'load'} {was.game}")
    same_place = shown.get("game") == was.game and trail.password == password
    if trail.style:
        await _ask(link, trail.style)
    if same_place:
        for line in trail.dialogue:
            if (await _ask(link, line))["type"] != "question":
                same_place = False
                break
    also_welcome = shown is not welcome and (welcome.get("challenges") or shown["type"] == "error")
    return Rejoined([welcome, shown] if also_welcome else [shown], same_place)


async def _log_in(link: Link, user_id: str, trail: Trail) -> Message:
    reply = await _ask(link, user_id)
    if reply["type"] == "question":
        for password in dict.fromkeys(filter(None, (trail.password, trail.new_password))):
            if (reply := await _ask(link, password))["type"] == "ok":
                trail.password = password
                break
    if reply["type"] == "error":
        why = tr("the password has changed") if error_code(reply) == "bad-password" else reply["error"]["message"]
        raise ClientError(tr("cannot log in again: {why}", why=why))
    return reply


def _belongs_in_front(welcome: Message, was: Front, unanswered: str) -> bool:
    """A login brings the id's last game. If another of its connections chose that one, ours is to come back."""
    if "in_audience" in welcome or was.in_audience:  # the server knows whether a teacher's board is on show
        return True
    if welcome.get("game") == was.own:
        return False
    challenge_accepted = welcome.get("side") and welcome["game"] > was.newest and not (was.side and was.running)
    return bool(challenge_accepted) or unanswered.lower().lstrip().startswith(_CHANGES_THE_FRONT)


async def _ask(link: Link, line: str) -> Message:
    reply = await link.ask(line)
    if error_code(reply) in _WORTH_ANOTHER_TRY:
        raise Dropped(reply["error"]["message"])
    return reply
