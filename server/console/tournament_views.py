"""Tournaments as lines."""

from collections.abc import Iterable, Mapping, Sequence

from server.console.views import warning
from server.games.customs import all_of, decimal
from server.games.layout import table
from server.play import events
from server.play.tournaments.standings import TIE_BREAKS
from server.protocol.tournament_news import ENDINGS, cause_of_failure, notice_of, with_duration
from server.protocol.tournament_overview import TournamentList, TournamentOverview
from server.protocol.tournament_tables import Crosstable, CrosstableGame, PairingsTable, StandingRow, StandingsTable
from server.protocol.tournaments import EntriesChanged
from server.store.tournament_rows import Format, PauseCause, State
from server.words import Sentence, Words, joined, tr, trc, trn

RESUME_ADVICE = tr("`tournament resume {tournament}` lets it go on.")

_STATES = {
    State.OPEN: trc("tournament", "open"),
    State.RUNNING: trc("tournament", "running"),
    State.FINISHED: trc("tournament", "finished"),
}
_BRING_BACK = tr("`tournament join {tournament} {ids}` brings them back, as does correcting a forfeit.")
_OWN_GAME = tr("Your game is {game}. `load {game}` opens it.")
_SIDE_LETTERS = {"white": trc("White", "w"), "black": trc("Black", "b")}
_MOST_GAMES_NAMED = 10


def list_lines(listed: TournamentList) -> Iterable[Words]:
    if not listed.tournaments:
        yield tr("There is no tournament to list.")
        return
    yield tr("`tournament show NUMBER` says more, and `tournament join NUMBER` enters you:")
    for each in listed.tournaments:
        state = trc("tournament", "paused") if each.pause else _STATES[each.state]
        about = [state, *each.about, *[tr("you are in")] * each.joined]
        yield f"  {each.tournament}  {each.name}: {joined(', ', about)}"
    if listed.more:
        yield tr("`tournaments before {number}` lists older ones.", number=listed.tournaments[-1].tournament)


def overview_lines(shown: TournamentOverview) -> Iterable[Words]:
    if isinstance(shown, EntriesChanged):
        yield shown.summary
    yield f"tournament: {shown.tournament}"
    yield f"name: {shown.name}"
    yield f"format: {joined(', ', shown.about[:2])}"
    yield f"state: {shown.state}"
    yield f"players: {shown.players}"
    if shown.ending and shown.state is State.RUNNING:
        yield tr("It is stopped, and pairs no more games.")
    yield _what_next(shown)
    if shown.own_game:
        yield _OWN_GAME.filled(game=shown.own_game)
    yield from map(warning, _warnings(shown))


def playing_line(shown: TournamentOverview) -> Words:
    """At a login."""
    playing = tr("You are playing in {name}, tournament {tournament}.", name=shown.name, tournament=shown.tournament)
    return joined(" ", [playing, _OWN_GAME.filled(game=shown.own_game) if shown.own_game else _what_next(shown)])


def standings_lines(shown: StandingsTable) -> Iterable[Words]:
    names = TIE_BREAKS[shown.format]
    rows = [
        [each.rank, decimal(each.points), *map(decimal, each.tiebreaks.values()), f" {_with_remark(each)}"]
        for each in shown.standings
    ]
    headings = [tr("rank"), f" {tr('points')}", *names, f" {tr('id')}"]
    return [_heading(shown), *table([headings, *rows], [(">", 4), (">", 7), *[(">", 6)] * len(names), ("<", 0)])]


def crosstable_lines(shown: Crosstable) -> Iterable[Words]:
    is_arena, rows = shown.format is Format.ARENA, []
    yield _heading(shown)
    yield tr("Each game's points:") if is_arena else tr("Each round's result, colour and opponent's number:")
    # Players can share a rank, so only a row's place says who is meant.
    places = {each.entrant: place for place, each in enumerate(shown.crosstable, 1)}
    for each in shown.crosstable:
        if is_arena:
            cells = [" ".join("*" if game.points is None else str(game.points) for game in each.games)]
        else:
            by_round = {game.round: _cell(game, places) for game in each.games}
            cells = [by_round.get(number, ".") for number in range(1, shown.round + 1)]
        number = each.rank if is_arena else places[each.entrant]
        rows.append([f"{number} ", _with_remark(each), f"{decimal(each.points)} ", *cells])
    yield from table(rows, [(">", 5), ("<", 16), (">", 5), *[("<", 5)] * max(shown.round, 1)])


def pairings_lines(shown: PairingsTable) -> Iterable[Words]:
    heading = tr("Round {round} of {name}:", round=shown.round, name=shown.name)
    yield heading if shown.pairings else tr("Nothing has been paired yet.")
    for each in shown.pairings:
        white = _name(each.white, each.white_removed)
        if each.black is None:
            yield f"      {tr('{name} has a bye: {points}', name=white, points=each.result)}"
            continue
        outcome = tr("game {game}, {result}", result=each.result) if each.result else tr("game {game}, running")
        players = f"{white} - {_name(each.black, each.black_removed)}"
        yield f"{each.board:4}  {players}: {outcome.filled(game=each.game) if each.game else each.result}"


