"""The DAO for the teacher's board: who is shown which, and what they have answered."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.clock import calendar_ms
from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Sql, Transaction, Write, insert, marks, query
from server.store.clocks import Clock
from server.store.dialects import for_update, seats_by_user
from server.store.paging import batched
from server.store.reach import read_taught
from server.store.users import STAFF, Role, User

TEACHER_GONE_MS = 600_000
_A_READ = 500


class Show(NamedTuple):
    game: int
    teacher: User
    classes: Sequence[str]  # their names
    ids: frozenset[str]  # whom it is shown to. If it `is_for_all`, those whom it is not
    is_for_all: bool
    shown_ms: int
    seen_ms: int

    def is_for(self, user_id: str) -> bool:
        return (user_id in self.ids) is not self.is_for_all


class NewAnswer(NamedTuple):
    game: int
    question: int
    user_id: str
    move: str
    stored_steps: int  # of the game, when the question was seen to be open


class ShowDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def show(
        self, game: int, teacher: str, group_keys: Sequence[str], user_ids: Sequence[str], *, is_for_all: bool
    ) -> None:
        """It adds to whom that board is shown already, and ends the teacher's show of any other."""

        def write() -> Transaction[None]:
            now_ms = calendar_ms()
            yield Sql(f"SELECT 1 FROM users WHERE id = ?{for_update(self._database.dialect)}", (teacher,))
            over = "user_id = ? AND (game <> ? OR seen_ms <= ?)"
            yield Write(f"DELETE FROM shows WHERE {over}", (teacher, game, now_ms - TEACHER_GONE_MS))
            # After any other's, even if that server's clock is ahead.
            shown_ms = max(now_ms, (yield Sql("SELECT COALESCE(MAX(shown_ms), 0) + 1 FROM shows"))[0][0])
            if earlier := (yield Sql("SELECT is_for_all FROM shows WHERE game = ?", (game,))):
                text = "UPDATE shows SET is_for_all = ?, shown_ms = ?, seen_ms = ? WHERE game = ?"
                yield Write(text, (earlier[0][0] or int(is_for_all), shown_ms, now_ms, game))
            else:
                row = game, teacher, int(is_for_all), shown_ms, now_ms
                yield from insert("INSERT INTO shows (game, user_id, is_for_all, shown_ms, seen_ms)", [row])
            yield from insert("REPLACE INTO show_classes (game, group_key)", [(game, key) for key in group_keys])
            yield from insert("REPLACE INTO show_people (game, user_id)", [(game, each) for each in user_ids])

        await self._commits.run(write)

    async def unshow(self, teacher: str) -> None:
        await self._commits.run(partial(query, "DELETE FROM shows WHERE user_id = ?", teacher))

    async def end_lesson(self, teacher: str, group_keys: Sequence[str] | None) -> None:
        """Take those classes, or all, out of anyone's show. A show that is left with nobody ends."""

        def write() -> Transaction[None]:
            if group_keys is None:
                yield Write("DELETE FROM shows")
                return
            own = "game IN (SELECT game FROM shows WHERE user_id = ?)"
            for key in group_keys:
                yield Write("DELETE FROM show_classes WHERE group_key = ?", (key,))
                members = "SELECT user_id FROM memberships WHERE group_key = ?"
                yield Write(f"DELETE FROM show_people WHERE {own} AND user_id IN ({members})", (teacher, key))
            named = "SELECT game FROM show_classes UNION SELECT game FROM show_people"
            rows = yield Sql(
                f"SELECT game, user_id, is_for_all FROM shows WHERE is_for_all = 1 OR game NOT IN ({named})"
            )
            for game, user_id, is_for_all in rows:
                if user_id == teacher or not is_for_all:
                    yield Write("DELETE FROM shows WHERE game = ?", (game,))

        await self._commits.run(write)

    async def note_teacher_seen(self, games: Sequence[int]) -> None:
        """A show that has run out stays so."""
        text, now_ms = f"UPDATE shows SET seen_ms = ? WHERE seen_ms > ? AND game IN {marks(len(games))}", calendar_ms()
        await self._commits.run(partial(query, text, now_ms, now_ms - TEACHER_GONE_MS, *games))

    async def shows(self) -> list[Show]:
        """The latest first. Each reaches only those whom its teacher may show it to now."""
        return await self._database.read(_read_shows)

    async def on_the_clock(self, user_ids: Sequence[str]) -> set[str]:
        """Those whose clock runs in any game, or who are playing in a tournament that forfeits those who come late."""
        found: set[str] = set()
        for some in batched(user_ids, _A_READ):
            these = f"user_id IN {marks(len(some))}"
            text = (
                f"SELECT user_id FROM clocks WHERE state IN ('{Clock.RUNS}', '{Clock.RUNS_ALONE}') AND {these}"
                f" UNION SELECT user_id FROM {seats_by_user(self._database.dialect)} WHERE {these} AND finished = 0"
                " AND (SELECT noshow_s FROM pairings JOIN tournaments ON number = tournament"
                " WHERE pairings.game = seats.game) > 0"
                " AND (SELECT 1 FROM pauses WHERE pauses.game = seats.game) IS NULL"
            )
            found.update(user_id for (user_id,) in await self._database.read(partial(query, text, *some, *some)))
        return found

    async def answer(self, answer: NewAnswer) -> bool:
        """False, with nothing stored, if the game has had a step since."""
        return await self._commits.submit(self._write_answers, answer)

    async def answers(self, game: int, question: int) -> list[tuple[User, str]]:
        text = "SELECT id, name, move FROM answers JOIN users ON id = user_id WHERE game = ? AND question = ?"
        rows = await self._database.read(partial(query, f"{text} ORDER BY id", game, question))
        return [(User(user_id, name), move) for user_id, name, move in rows]

    async def answer_of(self, user_id: str, game: int, question: int) -> str | None:
        text = "SELECT move FROM answers WHERE game = ? AND question = ? AND user_id = ?"
        rows = await self._database.read(partial(query, text, game, question, user_id))
        return rows[0][0] if rows else None

    def _write_answers(self, answers: list[NewAnswer]) -> Transaction[Sequence[bool]]:
        """On MySQL a step locks its game's row too, so none can come between the count and the answers."""
        games, lock = sorted({each.game for each in answers}), for_update(self._database.dialect)
        these = f"FROM games WHERE number IN {marks(len(games))}"
        yield Sql(f"SELECT 1 {these}{lock}", games)
        counts = {}
        for game in games:
            last = yield Sql(f"SELECT number FROM steps WHERE game = ? ORDER BY number DESC LIMIT 1{lock}", (game,))
            counts[game] = last[0][0] if last else None
        in_time = [counts[each.game] == each.stored_steps for each in answers]
        rows = [each[:-1] for each, is_in_time in zip(answers, in_time, strict=True) if is_in_time]
        yield from insert("REPLACE INTO answers (game, question, user_id, move)", rows)
        return in_time


