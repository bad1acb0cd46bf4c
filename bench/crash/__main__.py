"""`python -m bench.crash`. It exits 1 if it finds anything, and then keeps the database and the logs."""

import asyncio
import os
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from bench.crash.cast import TABLES
from bench.crash.ledger import Outcome
from bench.crash.rig import Plan, Report, UnknownFault, run
from bench.crash.sabotage import BUGS
from bench.crash.site import CLUSTER_SIZE, STORES
from harness.processes import MYSQL_PROGRAMS

_MOST_FINDINGS_SHOWN = 20
_COUNT = click.IntRange(0)


@click.command(context_settings={"show_default": True})
@click.option("--store", type=click.Choice(STORES), default="sqlite")
@click.option("--kills", type=_COUNT, default=200, help="SIGKILLs of a server in mid-play.")
@click.option("--others", type=_COUNT, default=35, help="Faults of the other kinds, which take turns.")
@click.option("--only", multiple=True, metavar="FAULT", help="Take the other faults from these alone.")
@click.option(
    "--table",
    "tables",
    type=click.Choice([*TABLES]),
    multiple=True,
    metavar="TABLE",
    help="Play at these tables alone.",
)
@click.option("--seed", default=1)
@click.option("--servers", type=click.Choice([1, CLUSTER_SIZE]), default=1, help="Several run behind haproxy.")
@click.option(
    "--sabotage",
    type=click.Choice([*BUGS]),
    is_flag=False,
    flag_value="early-reply",
    help="Put this bug, or else the first, into the server, to see the rig fail.",
)
def main(
    store: str,
    kills: int,
    others: int,
    only: tuple[str, ...],
    tables: tuple[str, ...],
    seed: int,
    servers: int,
    sabotage: str | None,
) -> None:
    """Play on throwaway servers on loopback, break them, and check that nothing acknowledged is lost."""
    if servers > 1 and store == "sqlite":
        raise click.UsageError("several servers need --store mariadb or mysql")
    if store == "mysql" and not os.environ.get(MYSQL_PROGRAMS):
        raise click.UsageError(f"--store mysql needs {MYSQL_PROGRAMS}, the folder that holds MySQL's mysqld and mysql")
    plan = Plan(store, kills, others, seed, servers > 1, sabotage, only, tables=tables)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped too
    # Not in /tmp, which may be a RAM disk where a commit is over before a kill can meet it.
    folder, began = Path(tempfile.mkdtemp(dir="/var/tmp", prefix="adjourn-crash-")), time.monotonic()
    click.echo(f"The database and the logs are in {folder}", err=True)
    try:
        report = asyncio.run(run(plan, folder, lambda line: click.echo(line, err=True)))
    except UnknownFault as error:
        shutil.rmtree(folder)
        raise click.BadParameter(str(error), param_hint="--only") from None
    click.echo(f"\n{store}, seed {seed}: {report.faults.total()} faults in {time.monotonic() - began:.0f} s")
    _print(report)
    if report.findings:
        sys.exit(f"The database and the logs are kept in {folder}")
    shutil.rmtree(folder)


def _print(report: Report) -> None:
    tally = report.tally
    figures = {
        **dict(sorted(report.faults.items())),
        **{f"changes at the table `{table}`": changes for table, changes in report.changes.items()},
        **{f"kills in migration {number}": kills for number, kills in sorted(report.migrations_cut_short.items())},
        **{f"shell commands: {kind}": count for kind, count in sorted(report.commands.items())},
        "games replayed": tally.games,
        "steps stored": tally.rows,
        "steps acknowledged": tally.acknowledged,
        "of those, through Lichess's API": tally.by_api,
        **{f"steps in homework: {column}": count for column, count in sorted(tally.homework_steps.items())},
        "replies and events compared": tally.shown,
        "commands refused": tally.refused,
        "commands left in doubt": tally.in_doubt,
        "of those, stored": tally.in_doubt_and_stored,
        "rated results": tally.rated,
        "corrections of rated results": tally.corrections,
        "an organiser's pauses, resumptions, clocks and results": tally.orders,
        "teacher's boards": tally.demos,
        "pupils' answers acknowledged": tally.answers[Outcome.ACKNOWLEDGED],
        "pupils' answers refused": tally.answers[Outcome.REFUSED],
        "pupils' answers left in doubt": tally.answers[Outcome.UNKNOWN],
        "tallies revealed": tally.tallies,
        "messages to pupils searched for what lies ahead": tally.glimpses,
        "fallen flags": tally.flags,
        "turns timed over an outage": tally.timed_over_an_outage,
        "moves by the computer": tally.computers_moves,
        "seeks acknowledged": tally.seeks,
        "cookies given": tally.cookies,
        "games deleted": tally.deleted,
        "changes of password acknowledged": tally.passwords,
        "changes of password left in doubt": tally.passwords_in_doubt,
        "games imported": tally.imported,
        "imports acknowledged": tally.uploads,
        "imports left in doubt": tally.uploads_in_doubt,
        "imports cut short between two games": tally.uploads_cut_short,
        **{f"kills during a tournament at `{table}`": kills for table, kills in report.kills_during.items()},
        **{f"tournaments finished: {form}": count for form, count in tally.tournaments.items()},
        "rounds paired": tally.rounds,
        "Swisses checked by gacrux": tally.swisses_checked,
        "arenas that ran their full time": tally.arenas_timed,
        **{f"{of}s timed over an outage": count for of, count in sorted(tally.countdowns_over_an_outage.items())},
        "forfeits for no first move": tally.forfeits,
        "of those, timed over an outage": tally.forfeits_over_an_outage,
    }
    for name, figure in figures.items():
        click.echo(f"{figure:10,}  {name}")
    for breach, detail in report.findings[:_MOST_FINDINGS_SHOWN]:
        click.echo(f"{breach}: {detail}")
    found = Counter(finding.breach for finding in report.findings)
    click.echo("FAILED: " + ", ".join(f"{n} {breach}" for breach, n in found.items()) if found else "Nothing lost.")


main()
