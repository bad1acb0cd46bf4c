"""Who is who: for each row of a class list, the account that the person has already, if any.

Joining two children in one account is worse than giving one child two. So a row gets an account only on evidence or
on the teacher's word, and where neither reading is likely it waits for an answer.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from server.class_list.names import ids_for, words_of
from server.games.refusal import Code, Refusal, shortened
from server.games.text import fold, whole_number
from server.play.organising.circles import circles_of, wide_groups
from server.store.members import Holder
from server.store.users import Role
from server.words import tr

_DIGEST = 24  # characters
_TELLING_FIRST_NAMES = 6  # two small groups can share fewer by chance


class _Effect(StrEnum):
    """What a row did for its account. If a row has had several accounts, the first of these is its own."""

    MADE_APART = "a"  # made it, because the teacher said that this is someone else
    JOINED = "j"  # put it in the row's group
    NONE = "n"
    MADE = "m"


class Entry(NamedTuple):
    line: int
    id: str | None  # as it is written; None if it is to be made from the name
    name: str
    group_key: str  # of their class, or empty
    more_keys: tuple[str, ...] = ()
    short_name: str = ""  # if the id is not made from the whole name


class Answer(NamedTuple):
    """The teacher's word on a row: the same person as the holder of `id`, or someone else, who is to get that id."""

    is_same: bool
    id: str = ""  # empty for the likeliest match, or for an id that is made


class Answers(NamedTuple):
    by_line: Mapping[int, Answer]
    rest: Answer | None = None  # for every other row that is in doubt

    @classmethod
    def read(cls, same: str, new: str) -> "Answers":
        """Each holds `LINE`, `LINE=ID` or `rest`, with commas between."""
        found: dict[int | None, Answer] = {}
        for is_same, text in (True, same), (False, new):
            for each in filter(None, map(str.strip, text.split(","))):
                line, _, user_id = each.partition("=")
                if (number := whole_number(line)) is None and each != "rest":
                    message = tr('"{answer}" is not the number of a line, LINE=ID or `rest`.', answer=shortened(each))
                    raise Refusal(Code.BAD_ARGUMENT, message, "bad-answer")
                if found.setdefault(number, answer := Answer(is_same, user_id)) != answer:
                    raise Refusal(Code.BAD_ARGUMENT, tr("There are two answers for {line}.", line=line), "bad-answer")
        return cls({line: answer for line, answer in found.items() if line is not None}, found.get(None))


NO_ANSWERS = Answers({})


class Doubt(StrEnum):
    CLASH = "clash"  # the row's id is held by someone who may be another person
    NAMESAKE = "namesake"
    ID_TAKEN = "id-taken"  # the id that an answer gives to someone else, or the row's if its holder is hidden
    BAD_ID = "bad-id"  # in an answer
    NO_MATCH = "no-match"  # an answer says "the same", but there is no such account, or another row has it


class Match(NamedTuple):
    listed_as: str
    candidates: Sequence[Holder]  # who the row may be, likeliest first
    holder: Holder | None = None  # who it is
    doubt: Doubt | None = None


def is_plainly(holder: Holder, name: str, group_key: str) -> bool:
    """Whether a row that gives this holder's id means them. Anyone can take a free id, so that alone shows nothing."""
    ours, theirs = words_of(name), words_of(holder.real_name or "")
    if ours and theirs:
        is_telling = ours == theirs or len(ours & theirs) > 1 or group_key in ("", *_group_keys(holder))
        return is_telling and (ours <= theirs or theirs <= ours)
    return holder.member and (holder.role is Role.PLAYER or any(group.key == group_key for group in holder.groups))


def first_choice(entry: Entry) -> str:
    return fold(entry.id or next(ids_for(entry.short_name or entry.name)))


