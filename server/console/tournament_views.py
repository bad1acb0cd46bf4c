"""Tournaments as lines for people and fields for programs."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from server.console.messages import WordedEvent
from server.games.match.results import BOTH_FORFEIT, NAME_OF_SIDE, VOID
from server.games.text import counted
from server.games.views import Text, View
from server.play import events
from server.play.tournaments.arena import points_by_game
from server.play.tournaments.service import Overview
from server.play.tournaments.standings import TIE_BREAKS, Standing, Standings
from server.play.tournaments.tournament import Encounter, Tournament
from server.store.tournament_rows import (
    Entrant,
    Format,
    Header,
    Pairing,
    PauseCause,
    State,
    TournamentEnding,
    Withdrawal,
)
from server.store.tournaments import Listed

_ENDINGS = {
    TournamentEnding.PLAYED_OUT: "it has been played to its end",
    TournamentEnding.STOPPED: "an organiser has stopped it",
    TournamentEnding.TOO_FEW: "fewer than two players were left",
    TournamentEnding.NO_PAIRING: "no legal pairing was left for another round",
}
_MOST_GAMES_NAMED = 10
_NOBODY_CAME = "none of its players was online when the time for a first move ran out"


def listing(found: Sequence[Listed], more: bool) -> View:
    lines = ["`tournament show NUMBER` says more, and `tournament join NUMBER` enters you:"]
    for header, players, joined in found:
        state = "paused" if header.pause and header.state is State.RUNNING else header.state
        about = [state, _format_of(header), counted(players, "player"), *["you are in"] * joined]
        lines.append(f"  {header.number}  {header.settings.name}: {', '.join(about)}")
    if more:
        lines.append(f"`tournaments before {found[-1].header.number}` lists older ones.")
    fields = [_header_fields(each.header) | {"players": each.players, "joined": each.joined} for each in found]
    return Text(*lines if found else ["There is no tournament to list."], tournaments=fields, more=more)


def overview(shown: Overview, user_id: str) -> View:
    tournament = shown.tournament
    header, own, entrant = tournament.header, tournament.game_of(user_id), tournament.by_user.get(user_id)
    waits_for, line = _what_next(shown, user_id)
    lines = [
        f"tournament: {header.number}",
        f"name: {header.settings.name}",
        f"format: {_format_of(header)}",
        f"state: {header.state}",
        f"players: {len(tournament.players)}",
        *(["It is stopped, and pairs no more games."] if header.ending and header.state is State.RUNNING else []),
        line,
        *([f"Your game is {own.game}. `load {own.game}` opens it."] if own else []),
    ]
    fields = _header_fields(header) | {
        "rounds": tournament.rounds,
        "players": len(tournament.players),
        "joined": user_id in tournament.active,
        "own_withdrawal": entrant and entrant.withdrawn,
        "own_game": own and own.game,
        "waits_for": waits_for,
        "running": len(tournament.unfinished),
        "left_ms": shown.left_ms,
        "held": shown.is_held,
        "failure": shown.failure,
        "too_many_rounds": has_too_many_rounds(tournament),
    }
    return Text(*lines, **fields)


def start_warnings(tournament: Tournament, offline: Sequence[Entrant]) -> View:
    """For an organiser, before it starts or just after."""
    settings, names, warnings = tournament.settings, [each.name for each in offline], []
    is_arena, wait = settings.format is Format.ARENA, _duration(1000 * settings.noshow_s)
    if offline and len(offline) == len(tournament.active):
        then = "its time waits for them" if is_arena else "their games wait for them"
        if settings.noshow_s and not is_arena:
            then = f"it pauses if none comes within {wait}"
        warnings.append(f"none of its players is online; {then}")
    elif offline and settings.noshow_s and not is_arena:
        warnings.append(f"whoever makes no first move within {wait} forfeits, and these are away: {', '.join(names)}")
    if has_too_many_rounds(tournament):
        warnings.append("so few players may leave no legal pairing for so many rounds; a round robin suits them")
    return Text(*(f"warning: {each}" for each in warnings), offline=names)


def dropout_warning(tournament: Tournament) -> View:
    """For an organiser, where it matters: dropouts forfeit the rest of a round robin, or too few are left."""
    header = tournament.header
    matters = tournament.settings.format is Format.ROUND_ROBIN or tournament.waits_for_dropouts
    may_return = header.round != tournament.rounds and not header.ending
    names = [each.name for each in tournament.out_for_forfeits] if matters and may_return else []
    return Text(*[f"warning: {_dropouts(header.number, names)}"] if names else [], dropouts=names)


def deserted(headers: Sequence[Header]) -> View:
    """What an organiser's login is told."""
    lines = [_paused_for_absence(each.number, each.settings.name) for each in headers]
    fields = [{"tournament": each.number, "name": each.settings.name, "news": "nobody-came"} for each in headers]
    return Text(*lines, deserted=fields)


