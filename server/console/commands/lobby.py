"""The commands for finding a game, and working out which challenge or offer an answer is meant for."""

import contextlib
from collections.abc import Iterator, Sequence

from server.console import lobby_views, views
from server.console.arguments import misuse
from server.console.commands.command import Command
from server.console.messages import Reply
from server.console.session import ExpectedStep, LineSession
from server.console.topics import OPPONENTS
from server.games.actions import Accept, Decline, Offer
from server.games.interface import Manual
from server.games.match.kinds import MatchKinds
from server.games.refusal import Code, Refusal, quoted
from server.games.text import fold
from server.games.views import Text, View
from server.play.app import App
from server.play.computer import Computer
from server.play.events import Challenge, Stepped
from server.play.lobby import Lobby
from server.play.people.accounts import LONGEST_ID, read_user
from server.play.people.presence import Presence
from server.play.reasons import Reason
from server.protocol.caller import Caller, GameBegins

_MOST_CHOICES_NAMED = 10
_OFFERS = {offer.value: offer for offer in Offer}

_CHALLENGE = Manual(
    "challenge ID [MIN+SEC] [white|black] [rated] [capture|960] [fen FEN]",
    "invite someone to a game of chess",
    """\
5+3 is five minutes each, and three seconds more with every move. Without it
there is no clock, and the game may last for weeks. The colour is yours; give
none and it is drawn. Only standard games from the usual position are rated.
A challenge lapses after 30 minutes, or after a week if it has no clock.
A second challenge to the same id replaces the first.""",
)
_SEEK = Manual(
    "seek MIN+SEC [rated]",
    "play the next person who seeks the same",
    "Add `white` or `black` to play only with that colour.",
)
_CHALLENGES = Manual("challenges [after ID]", "list the challenges to you, or go on with a long list")
_SEEKS = Manual("seeks [after ID]", "list the seeks, or go on with a long list")
_WHICH = """\
Give a user's id for their challenge, or `draw`, `takeback` or `adjourn` for
that offer. A program gives # and the challenge's own id, or # and the offer."""


