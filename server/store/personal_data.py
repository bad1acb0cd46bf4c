"""The DAO for all that is held on one person. Each table that refers to users is a section here, or is excused."""

from collections.abc import AsyncIterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from infra.database import Database
from infra.sql import Sql, Value, query
from server.store.dialects import seats_by_user

_ROWS_A_READ = 200
_STEPS_A_READ = 100  # one can be a whole line of keys

Record = Mapping[str, Any]


class Section(NamedTuple):
    name: str
    table: str
    columns: Sequence[str]  # each may be SQL, with `AS NAME`
    key: Sequence[str] = ()  # the names of those that tell one person's rows apart. Empty if there is at most one row
    whose: str = "user_id"
    withheld: Sequence[str] = ()  # secrets, what is derived from the rest, and what is shown under another name
    for_a_teacher: str = ""  # a condition on the rows that one may read, with a `?` for their id


_CLASS = "(SELECT name FROM classes WHERE classes.group_key = {}.group_key) AS class".format
_NOT_THEIR_GAME = "NOT EXISTS (SELECT 1 FROM seats WHERE seats.game = reports.game AND seats.user_id = ?)"
_IN_THEIR_LOG = (
    "EXISTS (SELECT 1 FROM class_log JOIN class_teachers USING (group_key)"
    " WHERE class_log.number = audit_log.number AND class_teachers.user_id = ?)"
)
SECTIONS = (
    Section(
        "account",
        "users",
        [
            "name AS id",
            "created_ms",
            "is_member",
            "password_hash IS NOT NULL AS has_password",
            "misses AS wrong_passwords",
        ],
        whose="users.id",
        withheld=["stamp", "next_guess_ms"],
    ),
    Section(
        "profile", "profiles", ["real_name", "role", "muted_until_ms", "suspended_until_ms"], withheld=["listed_as"]
    ),
    Section("language", "user_languages", ["language"]),
    Section("classes", "memberships", ["group_name AS class"], ["group_name"], withheld=["group_key"]),
    Section("classes_taught", "class_teachers", [_CLASS("class_teachers")], ["group_key"], withheld=["shared_by"]),
    Section("last_sat_out", "sat_out", ["at_ms"]),
    Section("packs_made", "pack_owners", ["name_key AS pack"], ["name_key"]),
    Section("tournaments_made", "tournament_owners", ["tournament"], ["tournament"]),
    Section("rating", "ratings", ["rating", "deviation", "volatility", "games AS rated_games"]),
    Section("own_homework", "pupil_assignments", ["pack", "due", "set_by"], ["pack", "number"], withheld=["due_ms"]),
    Section(
        "homework_exceptions",
        "homework_exceptions",
        [_CLASS("homework_exceptions"), "pack", "is_excused", "due"],
        ["group_key", "pack"],
        withheld=["due_ms"],
    ),
    Section("past_homework", "past_homework", ["pack", "due"], ["pack"], withheld=["due_ms"]),
    Section("days_here", "days_here", ["first_ms", "last_ms"], ["day_ms"]),
    Section("exercises", "progress", ["task", "solved", "solved_ms", "wrong", "hints", "skips", "tried"], ["task"]),
    Section(
        "searches_for_mistakes",
        "mistake_searches",
        ["name AS pack", "games", "size", "ended_ms"],
        ["number"],
        withheld=["held_by", "held_until_ms", "puzzles", "has_no_room", "is_told"],
    ),
    Section("answers_in_class", "answers", ["game", "question", "move"], ["game", "question"]),
    Section("best_scores", "bests", ["kind", "title", "measure", "score", "task"], ["kind", "task", "measure"]),
    Section(
        "tournaments",
        "entrants",
        [
            "tournament",
            "(SELECT name FROM tournaments WHERE tournaments.number = tournament) AS name",
            *("rating AS rating_at_entry", "start_rank", "withdrawn", "joined_after", "bye_round", "is_bot"),
        ],
        ["tournament"],
        withheld=["version"],
    ),
    Section("talk", "talk", ["at_ms", "game", "text"], ["number"], withheld=["side", "missed_by"]),
    Section("reports_made", "reports", ["at_ms", "game", "text"], ["game"], for_a_teacher=_NOT_THEIR_GAME),
    Section("blocks", "blocks", ["blocked"], ["blocked"]),
    Section(
        "open_challenges", "challenges", ["opponent", "terms", "rematch_of", "expires_ms"], ["token"], "challenger"
    ),
    Section("browser_logins", "cookies", ["expires_ms"], ["digest"], withheld=["stamp", "front"]),
    Section(
        "places_logged_in_from",
        "login_sources",
        ["source", "used_ms", "misses AS wrong_passwords"],
        ["source"],
        withheld=["next_guess_ms"],
    ),
    Section("tokens", "tokens", ["number", "name", "created_ms"], ["number"], withheld=["digest", "stamp"]),
    Section(
        "log",
        "audit_log",
        ["at_ms", "organiser AS done_by", "deed", "game", "detail"],
        ["number"],
        "subject",
        for_a_teacher=_IN_THEIR_LOG,
    ),
)
EXCUSED = {
    "seats": "`games` has them",
    "fronts": "only which of their games is open",
    "clocks": "derived from their games",
    "sizes": "derived from their games",
    "name_keys": "derived from the names of their games",
    "account_keys": "derived from their id",
    "paused_members": "derived from their classes, during a pause",
    "class_codes": "only who has opened a code, which the log has too",
    "code_uses": "only whether they have used the code that is open",
    "visits": "only where they are connected just now",
    "mistake_sources": "derived from their games, while a search runs",
    "simul_games": "only which of their own games make up their simul",
    "shows": "only which of their boards is on show just now",
    "show_people": "only whose board they are shown just now",
    "forgettings": "repeats their id and name, for the seconds that it takes",
}
_BOARDS = Section(
    "tournament_boards",
    "entrants JOIN pairings ON pairings.tournament = entrants.tournament AND entrants.number IN (white, black)",
    ["pairings.tournament AS tournament", "round", "board", "white = entrants.number AS is_white", "game", "result"],
    ["pairings.tournament", "round", "board"],
)
_CLASS_HOMEWORK = Section(
    "class_homework",
    "memberships JOIN class_assignments ON class_assignments.group_key = memberships.group_key",
    ["group_name AS class", "pack", "due"],
    ["memberships.group_key", "pack"],
)
_OF_THE_GAME = "(SELECT {0} FROM games WHERE number = seats.game) AS {0}".format
_GAME_COLUMNS = [
    "game",
    *map(_OF_THE_GAME, ("kind", "title", "players", "started_ms", "result")),
    *("side", "name AS saved_as", "rating_before", "rating_after"),
]
_GAME_DETAILS = (
    "SELECT setup, (SELECT is_imported FROM game_facts WHERE game = number),"
    " (SELECT body FROM analyses WHERE game = number) FROM games WHERE number = ?"
)


