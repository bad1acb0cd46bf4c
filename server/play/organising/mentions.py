"""Finding children's names in free text, without taking a word for a name.

Only whole words count, in any case and with or without accents. The more easily a spelling could mean something or
someone else, the nearer to the child a text must be: see `Certainty`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import islice
from typing import NamedTuple

from server.class_list.names import closed_up, with_particles
from server.play.organising.everyday_words import ARTICLES, EVERYDAY_WORDS, WORDS_OF_THE_GAME
from server.store.forgetting import LABEL
from server.store.game_facts import search_key

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Han, in which each letter counts as a word
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"  # or a mark
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTER}+(?:[.-]{_LETTER}+)*")
_JOINT, _MOST_JOINTS = re.compile("[.-]"), 16
_WITHIN_A_NAME = re.compile(r"[\s,'’]*")
_KOREAN_NAME = re.compile("[가-힣]{3,4}")
# Korean joins these to a name or an id: a title, and then particles, as in 민준님께서는.
_KOREAN_ENDING = re.compile(
    "(?:[님씨군양이]|학생|선수)?"
    "(?:[이가은는을를랑도의아야와과만네께로나]|께서|에게서?|한테서?|하고|보다|처럼|부터|까지|으로|라고|입니다|[예에]요){0,2}"
)
_LONGEST_ENDING = 8
_NOTATION = re.compile(r"(?:\d+\.)?(?:[kqrbn]?[a-h]?[1-8]?[x-]?[a-h][1-8][qrbn]?|o-o(?:-o)?)|[\d.-]{1,4}|\w")


class Certainty(IntEnum):
    """Of a spelling, and with that where it is taken for the child."""

    EVERYDAY = auto()  # as `will`: in their own games, where it has a capital in the middle of a sentence
    SHARED = auto()  # a surname, as in `the Evans Gambit`, or a word that someone who stays has too: in their own games
    GIVEN = auto()  # their first name: also in announcements and the names of games
    LIKELY = auto()  # an id that is one word: in whatever was written at this school
    SURE = auto()  # a full name, or an id such as `Ann.L`: in any text


class Child(NamedTuple):
    label: str  # what takes the place of their name
    id: str | None
    real_name: str | None


_Spelling = tuple[str, ...]


class Mentions:
    def __init__(self, children: Iterable[Child], others: Sequence[str]) -> None:
        """`others` are the ids and real names of those who stay."""
        self._kept = {spelling for name in (*others, LABEL) for spelling in _full_spellings(name)}
        shared = self._kept | {part for name in others for part in _parts(name.replace(".", " "))}
        self._meanings: defaultdict[_Spelling, dict[str, Certainty]] = defaultdict(dict)
        for child in children:
            for spelling, certainty in _spellings_of(child):
                self._meanings[spelling][child.label] = (
                    min(certainty, Certainty.SHARED) if spelling in shared else certainty
                )
        self._longest = max(map(len, (*self._kept, *self._meanings)))
        self._first_words = {spelling[0] for spelling in (*self._kept, *self._meanings)}

    def replace(self, text: str, players: Container[str] = (), least: Certainty = Certainty.GIVEN) -> str:
        """`players` are those of the text's game. Anyone else's name must be at `least` so certain."""
        words = [*self._words_in(whole := unicodedata.normalize("NFC", text))]
        pieces, copied, passed = [], 0, 0
        for index, word in enumerate(words):
            if index >= passed and word.key in self._first_words:
                spelling = self._longest_at(whole, words[index : index + self._longest])
                passed, meanings = index + len(spelling), self._meanings.get(spelling, {})
                before = words[index - 1] if index else None
                if label := _meant(meanings, players, least, whole, word, before):
                    pieces += [whole[copied : word.start], label]
                    copied = words[passed - 1].end
        return "".join([*pieces, whole[copied:]]) if pieces else text

    def _longest_at(self, text: str, words: Sequence["_Word"]) -> _Spelling:
        """Someone else's longer name wins over a child's that it begins with."""
        found: _Spelling = ()
        spelling: _Spelling = ()
        for index, word in enumerate(words):
            if index and not _WITHIN_A_NAME.fullmatch(text, words[index - 1].end, word.start):
                break
            spelling += (word.key,)
            if spelling in self._meanings or spelling in self._kept:
                found = spelling
        return found

    def _words_in(self, text: str) -> Iterator["_Word"]:
        for found in _WORD.finditer(text):
            yield from self._split(self._without_ending(found[0]), found.start())

    def _without_ending(self, word: str) -> str:
        """As little is taken off as leaves a name, since 지은 ends like a particle."""
        if word.isascii():
            return word
        ends = range(len(word), max(1, len(word) - _LONGEST_ENDING - 1), -1)
        stems = [word[:end] for end in ends if _KOREAN_ENDING.fullmatch(word, end)] or [word]
        return next((stem for stem in stems if _key(stem) in self._first_words), stems[-1])

    def _split(self, word: str, start: int) -> Iterator["_Word"]:
        """`Maya.O-bob` is two ids, and `ann-marie` is one if somebody has it."""
        while word:
            ends = [*(each.start() for each in islice(_JOINT.finditer(word), _MOST_JOINTS)), len(word)]
            end = next((each for each in reversed(ends) if _key(word[:each]) in self._first_words), ends[0])
            yield _Word(_key(word[:end]), start, start + end)
            word, start = word[end + 1 :], start + end + 1


class _Word(NamedTuple):
    key: str
    start: int
    end: int


def is_ordinary(word: str) -> bool:
    """Whether it means something by itself, as `white`, `will` and `e4` do."""
    return (key := _key(word)) in EVERYDAY_WORDS or _is_never_a_name(key)


def _meant(
    meanings: dict[str, Certainty],
    players: Container[str],
    least: Certainty,
    text: str,
    word: _Word,
    before: _Word | None,
) -> str | None:
    """The label of the child whom the word stands for here."""
    follows = before if before and text[before.end : word.start].strip() in ("", ",") else None
    has_capital = text[word.start].isupper()
    if follows and follows.key in ARTICLES and not has_capital:  # "a tiger" is no id
        meanings = {label: each for label, each in meanings.items() if each is Certainty.SURE}
    looks_like_a_name = follows and has_capital and not text[word.start : word.end].isupper()
    near = [
        label
        for label, each in meanings.items()
        if label in players and (looks_like_a_name or each > Certainty.EVERYDAY)
    ]
    labels = near or [label for label, each in meanings.items() if each >= least]
    return LABEL if len({*labels}) > 1 else next(iter(labels), None)


def _spellings_of(child: Child) -> Iterator[tuple[_Spelling, Certainty]]:
    """The surer ones last."""
    name, ids = closed_up(child.real_name or ""), _full_spellings(child.id or "")[:1]
    parts = _parts(name)
    for spellings, certainty in ((parts[1:], Certainty.SHARED), (parts[:1], Certainty.GIVEN), (ids, Certainty.LIKELY)):
        for spelling in spellings:
            if len(spelling) > 1:
                yield spelling, max(certainty, Certainty.GIVEN)
            elif not _is_never_a_name(word := spelling[0]):
                is_no_word = spellings is ids and re.search(r"[\d._-]", word)
                plain = Certainty.EVERYDAY if word in EVERYDAY_WORDS else certainty
                yield spelling, Certainty.SURE if is_no_word else plain
    with_one_surname = [] if _KOREAN_NAME.fullmatch(name) else [(*parts[0], *each) for each in parts[1:]]
    for spelling in (*with_one_surname, *_with_two_surnames(name), *_full_spellings(name)):
        if len(spelling) > 1 or _KOREAN_NAME.fullmatch(name):
            yield spelling, Certainty.SURE


def _full_spellings(name: str) -> list[_Spelling]:
    """As it is, with the family name at the other end, and without middle names."""
    parts = name.split()
    orders = (parts, parts[-1:] + parts[:-1], parts[1:] + parts[:1], parts[:1] + parts[1:][-1:])
    return [spelling for order in orders if (spelling := _spelling(" ".join(order)))]


def _with_two_surnames(name: str) -> list[_Spelling]:
    """María José García López is also María José García, María García López, and García López, María José."""
    if len(words := with_particles(name)) < 3:
        return []
    given, surnames = words[:-2], words[-2:]
    orders = (words[:-1], given[:1] + surnames, surnames + given, surnames + given[:1])
    return [_spelling(" ".join(order)) for order in orders]


def _parts(name: str) -> list[_Spelling]:
    """The given name first."""
    first, _, rest = name.partition(" ")  # which is no particle, even if it is Del
    parts = [name[-2:], name] if _KOREAN_NAME.fullmatch(name) else [first, *with_particles(rest)]
    parts += [part.split()[-1] for part in parts if " " in part]  # Cruz, for de la Cruz
    parts += [half for part in parts[1:] if "-" in part for half in part.split("-")]
    return [spelling for part in parts if (spelling := _spelling(part))]


def _spelling(name: str) -> _Spelling:
    return tuple(map(_key, _WORD.findall(name)))


def _key(word: str) -> str:
    return word.lower() if word.isascii() else search_key(word)


def _is_never_a_name(key: str) -> bool:
    return key in WORDS_OF_THE_GAME or bool(_NOTATION.fullmatch(key))
