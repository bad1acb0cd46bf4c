"""Why the core refuses something. Each reason has its code, its sentence, and any advice for those who type."""

from enum import Enum

from server.games.customs import all_of, moment
from server.games.refusal import Code, Refusal, shortened
from server.games.text import printable
from server.words import Sentence, tr, trn

_LONGEST_FACT = 100


class Reason(Enum):
    ID_LENGTH = Code.BAD_ID, trn("An id has 1 to {most} character.", "An id has 1 to {most} characters.")
    ID_CHARACTER = Code.BAD_ID, tr('An id holds only letters, digits, _, - and full stops, so not "{character}".')
    MEMBERS_ONLY = (
        Code.NOT_ALLOWED,
        tr("This server is for members only. Check the id, or ask whoever runs the server to add it."),
    )
    NO_NEW_IDS = (
        Code.NOT_ALLOWED,
        tr("That id is not known here. Type your id just as it is on your card, or ask your teacher."),
    )
    ACCOUNT_CHANGED = (
        Code.NOT_ALLOWED,
        tr("This id has just been given a new password elsewhere, or suspended or removed."),
    )
    SUSPENDED = Code.NOT_ALLOWED, tr("A teacher or organiser has suspended this id.")
    ID_REMOVED = Code.BAD_PASSWORD, tr("This id has just been removed."), tr("Connect again.")
    PASSWORD_MISSING = (
        Code.BAD_PASSWORD,
        tr("This id has a password. Type it, or use another id if this one is not yours."),
    )
    PASSWORD_WRONG = (
        Code.BAD_PASSWORD,
        tr("That password is wrong. If you have forgotten it, ask your teacher, or whoever runs this server."),
    )
    PASSWORD_LENGTH = (
        Code.BAD_ARGUMENT,
        trn("A password has 1 to {most} character.", "A password has 1 to {most} characters."),
    )
    GUESS_TOO_SOON = (
        Code.TOO_FAST,
        trn(
            "Too many wrong passwords. Try again in {seconds} second.",
            "Too many wrong passwords. Try again in {seconds} seconds.",
        ),
    )

    BOARD_ON_SHOW = (
        Code.NOT_ALLOWED,
        tr("{name} is showing you a board, so no game can begin until that is over."),
        tr("`watch {game}` opens it."),
    )
    SHOW_OVER = Code.NO_GAME, tr("That board is no longer on show.")
    TEACHER_STEERS = Code.NOT_ALLOWED, tr("Only the teacher changes this board.")
    NOT_REVEALED = Code.NOT_ALLOWED, tr("The answers are shown once the teacher reveals them.")
    NO_TEACHERS_BOARD = Code.NO_GAME, tr("Game {game} is no teacher's board."), tr("`start demo` begins one.")

    CODE_WRONG = Code.NOT_ALLOWED, tr("That code is wrong, or too old. Look at it again, or ask your teacher.")
    TOO_MANY_WRONG_CODES = (
        Code.TOO_FAST,
        tr("Too many wrong codes have been tried. Scan the QR code, or try again in a minute."),
    )
    NAME_NOT_OFFERED = Code.NOT_ALLOWED, tr("That name is taken, or is not in this class. Tell your teacher.")
    IN_BY_CODE = (
        Code.NOT_ALLOWED,
        tr("You came in by a class code, so you can set no password and make no token. Log in with your id for that."),
    )

    TOO_MANY_TOKENS = (
        Code.NOT_ALLOWED,
        trn(
            "An id has at most {most} token. Revoke some first.", "An id has at most {most} tokens. Revoke some first."
        ),
    )
    NO_SUCH_TOKEN = Code.BAD_ARGUMENT, tr("This id has no token {number}.")

    COMMAND_RATE = (
        Code.TOO_FAST,
        trn(
            "That was too fast. Send at most {most} command a second.",
            "That was too fast. Send at most {most} commands a second.",
        ),
    )
    NEW_ID_RATE = Code.TOO_FAST, tr("Too many new ids have come from your address. Use one that you have, or wait.")
    CLIENTS_BUSY = (
        Code.BUSY,
        trn(
            "The server is busy, as it has its {most} connection. Try again in a moment.",
            "The server is busy, as it has its {most} connections. Try again in a moment.",
        ),
    )
    DATABASE_BUSY = (
        Code.BUSY,
        tr("The server is busy, as too many commands are waiting for the database. Try again in a moment."),
    )
    PASSWORDS_BUSY = (
        Code.BUSY,
        tr("The server is busy, as too many passwords are being checked. Try again in a moment."),
    )
    TOO_MANY_GAMES = (
        Code.NOT_ALLOWED,
        trn(
            "You have {most} unfinished game. End or delete some first.",
            "You have {most} unfinished games. End or delete some first.",
        ),
        tr("`games` lists them."),
    )
    STORAGE_FULL = (
        Code.NOT_ALLOWED,
        tr("Your games fill the {most} MiB that an id may store. Delete some to make room."),
        tr("`delete NUMBER` does that."),
    )
    IMPORT_FULL = (
        Code.NOT_ALLOWED,
        tr(
            "An id may store {most} MiB, and game {game} of the file, on line {line}, does not fit. The import "
            "stopped there, and kept {kept} of the games before it. Delete some games to make room."
        ),
        tr("`delete NUMBER` does that."),
    )

    LINK_VOID = (
        Code.NOT_ALLOWED,
        tr("This link is used up or too old. For a new one, open Adjourn again on the computer that it runs on."),
    )
    SET_UP_ALREADY = Code.NOT_ALLOWED, tr("This server has been set up already. Log in as its organiser.")
    OWN_MACHINE_ONLY = (
        Code.NOT_ALLOWED,
        tr("Do this on the computer that Adjourn runs on: open Adjourn there again, and use the page that opens."),
    )
    NO_SUCH_ORGANISER = Code.BAD_ARGUMENT, tr("{name} is not an organiser.")
    SET_BY_FLAG = Code.NOT_ALLOWED, tr("Whoever started the server has fixed that with {flag}.")
    SCHOOL_LENGTH = (
        Code.TOO_LONG,
        trn("The name has at most {most} character.", "The name has at most {most} characters."),
    )
    BAD_ADDRESS = Code.BAD_ARGUMENT, tr("Give an address such as http://192.168.1.20:8064, with nothing after it.")
    OWN_ADDRESS = Code.BAD_ARGUMENT, tr("On a pupil's device that address means the device itself. Choose another.")

    BACKUPS_OFF = (
        Code.NOT_ALLOWED,
        tr("This server makes no backups. Whoever runs it can give it a folder with --backups."),
    )
    NO_BACKUP_YET = Code.NOT_ALLOWED, tr("There is no backup yet.")
    DISK_FULL = Code.STORAGE, tr("There is not enough room in {folder}. Delete something on that disk or stick.")
    FOLDER_READ_ONLY = (
        Code.STORAGE,
        tr("Adjourn may not write in {folder}. The folder is read-only, or the stick is locked."),
    )
    FOLDER_MISSING = Code.STORAGE, tr("The folder {folder} is not there. If it is on a stick, plug that in.")
    WRITING_FAILED = Code.STORAGE, tr("Writing in {folder} failed: {cause}.")
    NO_FULL_PATH = Code.BAD_ARGUMENT, tr("Give the folder's whole path, such as E:\\ or /Volumes/STICK.")
    SAME_FOLDER = (
        Code.BAD_ARGUMENT,
        tr("That is Adjourn's own folder. Choose a stick, or a folder that is synced."),
    )
    NO_BACKUP_FILE = (
        Code.BAD_ARGUMENT,
        tr("That file is not a backup of Adjourn. A backup's name has a date, and ends in .db."),
    )
    DATABASE_AS_BACKUP = (
        Code.BAD_ARGUMENT,
        tr("That is the database itself, and may lack its last moves. Choose a backup, which has a date in its name."),
    )
    DATABASE_DAMAGED = (
        Code.STORAGE,
        tr("The database is damaged. The earlier backups are kept: restore the last one soon, as the manual shows."),
    )
    BACKUP_DAMAGED = (
        Code.BAD_ARGUMENT,
        tr("That backup is damaged or incomplete. Try another copy of it, or an earlier one."),
    )
    BACKUP_NEWER = (
        Code.BAD_ARGUMENT,
        tr("That backup is from a newer Adjourn. Install the newer one, and restore it there."),
    )
    BACKUP_EMPTY = Code.BAD_ARGUMENT, tr("That backup has no id and no game. Choose another.")
    RESTORE_FAILED = Code.STORAGE, tr("The database did not take the backup: {cause}.")
    DATABASE_IN_USE = Code.NOT_ALLOWED, tr("This server already has an id or a game, which a backup would overwrite.")
    RESTORE_UNDER_WAY = Code.BUSY, tr("This server is being set up or restored already. Wait for that to finish.")
    RESTORE_IN_CLUSTER = (
        Code.NOT_ALLOWED,
        tr("Several servers share this database, so it cannot be restored while they run."),
        tr("Stop them, and use `adjourn copy`."),
    )

    SERVER_FAILED = (  # `storage` is the one code that leaves the outcome open
        Code.STORAGE,
        tr("The server failed on that. Check whether it was stored."),
        tr("`board` shows what is stored."),
    )
    UNCONFIRMED = (
        Code.STORAGE,
        tr("The database did not confirm that. Check whether it was stored, and try again."),
        tr("`board` or `games` shows that."),
    )

    NO_FRONT = Code.NO_GAME, tr("No game is in front."), tr("`start` begins one, and `games` lists yours.")
    GAME_RUNNING = (
        Code.GAME_RUNNING,
        tr("Game {game} is running."),
        tr("`end` ends it, and `adjourn` keeps it for later."),
    )
    NO_SUCH_KIND = Code.BAD_ARGUMENT, tr('This server has no game called "{kind}".')
    OWN_PIECE_LETTER = (
        Code.BAD_ARGUMENT,
        tr(
            "{move} was not played, as pieces have their English letters: K king, Q queen, R rook, B bishop, N knight. "
            "You can also give two squares, as in g1f3. A pawn's move is in lower case."
        ),
    )
    NOT_OF_THIS_GAME = Code.NO_GAME, tr('"{command}" does not work in this game.'), tr("`rules` says what does.")
    NO_SUCH_GAME = Code.NO_GAME, tr("There is no game {game} that you can open.")
    NO_OWN_GAME = Code.NO_GAME, tr('You have no game "{wanted}".'), tr("`games all` lists yours.")
    NO_PUBLIC_GAME = Code.NO_GAME, tr("There is no game {game} between two players."), tr("`watch` alone lists them.")
    GAME_DELETED = Code.NO_GAME, tr("Game {game} has been deleted.")
    SETUP_DAMAGED = (
        Code.NO_GAME,
        tr("Game {game} cannot be replayed from its start. Its record is kept, and the server's log says why."),
    )
    STEP_DAMAGED = (
        Code.NO_GAME,
        tr("Game {game} cannot be replayed at step {step}. Its record is kept, and the server's log says why."),
    )
    GAME_OVER = Code.NO_GAME, tr("Game {game} is over."), tr("`start` begins another.")
    MOVED_ON = Code.STALE, tr("The game has moved on, so nothing was done."), tr("Game {game} is at step {step}.")
    JUST_CHANGED = (
        Code.STALE,
        tr("An id or a game that this is about has just been removed or changed. Look, and try again."),
    )
    CONTENDED = Code.BUSY, tr("Game {game} keeps changing on another server. Try again.")
    NO_SEAT = Code.NOT_ALLOWED, tr("You are only watching game {game}."), tr("`unwatch` leaves it.")
    SOLO_GAME = Code.NOT_ALLOWED, tr("That is only for a game against someone."), tr("`end` ends this one.")
    SHARED_RECORD = Code.NOT_ALLOWED, tr("Game {game} is your opponent's record too, so it stays.")
    NAME_LENGTH = (
        Code.BAD_ARGUMENT,
        trn("A name has at most {most} character.", "A name has at most {most} characters."),
    )
    NAME_IS_NUMBER = Code.BAD_ARGUMENT, tr("A name cannot be just a number."), tr("`load` would take it for one.")
    NAME_TAKEN = Code.BAD_ARGUMENT, tr('Your game {game} is already called "{name}".')
    NO_PGN = Code.BAD_ARGUMENT, tr("There is no PGN game in that file.")

    CLOCK_STOPPED = Code.NOT_ALLOWED, tr("A win can be claimed only while a clock runs.")
    OPPONENT_PRESENT = Code.NOT_ALLOWED, tr("{name} is still here.")
    OPPONENT_MAY_RETURN = (
        Code.NOT_ALLOWED,
        trn("{name} has {seconds} second to come back.", "{name} has {seconds} seconds to come back."),
    )
    NO_ENGINE = (
        Code.NOT_ALLOWED,
        tr("This server has no chess engine. Ask whoever runs it to install Stockfish."),
        tr("They can put it in Adjourn's data folder, run `apt install stockfish`, or give the server --engine PATH."),
    )
    ENGINE_SILENT = Code.NOT_ALLOWED, tr("The chess engine is not answering. The server's log says why.")

    SELF_CHALLENGE = Code.BAD_ARGUMENT, tr("You cannot challenge yourself."), tr("`start` lets you move both sides.")
    NO_SUCH_ID = Code.BAD_ARGUMENT, tr('Nobody has the id "{name}".'), tr("`who` lists those who are online.")
    SEEK_TERMS = (
        Code.BAD_ARGUMENT,
        tr("A seek is for standard chess with a clock."),
        tr("Say `seek MIN+SEC`, as in `seek 5+3`, and add `rated` if you like."),
    )
    NO_REMATCH = Code.NOT_ALLOWED, tr("A rematch follows a finished game of yours against someone.")
    OPPONENT_REMOVED = Code.NOT_ALLOWED, tr("{name} has been removed from this server.")
    CHALLENGE_GONE = Code.STALE, tr("That challenge or seek has changed, or is no longer open.")
    TOO_MANY_CHALLENGES = (
        Code.NOT_ALLOWED,
        trn(
            "You have {most} challenge open. Cancel some first.", "You have {most} challenges open. Cancel some first."
        ),
        tr("`cancel` withdraws them."),
    )
    CHALLENGE_RATE = Code.TOO_FAST, tr("You are asking too often. Give them time to answer.")

    NOBODY_LISTENS = Code.NOT_ALLOWED, tr("There is nobody to talk to in this game.")
    TALK_EMPTY = Code.BAD_ARGUMENT, tr("Type something to say."), tr("Put your words after `say`.")
    TALK_LENGTH = (
        Code.TOO_LONG,
        trn("Say at most {most} character at a time.", "Say at most {most} characters at a time."),
    )
    TALK_RATE = Code.TOO_FAST, tr("You are talking too fast. Wait a few seconds.")
    TALK_OFF = Code.NOT_ALLOWED, tr("Talk is switched off on this server.")
    MUTED = Code.NOT_ALLOWED, tr("A teacher or organiser has muted you.")
    REPORT_RATE = Code.TOO_FAST, tr("You have reported many games. Try again later.")
    TOO_MANY_REPORTS = (
        Code.NOT_ALLOWED,
        trn(
            "{most} of your reports is still open. Please tell a teacher or organiser yourself.",
            "{most} of your reports are still open. Please tell a teacher or organiser yourself.",
        ),
    )
    REPORT_FULL = (
        Code.TOO_LONG,
        tr("Your report of game {game} holds no more words. Please tell a teacher or organiser yourself."),
    )
    SELF_BLOCK = Code.BAD_ARGUMENT, tr("You cannot block yourself.")
    TOO_MANY_BLOCKS = (
        Code.NOT_ALLOWED,
        trn(
            "You have blocked {most} id, which is the most. Unblock one first.",
            "You have blocked {most} ids, which is the most. Unblock one first.",
        ),
        tr("`unblock ID` does that."),
    )
    BLOCKED = Code.NOT_ALLOWED, tr("{name} takes no challenge from you.")

    ORGANISERS_ONLY = Code.NOT_ALLOWED, tr("Only a teacher or an organiser may do that.")
    NOT_FOR_TEACHERS = Code.NOT_ALLOWED, tr("That concerns the whole server, so only an organiser may do it.")
    NOT_THEIR_CLASS = Code.NOT_ALLOWED, tr("{name} is not one of your classes. An organiser can share it with you.")
    NOT_THEIR_PUPIL = Code.NOT_ALLOWED, tr("{name} is not one of your pupils.")
    NOT_THEIR_GAME = Code.NOT_ALLOWED, tr("Game {game} is not one of your pupils' games.")
    NOT_THEIR_PACK = Code.NOT_ALLOWED, tr("That pack is someone else's. You can assign it, but not change it.")
    NOT_THEIR_TOURNAMENT = Code.NOT_ALLOWED, tr("Tournament {tournament} is not one that you have made.")
    NOT_THEIR_SHARE = Code.NOT_ALLOWED, tr("Only an organiser can take this class away from {name}.")
    IN_ANOTHER_CLASS = (
        Code.NOT_ALLOWED,
        tr("{name} is also in a class that is not yours. Take them out of your own, or ask an organiser."),
    )
    NO_SUCH_TEACHER = Code.BAD_ARGUMENT, tr("{name} is not a teacher."), tr("An organiser's `staff add ID` makes one.")
    ORGANISER_HAS_ALL = Code.BAD_ARGUMENT, tr("{name} is an organiser, and so has every class.")
    ID_IN_USE = Code.STALE, tr("Someone has the id {name} already.")
    IS_ORGANISER = (
        Code.NOT_ALLOWED,
        tr("{name} is an organiser. Only whoever runs the server can change that id."),
        tr("They do it with `adjourn user`."),
    )
    PEOPLE_CHANGED = Code.BUSY, tr("Someone has just begun a game, been removed or joined the staff. Try again.")
    NOBODY_NAMED = Code.BAD_ARGUMENT, tr("There is no player among those.")
    TOO_MANY_PEOPLE = (
        Code.TOO_LONG,
        trn("Name at most {most} person at a time.", "Name at most {most} people at a time."),
    )
    REAL_NAME_LENGTH = (
        Code.BAD_ARGUMENT,
        trn("A person's name has at most {most} character.", "A person's name has at most {most} characters."),
    )
    RATING_RANGE = Code.BAD_ARGUMENT, tr("A rating is a whole number from {least} to {most}.")
    STRAY_ANSWER = Code.BAD_ARGUMENT, tr("There is an answer for line {line}, which holds nobody.")
    ID_JUST_TAKEN = Code.STALE, tr("Someone has just taken, changed or given up {ids}. Add the list again.")
    NO_SUCH_GROUP = (
        Code.BAD_ARGUMENT,
        tr('There is no group "{name}" that you can see.'),
        tr("For staff, `groups` lists them."),
    )
    GROUP_NAME_LENGTH = (
        Code.BAD_ARGUMENT,
        trn("A group's name has 1 to {most} character.", "A group's name has 1 to {most} characters."),
    )
    GROUP_FULL = Code.NOT_ALLOWED, trn("A group has at most {most} member.", "A group has at most {most} members.")
    GROUP_NAME_TAKEN = (
        Code.BAD_ARGUMENT,
        tr('There is a group "{name}" already. To move several classes up, begin with the oldest.'),
    )
    TOO_MANY_GROUPS = (
        Code.TOO_LONG,
        trn("A class list gives a person at most {most} group.", "A class list gives a person at most {most} groups."),
    )
    COLLEAGUES_CLASS = (
        Code.NOT_ALLOWED,
        trn(
            "There is already a group {names}, and it is not yours. Use another name, or leave that group out of"
            " the list. If it is the class that you teach, an organiser can share it with you.",
            "There are already groups {names}, and they are not yours. Use other names, or leave those groups out"
            " of the list. If they are classes that you teach, an organiser can share them with you.",
        ),
    )
    CLASS_NEEDED = (
        Code.BAD_ARGUMENT,
        tr("Name their class. A teacher's pupils must be in one of the teacher's classes."),
    )
    NOT_IN_GROUP = Code.BAD_ARGUMENT, tr('{name} is not in the group "{group}".')
    PAIRED_COLOUR = Code.BAD_ARGUMENT, tr("Leave out the colour: of two who are paired, the first has White.")
    PAIRED_WITH_SELF = Code.BAD_ARGUMENT, tr("A game takes two different people.")
    NOT_FREE = (
        Code.GAME_RUNNING,
        tr("{name} is playing game {game}. Pause it or give it a result first."),
        tr("`pause {game}` or `result {game} void` frees them."),
    )
    PLAYER_SUSPENDED = Code.NOT_ALLOWED, tr("{name} is suspended.")
    NO_REPORT = Code.BAD_ARGUMENT, tr("Game {game} has no open report.")
    FORGETTING_WAITS = (
        Code.NOT_ALLOWED,
        tr("{name} is locked out, but cannot be forgotten just now. It will be done once no report is in the way."),
    )
    NOBODY_TO_FORGET = (
        Code.BAD_ARGUMENT,
        tr('Nobody who had the id "{name}" is still named here.'),
        tr("`removed` lists those who are."),
    )
    NO_LONGER_A_PUPIL = (
        Code.NOT_ALLOWED,
        tr("{name} is not one of your pupils. Only an organiser can forget someone who was removed before."),
    )
    EXPORT_OVERTAKEN = (
        Code.BUSY,
        tr("{name} has just been removed, suspended or given a new password, so the export is incomplete."),
    )
    BEING_FORGOTTEN = Code.NOT_ALLOWED, tr("{name} is being forgotten, which cannot be undone.")
    STILL_REPORTED_ELSEWHERE = Code.NOT_ALLOWED, tr("{name} cannot be removed just now. Ask an organiser.")
    STILL_REPORTED = (
        Code.NOT_ALLOWED,
        tr(
            "{name} has a part in the open report of game {game}, which would be lost. Read its talk and close "
            "it first. You can suspend them meanwhile."
        ),
        tr("The commands are `talk {game}`, `reports close {game}` and `suspend {name}`."),
    )

    NO_SUCH_TOURNAMENT = Code.BAD_ARGUMENT, tr("There is no tournament {tournament}."), tr("`tournaments` lists them.")
    NO_SUCH_ROUND = (
        Code.BAD_ARGUMENT,
        trn("There is no such round: {last} has been paired.", "There is no such round: {last} have been paired."),
    )
    TOURNAMENT_NAME_LENGTH = (
        Code.BAD_ARGUMENT,
        trn("A tournament's name has 1 to {most} character.", "A tournament's name has 1 to {most} characters."),
    )
    TOURNAMENT_COLOUR = Code.BAD_ARGUMENT, tr("Leave out the colour: the pairings decide it.")
    ARENA_HAS_NO_ROUNDS = (
        Code.BAD_ARGUMENT,
        tr("An arena has no rounds."),
        tr("So it has no `manual`, `break` or `next`, and no report file."),
    )
    TOO_MANY_TOURNAMENTS = (
        Code.NOT_ALLOWED,
        trn(
            "{most} tournament is open or running. Stop one first.",
            "{most} tournaments are open or running. Stop one first.",
        ),
        tr("`tournament stop NUMBER` does that."),
    )
    TOURNAMENT_NOT_STARTED = (
        Code.NOT_ALLOWED,
        tr("The tournament has not begun."),
        tr("`tournament start {tournament}` begins it."),
    )
    TOURNAMENT_STARTED = Code.NOT_ALLOWED, tr("The tournament has begun already.")
    TOURNAMENT_OVER = Code.NOT_ALLOWED, tr("Tournament {tournament} pairs no more games.")
    TOURNAMENT_BUSY = Code.BUSY, tr("The next round is being paired. Try again in a moment.")
    TOURNAMENT_REMATCH = Code.NOT_ALLOWED, tr("A tournament game has no rematch.")
    TOO_FEW_ENTRANTS = Code.NOT_ALLOWED, tr("A tournament needs two players.")
    FIELD_CLOSED = (
        Code.NOT_ALLOWED,
        tr("Nobody can join a round robin once it has begun. An organiser can bring a player back."),
    )
    FIELD_FULL = (
        Code.NOT_ALLOWED,
        trn(
            "A tournament of this format has at most {most} player.",
            "A tournament of this format has at most {most} players.",
        ),
    )
    LAST_ROUND = Code.NOT_ALLOWED, tr("The last round has been paired, so no game is left for a newcomer.")
    WITHDRAWN_BY_STAFF = (
        Code.NOT_ALLOWED,
        tr("An organiser has withdrawn you, so only an organiser can enter you again."),
    )
    NO_SUCH_BOARD = Code.BAD_ARGUMENT, tr("No two players meet on board {board} of round {round}.")
    BOARD_CHANGED = Code.STALE, tr("Things have moved on: board {board} now has the result {stands}.")
    ROUND_PAIRED = Code.STALE, tr("A round has just been paired. The next one is round {round}.")
    NOT_ENTERED = Code.BAD_ARGUMENT, tr("{name} is not playing in that tournament.")
    ENTRY_RATE = Code.TOO_FAST, tr("You are joining and withdrawing too often. Wait a few seconds.")
    NO_ROUND_FOR_A_BYE = Code.NOT_ALLOWED, tr("A half-point bye is for a round of a Swiss that is still to come.")
    ROUND_RUNNING = (
        Code.GAME_RUNNING,
        tr("Round {round} is not over. Every game needs a result first."),
        tr("`result` ends a game."),
    )
    TIE_BREAKS_FAILED = (
        Code.BUSY,
        tr("The tie-breaks could not be worked out just now. Try again."),
        tr("The program for them failed: {cause}"),
    )

    NO_SUCH_PACK = Code.BAD_ARGUMENT, tr('There is no pack "{name}".'), tr("`puzzles` and `packs` list them.")
    PACK_NAME_LENGTH = (
        Code.BAD_ARGUMENT,
        trn("A pack's name has 1 to {most} character.", "A pack's name has 1 to {most} characters."),
    )
    TOO_MANY_PACKS = (
        Code.NOT_ALLOWED,
        trn(
            "You can keep at most {most} pack. Remove some first.",
            "You can keep at most {most} packs. Remove some first.",
        ),
    )
    PACK_FULL = Code.NOT_ALLOWED, tr("Positions can be added only to a pack of fewer than {most}.")
    PACK_BUSY = Code.BUSY, tr('Others keep changing "{name}", so nothing was done. Try again.')
    PACK_NOT_STORED = Code.NOT_ALLOWED, tr('"{name}" comes with the server or its --levels, so it cannot be removed.')
    OTHER_KIND_OF_PACK = Code.BAD_ARGUMENT, tr('"{name}" is a pack of another game. Choose another name.')
    NO_SUCH_EXERCISE = Code.BAD_ARGUMENT, tr('"{pack}" has no exercise {number} that can be played.')
    PACK_SET_BY_OTHERS = (
        Code.NOT_ALLOWED,
        tr('A colleague has set "{name}" as homework, so it stays. Ask them to unassign it, or ask an organiser.'),
    )
    COLLEAGUES_HOMEWORK = Code.NOT_ALLOWED, tr('Another class\'s teacher has set "{pack}" for {name}, so it stays.')
    BAD_DUE_DAY = Code.BAD_ARGUMENT, tr('"{text}" is no day. Give the year, month and day, as in 2027-01-15.')
    PRIVATE_RECORD = Code.NOT_ALLOWED, tr("A record is only for its pupil and their teachers.")
    NOT_ASSIGNED_TO_CLASS = Code.STALE, tr('"{pack}" is not the homework of {group}. Assign it first.')
    NOT_ASSIGNED = Code.NOT_ALLOWED, tr('"{pack}" is not {name}\'s homework, so their work on it is private.')
    NOT_FOR_AN_ENGINE = Code.NOT_ALLOWED, tr("Only standard chess and Chess960 can be analysed.")
    STILL_BEING_PLAYED = Code.NOT_ALLOWED, tr("A game against someone can be analysed once it is over.")
    ON_THE_CLOCK = Code.NOT_ALLOWED, tr("You are on the clock in game {game}, so no engine may help you now.")
    POSITION_IN_PLAY = (
        Code.NOT_ALLOWED,
        tr("This reaches the position of your game {game}, so no engine may help you with it now."),
    )
    TOO_LONG_TO_ANALYSE = (
        Code.TOO_LONG,
        trn(
            "A game of more than {most} half-move cannot be analysed.",
            "A game of more than {most} half-moves cannot be analysed.",
        ),
    )
    TOO_MANY_ANALYSES = (
        Code.TOO_FAST,
        trn(
            "{most} of your games is being analysed. Wait for one to be done.",
            "{most} of your games are being analysed. Wait for one to be done.",
        ),
    )
    NOT_ANALYSED = Code.NOT_ALLOWED, tr("Game {game} has no analysis yet."), tr("`analyse {game}` makes it.")

    def __init__(self, code: Code, message: Sentence, advice: Sentence | None = None) -> None:
        self.code = code
        self.message = message
        self._advice = advice
        self.word = self.name.lower().replace("_", "-")  # for programs

    def refusal(self, **facts: object) -> Refusal:
        """`facts` fill the places of the sentences."""
        shown = {name: _shown(value) for name, value in facts.items()}
        advice = self._advice.filled(**shown) if self._advice else ""
        return Refusal(self.code, self.message.filled(**shown), self.word, advice=advice, **facts)

    def lasting(self, until_ms: int | None) -> Refusal:
        """For what may have an end. A page shows that in its own time zone."""
        refusal = self.refusal(until_ms=until_ms)
        if until_ms:
            refusal.advice = tr("That lasts until {time} UTC.", time=moment(until_ms))
        return refusal

    def matches(self, refusal: Refusal) -> bool:
        return refusal.reason == self.word


def _shown(fact: object) -> object:
    if isinstance(fact, list):
        return all_of(fact)
    return shortened(printable(fact), _LONGEST_FACT) if isinstance(fact, str) else fact