def has_too_many_rounds(tournament: Tournament) -> bool:
    """Well before everyone has met everyone, the rules on colours and byes can leave no legal pairing."""
    rounds = tournament.settings.length if tournament.settings.format is Format.SWISS else 0
    return rounds > 1 and 3 * rounds > 2 * len(tournament.players)


def whereabouts(playing: Sequence[Overview], user_id: str) -> View:
    """What a login is told of the tournaments that the user is playing in."""
    lines, fields = [], []
    for each in playing:
        header, own = each.tournament.header, each.tournament.game_of(user_id)
        where = f"Your game is {own.game}. `load {own.game}` opens it." if own else _what_next(each, user_id)[1]
        lines.append(f"You are playing in {header.settings.name}, tournament {header.number}. {where}")
        fields.append({"tournament": header.number, "name": header.settings.name, "own_game": own and own.game})
    return Text(*lines, playing_in=fields)


@lru_cache(maxsize=8)
def standings(shown: Standings) -> View:
    header, names = shown.tournament.header, TIE_BREAKS[shown.tournament.settings.format]
    lines = [_heading(shown.tournament), f"rank  points{''.join(f'{name:>7}' for name in names)}  id"]
    for each in shown.rows:
        values = "".join(f"{value:7g}" for value in each.tie_breaks.values())
        lines.append(f"{each.rank:4}  {each.points:6g}{values}  {_with_remark(each.entrant)}")
    return Text(*lines, **_header_fields(header), standings=[_standing_fields(each, header) for each in shown.rows])


@lru_cache(maxsize=4)
def crosstable(shown: Standings) -> View:
    tournament, ranks = shown.tournament, shown.ranks
    is_arena = tournament.settings.format is Format.ARENA
    legend = "Each game's points:" if is_arena else "Each round's result, colour and opponent's number:"
    lines, rows = [_heading(tournament), legend], []
    # Players can share a rank, so only a row's place says who is meant.
    places = {each.entrant.number: place for place, each in enumerate(shown.rows, 1)}
    for each in shown.rows:
        encounters = tournament.encounters[each.entrant.number]
        points = points_by_game(encounters) if is_arena else [encounter.score for encounter in encounters]
        games = [_encounter_fields(tournament, ranks, *pair) for pair in zip(encounters, points, strict=True)]
        if is_arena:
            cells = ["*" if score is None else str(score) for score in points]
        else:
            by_round = {encounter.pairing.round: _cell(encounter, places) for encounter in encounters}
            cells = [f"{by_round.get(number, '.'):5}" for number in range(1, tournament.header.round + 1)]
        number = each.rank if is_arena else places[each.entrant.number]
        lines.append(f"{number:4}  {_with_remark(each.entrant):16} {each.points:4g}  {' '.join(cells)}".rstrip())
        rows.append(_standing_fields(each, tournament.header) | {"games": games})
    return Text(*lines, **_header_fields(tournament.header), crosstable=rows)


def pairings(tournament: Tournament, round_number: int, boards: Sequence[Pairing]) -> View:
    lines = [f"Round {round_number} of {tournament.settings.name}:" if boards else "Nothing has been paired yet."]
    rows = []
    for each in boards:
        white, black = tournament.entrants[each.white], tournament.entrants[each.black] if each.black else None
        result = BOTH_FORFEIT if each.result == VOID else each.result
        if black:
            outcome = f"game {each.game}, {result or 'running'}" if each.game else result
            lines.append(f"{each.board:4}  {_name_of(white)} - {_name_of(black)}: {outcome}")
        else:
            lines.append(f"      {_name_of(white)} has a bye: {result}")
        rows.append(
            {"round": each.round, "board": each.board, "game": each.game, "result": result}
            | {"white": white.name, "white_entrant": white.number, "white_removed": not white.user_id}
            | {"black": black and black.name, "black_entrant": each.black, "black_removed": black and not black.user_id}
        )
    return Text(*lines, tournament=tournament.header.number, round=round_number, pairings=rows)