def news_lines(event: events.TournamentNews) -> Iterable[Words]:
    said = [notice_of(event).text]
    match event:
        case events.RoundOver() | events.TournamentFinished():
            said.append(tr("`tournament standings {tournament}` shows the standings.", tournament=event.tournament))
        case events.NobodyCame():
            said.append(RESUME_ADVICE.filled(tournament=event.tournament))
        case events.DroppedOut():
            said.append(_BRING_BACK.filled(tournament=event.tournament, ids=" ".join(event.names)))
        case events.PairingFailed():
            said.append(cause_of_failure(event.cause))
    yield joined(" ", said)


def _what_next(shown: TournamentOverview) -> Words:
    """Its status, but with commands to type, and with the time that a page shows as a countdown."""
    line: Sentence
    match shown.waits_for:
        case "start" if shown.joined:
            line = tr("You are in. Once an organiser starts it, your games come to you.")
        case "start" if shown.shut_out:
            line = tr("An organiser has withdrawn you, and only an organiser can enter you again.")
        case "start":
            line = tr("`tournament join {tournament}` enters you. An organiser starts it.")
        case "resume" if shown.pause is PauseCause.NOBODY_CAME:
            line = tr(
                "It is paused, as none of its players was online when the time for a first move ran out. "
                "It goes on when an organiser says `tournament resume {tournament}`."
            )
        case "resume":
            line = tr("An organiser has paused it, until they say `resume`.")
        case "games":
            line = _games_awaited(shown.running_games).filled(round=shown.round)
        case "organiser":
            line = tr("Round {coming} begins when an organiser says `tournament next {tournament}`.")
        case "time":
            line = with_duration(
                shown.left_ms or 0,
                trn(
                    "Whoever is online and free is paired, for another {n} second.",
                    "Whoever is online and free is paired, for another {n} seconds.",
                ),
                trn(
                    "Whoever is online and free is paired, for another {n} minute.",
                    "Whoever is online and free is paired, for another {n} minutes.",
                ),
            )
        case "break":
            line = with_duration(
                shown.left_ms or 0,
                trn("Round {coming} begins in {n} second.", "Round {coming} begins in {n} seconds."),
                trn("Round {coming} begins in {n} minute.", "Round {coming} begins in {n} minutes."),
            )
        case _:
            return shown.status
    return line.filled(tournament=shown.tournament, coming=shown.round + 1)


def _games_awaited(games: Sequence[int]) -> Sentence:
    if len(games) > _MOST_GAMES_NAMED:
        return trn(
            "Round {round} waits for {n} game: `tournament pairings {tournament}` lists it.",
            "Round {round} waits for {n} games: `tournament pairings {tournament}` lists them.",
            n=len(games),
        )
    return trn(
        "Round {round} waits for {n} game: {games}.",
        "Round {round} waits for {n} games: {games}.",
        n=len(games),
        games=all_of(map(str, games)),
    )


def _warnings(shown: TournamentOverview) -> Iterable[Words]:
    """For an organiser. They follow the key `warning:`."""
    if shown.dropouts:
        out = tr("Withdrawn after two forfeits in a row: {names}.", names=all_of(shown.dropouts))
        yield joined(" ", [out, _BRING_BACK.filled(tournament=shown.tournament, ids=" ".join(shown.dropouts))])
    if shown.offline is None:
        return
    is_arena, nobody_is_online = shown.format is Format.ARENA, len(shown.offline) == shown.players
    if nobody_is_online and is_arena:
        yield tr("none of its players is online; its time waits for them")
    elif nobody_is_online and not shown.noshow:
        yield tr("none of its players is online; their games wait for them")
    elif nobody_is_online:
        yield trn(
            "none of its players is online; it pauses if none comes within {n} second",
            "none of its players is online; it pauses if none comes within {n} seconds",
            n=shown.noshow,
        )
    elif shown.offline and shown.noshow and not is_arena:
        yield trn(
            "whoever makes no first move within {n} second forfeits, and these are away: {names}",
            "whoever makes no first move within {n} seconds forfeits, and these are away: {names}",
            n=shown.noshow,
            names=all_of(shown.offline),
        )
    if shown.too_many_rounds:
        yield tr("so few players may leave no legal pairing for so many rounds; a round robin suits them")


def _heading(shown: StandingsTable | Crosstable) -> Words:
    if shown.state is State.FINISHED and shown.ending:
        return joined(" ", [tr("The final standings of {name}.", name=shown.name), ENDINGS[shown.ending]])
    if shown.round and shown.rounds:
        return tr(
            "The standings of {name}, round {round} of {rounds}.",
            name=shown.name,
            round=shown.round,
            rounds=shown.rounds,
        )
    return tr("The standings of {name}.", name=shown.name)


def _cell(game: CrosstableGame, places: Mapping[int, int]) -> str:
    if game.points is None or game.played or game.opponent is None:
        mark = "*" if game.points is None else "0=1"[round(2 * game.points)]
    else:
        mark = "+" if game.points else "-"
    if game.side and game.opponent_entrant:
        return f"{mark}{_SIDE_LETTERS[game.side]}{places[game.opponent_entrant]}"
    return f"{mark}{tr('bye')}"


def _name(name: str, is_removed: bool | None) -> Words:
    """A removed id may be someone else's by now."""
    return tr("{name} (removed)", name=name) if is_removed else name


def _with_remark(row: StandingRow) -> Words:
    return tr("{name} (withdrawn)", name=row.id) if row.withdrawn and not row.removed else _name(row.id, row.removed)
