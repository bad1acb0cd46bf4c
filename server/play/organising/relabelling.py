"""What a game or a text becomes when children are forgotten. Nothing here reads or writes."""

import contextlib
import json
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from server.games.text import fold
from server.play.organising.mentions import Certainty, Child, Mentions, is_ordinary
from server.store.forgetting import LABEL, Forgetting
from server.store.game_facts import parsed
from server.store.texts import FreeText, GameTexts, Place

_SIDES = ("White", "Black")
_NAMELESS_TAGS = frozenset({"Result", "FEN", "Variant", "Termination", "TimeControl"})
_COMMENT = re.compile(r"\{[^}]*\}")
_LONGEST_PLAYER = 60  # of an imported game, outside its tags
_BEFORE_ANY_ID = "2020"  # so a child who called herself Tal did not play the games of 1960


class Relabelling:
    def __init__(self, forgettings: Sequence[Forgetting], everyones_names: Mapping[str, str | None]) -> None:
        self.leaving = {each.user_id for each in forgettings if each.user_id}
        self._by_id: dict[str, list[Forgetting]] = {}
        for each in forgettings:
            self._by_id.setdefault(each.id, []).append(each)
        others = [name for each in everyones_names.items() if each[0] not in self.leaving for name in each if name]
        self._mentions = Mentions([Child(each.label, each.id, each.real_name) for each in forgettings], others)

    def label_of(self, name: str, at_ms: int, seated: str | None = None) -> str | None:
        """For whoever had that id at that time, or has it now and is `seated`, if they are being forgotten."""
        for each in self._by_id.get(fold(name), ()):
            if seated == each.user_id if seated else each.since_ms <= at_ms < each.until_ms:
                return each.label
        return None

    def game(self, game: GameTexts) -> GameTexts:
        if not game.setup:
            return self._between_two(game)
        return self._board(game, setup) if "chapters" in (setup := parsed(game.setup)) else self._imported(game, setup)

    def text(self, place: Place, text: FreeText) -> FreeText:
        if text.author in self.leaving:
            return text  # which is about to be deleted
        if place is Place.BOARD_NOTE:
            word, space, note = text.text.partition(" ")
            return text._replace(text=word + space + (note if word == "~comments" else self._mentions.replace(note)))
        # In other people's games a first name may be anyone's, and a report must never come to blame the wrong child.
        least = Certainty.GIVEN if place in (Place.SAVED_NAME, Place.ANNOUNCEMENT) else Certainty.LIKELY
        return text._replace(text=self._mentions.replace(text.text, text.players, least))

    def _between_two(self, game: GameTexts) -> GameTexts:
        if len(names := parsed(game.players)) != len(_SIDES):
            return game  # it is damaged
        labels = []
        for name, seated, entrant in zip(names, game.seated, game.entrants, strict=True):
            label = self.label_of(name, game.started_ms, seated)
            labels.append(entrant if label and entrant and entrant.startswith(f"{LABEL} ") else label or name)
        return _with_players(game, names, labels)

    def _board(self, game: GameTexts, setup: dict[str, Any]) -> GameTexts:
        """What a teacher's board began with came from a file or a game, and so may be about strangers."""
        replace = partial(self._mentions.replace, least=Certainty.SURE)
        for chapter in setup["chapters"]:
            for part in (chapter, *chapter["nodes"]):
                part |= {name: replace(part[name]) for name in ("title", "comment", "preface") if name in part}
        return game._replace(title=replace(game.title), setup=json.dumps(setup, ensure_ascii=False))

    def _imported(self, game: GameTexts, setup: dict[str, Any]) -> GameTexts:
        """It may be a copy of a game that was played here, or be about strangers."""
        names = parsed(game.players)
        imported = setup.get("imported") or {}
        tags, notes = imported.get("tags", {}), imported.get("notes", {})
        if len(names) != len(_SIDES) or not tags.keys() >= {*_SIDES}:
            return game  # it is not imported, or is damaged
        players = [self._player(tags, side, game.started_ms) for side in _SIDES]

        def replace(text: str) -> str:
            return self._mentions.replace(text, players, Certainty.SURE)

        new_tags = {name: text if name in _NAMELESS_TAGS else replace(text) for name, text in tags.items()}
        new_tags |= dict(zip(_SIDES, players, strict=True))
        new_notes = {ply: _COMMENT.sub(lambda found: replace(found[0]), text) for ply, text in notes.items()}
        if (new_tags, new_notes) == (tags, notes):
            return game
        imported |= {"tags": new_tags, "notes": new_notes}
        shown = [name[:_LONGEST_PLAYER] for name in players]
        game = _with_players(game, names, shown)
        event, new_event = (f", {each['Event'][:_LONGEST_PLAYER]}," for each in (tags, new_tags))
        return game._replace(title=game.title.replace(event, new_event), setup=json.dumps(setup, ensure_ascii=False))

    def _player(self, tags: Mapping[str, str], side: str, imported_ms: int) -> str:
        name, played_ms = tags[side], None
        with contextlib.suppress(KeyError, ValueError):  # our own exports have both tags
            began = datetime.strptime(f"{tags['UTCDate']} {tags['UTCTime']}", "%Y.%m.%d %H:%M:%S").replace(tzinfo=UTC)
            played_ms = 1000 * int(began.timestamp())
        if tags.get("Date", "?") >= _BEFORE_ANY_ID and (played_ms or not is_ordinary(name)):  # a `?` sorts after digits
            fits = [each for each in self._by_id.get(fold(name), ()) if (played_ms or imported_ms) < each.until_ms]
            if fits := [each for each in fits if not played_ms or played_ms >= each.since_ms - each.since_ms % 1000]:
                return min(fits, key=lambda each: each.until_ms).label
        return self._mentions.replace(name, (), Certainty.SURE)


def _with_players(game: GameTexts, old: Sequence[str], new: Sequence[str]) -> GameTexts:
    """A title begins with its players."""
    if old == new:
        return game
    title = game.title.replace(" - ".join(old), " - ".join(new), 1)
    return game._replace(title=title, players=json.dumps(new, ensure_ascii=False))
