"""The checks of tournaments: their pairings against their games, and their standings worked out again from those."""

import asyncio
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from bench.crash.ledger import CLOCK_TOLERANCE_MS, Breach, Followed, Ledger
from bench.crash.records import Record, Snapshot, Tournament
from bench.crash.replay import Replay
from bench.crash.tally import Tally
from bench.fide import gacrux, player_lines
from harness.programs import from_the_shell
from server.play.live.playtime import GAP_MS

# What a result gives White and Black, each as points and as the mark in a report file. The last three are byes.
_WORTH: dict[str | None, tuple[tuple[float, str], ...]] = {
    "1-0": ((1, "1"), (0, "0")),
    "0-1": ((0, "0"), (1, "1")),
    "1/2-1/2": ((0.5, "="), (0.5, "=")),
    "+/-": ((1, "+"), (0, "-")),
    "-/+": ((0, "-"), (1, "+")),
    "-/-": ((0, "-"), (0, "-")),
    "void": ((0, "-"), (0, "-")),
    "1": ((1, "U"),),
    "1/2": ((0.5, "H"),),
    "0": ((0, "Z"),),
}
_TIE_BREAKS = ("BH/C1", "BH", "SB")
_WINS_FOR_A_STREAK = 2


class _Game(NamedTuple):
    place: tuple[int, int, int]  # its tournament, round and board
    players: tuple[str, ...]
    result: str | None
    ended_ms: int | None


