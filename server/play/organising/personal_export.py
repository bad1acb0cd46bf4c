"""All that is held on one person, as a JSON document that comes in pieces. It grants nothing."""

import json
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

from infra.clock import calendar_ms
from server.play.archive import IN_PGN, Archive
from server.play.live.replay import Runner
from server.play.organising.mentions import Certainty, Child, Mentions
from server.play.reasons import Reason
from server.store.game_facts import parsed
from server.store.personal_data import Record
from server.store.ratings import UNIT
from server.store.store import Store
from server.store.users import FOR_GOOD_MS, User

_SOMEONE_ELSE = "(someone else)"
# It is said whether or not there are any, or it would tell a teacher of a report.
_LEFT_OUT = (
    "A teacher's download leaves out any report on a game that the teacher played, and other classes' entries in the"
    " log. An organiser's has them."
)
_FREE_TEXTS = frozenset({"text", "saved_as", "name", "title", "pgn", "players"})
_IN_UNITS = frozenset({"rating", "deviation", "volatility"})


class PersonalExport:
    def __init__(self, store: Store, archive: Archive, long_work: Runner) -> None:
        self._dao, self._users, self._forgettings = store.personal_data, store.users, store.forgettings
        self._archive = archive
        self._long_work = long_work

    async def document(self, user: User, teacher: str | None = None) -> AsyncIterator[str]:
        """It refuses before its last piece if a removal has begun meanwhile, so a whole document lacks nothing."""
        if (account := await self._users.find(user.id)) is None:
            raise Reason.NO_SUCH_ID.refusal(name=user.name)
        names = await self._forgettings.everyones_names()
        others = [Child(_SOMEONE_ELSE, None, name) for user_id, name in names.items() if name and user_id != user.id]
        hidden = await self._long_work.run(Mentions, others, [account.profile.real_name or "", *names])
        yield f'{{\n"exported": {_json(_moment(calendar_ms()))}'
        if teacher:
            yield f',\n"left_out": {_json(_LEFT_OUT)}'
        for section in self._dao.sections:
            records = (await self._written(each, hidden) async for each in self._dao.records(section, user.id, teacher))
            yield f',\n"{section.name}": '
            if section.key:
                async for piece in _array(records):
                    yield piece
            else:
                yield "".join([each async for each in records]) or "null"
        yield ',\n"games": ['
        before = "\n  "
        async for game in self._dao.games(user.id):
            async for piece in self._game(game, user, hidden):
                yield before + piece
                before = ""
            before = before or ",\n  "
        now = await self._users.find(user.id)
        if now is None or (now.key, now.credential_version) != (account.key, account.credential_version):
            raise Reason.EXPORT_OVERTAKEN.refusal(name=account.user.name)
        yield "\n]\n}\n"

    async def _game(self, game: Record, user: User, hidden: Mentions) -> AsyncIterator[str]:
        """Chess as PGN. Any other game, and one that is damaged, as what it started from and its steps."""
        if (details := await self._dao.details(number := game["game"])) is None:
            return  # it has just been deleted
        game = {**game, "players": parsed(game["players"])}
        if details.analysis:
            game["analysis"] = parsed(details.analysis)
        if game["kind"] in IN_PGN:
            async for text in self._archive.export_games([number], user.id):
                if isinstance(text, str):
                    yield await self._written({**game, "pgn": text}, hidden)
                    return
                game["problem"] = str(text)
        if not details.is_imported:
            game["setup"] = parsed(details.setup)
        yield (await self._written(game, hidden)).removesuffix("}") + ', "steps": '
        async for piece in _array((_json(_readable(each)) async for each in self._dao.steps(number)), " "):
            yield piece
        yield "}"

    async def _written(self, record: Record, hidden: Mentions) -> str:
        if _FREE_TEXTS.isdisjoint(record):
            return _json(_readable(record))
        return await self._long_work.run(_without_others_names, record, hidden)


async def _array(items: AsyncIterator[str], gap: str = "\n  ") -> AsyncIterator[str]:
    before = "["
    async for item in items:
        yield before + gap + item
        before = ","
    yield "[]" if before == "[" else f"{gap.rstrip(' ')}]"


def _without_others_names(record: Record, hidden: Mentions) -> str:
    def hide(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(hide, value)]
        return value and hidden.replace(value, least=Certainty.SURE)

    return _json(_readable({name: hide(value) if name in _FREE_TEXTS else value for name, value in record.items()}))


def _readable(record: Record) -> Record:
    """With dates for times, truth values for flags, and ratings as they are shown."""
    readable = {}
    for name, value in record.items():
        if name.endswith("_ms"):
            name, value = name.removesuffix("_ms"), _moment(value)
        elif name.startswith(("is_", "has_")) and value is not None:
            value = bool(value)
        readable[name] = round(value / UNIT, 3) if name in _IN_UNITS else value
    return readable


def _moment(at_ms: int | None) -> str | None:
    if at_ms == FOR_GOOD_MS:
        return "no end"
    return f"{datetime.fromtimestamp(at_ms / 1000, UTC):%Y-%m-%dT%H:%M:%SZ}" if at_ms else None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
