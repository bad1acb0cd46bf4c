"""One run: play, a fault, an audit, and again, until the faults are used up or something is found."""

import asyncio
import itertools
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from bench.crash.audit import Audit
from bench.crash.bot import Table
from bench.crash.cast import FLOOD, TABLES, lay_table
from bench.crash.classroom import appoint_teacher
from bench.crash.crowd import Crowd
from bench.crash.faults import LONGEST_OUTAGE_S, PATIENCE_S, Fault, Faults
from bench.crash.ledger import Breach, Finding, Ledger, Thing
from bench.crash.link import logged_in
from bench.crash.organisers import appoint
from bench.crash.records import damage, read_snapshot
from bench.crash.shell import Operator
from bench.crash.site import Site, open_site
from bench.crash.tally import Tally

_PLAY_S = (0.05, 0.4)
_SHELL_THINKS_S = 0.5
# Waiting for every table means waiting for a flag to fall, so most faults wait only for the quicker half.
_ALL_TABLES_EVERY = 10


@dataclass(frozen=True)
class Plan:
    store: str
    kills: int
    others: int
    seed: int
    cluster: bool = False
    sabotage: str | None = None  # the name of a bug to put into the server
    only: Sequence[str] = ()  # the names of the other faults; none means all
    longest_outage_s: float = LONGEST_OUTAGE_S
    tables: Sequence[str] = ()  # none means all


@dataclass
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    migrations_cut_short: Counter[int] = field(default_factory=Counter)  # by number
    kills_during: Counter[str] = field(default_factory=Counter)  # a running tournament, by table
    changes: dict[str, int] = field(default_factory=dict)  # that were acknowledged, by table
    commands: Counter[str] = field(default_factory=Counter)  # in the shell
    tally: Tally = field(default_factory=Tally)
    findings: list[Finding] = field(default_factory=list)


class UnknownFault(ValueError):
    pass


async def run(plan: Plan, folder: Path, progress: Callable[[str], None] = lambda _: None) -> Report:
    ledger, report = Ledger(), Report()
    async with open_site(folder, plan.store, cluster=plan.cluster, sabotage=plan.sabotage) as site:
        chance, audit = Random(plan.seed), _new_audit(site, ledger)
        everyone = [lay_table(kind, kind, ledger, chance) for kind in plan.tables or TABLES]
        everyone.append(shell := Table("shell", ledger, Random(f"shell {plan.seed}"), _SHELL_THINKS_S))
        tables = [table for table in everyone if table.name != FLOOD]  # a flooder is owed no progress
        group = asyncio.TaskGroup()
        crowd = Crowd([bot for table in everyone for bot in table.bots], site.ports, group)
        faults = Faults(site, ledger, crowd, Random(f"faults {plan.seed}"), plan.longest_outage_s)
        schedule = _schedule(plan, faults, chance)
        await asyncio.to_thread(appoint, site.db, ledger)
        await asyncio.to_thread(appoint_teacher, site.db, ledger)
        async with group:
            crowd.arrive({})
            chores = group.create_task(Operator(shell, site.db, folder).run())
            await _see_play_go_on(tables, len(tables), ledger)
            for number, fault in enumerate(schedule, 1):
                if ledger.findings:
                    break
                await asyncio.sleep(chance.uniform(*_PLAY_S))
                progress(f"{number}/{len(schedule)} {fault.__name__}")
                if fault == faults.kill_server:
                    report.kills_during.update(each.table for each in ledger.tournaments.values() if each.is_running)
                try:
                    await fault()
                except (RuntimeError, TimeoutError) as error:  # something did not start again
                    ledger.report(Breach.SERVER, f"in {fault.__name__}: {error}")
                    break
                report.faults[fault.__name__] += 1
                await audit.check()
                _check_alive(site, ledger)
                is_thorough = number % _ALL_TABLES_EVERY == 0
                await _see_play_go_on(tables, len(tables) if is_thorough else (len(tables) + 1) // 2, ledger)
            for table in tables:
                table.is_closing = True
            await _see_play_go_on(tables, len(tables), ledger)
            chores.cancel()
            await crowd.leave()
        report.changes = {table.name: table.progress for table in everyone}
        report.commands = ledger.commands
        report.tally = await _check_everything(site, ledger)
    for log in folder.glob("adjourn-*.log"):
        if _has_a_traceback(log.read_text(errors="replace")):
            ledger.report(Breach.SERVER, f"{log.name} holds a traceback")
    report.migrations_cut_short, report.findings = faults.upgrades.cut_short, list(ledger.findings)
    return report


def _new_audit(site: Site, ledger: Ledger) -> Audit:
    """One server of several dying is no outage, so their clocks are left to run, and are not checked."""
    return Audit(ledger, site.db, clocks=len(site.servers) == 1)


def _schedule(plan: Plan, faults: Faults, chance: Random) -> list[Fault]:
    others = faults.others()
    if unknown := set(plan.only) - (names := {fault.__name__ for fault in others}):
        raise UnknownFault(f"{min(unknown)} is none of {', '.join(sorted(names))}")
    others = [fault for fault in others if not plan.only or fault.__name__ in plan.only]
    chance.shuffle(others)
    schedule: list[Fault] = [
        *[faults.kill_server] * plan.kills,
        *itertools.islice(itertools.cycle(others), plan.others),
    ]
    chance.shuffle(schedule)
    return schedule


async def _see_play_go_on(tables: Sequence[Table], enough: int, ledger: Ledger) -> None:
    before, gives_up = [table.progress for table in tables], time.monotonic() + PATIENCE_S
    while not ledger.findings:
        idle = [table for table, progress in zip(tables, before, strict=True) if table.progress == progress]
        if len(tables) - len(idle) >= enough:
            return
        if time.monotonic() > gives_up:
            for table in idle:
                views = [(bot.user, bot.view) for bot in table.bots]
                ledger.report(
                    Breach.STUCK, f"nothing for {PATIENCE_S} s at `{table.name}`, in game {table.game}: {views}"
                )
        await asyncio.sleep(0.01)


def _check_alive(site: Site, ledger: Ledger) -> None:
    for server in site.servers:
        if (status := server.process.poll()) is not None:
            ledger.report(Breach.SERVER, f"the server on port {server.port} exited by itself, with {status}")


async def _check_everything(site: Site, ledger: Ledger) -> Tally:
    """The server shows every game once more, and a new audit reads them all from their first step."""
    if not ledger.findings:
        games = defaultdict(list)
        for number, record in (await asyncio.to_thread(read_snapshot, site.db)).games.items():
            if not ledger.may_be_gone(Thing("game", number)):
                games[record.seats[0].user].append(number)
        await asyncio.gather(*(_load(site, ledger, user, numbers) for user, numbers in games.items()))
    for server in site.servers:
        server.kill()
    audit = _new_audit(site, ledger)
    await audit.check(everything=True)
    for each in await asyncio.to_thread(damage, site.db):
        ledger.report(Breach.LOST, f"the database is damaged: {each}")
    return audit.tally


async def _load(site: Site, ledger: Ledger, user: str, games: Sequence[int]) -> None:
    async with logged_in(site.servers[0].port, user, ledger) as link:
        for game in games:
            if (reply := await asyncio.wait_for(link.insist(f"load {game}"), PATIENCE_S))["type"] != "ok":
                ledger.report(Breach.REPLAY, f"game {game}: the server answers `load` with {reply['error']}")


def _has_a_traceback(log: str) -> bool:
    """Not counting what the logging module says when the log itself is on the full disk."""
    return "Traceback" in log.replace("--- Logging error ---\nTraceback", "")