def standings_table(shown: Standings) -> list[Sequence[object]]:
    head = ("rank", "id", "rating", "points", *TIE_BREAKS[shown.tournament.settings.format], "entrant")
    rows = [
        (e.rank, e.entrant.name, e.entrant.rating, e.points, *e.tie_breaks.values(), e.entrant.number)
        for e in shown.rows
    ]
    return [head, *([_plain(cell) if isinstance(cell, float) else cell for cell in row] for row in rows)]


def news(event: events.TournamentNews) -> View:
    number, look = event.tournament, f"`tournament standings {event.tournament}` shows the standings."
    fields: dict[str, object] = {"tournament": number, "name": event.name, "round": event.round}
    match event:
        case events.RoundOver(starts_in_ms=left_ms):
            when = "when an organiser says so" if left_ms is None else f"in {_duration(left_ms)}"
            line = f"Round {event.round} of {event.name} is over, and the next begins {when}. {look}"
            return Text(line, **fields, news="round-over", left_ms=left_ms)
        case events.GivenBye(points=points):
            line = f"You have no game in round {event.round} of {event.name}: a bye, which scores {points:g}."
            return Text(line, **fields, news="bye", points=_plain(points))
        case events.Withdrawn(why=why):
            cause = "after two forfeits in a row" if why is Withdrawal.FORFEITS else "by an organiser"
            return Text(f"You are withdrawn from {event.name} {cause}.", **fields, news="withdrawn", why=why)
        case events.TournamentFinished(ending=ending):
            line = f"Tournament {number}, {event.name}, is over: {_ENDINGS[ending]}. {look}"
            return Text(line, **fields, news="finished", ending=ending)
        case events.PairingFailed(cause=cause):
            line = f"Round {event.round} of {event.name} is not paired yet, as {cause}. It is being tried again."
            return Text(line, **fields, news="pairing-failed", failure=cause)
        case events.NobodyCame():
            return Text(_paused_for_absence(number, event.name), **fields, news="nobody-came")
        case events.DroppedOut(names=names):
            return Text(f"In {event.name}, {_dropouts(number, names)}.", **fields, news="dropped-out", dropouts=names)
    raise TypeError(f"there are no words for {type(event).__name__}")


def _paused_for_absence(number: int, name: str) -> str:
    return f"{name} is paused, as {_NOBODY_CAME}. `tournament resume {number}` lets it go on."


def _dropouts(number: int, names: Sequence[str]) -> str:
    who, ids = f"{', '.join(names)} {'is' if len(names) == 1 else 'are'}", " ".join(names)
    way_back = f"`tournament join {number} {ids}` brings them back, as does correcting a forfeit"
    return f"{who} withdrawn after two forfeits in a row; {way_back}"


def _what_next(shown: Overview, user_id: str) -> tuple[str | None, str]:
    """What it waits for, as a word and as a sentence."""
    tournament, left = shown.tournament, _duration(shown.left_ms or 0)
    header, games = tournament.header, [str(each.game) for each in tournament.unfinished]
    if header.state is State.FINISHED and header.ending:
        return None, f"It is over: {_ENDINGS[header.ending]}."
    if header.state is State.OPEN and user_id in tournament.active:
        return "start", "You are in. Once an organiser starts it, your games come to you."
    if (
        header.state is State.OPEN
        and (own := tournament.by_user.get(user_id))
        and own.withdrawn is Withdrawal.ORGANISER
    ):
        return "start", "An organiser has withdrawn you, and only an organiser can enter you again."
    if header.state is State.OPEN:
        return "start", f"`tournament join {header.number}` enters you. An organiser starts it."
    if header.pause and header.pause.cause is PauseCause.NOBODY_CAME:
        until = f"It goes on when an organiser says `tournament resume {header.number}`."
        return "resume", f"It is paused, as {_NOBODY_CAME}. {until}"
    if header.pause:
        return "resume", "An organiser has paused it, until they say `resume`."
    if shown.failure:
        return "pairing", f"The next round is not paired yet, as {shown.failure}. It is being tried again."
    if games and (header.settings.format is not Format.ARENA or header.ending):
        named = (
            ", ".join(games) if len(games) <= _MOST_GAMES_NAMED else f"`tournament pairings {header.number}` lists them"
        )
        return "games", f"Round {header.round} waits for {counted(len(games), 'game')}: {named}."
    if tournament.waits_for_dropouts:
        return "entrants", "Forfeits have left fewer than two players. It goes on once two are in, or ends by `stop`."
    if header.settings.is_manual and not header.is_asked:
        return "organiser", f"Round {header.round + 1} begins when an organiser says `tournament next {header.number}`."
    if shown.is_held and not header.is_asked:
        return "players", "Its time waits for the players, at most two minutes after the first is back."
    if header.settings.format is Format.ARENA:
        return "time", f"Whoever is online and free is paired, for another {left}."
    if shown.left_ms and not header.is_asked:
        return "break", f"Round {header.round + 1} begins in {left}."
    return "pairing", f"Round {header.round + 1} is being paired."


