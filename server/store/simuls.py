"""The DAO for simuls. A simul is only a list of its host's games, so all else is read from those."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from infra.database import Database
from infra.group_commit import GroupCommit
from infra.sql import Conflict, Sql, Transaction, Write, insert, marks, query
from server.store.dialects import of_last_step
from server.store.pauses import PAUSE

HOST = 0  # the side of whoever gives a simul

# Offers and pauses are steps too, but do not send a board to the back of the queue.
_LAST_MOVE_MS = (
    "(SELECT at_ms FROM steps WHERE steps.game = games.number AND step NOT LIKE '~%'"
    " ORDER BY steps.game DESC, steps.number DESC LIMIT 1)"
)
_WAITS_SINCE_MS = (
    f"CASE WHEN games.result IS NULL AND COALESCE({of_last_step('turn', 'games.number')}, first_turn) = {HOST}"
    f" AND {PAUSE} IS NULL THEN COALESCE({_LAST_MOVE_MS}, games.started_ms) END"
)
_GAMES = (
    "SELECT games.number, pupil.user_id, real_name,"
    f" (SELECT outcome FROM game_facts WHERE game_facts.game = games.number), matches.finished, {_WAITS_SINCE_MS}"
    " FROM simul_games JOIN seats ON seats.game = simul_games.game AND seats.user_id = simul_games.user_id"
    " JOIN games ON games.number = seats.game JOIN matches ON matches.game = seats.game"
    f" LEFT JOIN seats AS pupil ON pupil.game = seats.game AND pupil.side <> {HOST}"
    " LEFT JOIN profiles ON profiles.user_id = pupil.user_id"
    " WHERE simul_games.user_id = ? ORDER BY simul_games.game"
)


class SimulGame(NamedTuple):
    number: int
    pupil_id: str | None  # None once they are removed
    real_name: str | None
    outcome: str | None
    is_over: bool
    waits_since_ms: int | None  # for the host's move. None if the host cannot move now


class SimulDao:
    def __init__(self, database: Database, commits: GroupCommit) -> None:
        self._database = database
        self._commits = commits

    async def games(self, host_id: str) -> list[SimulGame]:
        """Oldest first."""
        return await self._database.read(partial(_read_games, host_id))

    def add(self, host_id: str, numbers: Sequence[int], seen: Collection[int], *, anew: bool) -> Transaction[None]:
        """Lock the host's row first. Raises `Conflict` unless their games are still those that were `seen`."""
        if {each.number for each in (yield from _read_games(host_id))} != {*seen}:
            raise Conflict("the simul has just changed")
        if anew:
            yield Write("DELETE FROM simul_games WHERE user_id = ?", (host_id,))
        yield from insert("INSERT INTO simul_games (user_id, game)", [(host_id, number) for number in numbers])

    async def drop(self, host_id: str, numbers: Sequence[int]) -> None:
        text = f"DELETE FROM simul_games WHERE user_id = ? AND game IN {marks(len(numbers))}"
        await self._commits.run(partial(query, text, host_id, *numbers))


def _read_games(host_id: str) -> Transaction[list[SimulGame]]:
    return [
        SimulGame(number, pupil_id, real_name, outcome, bool(finished), since_ms)
        for number, pupil_id, real_name, outcome, finished, since_ms in (yield Sql(_GAMES, (host_id,)))
    ]