class Matcher:
    """An account's `listed_as` is `PERSON-LIST-ROW-EFFECT`: digests of its row's id and name and of the whole list, the
    row's place, and an `_Effect`. Stored format 7 has a longer digest of the name there, and nothing else.

    A list that comes again finds its accounts by that. Its other rows are judged against the accounts as they were
    before it, so that trying again never turns a question into an answer.

    Of the `hidden` ids it knows only that they are taken.
    """

    def __init__(self, entries: Sequence[Entry], holders: Mapping[str, Holder], hidden: Container[str]) -> None:
        whole = _digest(repr([(fold(each.id or ""), fold(each.name), _place(each)) for each in entries]))
        self._wide = wide_groups(holders.values())
        self._entries, self._holders, self._hidden = entries, holders, hidden
        self._stamps = [f"{_person_digest(each)}-{whole}-{row}-" for row, each in enumerate(entries)]
        stamped = {each.listed_as: each for each in holders.values()}
        self._repeats: dict[int, Holder] = {}
        self._before = {**holders}
        for row, stamp in enumerate(self._stamps):
            for effect in _Effect:
                if holder := stamped.get(stamp + effect):
                    self._repeats.setdefault(row, holder)
                    if effect is _Effect.JOINED:
                        groups = tuple(each for each in holder.groups if each.key != entries[row].group_key)
                        self._before[holder.user.id] = holder._replace(groups=groups)
                    elif effect is not _Effect.NONE:
                        del self._before[holder.user.id]
        self._listed: defaultdict[str, list[Holder]] = defaultdict(list)
        self._named: defaultdict[frozenset[str], list[Holder]] = defaultdict(list)
        for holder in sorted(self._before.values(), key=lambda each: (len(each.user.id), each.user.id)):
            self._listed[(holder.listed_as or "")[:_DIGEST]].append(holder)
            if holder.real_name or holder.member:
                self._named[words_of(holder.real_name or holder.user.name)].append(holder)

    def match(self, answers: Answers) -> list[Match]:
        guesses = {**self._guess(), **self._repeats}
        matches = [*map(self._unmatched, range(len(self._entries)))]
        taken: set[str] = set()

        def settle(row: int, answer: Answer) -> None:
            matches[row] = match = self._answered(row, matches[row], answer, taken)
            if match.holder:
                taken.add(match.holder.user.id)

        unanswered = []
        for row, entry in enumerate(self._entries):
            if answer := answers.by_line.get(entry.line):
                settle(row, answer)
            else:
                unanswered.append(row)
        for row in sorted(unanswered, key=lambda row: row not in self._repeats):
            if (guess := guesses.get(row)) and guess.user.id not in taken:
                settle(row, Answer(True, guess.user.id))
        for row in unanswered:
            match, entry = matches[row], self._entries[row]
            if not match.holder:
                if entry.id and fold(entry.id) in self._holders:
                    matches[row] = match._replace(doubt=Doubt.CLASH)
                elif row in guesses and any(each.user.id not in taken for each in match.candidates):
                    matches[row] = match._replace(doubt=Doubt.NAMESAKE)
                elif entry.id and fold(entry.id) in self._hidden:
                    matches[row] = match._replace(doubt=Doubt.ID_TAKEN)
                doubt = matches[row].doubt
                if doubt and answers.rest and not (answers.rest.is_same and doubt is Doubt.ID_TAKEN):
                    settle(row, answers.rest)
        return [_without(taken, each) for each in matches]

    def _unmatched(self, row: int) -> Match:
        entry, repeat = self._entries[row], self._repeats.get(row)
        own = self._holders.get(first_choice(entry))
        namesakes = [self._holders[each.user.id] for each in self._namesakes(entry)]
        namesakes.sort(key=lambda each: (entry.group_key not in _group_keys(each), -_shared(entry, each)))
        # Someone who took the id that would have been made may be this pupil, or may hope to pass for them.
        is_guest = own and not (own.member or own.real_name)
        candidates = [own, repeat, *namesakes] if entry.id else [repeat, *namesakes, own if is_guest else None]
        return Match(self._stamps[row] + _Effect.MADE, _distinct(candidates))

    def _namesakes(self, entry: Entry) -> list[Holder]:
        return _distinct(
            [*self._listed[_person_digest(entry)], *(self._named[words_of(entry.name)] if entry.name else ())]
        )

    def _answered(self, row: int, match: Match, answer: Answer, taken: set[str]) -> Match:
        stamp, repeat, named = self._stamps[row], self._repeats.get(row), self._holders.get(fold(answer.id))
        match = match._replace(doubt=None, candidates=_distinct([named, *match.candidates]))
        if answer.is_same:
            likeliest = (each for each in (repeat, *match.candidates) if each and each.user.id not in taken)
            holder = named if answer.id else next(likeliest, None)
        elif repeat and (repeat is named if answer.id else repeat.listed_as == stamp + _Effect.MADE_APART):
            holder = repeat  # this answer was given before, and has had its effect
        else:
            return match._replace(listed_as=stamp + _Effect.MADE_APART, doubt=Doubt.ID_TAKEN if named else None)
        if holder is None or holder.user.id in taken:
            return match._replace(doubt=Doubt.NO_MATCH)
        joins = (key := self._entries[row].group_key) and key not in _group_keys(holder)
        listed_as = (holder is repeat and holder.listed_as) or stamp + (_Effect.JOINED if joins else _Effect.NONE)
        return Match(listed_as, _distinct([holder, *match.candidates]), holder)

    def _guess(self) -> dict[int, Holder | None]:
        """By row: its account, or None if that is in doubt. The other rows are newcomers."""
        guesses: dict[int, Holder | None] = {}
        for row, entry in enumerate(self._entries):
            if entry.id:
                holder, listed = self._before.get(fold(entry.id)), self._listed[_person_digest(entry)]
                if holder and (holder in listed or is_plainly(holder, entry.name, entry.group_key)):
                    guesses[row] = holder
                elif listed or holder:  # one who was listed under this id may have been given another
                    guesses[row] = listed[0] if len(listed) == 1 and entry.name else None
        by_name = self._guess_by_name(guesses)
        for row, holder in by_name.items():
            if not (entry := self._entries[row]).id:
                guesses[row] = holder
            elif holder and len(by_name) > 1 and _is_classmate(entry, holder):
                guesses[row] = None  # a class that is here already, under other ids
        return guesses

    def _guess_by_name(self, settled: Mapping[int, Holder | None]) -> dict[int, Holder | None]:
        """One name says little, so the evidence is how many names a class shares with a circle (see `circles_of`)."""
        taken = {each.user.id for each in settled.values() if each}
        sizes = Counter(key for each in self._before.values() if each.user.id not in taken for key in circles_of(each))
        classes: defaultdict[str, dict[int, list[Holder]]] = defaultdict(dict)
        for row, entry in enumerate(self._entries):
            if row not in settled:
                classes[entry.group_key][row] = [each for each in self._namesakes(entry) if each.user.id not in taken]
        guesses: dict[int, Holder | None] = {}
        for key, rows in classes.items():
            has_full_names = any(len(words_of(self._entries[row].name)) > 1 for row in rows if rows[row])
            found: Counter[str] = Counter()  # by circle, how many of it have been given to these rows
            for circle, count in self._overlaps(rows, key, sizes):
                # Once a class is found, the school round it must not supply namesakes for its newcomers.
                is_most_of_circle = 2 * (count - found[circle]) > sizes[circle] - found[circle]
                is_most_of_rows = 2 * count > len(rows)
                # Most first names can be found somewhere in a school.
                is_part = is_most_of_rows and count > 1 and (circle not in self._wide or (has_full_names and not found))
                is_listed_again = circle == key and (is_most_of_circle or is_part)
                is_telling = has_full_names or count >= _TELLING_FIRST_NAMES or count == sizes[circle] > 2
                is_moving_up = is_most_of_circle and is_most_of_rows and is_telling and len(self._entries) > 1
                if is_listed_again or is_moving_up:
                    shared = self._share_out({row: rows[row] for row in rows if row not in guesses}, circle, taken)
                    guesses |= shared
                    taken |= {each.user.id for each in shared.values() if each}
                    found.update(key for each in shared.values() if each for key in circles_of(each))
        left = {
            row: [each for each in namesakes if each.user.id not in taken]
            for rows in classes.values()
            for row, namesakes in rows.items()
            if row not in guesses
        }
        return guesses | self._guess_singly(left)

    def _guess_singly(self, rows: Mapping[int, Sequence[Holder]]) -> dict[int, Holder | None]:
        """For the rows that came with no circle. A namesake in another class is someone else, unless most have one."""
        known = len({namesakes[0].user.id for namesakes in rows.values() if namesakes})
        wanted = Counter(each.user.id for namesakes in rows.values() for each in namesakes)
        guesses: dict[int, Holder | None] = {}
        for row, namesakes in rows.items():
            entry = self._entries[row]
            is_full_name = len(words_of(entry.name)) > 1
            if any(entry.group_key in _group_keys(each) for each in namesakes):
                guesses[row] = None  # a newcomer may have a classmate's name
            elif namesakes and 2 * known > len(rows):
                if known > 1 and is_full_name and [wanted[each.user.id] for each in namesakes] == [1]:
                    guesses[row] = namesakes[0]  # such as a club, drawn from several classes
                elif known > 1 or not (is_full_name and entry.group_key and all(each.groups for each in namesakes)):
                    guesses[row] = None
            elif any(_is_classmate(entry, each) for each in namesakes):
                guesses[row] = None  # there is no class to tell them apart
        return guesses

    def _overlaps(self, rows: Mapping[int, Sequence[Holder]], own: str, sizes: Counter[str]) -> list[tuple[str, int]]:
        """How many of the rows each circle could account for. Their own class is first, and then the closest fit."""
        counts: Counter[str] = Counter()
        for same_name in self._by_name(rows):
            namesakes = Counter(key for each in rows[same_name[0]] for key in circles_of(each))
            counts.update({key: min(count, len(same_name)) for key, count in namesakes.items()})
        fit = {key: count / (sizes[key] + len(rows) - count) for key, count in counts.items()}
        return sorted(counts.items(), key=lambda each: (each[0] != own or own in self._wide, -fit[each[0]]))

    def _share_out(
        self, rows: Mapping[int, Sequence[Holder]], circle: str, taken: set[str]
    ) -> dict[int, Holder | None]:
        guesses: dict[int, Holder | None] = {}
        for same_name in self._by_name(rows):
            namesakes = [
                each for each in rows[same_name[0]] if circle in circles_of(each) and each.user.id not in taken
            ]
            if len(namesakes) > len(same_name):
                guesses |= dict.fromkeys(same_name)
            elif len({frozenset(self._entries[row].more_keys) for row in same_name}) == 1:
                guesses |= zip(same_name, namesakes, strict=False)
            elif namesakes:
                guesses |= self._tell_apart(same_name, namesakes)
        return guesses

    def _tell_apart(self, rows: Sequence[int], namesakes: Sequence[Holder]) -> dict[int, Holder | None]:
        """Rows with one name and different groups. Unless those groups show who is who, all are in doubt."""
        guesses: dict[int, Holder | None] = {}
        for holder in namesakes:
            scores = Counter({row: _shared(self._entries[row], holder) for row in rows})
            (row, best), (_, second) = scores.most_common(2)
            if best == second or row in guesses:
                return dict.fromkeys(rows)
            guesses[row] = holder
        return guesses

    def _by_name(self, rows: Iterable[int]) -> Iterable[list[int]]:
        found: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        for row in rows:
            found[words_of(self._entries[row].name)].append(row)
        return found.values()


def _without(taken: set[str], match: Match) -> Match:
    """Other rows' accounts are not on offer. A clash must still name whose the id is."""
    kept = match.candidates[0] if match.holder or match.doubt is Doubt.CLASH else None
    return match._replace(candidates=[each for each in match.candidates if each is kept or each.user.id not in taken])


def _group_keys(holder: Holder) -> list[str]:
    return [group.key for group in holder.groups] or [""]


def _place(entry: Entry) -> str:
    """What tells two lists of the same names apart. Beside a class, other groups may be added to a list later."""
    return entry.group_key or "\n".join(entry.more_keys)


def _is_classmate(entry: Entry, holder: Holder) -> bool:
    """In a row with no class, any of its groups may be one."""
    return entry.group_key in _group_keys(holder) or (not entry.group_key and _shared(entry, holder) > 0)


def _shared(entry: Entry, holder: Holder) -> int:
    return sum(group.key in entry.more_keys for group in holder.groups)


def _distinct(holders: Iterable[Holder | None]) -> list[Holder]:
    return [*{each.user.id: each for each in holders if each}.values()]


def _person_digest(entry: Entry) -> str:
    return _digest(fold(f"{entry.id}\n{entry.name}" if entry.id else entry.name))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST]
