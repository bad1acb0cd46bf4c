"""The words for each of the core's denials, and for failures."""

import logging
import time
from string import Formatter
from typing import Any

from infra.sql import Conflict, StorageError
from server.console.times import until
from server.games.refusal import Code, Refusal, quoted
from server.games.text import counted, printable
from server.play.archive import ImportInterrupted
from server.play.denials import Denial, Why

log = logging.getLogger(__name__)

FAILURES = (Refusal, StorageError)  # what a call of the core raises, short of a bug

_BUSY = "the server is busy, as %s; try again in a moment"
_KEPT = "its record is kept, and the server's log says why"

MESSAGES = {
    Why.ID_LENGTH: "an id has 1 to {most} characters",
    Why.ID_CHARACTER: "an id holds only letters, digits, _, - and ., so not {character:quoted}",
    Why.MEMBERS_ONLY: "this server is for members only: ask its operator to add that id",
    Why.NO_NEW_IDS: "that id is not known here; type your id just as it is on your card, or ask your teacher",
    Why.ACCOUNT_CHANGED: "this id has just been given a new password elsewhere, or suspended or removed",
    Why.SUSPENDED: "an organiser has suspended this id{until_ms:until}",
    Why.ID_REMOVED: "this id has just been removed; connect again",
    Why.PASSWORD_MISSING: "this id needs its password",
    Why.PASSWORD_WRONG: "that password is wrong",
    Why.PASSWORD_LENGTH: "a password has 1 to {most} characters",
    Why.GUESS_TOO_SOON: "too many wrong passwords; try again in {seconds:seconds}",
    Why.TOO_MANY_TOKENS: "an id has at most {most} tokens; revoke some first",
    Why.NO_SUCH_TOKEN: "this id has no token {number}",
    Why.COMMAND_RATE: "send at most {most} commands a second",
    Why.NEW_ID_RATE: "too many new ids have come from your address; use one that you have, or wait",
    Why.CLIENTS_BUSY: _BUSY % "it has its {most} connections",
    Why.DATABASE_BUSY: _BUSY % "too many commands are waiting for the database",
    Why.PASSWORDS_BUSY: _BUSY % "too many passwords are being checked",
    Why.TOO_MANY_GAMES: "you have {most} unfinished games; `games` lists them, so end some first",
    Why.STORAGE_FULL: "your games fill the {most} MiB that an id may store; `delete NUMBER` frees room",
    Why.IMPORT_FULL: "an id may store {most} MiB, and game {game} of the file, on line {line}, does not fit. "
    "The import stopped there, and kept {kept} of the games before it; `delete NUMBER` frees room",
    Why.NO_SUCH_GAME: "there is no game {game} of yours, or between two players",
    Why.NO_OWN_GAME: "you have no game {wanted:quoted}; `games all` lists yours",
    Why.NO_PUBLIC_GAME: "there is no game {game} between two players; `watch` alone lists them",
    Why.GAME_DELETED: "game {game} has been deleted",
    Why.SETUP_DAMAGED: "game {game} cannot be replayed from its start; " + _KEPT,
    Why.STEP_DAMAGED: "game {game} cannot be replayed at step {step}; " + _KEPT,
    Why.GAME_OVER: "game {game} is over; `start` begins another",
    Why.MOVED_ON: "things have moved on: game {game} is at step {step}",
    Why.JUST_CHANGED: "an id or a game that this is about has just been removed or changed; look, and try again",
    Why.CONTENDED: "game {game} keeps changing on another server; try again",
    Why.NO_SEAT: "you are only watching game {game}; `unwatch` leaves it",
    Why.SOLO_GAME: "that is for games against someone; `end` ends this one",
    Why.SHARED_RECORD: "game {game} is your opponent's record too, so it stays",
    Why.NAME_LENGTH: "a name has at most {most} characters",
    Why.NAME_IS_NUMBER: "a name cannot be a number, or `load` would take it for one",
    Why.NAME_TAKEN: "your game {game} is already called {name:quoted}",
    Why.NO_PGN: "there is no PGN game in it",
    Why.CLOCK_STOPPED: "a win can be claimed only while a clock runs",
    Why.OPPONENT_PRESENT: "{name} is still here",
    Why.OPPONENT_MAY_RETURN: "{name} has {seconds:seconds} to come back",
    Why.NO_ENGINE: "this server has no chess engine: "
    "install Stockfish (`apt install stockfish`), or start the server with --engine PATH",
    Why.ENGINE_SILENT: "the chess engine is not answering, and the server's log says why",
    Why.SELF_CHALLENGE: "you cannot challenge yourself; `start` lets you move both sides",
    Why.NO_SUCH_ID: "nobody has the id {name:quoted}; `who` lists those who are online",
    Why.SEEK_TERMS: "say `seek MIN+SEC`, as in `seek 5+3`, and add `rated` if you like",
    Why.NO_REMATCH: "a rematch follows a finished game of yours against someone",
    Why.OPPONENT_REMOVED: "{name} has been removed from this server",
    Why.CHALLENGE_GONE: "that challenge or seek has changed, or is no longer open",
    Why.TOO_MANY_CHALLENGES: "you have {most} challenges open; `cancel` withdraws them",
    Why.CHALLENGE_RATE: "you are asking too often; give them time to answer",
    Why.NOBODY_LISTENS: "there is nobody to talk to in a solo game",
    Why.TALK_EMPTY: "say what? Put your words after `say`",
    Why.TALK_LENGTH: "say at most {most} characters at a time",
    Why.TALK_RATE: "you are talking too fast; wait a few seconds",
    Why.TALK_OFF: "talk is switched off on this server",
    Why.MUTED: "an organiser has muted you{until_ms:until}",
    Why.REPORT_RATE: "you have reported many games; try again later",
    Why.TOO_MANY_REPORTS: "{most} of your reports are still open; please tell an organiser yourself",
    Why.REPORT_FULL: "your report of game {game} holds no more words; please tell an organiser yourself",
    Why.SELF_BLOCK: "you cannot block yourself",
    Why.TOO_MANY_BLOCKS: "you have blocked {most} ids, which is the most; `unblock ID` makes room",
    Why.BLOCKED: "{name} takes no challenge from you",
    Why.ORGANISERS_ONLY: "only an organiser may do that",
    Why.IS_ORGANISER: "{name} is an organiser; only the server's operator can change that, with `adjourn user`",
    Why.PEOPLE_CHANGED: "someone has just begun a game, been removed or become an organiser; try again",
    Why.NOBODY_NAMED: "that names no player",
    Why.TOO_MANY_PEOPLE: "name at most {most} people at a time",
    Why.REAL_NAME_LENGTH: "a name has at most {most} characters",
    Why.RATING_RANGE: "a rating is a whole number from {least} to {most}",
    Why.STRAY_ANSWER: "there is an answer for line {line}, which holds nobody",
    Why.ID_JUST_TAKEN: "someone has just taken, changed or given up {ids:listed}; add the list again",
    Why.NO_SUCH_GROUP: "there is no group {name:quoted} of yours; an organiser's `groups` lists them",
    Why.GROUP_NAME_LENGTH: "a group's name has 1 to {most} characters",
    Why.GROUP_FULL: "a group has at most {most} members",
    Why.NOT_IN_GROUP: "{name} is not in the group {group:quoted}",
    Why.PAIRED_COLOUR: "leave out the colour: in `pair WHITE BLACK` the first has White",
    Why.PAIRED_WITH_SELF: "a game takes two different ids",
    Why.NOT_FREE: "{name} is playing game {game}; `pause {game}` or `result {game} void` frees them",
    Why.PLAYER_SUSPENDED: "{name} is suspended",
    Why.NO_REPORT: "game {game} has no open report",
    Why.STILL_REPORTED: "{name} has a part in the open report of game {game}, which would be lost; "
    "read `talk {game}`, and then `reports close {game}`. `suspend {name}` keeps them out meanwhile",
    Why.NO_SUCH_TOURNAMENT: "there is no tournament {tournament}; `tournaments` lists them",
    Why.NO_SUCH_ROUND: "there is no such round: {last} have been paired",
    Why.TOURNAMENT_NAME_LENGTH: "a tournament's name has 1 to {most} characters",
    Why.TOURNAMENT_SETTING: "give {least} to {most} for the {setting}",
    Why.TOURNAMENT_COLOUR: "leave out the colour: the pairings decide it",
    Why.ARENA_HAS_NO_ROUNDS: "an arena has no rounds, so no `manual`, `break` or `next`, and no report file",
    Why.TOO_MANY_TOURNAMENTS: "{most} tournaments are open or running; `tournament stop NUMBER` ends one",
    Why.TOURNAMENT_NOT_STARTED: "it has not begun; `tournament start {tournament}` begins it",
    Why.TOURNAMENT_STARTED: "that tournament has begun already",
    Why.TOURNAMENT_OVER: "tournament {tournament} pairs no more games",
    Why.TOURNAMENT_BUSY: "that tournament is busy pairing a round; try again in a moment",
    Why.TOURNAMENT_REMATCH: "a tournament game has no rematch",
    Why.TOO_FEW_ENTRANTS: "a tournament needs two players",
    Why.FIELD_CLOSED: "nobody can join a round robin once it has begun; an organiser can bring a player back",
    Why.LAST_ROUND: "its last round has been paired, so no game is left for a newcomer",
    Why.WITHDRAWN_BY_STAFF: "an organiser has withdrawn you, so only an organiser can enter you again",
    Why.NO_SUCH_BOARD: "no two players meet on board {board} of round {round}",
    Why.BOARD_CHANGED: "things have moved on: board {board} now has the result {stands}",
    Why.ROUND_PAIRED: "things have moved on: the next round is round {round}",
    Why.FIELD_FULL: "a tournament of this format has at most {most} players",
    Why.NOT_ENTERED: "{name} is not playing in that tournament",
    Why.ENTRY_RATE: "you are joining and withdrawing too often; wait a few seconds",
    Why.NO_ROUND_FOR_A_BYE: "a half-point bye is for a round of a Swiss that is still to come",
    Why.ROUND_RUNNING: "round {round} is not over; `result` ends a game",
    Why.NO_SUCH_PACK: "there is no pack {name:quoted}; `puzzles` and `packs` list them",
    Why.PACK_NAME_LENGTH: "a pack's name has 1 to {most} characters",
    Why.TOO_MANY_PACKS: "a server keeps at most {most} packs; remove some first",
    Why.PACK_FULL: "positions can be added only to a pack of fewer than {most}",
    Why.PACK_BUSY: "others keep changing {name:quoted}, so nothing was done; try again",
    Why.PACK_NOT_STORED: "{name:quoted} comes with the server or its --levels, so it cannot be removed",
    Why.OTHER_KIND_OF_PACK: "{name:quoted} is a pack of another game; choose another name",
    Why.NO_SUCH_EXERCISE: "{pack:quoted} has no exercise {number} that can be played",
    Why.NOT_ASSIGNED: "{pack:quoted} is not {name}'s homework, so their work on it is private",
    Why.NOT_FOR_AN_ENGINE: "only standard chess and 960 can be analysed",
    Why.STILL_BEING_PLAYED: "a game against someone can be analysed once it is over",
    Why.ON_THE_CLOCK: "you are on the clock in game {game}, so no engine may help you now",
    Why.POSITION_IN_PLAY: "this reaches the position of your game {game}, so no engine may help you with it now",
    Why.TOO_LONG_TO_ANALYSE: "a game of more than {most} half-moves cannot be analysed",
    Why.TOO_MANY_ANALYSES: "{most} of your games are being analysed; wait for one to be done",
    Why.NOT_ANALYSED: "game {game} has no analysis yet; `analyse {game}` makes it",
    Why.TIE_BREAKS_FAILED: "the program for tie-breaks failed, as {cause}; try again",
}

