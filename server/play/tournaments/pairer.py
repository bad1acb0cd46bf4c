"""Pairing a round and storing it with its games, all or nothing."""

from collections.abc import Collection, Sequence

from infra.sql import Transaction
from server.games.match.kinds import MatchKinds
from server.games.match.state import TournamentGame
from server.play.live.playtime import PlayTime
from server.play.live.replay import Runner
from server.play.people.presence import Presence
from server.play.starter import NewMatch, Starter
from server.play.tournaments import arena
from server.play.tournaments.countdown import Countdown
from server.play.tournaments.records import Records
from server.play.tournaments.rounds import round_robin_round, swiss_round
from server.play.tournaments.tournament import Tournament
from server.play.tournaments.trf import report_file
from server.store.open_matches import OpenMatchDao
from server.store.tournament_rows import Format, Pairing, TournamentEnding
from server.store.tournaments import Change, TournamentDao
from server.store.users import User

# In an arena: a moment to take in the last result, and how long two wait for someone else before they meet again.
_BREATHER_MS, _REMATCH_AFTER_MS = 2000, 7000


class Pairer:
    def __init__(
        self,
        dao: TournamentDao,
        matches: OpenMatchDao,
        records: Records,
        countdown: Countdown,
        kinds: MatchKinds,
        starter: Starter,
        presence: Presence,
        time: PlayTime,
        runner: Runner,
    ) -> None:
        self._dao = dao
        self._matches = matches
        self._records = records
        self._countdown = countdown
        self._kinds = kinds
        self._starter = starter
        self._presence = presence
        self._time = time
        self._runner = runner

    async def pair_round(self, tournament: Tournament) -> None:
        """Of a Swiss or a round robin. Nothing is stored if the tournament has changed meanwhile."""
        header = tournament.header._replace(is_asked=False, left_ms=None)
        if tournament.settings.format is Format.ROUND_ROBIN:
            pairings = round_robin_round(tournament)
        else:
            report = await self._runner.run(lambda: report_file(tournament, to_pair=True))
            pairings = await swiss_round(tournament, report)
        if pairings:
            header = header._replace(round=header.round + 1)
        else:
            header = header._replace(ending=TournamentEnding.NO_PAIRING)
        await self._start(tournament, Change(header, (), pairings, heeds_results=True))

    async def pair_the_free(self, tournament: Tournament, free_since_ms: dict[int, int]) -> None:
        """In an arena. `free_since_ms` is by entrant, and is kept up to date here."""
        header, now_ms = tournament.header, self._time.now_ms()
        playing = {number for each in tournament.unfinished for number in (each.white, each.black)}
        online = await self._presence.online_among([*tournament.active])
        matches = await self._matches.of([each for each in online if tournament.active[each].number not in playing])
        free = {
            tournament.active[each].number
            for each, own in matches.items()
            if not any(m.keeps_players_busy for m in own)
        }
        for number in free ^ free_since_ms.keys():
            if free_since_ms.pop(number, None) is None:
                free_since_ms[number] = now_ms - (0 if header.round else _BREATHER_MS)
        waited_ms = {number: now_ms - since for number, since in free_since_ms.items()}
        if sum(each >= _BREATHER_MS for each in waited_ms.values()) < 2:
            return
        ranked = [each.entrant.number for each in (await self._records.standings(header.number)).rows]
        ready = {each: waited_ms[each] for each in ranked if waited_ms.get(each, 0) >= _BREATHER_MS}
        may_repeat = len(online) == 2 or (len(free) == 2 and max(ready.values()) >= _REMATCH_AFTER_MS)
        if pairings := await self._runner.run(lambda: arena.pair(tournament, ready, may_repeat=may_repeat)):
            known = {match.number for own in matches.values() for match in own}
            header = self._countdown.noted(header)._replace(round=header.round + 1)
            await self._start(tournament, Change(header, (), pairings), known)
            for each in pairings:
                free_since_ms.pop(each.white)
                free_since_ms.pop(each.black or 0)

    async def _start(self, tournament: Tournament, change: Change, known_games: Collection[int] | None = None) -> None:
        """With `known_games`, it also gives way if one of the players has just begun another game."""
        # The time for first moves runs from now, and other servers must agree on when that is.
        await self._time.confirm()
        is_held = self._countdown.is_held(change.header)  # only now, since the server may have slept meanwhile
        settings, paired_ms = tournament.settings, None if is_held else self._time.now_ms()
        terms, to_play = self._kinds.read_terms(settings.terms), [each for each in change.pairings if not each.result]
        new = [
            NewMatch(
                terms,
                _users(tournament, each),
                tournament=TournamentGame(
                    change.header.number,
                    settings.name,
                    settings.format.value,
                    each.round,
                    each.board,
                    settings.noshow_s,
                    paired_ms,
                ),
            )
            for each in to_play
        ]

        def before(numbers: Sequence[int]) -> Transaction[None]:
            if known_games is not None:
                yield from self._matches.reserve_players([u.id for each in new for u in each.players], known_games)
            games = dict(zip(to_play, numbers, strict=True))
            pairings = [each._replace(game=games.get(each)) for each in change.pairings]
            yield from self._dao.write(change._replace(pairings=pairings))

        await (self._starter.start_together(new, before) if new else self._dao.change(change))


def _users(tournament: Tournament, pairing: Pairing) -> list[User]:
    entrants = [tournament.entrants[number] for number in (pairing.white, pairing.black) if number]
    return [User(each.user_id or "", each.name) for each in entrants]
