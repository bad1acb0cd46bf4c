"""The table of commands for playing against others."""

from server.games.chess.match import ChessMatch
from server.games.interface import GameCommand, Manual
from server.games.refusal import Code, Refusal
from server.play.commands import club, lobby, login
from server.play.live import Guard
from server.play.refereeing.referee import FORFEIT, step_command
from server.play.refereeing.timekeeping import CLAIM_AFTER_MS
from server.play.replies import Reply
from server.play.session import Command, Session


def _at_the_board(manual: Manual, step: GameCommand) -> Command:
    async def run(session: Session, _: str, guard: Guard | None) -> Reply:
        live = session.require_front()
        if live.referee is None:
            raise Refusal(Code.NOT_ALLOWED, f"`{manual.name}` is for games against someone; `end` ends this one")
        return await live.run(session, step, "", guard)

    return Command(manual, run)


_CHALLENGE = Manual(
    "challenge ID [MIN+SEC] [white|black] [rated] [capture|960] [fen FEN]",
    "invite someone to a game of chess",
    """\
5+3 is five minutes each, and three seconds more with every move. Without it
there is no clock, and the game may last for weeks. The colour is yours; give
none and it is drawn. Only standard games from the usual position are rated.
A challenge lapses after 30 minutes, or after a week if it has no clock.""",
)
_CLAIM = Manual("claim", f"win if your opponent has left a clocked game for {CLAIM_AFTER_MS // 1000} s")
_TAKEBACK = Manual(
    "takeback",
    "ask to take your last move back, or agree to it",
    "The offer lapses with the next move. Offers of `draw` and `adjourn` lapse\nwhen the opponent moves instead.",
)

CLUB_COMMANDS = (
    Command(Manual("who", "list who is online"), club.who),
    Command(_CHALLENGE, lobby.challenge),
    Command(Manual("seek MIN+SEC [rated]", "play the next person who seeks the same"), lobby.seek),
    Command(Manual("lobby", "list the open challenges and seeks"), lobby.lobby),
    Command(Manual("accept [ID]", "take up a challenge, a seek or an offer"), lobby.accept),
    Command(Manual("decline [ID]", "turn down a challenge or an offer"), lobby.decline),
    Command(Manual("cancel [ID]", "withdraw your challenges and your seek, or one challenge"), lobby.cancel),
    _at_the_board(Manual("resign", "give up the game"), step_command(ChessMatch.resign)),
    _at_the_board(Manual("abort", "call the game off, before both sides have moved"), step_command(ChessMatch.abort)),
    _at_the_board(_TAKEBACK, step_command(ChessMatch.takeback)),
    _at_the_board(_CLAIM, FORFEIT),
    Command(Manual("rematch", "play again, with the colours changed"), lobby.rematch),
    Command(Manual("watch [NUMBER]", "list the running games, or follow one"), club.watch),
    Command(Manual("unwatch", "stop following it"), club.unwatch),
    Command(Manual("say TEXT", "talk to your opponent, or as a spectator to the others"), club.say),
    Command(Manual("top", "show the ladder"), club.top),
    Command(Manual("password", "guard your id with a password, or change it"), login.password),
)
