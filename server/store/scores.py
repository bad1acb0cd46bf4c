"""What other changes do to a tournament, in their own transactions: a game's result, a suspension, a removal.

Each raises the tournament's version before it touches a row. The lock that this takes puts versions in the order of
their commits, so a reader who knows one version needs only the rows with later ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

from infra.sql import Sql, Transaction, Write, marks
from server.store.tournament_rows import Format, Pairing, State, Withdrawal

_RAISE_VERSION = "UPDATE tournaments SET version = version + 1 WHERE number = ?"
_REVISE = "UPDATE tournaments SET version = version + 1, revision = revision + 1 WHERE number = ?"
_ITS_VERSION = "version = (SELECT version FROM tournaments WHERE tournaments.number = ?)"


class Score(NamedTuple):
    tournament: int
    result: str


def write_score(game: int, score: Score) -> Transaction[None]:
    yield Write(_RAISE_VERSION, (score.tournament,))
    yield Write(
        f"UPDATE pairings SET result = ?, {_ITS_VERSION} WHERE game = ?", (score.result, score.tournament, game)
    )


def write_board(tournament: int, pairing: Pairing, result: str) -> Transaction[None]:
    """The last statement changes no row unless the board still has the result of `pairing`."""
    yield Write(_RAISE_VERSION, (tournament,))
    which = "tournament = ? AND round = ? AND board = ? AND result = ?"
    values = result, tournament, tournament, pairing.round, pairing.board, pairing.result
    yield Write(f"UPDATE pairings SET result = ?, {_ITS_VERSION} WHERE {which}", values)


def void_unfinished(games: Sequence[int]) -> Transaction[None]:
    """For games that can never get a result, and would hold up their rounds."""
    text = f"SELECT game, tournament FROM pairings WHERE game IN {marks(len(games))} AND result IS NULL"
    for game, tournament in (yield Sql(text, games)):
        yield from write_score(game, Score(tournament, "void"))


def withdraw_everywhere(user_ids: Sequence[str]) -> Transaction[None]:
    """As in `entries.leaving`, one who was never paired gives up their start rank, except in a round robin."""
    rows = yield Sql(
        "SELECT tournament, entrants.number, format FROM entrants JOIN tournaments ON tournaments.number = tournament"
        f" WHERE user_id IN {marks(len(user_ids))} AND withdrawn IS NULL AND state <> ?",
        (*user_ids, State.FINISHED.value),
    )
    for tournament, entrant, form in sorted(rows):
        yield Write(_REVISE, (tournament,))
        find_board = "SELECT 1 FROM pairings WHERE tournament = ? AND ? IN (white, black) LIMIT 1"
        keeps_rank = form == Format.ROUND_ROBIN or (yield Sql(find_board, (tournament, entrant)))
        changes = f"withdrawn = ?, {_ITS_VERSION}{'' if keeps_rank else ', start_rank = NULL'}"
        text = f"UPDATE entrants SET {changes} WHERE tournament = ? AND number = ?"
        yield Write(text, (Withdrawal.BARRED.value, tournament, tournament, entrant))


def detach_entrant(user_id: str, label: str | None = None) -> Transaction[None]:
    """Their results stay, under their name unless there is a label. Whoever takes the id next is someone else."""
    yield from withdraw_everywhere([user_id])
    for (tournament,) in sorted((yield Sql("SELECT tournament FROM entrants WHERE user_id = ?", (user_id,)))):
        yield Write(_REVISE, (tournament,))
        text = f"UPDATE entrants SET user_id = NULL, name = COALESCE(?, name), {_ITS_VERSION}"
        yield Write(f"{text} WHERE tournament = ? AND user_id = ?", (label, tournament, tournament, user_id))


def rename_entrant(tournament: int, entrant: int, name: str) -> Transaction[None]:
    yield Write(_REVISE, (tournament,))
    text = f"UPDATE entrants SET name = ?, {_ITS_VERSION} WHERE tournament = ? AND number = ?"
    yield Write(text, (name, tournament, tournament, entrant))
