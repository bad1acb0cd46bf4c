"""FIDE's tournament report file. Its columns are fixed, and count characters."""

from collections.abc import Mapping
from datetime import UTC, datetime

from server.play.tournaments.tournament import FULL_BYE, HALF_BYE, Encounter, Tournament
from server.store.tournament_rows import Entrant, Format

_TYPES = {Format.SWISS: "Individual: Swiss-System", Format.ROUND_ROBIN: "Individual: Round-Robin"}
_BYES: Mapping[str | None, str] = {FULL_BYE: "U", HALF_BYE: "H"}
_PLAYED: Mapping[float | None, str] = {1.0: "1", 0.5: "=", 0.0: "0"}
_ABSENT = "Z"


def report_file(tournament: Tournament, ranks: Mapping[int, int] | None = None, *, to_pair: bool = False) -> str:
    """`ranks` are by entrant. `to_pair` adds who sits the coming round out, which is how a pairing program is told."""
    header, players = tournament.header, tournament.players
    start_ranks = {each.number: rank for rank, each in enumerate(players, 1)}
    lines = [
        f"012 {header.settings.name}",
        f"042 {datetime.fromtimestamp(header.dated_ms / 1000, UTC):%Y/%m/%d}",
        f"062 {len(players)}",
        f"092 {_TYPES[header.settings.format]}",
        f"142 {tournament.rounds}",
        "152 W",
    ]
    for player in players:
        own = {each.pairing.round: each for each in tournament.encounters[player.number]}
        cells = [_cell(own.get(number), start_ranks) for number in range(1, header.round + 1)]
        points = sum(each.score or 0 for each in own.values())
        if to_pair and (mark := _sits_out(player, header.round + 1)):
            cells.append(f"0000 - {mark}")
            points += 0.5 * (mark != _ABSENT)
        number, rank = start_ranks[player.number], (ranks or start_ranks)[player.number]
        who = f"001 {number:4}      {player.name:33} {min(max(player.rating, 1), 9999):4}"
        lines.append("  ".join([f"{who:80}{points:4.1f} {rank:4}", *cells]))
    return "\r\n".join(lines) + "\r\n"


def _sits_out(player: Entrant, round_number: int) -> str | None:
    if player.withdrawn:
        return _ABSENT
    return _BYES[HALF_BYE] if player.bye_round == round_number else None


def _cell(encounter: Encounter | None, start_ranks: Mapping[int, int]) -> str:
    if encounter is None or encounter.opponent is None:
        return f"0000 - {_BYES.get(encounter.pairing.result, _ABSENT) if encounter else _ABSENT}"
    if encounter.score is None:
        result = " "
    else:
        result = _PLAYED[encounter.score] if encounter.was_played else "+" if encounter.score else "-"
    return f"{start_ranks[encounter.opponent]:4} {'wb'[encounter.side]} {result}"