def _heading(tournament: Tournament) -> str:
    header = tournament.header
    if header.state is State.FINISHED and header.ending:
        return f"The final standings of {header.settings.name}; {_ENDINGS[header.ending]}."
    progress = f", round {header.round} of {tournament.rounds}" if header.round and tournament.rounds else ""
    return f"The standings of {header.settings.name}{progress}."


def _format_of(header: Header) -> str:
    settings = header.settings
    names = {
        Format.SWISS: f"Swiss of {counted(settings.length, 'round')}",
        Format.ROUND_ROBIN: f"{'double ' * (settings.length > 1)}round robin",
        Format.ARENA: f"arena of {counted(settings.length, 'minute')}",
    }
    return f"{names[settings.format]}, {settings.terms}"


def _header_fields(header: Header) -> dict[str, object]:
    settings = header.settings
    return {
        "tournament": header.number,
        "name": settings.name,
        "format": settings.format,
        "length": settings.length,
        "manual": settings.is_manual,
        "break": settings.break_s,
        "noshow": settings.noshow_s,
        "terms": settings.terms,
        "state": header.state,
        "round": header.round,
        "ending": header.ending,
        "pause": header.pause.cause if header.pause and header.state is State.RUNNING else None,
        "dated_ms": header.dated_ms,
        "version": header.version,
    }


def _standing_fields(standing: Standing, header: Header) -> dict[str, object]:
    entrant = standing.entrant
    return {
        "rank": standing.rank,
        "id": entrant.name,
        "entrant": entrant.number,
        "removed": not entrant.user_id,
        "points": _plain(standing.points),
        "tiebreaks": {name: _plain(value) for name, value in standing.tie_breaks.items()},
        "rating": entrant.rating,
        "withdrawn": entrant.withdrawn is not None,
        "bot": entrant.is_bot,
        "bye_round": entrant.bye_round if entrant.bye_round > header.round and not header.ending else None,
    }


def _encounter_fields(
    tournament: Tournament, ranks: Mapping[int, int], encounter: Encounter, points: float | None
) -> dict[str, object]:
    opponent = encounter.opponent
    return {
        "round": encounter.pairing.round,
        "game": encounter.pairing.game,
        "opponent": opponent and tournament.entrants[opponent].name,
        "opponent_entrant": opponent,
        "opponent_rank": opponent and ranks[opponent],
        "side": opponent and NAME_OF_SIDE[encounter.side],
        "points": points and _plain(points),
        "played": encounter.was_played,
    }


def _cell(encounter: Encounter, places: Mapping[int, int]) -> str:
    score = encounter.score
    if score is None or encounter.was_played or encounter.opponent is None:
        mark = "*" if score is None else "0=1"[round(2 * score)]
    else:
        mark = "+" if score else "-"
    return f"{mark}{'wb'[encounter.side]}{places[encounter.opponent]}" if encounter.opponent else f"{mark}bye"


def _name_of(entrant: Entrant) -> str:
    """A removed id may be someone else's by now."""
    return entrant.name if entrant.user_id else f"{entrant.name} (removed)"


def _with_remark(entrant: Entrant) -> str:
    return f"{entrant.name} (withdrawn)" if entrant.withdrawn and entrant.user_id else _name_of(entrant)


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number


def _duration(ms: int) -> str:
    seconds = math.ceil(ms / 1000)
    return counted(seconds, "second") if seconds < 120 else counted(round(seconds / 60), "minute")


def event(event: events.Event) -> WordedEvent | None:
    match event:
        case events.TournamentNews():
            return WordedEvent("tournament", [news(event)])
    return None