_UNCONFIRMED = "the database did not confirm this. Try again, and see from `board` or `games` whether it was stored"


class _Facts(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "quoted":
            return quoted(printable(value))
        if format_spec == "listed":
            return ", ".join(value)
        if format_spec == "until":
            return until(value)
        return counted(value, "second") if format_spec == "seconds" else str(value)


def message_of(refusal: Refusal) -> str:
    """A game words its own refusals."""
    return _Facts().format(MESSAGES[refusal.why], **refusal.facts) if isinstance(refusal, Denial) else refusal.message


def error_fields(refusal: Refusal) -> dict[str, object]:
    reason = {"reason": refusal.reason, **refusal.facts} if refusal.reason else {}
    return {"code": refusal.code.value, "message": message_of(refusal), **reason}


def how_far(games: int) -> str:
    return f"the import stopped after {counted(games, 'game')} of the file, and the next few may be stored too"


def no_game_in_front() -> Refusal:
    return Refusal(Code.NO_GAME, "no game is in front: `start` begins one, and `games` lists yours", "no-front")


def game_running(game: int, between_two: bool) -> Refusal:
    how = "`adjourn alone` sets it aside" if between_two else "`end` ends it, and `adjourn` keeps it for later"
    return Refusal(Code.GAME_RUNNING, f"game {game} is running: {how}", "game-running", game=game)


class Failures:
    """Turns whatever a command raised into its refusal, and logs what the operator should know."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def refusal_for(self, error: Exception) -> Refusal:
        if isinstance(error, Refusal):
            return error.with_traceback(None)
        if isinstance(error, Conflict):  # the database works, and has stored nothing
            return Denial(Why.JUST_CHANGED)
        if not isinstance(error, StorageError):
            log.error("a command failed", exc_info=error)
            # `storage`, since that is the one code that leaves the outcome open.
            return Refusal(Code.STORAGE, "the server failed on this command; `board` shows what is stored")
        if time.monotonic() >= self._quiet_until:  # an outage fails every player's command alike
            self._quiet_until = time.monotonic() + 1
            log.error("the database failed: %s", printable(str(error)))
        if isinstance(error, ImportInterrupted):
            return Refusal(Code.STORAGE, f"the database failed, and {how_far(error.games)}")
        return Refusal(Code.STORAGE, _UNCONFIRMED)
