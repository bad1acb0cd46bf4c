"""Why the core turns something down, as a value. Whoever shows it to a user chooses the words."""

# ruff: noqa: PIE796 (`Why.__new__` tells apart the members that share a code)

from enum import Enum
from typing import Self

from server.games.refusal import Code, Refusal


class Why(Enum):
    """Each has its code, and in a comment the facts that come with it."""

    code: Code

    def __new__(cls, code: Code) -> Self:
        member = object.__new__(cls)
        member._value_, member.code = len(cls.__members__), code  # or those that share a code would be one member
        return member

    ID_LENGTH = Code.BAD_ID  # most
    ID_CHARACTER = Code.BAD_ID  # character
    MEMBERS_ONLY = Code.NOT_ALLOWED
    NO_NEW_IDS = Code.NOT_ALLOWED
    ACCOUNT_CHANGED = Code.NOT_ALLOWED
    SUSPENDED = Code.NOT_ALLOWED  # until_ms
    ID_REMOVED = Code.BAD_PASSWORD
    PASSWORD_MISSING = Code.BAD_PASSWORD
    PASSWORD_WRONG = Code.BAD_PASSWORD
    PASSWORD_LENGTH = Code.BAD_ARGUMENT  # most
    GUESS_TOO_SOON = Code.TOO_FAST  # seconds

    TOO_MANY_TOKENS = Code.NOT_ALLOWED  # most
    NO_SUCH_TOKEN = Code.BAD_ARGUMENT  # number

    COMMAND_RATE = Code.TOO_FAST  # most
    NEW_ID_RATE = Code.TOO_FAST
    CLIENTS_BUSY = Code.BUSY  # most
    DATABASE_BUSY = Code.BUSY
    PASSWORDS_BUSY = Code.BUSY
    TOO_MANY_GAMES = Code.NOT_ALLOWED  # most
    STORAGE_FULL = Code.NOT_ALLOWED  # most
    IMPORT_FULL = Code.NOT_ALLOWED  # most, game, line, kept

    NO_SUCH_GAME = Code.NO_GAME  # game
    NO_OWN_GAME = Code.NO_GAME  # wanted
    NO_PUBLIC_GAME = Code.NO_GAME  # game
    GAME_DELETED = Code.NO_GAME  # game
    SETUP_DAMAGED = Code.NO_GAME  # game
    STEP_DAMAGED = Code.NO_GAME  # game, step
    GAME_OVER = Code.NO_GAME  # game
    MOVED_ON = Code.STALE  # game, step
    JUST_CHANGED = Code.STALE
    CONTENDED = Code.BUSY  # game
    NO_SEAT = Code.NOT_ALLOWED  # game
    SOLO_GAME = Code.NOT_ALLOWED
    SHARED_RECORD = Code.NOT_ALLOWED  # game
    NAME_LENGTH = Code.BAD_ARGUMENT  # most
    NAME_IS_NUMBER = Code.BAD_ARGUMENT
    NAME_TAKEN = Code.BAD_ARGUMENT  # game, name
    NO_PGN = Code.BAD_ARGUMENT

    CLOCK_STOPPED = Code.NOT_ALLOWED
    OPPONENT_PRESENT = Code.NOT_ALLOWED  # name
    OPPONENT_MAY_RETURN = Code.NOT_ALLOWED  # name, seconds
    NO_ENGINE = Code.NOT_ALLOWED
    ENGINE_SILENT = Code.NOT_ALLOWED

    SELF_CHALLENGE = Code.BAD_ARGUMENT
    NO_SUCH_ID = Code.BAD_ARGUMENT  # name
    SEEK_TERMS = Code.BAD_ARGUMENT
    NO_REMATCH = Code.NOT_ALLOWED
    OPPONENT_REMOVED = Code.NOT_ALLOWED  # name
    CHALLENGE_GONE = Code.STALE
    TOO_MANY_CHALLENGES = Code.NOT_ALLOWED  # most
    CHALLENGE_RATE = Code.TOO_FAST

    NOBODY_LISTENS = Code.NOT_ALLOWED
    TALK_EMPTY = Code.BAD_ARGUMENT
    TALK_LENGTH = Code.TOO_LONG  # most
    TALK_RATE = Code.TOO_FAST
    TALK_OFF = Code.NOT_ALLOWED
    MUTED = Code.NOT_ALLOWED  # until_ms
    REPORT_RATE = Code.TOO_FAST
    TOO_MANY_REPORTS = Code.NOT_ALLOWED  # most
    REPORT_FULL = Code.TOO_LONG  # game
    SELF_BLOCK = Code.BAD_ARGUMENT
    TOO_MANY_BLOCKS = Code.NOT_ALLOWED  # most
    BLOCKED = Code.NOT_ALLOWED  # name

    ORGANISERS_ONLY = Code.NOT_ALLOWED
    IS_ORGANISER = Code.NOT_ALLOWED  # name
    PEOPLE_CHANGED = Code.BUSY
    NOBODY_NAMED = Code.BAD_ARGUMENT
    TOO_MANY_PEOPLE = Code.TOO_LONG  # most
    REAL_NAME_LENGTH = Code.BAD_ARGUMENT  # most
    RATING_RANGE = Code.BAD_ARGUMENT  # least, most
    STRAY_ANSWER = Code.BAD_ARGUMENT  # line
    ID_JUST_TAKEN = Code.STALE
    NO_SUCH_GROUP = Code.BAD_ARGUMENT  # name
    GROUP_NAME_LENGTH = Code.BAD_ARGUMENT  # most
    GROUP_FULL = Code.NOT_ALLOWED  # most
    NOT_IN_GROUP = Code.BAD_ARGUMENT  # name, group
    PAIRED_COLOUR = Code.BAD_ARGUMENT
    PAIRED_WITH_SELF = Code.BAD_ARGUMENT
    NOT_FREE = Code.GAME_RUNNING  # name, game
    PLAYER_SUSPENDED = Code.NOT_ALLOWED  # name
    NO_REPORT = Code.BAD_ARGUMENT  # game
    STILL_REPORTED = Code.NOT_ALLOWED  # name, game

    NO_SUCH_TOURNAMENT = Code.BAD_ARGUMENT  # tournament
    NO_SUCH_ROUND = Code.BAD_ARGUMENT  # last
    TOURNAMENT_NAME_LENGTH = Code.BAD_ARGUMENT  # most
    TOURNAMENT_SETTING = Code.BAD_ARGUMENT  # setting, least, most
    TOURNAMENT_COLOUR = Code.BAD_ARGUMENT
    ARENA_HAS_NO_ROUNDS = Code.BAD_ARGUMENT
    TOO_MANY_TOURNAMENTS = Code.NOT_ALLOWED  # most
    TOURNAMENT_NOT_STARTED = Code.NOT_ALLOWED  # tournament
    TOURNAMENT_STARTED = Code.NOT_ALLOWED
    TOURNAMENT_OVER = Code.NOT_ALLOWED  # tournament
    TOURNAMENT_BUSY = Code.BUSY
    TOURNAMENT_REMATCH = Code.NOT_ALLOWED
    TOO_FEW_ENTRANTS = Code.NOT_ALLOWED
    FIELD_CLOSED = Code.NOT_ALLOWED
    FIELD_FULL = Code.NOT_ALLOWED  # most
    LAST_ROUND = Code.NOT_ALLOWED
    WITHDRAWN_BY_STAFF = Code.NOT_ALLOWED
    NO_SUCH_BOARD = Code.BAD_ARGUMENT  # round, board
    BOARD_CHANGED = Code.STALE  # board, stands
    ROUND_PAIRED = Code.STALE  # round
    NOT_ENTERED = Code.BAD_ARGUMENT  # name
    ENTRY_RATE = Code.TOO_FAST
    NO_ROUND_FOR_A_BYE = Code.NOT_ALLOWED
    ROUND_RUNNING = Code.GAME_RUNNING  # round
    TIE_BREAKS_FAILED = Code.BUSY  # cause

    NO_SUCH_PACK = Code.BAD_ARGUMENT  # name
    PACK_NAME_LENGTH = Code.BAD_ARGUMENT  # most
    TOO_MANY_PACKS = Code.NOT_ALLOWED  # most
    PACK_FULL = Code.NOT_ALLOWED  # most
    PACK_BUSY = Code.BUSY  # name
    PACK_NOT_STORED = Code.NOT_ALLOWED  # name
    OTHER_KIND_OF_PACK = Code.BAD_ARGUMENT  # name
    NO_SUCH_EXERCISE = Code.BAD_ARGUMENT  # pack, number
    NOT_ASSIGNED = Code.NOT_ALLOWED  # name, pack
    NOT_FOR_AN_ENGINE = Code.NOT_ALLOWED
    STILL_BEING_PLAYED = Code.NOT_ALLOWED
    ON_THE_CLOCK = Code.NOT_ALLOWED  # game
    POSITION_IN_PLAY = Code.NOT_ALLOWED  # game
    TOO_LONG_TO_ANALYSE = Code.TOO_LONG  # most
    TOO_MANY_ANALYSES = Code.TOO_FAST  # most
    NOT_ANALYSED = Code.NOT_ALLOWED  # game


class Denial(Refusal):
    """A refusal of the core's. Its `message` is only the name of its reason."""

    def __init__(self, why: Why, **facts: object) -> None:
        super().__init__(why.code, why.name, why.name.lower().replace("_", "-"), **facts)
        self.why = why
