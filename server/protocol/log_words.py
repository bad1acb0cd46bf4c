"""The entries of the organisers' log, as sentences. An entry stores a deed, and a `detail` in that deed's own form."""

from server.games.match.results import NAME_OF_SIDE
from server.store.audit import Deed, LogLine
from server.words import Sentence, Words, joined, tr, trn

_REMOVED = tr("(removed)")  # in place of a name

_PLAIN: dict[str, Sentence] = {
    Deed.ADD: tr("{by} added {name}."),
    Deed.NAME: tr("{by} changed the name of {name}."),
    Deed.RESET_PASSWORD: tr("{by} gave {name} a new password."),
    Deed.STAFF_ADD: tr("{by} made {name} a teacher."),
    Deed.STAFF_REMOVE: tr("{by} took {name} off the staff."),
    Deed.EXPORT: tr("{by} downloaded all that is held on {name}."),
    Deed.UNMUTE: tr("{by} unmuted {name}."),
    Deed.UNSUSPEND: tr("{by} let {name} in again."),
    Deed.PAIR: tr("{by} paired game {game}."),
    Deed.CODE_AGAIN: tr("The name of {name}, who was already in by a class code, was tapped on another device."),
    Deed.CLOSE_REPORTS: tr("{by} closed the reports of game {game}."),
    Deed.DOWNLOAD_BACKUP: tr("{by} downloaded a backup."),
    Deed.OWNER_RESET: tr("Someone at the server's own computer gave {name} a new password."),
}
_SETTINGS = {
    "other_devices true": tr("{by} let other devices in."),
    "other_devices false": tr("{by} shut other devices out."),
    "talk true": tr("{by} let players talk."),
    "talk false": tr("{by} stopped players from talking."),
    "real_names true": tr("{by} showed real names to everyone."),
    "real_names false": tr("{by} hid real names from players."),
    "school": tr("{by} changed the school's name."),
    "address": tr("{by} changed the address on the cards."),
}
# Each says `detail` as it is, under the name of its place.
_QUOTING: dict[str, tuple[str, Sentence]] = {
    Deed.REMOVE: ("name", tr("{by} removed {name}.")),
    Deed.FORGET: ("label", tr("{by} had a pupil forgotten, who is now called {label}.")),
    Deed.GROUP_ADD: ("group", tr("{by} put {name} in {group}.")),
    Deed.GROUP_REMOVE: ("group", tr("{by} took {name} out of {group}.")),
    Deed.GROUP_DELETE: ("group", tr("{by} removed the group {group}.")),
    Deed.SIMPLE_ON: ("group", tr("{by} gave {group} the simple home page.")),
    Deed.SIMPLE_OFF: ("group", tr("{by} gave {group} the full home page.")),
    Deed.SHARE: ("group", tr("{by} shared {group} with {name}.")),
    Deed.UNSHARE: ("group", tr("{by} took {group} away from {name}.")),
    Deed.CODE_OPEN: ("group", tr("{by} opened a code for {group}.")),
    Deed.CODE_CLOSE: ("group", tr("{by} closed the code of {group}.")),
    Deed.CODE_FREE: ("group", tr("{by} freed the name of {name} in {group}.")),
    Deed.RESULT: ("result", tr("{by} set the result of game {game}: {result}.")),
    Deed.ANNOUNCE: ("text", tr('{by} announced "{text}"')),
    Deed.PACK_ADD: ("pack", tr("{by} stored the pack {pack}.")),
    Deed.PACK_REMOVE: ("pack", tr("{by} removed the pack {pack}.")),
}
_SANCTIONS: dict[str, Sentence] = {Deed.MUTE: tr("{by} muted {name}."), Deed.SUSPEND: tr("{by} suspended {name}.")}
_DURATIONS = {
    "m": trn("That was for {count} minute.", "That was for {count} minutes."),
    "h": trn("That was for {count} hour.", "That was for {count} hours."),
    "d": trn("That was for {count} day.", "That was for {count} days."),
}
# For one game, for all, for those of a person or a group, and for those of a group that the reader may not see.
_PAUSES: dict[str, tuple[Sentence, ...]] = {
    Deed.PAUSE: (
        tr("{by} paused game {game}."),
        tr("{by} paused all games."),
        tr("{by} paused the games of {name}."),
        tr("{by} paused the games of a class."),
    ),
    Deed.RESUME: (
        tr("{by} resumed game {game}."),
        tr("{by} resumed all games."),
        tr("{by} resumed the games of {name}."),
        tr("{by} resumed the games of a class."),
    ),
}
_HOMEWORK: dict[str, Sentence] = {
    Deed.ASSIGN: tr("{by} set {pack} as homework for {name}."),
    Deed.UNASSIGN: tr("{by} took {pack} off the homework of {name}."),
}
# By side, and then by whether time was added.
_CLOCKS = (
    (
        trn(
            "{by} took {seconds} second from White's clock in game {game}.",
            "{by} took {seconds} seconds from White's clock in game {game}.",
        ),
        trn(
            "{by} added {seconds} second to White's clock in game {game}.",
            "{by} added {seconds} seconds to White's clock in game {game}.",
        ),
    ),
    (
        trn(
            "{by} took {seconds} second from Black's clock in game {game}.",
            "{by} took {seconds} seconds from Black's clock in game {game}.",
        ),
        trn(
            "{by} added {seconds} second to Black's clock in game {game}.",
            "{by} added {seconds} seconds to Black's clock in game {game}.",
        ),
    ),
)
_TOURNAMENTS = {
    "new": tr("{by} made a tournament."),
    "join": tr("{by} entered {name} in tournament {number}."),
    "withdraw": tr("{by} withdrew {name} from tournament {number}."),
    "bye": tr("{by} gave {name} a bye in tournament {number}."),
    "start": tr("{by} started tournament {number}."),
    "next": tr("{by} started a round of tournament {number}."),
    "stop": tr("{by} stopped tournament {number}."),
    "resume": tr("{by} resumed tournament {number}."),
    "result": tr("{by} gave board {board} in round {round} of tournament {number} the result {result}."),
}


