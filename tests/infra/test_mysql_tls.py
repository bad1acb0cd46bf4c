"""TLS to MySQL is verified, and never falls back to plain text."""

import asyncio
import contextlib
import dataclasses

import pytest
import uvloop

from harness.processes import DB_PASSWORD
from harness.stores import driver_for
from infra.database import Database
from infra.mysql import Tls
from infra.sql import StorageError, query
from tests.support.certificates import Authority
from tests.support.plain_authority import PlainAuthority, be_strict_by_default
from tests.support.servers import run_adjourn

on_both_loops = pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("certificates of a+b@c"))


@pytest.fixture(scope="module")
def secure(start_sql_server, tmp_path_factory, authority):
    """A server whose certificate names 127.0.0.1, and which lets `adjourn` in only over TLS."""
    folder = tmp_path_factory.mktemp("secure")
    identity = authority.issue(["127.0.0.1"])
    served = dataclasses.replace(identity, certificate=folder / "served.pem", key=folder / "served.key")
    with start_sql_server(folder) as server:

        def present(identity):
            served.certificate.write_bytes(identity.certificate.read_bytes())
            served.key.write_bytes(identity.key.read_bytes())

        present(identity)
        server.sql("ALTER USER adjourn REQUIRE SSL")
        server.command += [f"--ssl-cert={served.certificate}", f"--ssl-key={served.key}"]
        server.crash_and_restart()

        @contextlib.contextmanager
        def presenting(other):
            present(other)
            server.crash_and_restart()  # MySQL refuses to reload a certificate that it cannot verify
            yield
            present(identity)
            server.crash_and_restart()

        server.presenting = presenting
        yield server


def driver(server, authorities, **changes):
    return dataclasses.replace(driver_for(server.url()), tls=Tls.trusting(authorities), **changes)


@contextlib.asynccontextmanager
async def wiretap(port, hide_tls=False):
    """A proxy that keeps all that clients send. It can take the offer of TLS out of the server's greeting."""
    heard, links = bytearray(), []

    async def carry(reader, writer, record):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(65536):
                record.extend(data)
                writer.write(data)

    async def link(from_client, to_client):
        links.append(asyncio.current_task())
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        header = await from_server.readexactly(4)
        greeting = bytearray(await from_server.readexactly(int.from_bytes(header[:3], "little")))
        if hide_tls:
            greeting[greeting.index(0) + 15] &= ~0x08
        to_client.write(header + greeting)
        await asyncio.gather(carry(from_client, to_server, heard), carry(from_server, to_client, bytearray()))

    async with await asyncio.start_server(link, "127.0.0.1", 0) as listener:
        yield listener.sockets[0].getsockname()[1], heard
        await asyncio.gather(*links)


@on_both_loops
def test_nothing_but_the_request_for_tls_travels_in_plain_text(secure, authority, run):
    async def talk():
        async with wiretap(secure.port) as (port, heard):
            with contextlib.closing(await driver(secure, authority.certificate, port=port).connect()) as connection:
                [(_, cipher)] = await connection.run(query("SHOW STATUS LIKE 'Ssl_cipher'"), write=False)
        return cipher, heard

    cipher, heard = run(talk())
    assert cipher and heard[:4] == b"\x20\0\0\1" and heard[36] == 0x16  # 32 bytes, and then TLS's handshake
    assert not any(word in heard for word in (b"adjourn", b"chess_test", b"SHOW"))


@on_both_loops
@pytest.mark.parametrize("has_our_certificate", [False, True])
def test_without_an_offer_of_tls_not_one_byte_is_sent(secure, mariadb, authority, run, has_our_certificate):
    server = secure if has_our_certificate else mariadb  # which offers TLS if it is MySQL, and else does not

    async def talk():
        async with wiretap(server.port, hide_tls=True) as (port, heard):
            with pytest.raises(StorageError, match="does not offer it"):
                await driver(server, authority.certificate, port=port).connect()
        return heard

    assert run(talk()) == b""


@on_both_loops
def test_a_certificate_that_cannot_be_trusted_is_refused(secure, authority, tmp_path, run):
    def why(authorities):
        with pytest.raises(StorageError, match="certificate is not trusted") as refusal:
            run(driver(secure, authorities).connect())
        return str(refusal.value)

    assert "issuer" in why(Authority(tmp_path, "stranger").certificate)
    assert "issuer" in why(None)
    with secure.presenting(authority.issue(["db.example"])):
        assert "mismatch" in why(authority.certificate)
    with secure.presenting(authority.issue(["127.0.0.1"], days_left=-1)):
        assert "expired" in why(authority.certificate)


async def test_an_authority_from_plain_openssl_is_trusted(secure, tmp_path, monkeypatch):
    be_strict_by_default(monkeypatch)
    plain = PlainAuthority(tmp_path)
    with (
        secure.presenting(plain.issue(["127.0.0.1"])),
        contextlib.closing(await driver(secure, plain.certificate).connect()) as connection,
    ):
        [(_, cipher)] = await connection.run(query("SHOW STATUS LIKE 'Ssl_cipher'"), write=False)
    assert cipher


@on_both_loops
def test_killed_connections_are_replaced_by_encrypted_ones(secure, authority, run):
    async def talk():
        with contextlib.closing(Database(driver(secure, authority.certificate), deadline_s=30)) as database:
            seen = set()
            for notice_first in (False, True, False):
                ids = {(await database.write(lambda: query("SELECT CONNECTION_ID()")))[0][0] for _ in range(5)}
                seen |= ids
                kill = "".join(f"KILL {number};" for number in ids)
                await asyncio.to_thread(secure.sql, kill) if notice_first else secure.sql(kill)
            return seen

    assert len(run(talk())) == 15


async def test_serve_and_copy_take_tls_from_the_url(secure, authority, start_process, start_local, tmp_path):
    url = f"{secure.empty_schema()}?tls={authority.certificate}"
    server = start_process(url)
    played = await (await server.login("ann")).do("start", "e4")
    assert url in server.output() and DB_PASSWORD not in server.output()
    system = {"SSL_CERT_FILE": str(authority.certificate)}
    run = run_adjourn("copy", f"{secure.url()}?tls=on", tmp_path / "copy.db", environment=system)
    assert run.returncode == 0, run.stderr
    assert (await (await start_local(str(tmp_path / "copy.db"))).login("ann")).welcome.board == played.board


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("", "needs ?tls="),
        ("?tls=", "cannot be read"),
        ("?tls=off", "takes `on`"),
        ("?tls=notes.txt", "no certificate"),
        ("?tls=a%00b", "cannot be read"),
        ("?tls=on&password=hunter2", "nothing may follow"),
        ("?ssl=on", "?tls=on"),
    ],
)
def test_a_url_that_gets_tls_wrong_is_one_line(secure, tmp_path, ending, words):
    (tmp_path / "notes.txt").write_text("no certificate")
    run = run_adjourn("copy", secure.url() + ending, "copy.db", cwd=tmp_path)
    [line] = run.stderr.splitlines()
    assert run.returncode > 0 and words in line and "hunter2" not in line
