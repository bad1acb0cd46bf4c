"""How much an audit had to check."""

from collections import Counter
from dataclasses import dataclass, field

from bench.crash.ledger import Outcome


@dataclass
class Tally:
    games: int = 0
    rows: int = 0
    acknowledged: int = 0
    by_api: int = 0
    homework_steps: Counter[str] = field(default_factory=Counter)  # by the column of `progress` that counts them
    demos: int = 0
    answers: Counter[Outcome] = field(default_factory=Counter)
    tallies: int = 0
    glimpses: int = 0
    shown: int = 0
    refused: int = 0
    in_doubt: int = 0
    in_doubt_and_stored: int = 0
    rated: int = 0
    corrections: int = 0
    orders: int = 0
    flags: int = 0
    timed_over_an_outage: int = 0
    computers_moves: int = 0
    seeks: int = 0
    cookies: int = 0
    deleted: int = 0
    passwords: int = 0
    passwords_in_doubt: int = 0
    imported: int = 0
    uploads: int = 0
    uploads_in_doubt: int = 0
    uploads_cut_short: int = 0
    tournaments: Counter[str] = field(default_factory=Counter)  # that finished, by format
    rounds: int = 0
    swisses_checked: int = 0
    arenas_timed: int = 0
    countdowns_over_an_outage: Counter[str] = field(default_factory=Counter)  # of breaks and of arenas
    forfeits: int = 0
    forfeits_over_an_outage: int = 0