class Tournaments:
    def __init__(self, ledger: Ledger, db: str, tally: Tally, *, countdowns: bool) -> None:
        self._checks_countdowns = countdowns
        self._countdowns_checked: Counter[int] = Counter()
        self._spare_ms: dict[int, float] = {}
        self._ledger = ledger
        self._db = db
        self._tally = tally
        self._games: dict[int, _Game] = {}
        self._settled: set[int] = set()  # whose final standings have been checked

    def due(self) -> dict[int, Followed]:
        """What the organisers have been shown so far."""
        return {n: replace(event, rounds=event.rounds.copy()) for n, event in self._ledger.tournaments.items()}

    def take(self, record: Record, replay: Replay) -> None:
        if place := json.loads(record.setup).get("match", {}).get("tournament"):
            where, players = (place["tournament"], place["round"], place["board"]), [seat.user for seat in record.seats]
            self._games[record.number] = _Game(where, tuple(players), replay.ruling, replay.ended_ms)

    def check(self, snapshot: Snapshot, due: Mapping[int, Followed]) -> None:
        """Once every game of the snapshot has been taken."""
        paired = {board.game for tournament in snapshot.tournaments.values() for board in tournament.boards}
        for number in self._games.keys() - paired:
            self._report(Breach.PAIRED, self._games[number].place[0], f"game {number} is on none of its boards")
        for number in due.keys() - snapshot.tournaments.keys():
            self._report(Breach.LOST, number, "it was made, and is not stored")
        for number, tournament in snapshot.tournaments.items():
            self._check_boards(tournament)
            if event := due.get(number):
                self._check_shown(tournament, event)
                if self._checks_countdowns:
                    self._check_countdowns(tournament, event)
                if event.standings and number not in self._settled:
                    self._settled.add(number)
                    self._check_standings(tournament, event)

    def check_that_all_have_ended(self, snapshot: Snapshot) -> None:
        for number, tournament in snapshot.tournaments.items():
            if tournament.state == "running":
                self._report(Breach.STUCK, number, "it was stopped, and is running")

    async def ask_gacrux(self, snapshot: Snapshot) -> None:
        """About each finished Swiss. It takes three processes, so it is left for the end."""
        for number in sorted(self._settled):
            if (tournament := snapshot.tournaments[number]).format == "swiss" and tournament.boards:
                for breach, detail in await asyncio.to_thread(list, self._flaws_in_the_report(tournament)):
                    self._report(breach, number, detail)
                self._tally.swisses_checked += 1

    def _check_boards(self, tournament: Tournament) -> None:
        number, seats, meetings = tournament.number, Counter[tuple[int, str]](), Counter[frozenset[str]]()
        for board in tournament.boards:
            seats.update((board.round, player) for player in board.players)
            is_forfeit = board.result in ("+/-", "-/+", "-/-", "void")
            if board.black and not (is_forfeit and tournament.format == "swiss"):  # who then may meet again
                meetings[frozenset(board.players)] += 1
            if board.game is None:
                continue
            game = self._games.get(board.game)
            if game is None or (game.place, game.players) != ((number, board.round, board.board), board.players):
                self._report(Breach.PART, number, f"{board} has the game {game}")
            elif game.result != board.result:
                self._report(Breach.LOST, number, f"{board} has a game with the result {game.result}")
        for (round_number, player), count in seats.items():
            if count > 1:
                self._report(Breach.PAIRED, number, f"{player} is on {count} boards in round {round_number}")
        most = {"swiss": 1, "roundrobin": tournament.length}.get(tournament.format)
        for players, count in meetings.items():
            if most and count > most:
                self._report(Breach.PAIRED, number, f"{' and '.join(sorted(players))} meet {count} times")

    def _check_shown(self, tournament: Tournament, event: Followed) -> None:
        for number, shown in enumerate(event.rounds, 1):
            stored = [(b.board, b.white, b.black, b.game) for b in tournament.boards if b.round == number]
            if stored != [(b["board"], b["white"], b["black"], b["game"]) for b in shown]:
                breach = Breach.PAIRED if stored else Breach.LOST
                self._report(breach, event.number, f"round {number} was shown as {shown}, and is {stored}")

    def _check_countdowns(self, tournament: Tournament, event: Followed) -> None:
        """Play time can step back after a stall and then catch up, so a little time not used is carried over."""
        number = tournament.number
        first, self._countdowns_checked[number] = self._countdowns_checked[number], len(event.countdowns)
        for of, since_ms, until_ms, passed_ms in event.countdowns[first:]:
            out_ms = self._ledger.out_ms(since_ms, until_ms, tournament.started_ms)
            spare_ms = self._spare_ms.get(number, 0) + until_ms - since_ms - out_ms - passed_ms
            self._spare_ms[number] = min(max(spare_ms, -CLOCK_TOLERANCE_MS), GAP_MS)
            if spare_ms < -CLOCK_TOLERANCE_MS:
                lost = f"{passed_ms} ms in {until_ms - since_ms:.0f}, of which {out_ms:.0f} were an outage"
                self._report(Breach.CLOCK, number, f"its {of} lost {lost}")
            self._tally.countdowns_over_an_outage[of] += out_ms > CLOCK_TOLERANCE_MS

    def _check_standings(self, tournament: Tournament, event: Followed) -> None:
        number, shown = tournament.number, {row["id"]: row["points"] for row in event.standings}
        if any(board.result is None and not board.is_late for board in tournament.boards):
            self._report(Breach.STANDINGS, number, "it finished while a game that counts was running")
            return
        points = dict.fromkeys(shown, 0) | _points(tournament)
        if shown != points or [*shown.values()] != sorted(shown.values(), reverse=True):
            self._report(Breach.STANDINGS, number, f"the standings are {shown}, where the games give {points}")
        if tournament.format == "arena":
            self._check_length(tournament, event)
        self._tally.tournaments[tournament.format] += 1
        self._tally.rounds += len(event.rounds)

    def _check_length(self, tournament: Tournament, event: Followed) -> None:
        """An arena that nobody stopped gets all its time, and only a game that ends after that does not count."""
        ends_ms = [self._games[b.game].ended_ms for b in tournament.boards if b.is_late and b.game in self._games]
        ends_ms += [round(event.finished_by_ms)] if tournament.ending == "played-out" else []
        if ended_ms := min(filter(None, ends_ms), default=None):
            started_ms = tournament.started_ms
            had_ms = ended_ms - started_ms - self._ledger.out_ms(started_ms, ended_ms, started_ms)
            if had_ms < 60_000 * tournament.length - CLOCK_TOLERANCE_MS:
                self._report(Breach.CLOCK, tournament.number, f"it was over after {had_ms:.0f} ms of play time")
            self._tally.arenas_timed += 1

    def _flaws_in_the_report(self, tournament: Tournament) -> Iterator[tuple[Breach, str]]:
        report = from_the_shell(self._db, "tournament", "export", tournament.number, "--format", "trf")
        lines, rounds = player_lines(report), tournament.boards[-1].round
        ranks: dict[str | None, int] = {None: 0} | {name: int(line[4:8]) for name, line in lines.items()}
        for board in tournament.boards:
            sides = zip(board.players, (board.black, board.white), "wb", _WORTH[board.result], strict=False)
            for player, other, colour, (_, mark) in sides:
                cell = lines[player][81 + 10 * board.round :][:8].split()
                if (int(cell[0]), *cell[1:]) != (ranks[other], colour if other else "-", mark):
                    yield Breach.STANDINGS, f"its report file has {cell} for {player} in {board}"
        if "Check: True" not in (verdict := gacrux("pairingchecker", report, "-c", "-n", rounds)):
            yield Breach.PAIRING, f"gacrux says {verdict!r} of\n{report}"
        _, *rows = gacrux("tiebreakchecker", report, "-s", "-n", rounds, "-t", "PTS", *_TIE_BREAKS).splitlines()
        theirs = {int(player): [*map(float, values)] for player, _, *values in map(str.split, filter(None, rows))}
        standings = self._ledger.tournaments[tournament.number].standings
        ours = {ranks[row["id"]]: [row["points"], *map(row["tiebreaks"].get, _TIE_BREAKS)] for row in standings}
        if ours != theirs or [*ours.values()] != sorted(ours.values(), reverse=True):
            yield Breach.STANDINGS, f"by start rank the standings are {ours}, where gacrux gives {theirs}"

    def _report(self, breach: Breach, number: int, detail: str) -> None:
        self._ledger.report(breach, f"tournament {number}: {detail}")


def _points(tournament: Tournament) -> dict[str, float]:
    """From its boards, whose results have been checked against their games."""
    points, wins_in_a_row = defaultdict[str, float](float), Counter[str]()
    for board in tournament.boards:
        for player, (score, _) in zip(board.players, () if board.is_late else _WORTH[board.result], strict=False):
            is_doubled = wins_in_a_row[player] >= _WINS_FOR_A_STREAK
            points[player] += score * (4 if is_doubled else 2) if tournament.format == "arena" else score
            wins_in_a_row[player] = wins_in_a_row[player] + 1 if score == 1 else 0
    return points