class LobbyCommands:
    def __init__(self, lobby: Lobby, kinds: MatchKinds, presence: Presence, computer: Computer) -> None:
        self._lobby = lobby
        self._kinds = kinds
        self._presence = presence
        self._computer = computer
        self.table = [
            Command(OPPONENTS, _CHALLENGE, self._challenge),
            Command(OPPONENTS, _SEEK, self._seek),
            Command(OPPONENTS, Manual("lobby", "list the open challenges and seeks"), self._list),
            Command(OPPONENTS, _CHALLENGES, self._list_challenges),
            Command(OPPONENTS, _SEEKS, self._list_seeks),
            Command(OPPONENTS, Manual("accept [ID]", "take up a challenge, a seek or an offer", _WHICH), self._accept),
            Command(OPPONENTS, Manual("decline [ID]", "turn down a challenge or an offer", _WHICH), self._decline),
            Command(
                OPPONENTS,
                Manual("cancel [ID]", "withdraw your challenges and your seek, or one challenge"),
                self._cancel,
            ),
            Command(OPPONENTS, Manual("rematch", "play again, with the colours changed"), self._rematch),
        ]

    async def _challenge(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        name, _, words = arguments.partition(" ")
        if not name:
            raise Refusal(Code.BAD_ARGUMENT, "challenge whom? Say `challenge ID`, or `challenge ID 5+3` for a clock")
        opponent, terms = read_user(name), self._kinds.read_terms(words)
        return await self._posted(session, await self._lobby.challenge(session.actor, opponent, terms))

    async def _seek(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        return await self._posted(session, await self._lobby.seek(session.actor, self._kinds.read_terms(arguments)))

    async def _rematch(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        game = session.require_front().game
        if game.between_two:
            return await self._posted(session, await self._lobby.rematch(session.actor, game.number))
        number = await self._computer.rematch(session.actor, game.number)
        shown = await session.bring_to_front(number)
        shown.is_new = True
        return views.brought(shown)

    async def _accept(self, session: LineSession, which: str, expected: ExpectedStep | None) -> Reply | Stepped:
        meant = await self._meant(session, which, "accept")
        if not isinstance(meant, Challenge):
            return await session.act(Accept(meant), expected)
        with _lapsing(which):
            game = await self._lobby.accept(session.actor, meant)
        return await _begun(session, game)

    async def _decline(self, session: LineSession, which: str, expected: ExpectedStep | None) -> Reply | Stepped:
        meant = await self._meant(session, which, "decline")
        if not isinstance(meant, Challenge):
            return await session.act(Decline(meant), expected)
        with _lapsing(which):
            await self._lobby.decline(session.actor, meant)
        return Reply([Text(f"You decline {meant.challenger.name}'s challenge.")])

    async def _cancel(self, session: LineSession, which: str, expected: ExpectedStep | None) -> Reply:
        if which.startswith("#"):
            await self._lobby.cancel(session.actor, mine := await self._lobby.find(which[1:]))
            return Reply([_withdrawn(mine)])
        wanted, withdrawn = which and read_user(which).id, []
        for mine in await self._lobby.sent(session.actor):
            if not wanted or (mine.opponent and mine.opponent.id == wanted):
                with contextlib.suppress(Refusal):  # it has just been answered
                    await self._lobby.cancel(session.actor, mine)
                    withdrawn.append(_withdrawn(mine))
        if not withdrawn:
            raise Refusal(Code.NOT_ALLOWED, "you have no such challenge or seek open")
        return Reply(withdrawn)

    async def _list(self, session: LineSession, _: str, expected: ExpectedStep | None) -> Reply:
        actor, lobby = session.actor, self._lobby
        return Reply(lobby_views.lobby(await lobby.sent(actor), await lobby.received(actor), await lobby.seeks(actor)))

    async def _list_challenges(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        page = await self._lobby.received(session.actor, _read_after(arguments, _CHALLENGES))
        return Reply([lobby_views.challenges(page, "No challenge to you is open.")])

    async def _list_seeks(self, session: LineSession, arguments: str, expected: ExpectedStep | None) -> Reply:
        page = await self._lobby.seeks(session.actor, _read_after(arguments, _SEEKS))
        return Reply([lobby_views.seeks(page, "No seek is open to you.")])

    async def _posted(self, session: LineSession, outcome: Challenge | int) -> Reply:
        """A challenge or a seek, or the game that it has begun at once."""
        if isinstance(outcome, int):
            return await _begun(session, outcome)
        terms = lobby_views.terms_of(outcome)
        if opponent := outcome.opponent:
            name = opponent.name
            line = f"You {f'offer {name} a rematch' if outcome.rematch_of else f'challenge {name}'}: {terms}."
            if not await self._presence.online_among([opponent.id]):
                line += f" {name} is away, and sees it at login."
        else:
            line = f"You seek a game: {terms}. It stands for 30 minutes, or until `cancel`."
        whose = f"your earlier challenge to {opponent.name}" if opponent else "your earlier seek"
        return Reply([Text(line, id=outcome.id), *lobby_views.replaced(outcome, whose)])

    async def _meant(self, session: LineSession, which: str, verb: str) -> Challenge | Offer | None:
        """A challenge or seek, or an offer in the game in front, where None is whatever the opponent has offered."""
        if which.startswith("#"):
            return _OFFERS.get(which[1:].lower()) or await self._lobby.find(which[1:])
        wanted = which and read_user(which).id
        if wanted and (named := await self._lobby.received_from(session.actor, wanted)):
            return named[0]
        opponent, offers = await _open_offers(session)
        if offers and wanted in ("", opponent):
            return None
        if _OFFERS.get(wanted) in offers:
            return _OFFERS[wanted]
        received = await (self._lobby.seek_of(session.actor, wanted) if wanted else self._lobby.received(session.actor))
        if not received:
            raise _lapsed(which)
        # In a running game a bare `accept` may be meant for an offer that has just lapsed.
        if len(received) > 1 or (not wanted and session.is_on_the_clock):
            choices = " or ".join(f"`{verb} {each.challenger.name}`" for each in received[:_MOST_CHOICES_NAMED])
            rest = "; `lobby` lists more" if len(received) > _MOST_CHOICES_NAMED else ""
            raise Refusal(Code.BAD_ARGUMENT, f"{verb} whose challenge? Say {choices}{rest}")
        return received[0]


def _read_after(text: str, manual: Manual) -> str:
    match text.lower().split():
        case []:
            return ""
        case ["after", _]:
            return fold(text.split()[1][: 2 * LONGEST_ID])
    raise misuse(manual.usage)


async def _begun(session: LineSession, game: int) -> Reply:
    shown = await session.bring_to_front(game)
    session.tell(GameBegins(shown.snapshot.game))
    return views.brought(shown, "")


async def _open_offers(session: LineSession) -> tuple[str, list[Offer]]:
    """The opponent's id, and their offers."""
    front = session.front
    if front and front.side is not None and await session.front_is_running() and (match := front.game.match):
        return fold(match.info.players[1 - front.side]), match.offers_to(front.side)
    return "", []


@contextlib.contextmanager
def _lapsing(which: str) -> Iterator[None]:
    """A challenge that has just gone is `stale` only if it was named by `#ID`. Otherwise it is `not-allowed`."""
    try:
        yield
    except Refusal as refusal:
        if Reason.CHALLENGE_GONE.matches(refusal) and not which.startswith("#"):
            raise _lapsed(which) from None
        raise


def _lapsed(which: str) -> Refusal:
    what = "such offer" if which.lower() in _OFFERS else f"challenge from {quoted(which)}"
    return Refusal(
        Code.NOT_ALLOWED,
        f"no {what if which else 'challenge or offer'} is open to you; it may have lapsed or been withdrawn",
    )


def _withdrawn(mine: Challenge) -> Text:
    return Text(f"Your {f'challenge to {mine.opponent.name}' if mine.opponent else 'seek'} is withdrawn.")


def table(app: App) -> Sequence[Command]:
    return LobbyCommands(app.lobby, app.match_kinds, app.presence, app.computer).table


async def at_login(app: App, caller: Caller) -> Sequence[View]:
    return [lobby_views.challenges(await app.lobby.received(caller.actor))]