def _read_shows() -> Transaction[list[Show]]:
    now_ms, shows = calendar_ms(), []
    rows = yield Sql(
        "SELECT shows.game, id, users.name, role, is_for_all, shown_ms, seen_ms FROM shows"
        " JOIN users ON id = shows.user_id JOIN profiles ON profiles.user_id = id"
        " JOIN seats ON seats.game = shows.game AND seats.user_id = id"
        " WHERE finished = 0 AND seen_ms > ? AND COALESCE(suspended_until_ms, 0) <= ? ORDER BY shown_ms DESC",
        (now_ms - TEACHER_GONE_MS, now_ms),
    )
    for game, teacher, name, role, is_for_all, *times in rows:
        if role in STAFF:
            classes, ids = yield from _read_audience(game, teacher, role, is_for_all=bool(is_for_all))
            is_for_all = bool(is_for_all) and role == Role.ORGANISER
            shows.append(Show(game, User(teacher, name), classes, frozenset(ids), is_for_all, *times))
    return shows


def _read_audience(game: int, teacher: str, role: str, *, is_for_all: bool) -> Transaction[tuple[list[str], set[str]]]:
    """Staff and bots are in it only if they are named."""
    named = {each for (each,) in (yield Sql("SELECT user_id FROM show_people WHERE game = ?", (game,)))}
    if is_for_all and role == Role.ORGANISER:
        others = yield Sql("SELECT user_id FROM profiles WHERE role <> ?", (Role.PLAYER.value,))
        return [], {each for (each,) in others} - named
    text = "SELECT group_key, name FROM show_classes JOIN classes USING (group_key) WHERE game = ? ORDER BY group_key"
    classes = yield Sql(text, (game,))
    members = yield Sql(
        "SELECT group_key, memberships.user_id FROM show_classes JOIN memberships USING (group_key)"
        " LEFT JOIN profiles ON profiles.user_id = memberships.user_id WHERE game = ? AND COALESCE(role, ?) = ?",
        (game, Role.PLAYER.value, Role.PLAYER.value),
    )
    if role == Role.TEACHER:
        taught = yield from read_taught(teacher)
        own = {group.key for group in taught.classes}
        classes, members = ([row for row in rows if row[0] in own] for rows in (classes, members))
        named &= taught.pupil_ids
    return [name for _, name in classes], named | {each for _, each in members}