class GameDetails(NamedTuple):
    setup: str  # JSON
    is_imported: bool
    analysis: str | None  # JSON


class PersonalDataDao:
    sections = (*SECTIONS, _CLASS_HOMEWORK, _BOARDS)

    def __init__(self, database: Database) -> None:
        self._database = database

    def records(self, section: Section, user_id: str, teacher: str | None) -> AsyncIterator[Record]:
        """With a `teacher`, only what they may read."""
        also = Sql(section.for_a_teacher, [teacher]) if teacher and section.for_a_teacher else Sql("1 = 1")
        return self._records(section, user_id, also)

    async def _records(self, section: Section, user_id: str, also: Sql) -> AsyncIterator[Record]:
        names, key = [column.rpartition(" AS ")[2] for column in section.columns], section.key
        columns = ", ".join([*section.columns, *key])
        text = f"SELECT {columns} FROM {section.table} WHERE {section.whose} = ? AND {also.text}"
        order = f" ORDER BY {', '.join(key)} LIMIT {_ROWS_A_READ}" if key else ""
        last: Sequence[Value] = ()
        while True:
            after = f" AND ({', '.join(key)}) > ({', '.join('?' * len(key))})" if last else ""
            rows = await self._database.read(partial(query, text + after + order, user_id, *also.values, *last))
            for row in rows:
                yield dict(zip(names, row, strict=False))
            if len(rows) < _ROWS_A_READ:
                return
            last = rows[-1][len(names) :]

    async def games(self, user_id: str) -> AsyncIterator[Record]:
        """The unfinished ones first, so that none is missed that ends meanwhile."""
        section, seen = Section("games", seats_by_user(self._database.dialect), _GAME_COLUMNS, ["game"]), set[int]()
        async for record in self._records(section, user_id, Sql("finished = 0")):
            seen.add(record["game"])
            yield record
        async for record in self._records(section, user_id, Sql("finished = 1")):
            if record["game"] not in seen:
                yield record

    async def details(self, game: int) -> GameDetails | None:
        rows = await self._database.read(partial(query, _GAME_DETAILS, game))
        return GameDetails(rows[0][0], bool(rows[0][1]), rows[0][2]) if rows else None

    async def steps(self, game: int) -> AsyncIterator[Record]:
        text = "SELECT number, step, at_ms FROM steps WHERE game = ? AND number > ? ORDER BY number LIMIT ?"
        number = 0
        while rows := await self._database.read(partial(query, text, game, number, _STEPS_A_READ)):
            for number, step, at_ms in rows:  # noqa: B007 (the next read goes on from it)
                yield {"step": step, "at_ms": at_ms}
