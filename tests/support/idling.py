"""Waiting until MySQL has ended the connections that stay silent."""

import contextlib

from harness.stores import driver_for
from infra.sql import query
from tests.support.lines import eventually


def is_connected(mariadb, connection_id):
    return str(connection_id) in (line.split()[0] for line in mariadb.sql("SHOW PROCESSLIST"))


async def outlast_a_silent_connection(mariadb):
    """Any other that has been silent since before this call, under the same limit, has then been ended too."""
    with contextlib.closing(await driver_for(mariadb.url("mysql")).connect()) as silent:
        [(number,)] = await silent.run(query("SELECT CONNECTION_ID()"), write=False)
        await eventually(lambda: not is_connected(mariadb, number))