def log_words(line: LogLine) -> Words:
    deed, detail, by, name = line.deed, line.detail, line.organiser or _REMOVED, line.subject or _REMOVED

    def filled(sentence: Sentence, **values: object) -> Sentence:
        return sentence.filled(**{**values, "by": by, "name": values.get("name", name), "game": line.game})

    if deed in _PLAIN:
        return filled(_PLAIN[deed])
    if deed in _QUOTING:
        place, sentence = _QUOTING[deed]
        return filled(sentence, **{place: detail})
    if deed in _SANCTIONS:
        duration = [_DURATIONS[detail[-1]].filled(count=int(detail[:-1]))] if detail else []
        return joined(" ", [filled(_SANCTIONS[deed]), *duration])
    if deed in _PAUSES:
        one, every, theirs, unnamed = _PAUSES[deed]
        sentence = one if line.game else {"all": every, "group:": unnamed}.get(detail, theirs)
        return filled(sentence, name=detail.removeprefix("group:") or name)
    if deed in _HOMEWORK:
        pack, _, group = detail.partition(", group:")
        return filled(_HOMEWORK[deed], pack=pack, name=group or name)
    if deed == Deed.LESSON_END:
        return filled(tr("{by} ended the lesson of {groups}.") if detail else tr("{by} ended a lesson."), groups=detail)
    if deed == Deed.GROUP_RENAME:
        old, _, new = detail.partition("\n")
        return filled(tr("{by} renamed {old} to {new}."), old=old, new=new)
    if deed == Deed.GROUP_LANGUAGE:
        group, _, code = detail.partition("\n")
        given, taken = tr("{by} set the language of {group}: {code}."), tr("{by} cleared the language of {group}.")
        return filled(given if code else taken, group=group, code=code)
    if deed == Deed.NEW_IDS:
        opened, closed = tr("{by} opened the server to new ids."), tr("{by} closed the server to new ids.")
        return filled(opened if detail == "open" else closed)
    first, *rest = detail.split(" ")
    if deed == Deed.SETTING and (setting := _SETTINGS.get(detail) or _SETTINGS.get(first)):
        return filled(setting)
    if deed == Deed.SECOND_FOLDER:
        chosen, none = tr("{by} had backups copied to {folder}."), tr("{by} stopped the copying of backups.")
        return filled(chosen if detail else none, folder=detail)
    if deed == Deed.CLOCK:
        return filled(_CLOCKS[NAME_OF_SIDE.index(first)][int(rest[0]) > 0], seconds=abs(int(rest[0])))
    if deed == Deed.TOURNAMENT and first in _TOURNAMENTS:
        return filled(_TOURNAMENTS[first], **dict(zip(("number", "round", "board", "result"), rest, strict=False)))
    return joined(" ", [by, deed, detail])  # a newer server on the same database may have written it
