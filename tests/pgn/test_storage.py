"""The bound on what one id stores, and the measuring behind it."""

import contextlib
import io

import pytest

from harness.released import FORMAT_1
from harness.stores import driver_for
from infra.database import Database
from infra.sql import query
from server.cli.shelves import load_shelves
from server.games.refusal import Refusal
from server.play.people.limits import Limits
from server.play.people.storage import StorageBound
from server.store import sizes
from server.store.store import Store
from tests.backup.databases import copy
from tests.pgn.files import ANN, archive_of, exported, game, store_text

WORDY = game(f"1. e4 {{{'wörd ' * 50_000}}} *")  # 300 kB
OTHER = WORDY.replace("e4", "d4")


async def opened(db):
    return contextlib.closing(await Store.open(Database(driver_for(db))))


async def test_an_import_stops_at_the_first_game_that_does_not_fit(store):
    archive, reports = archive_of(store, most_mib=1), []
    text = WORDY * 2 + game("1. e5 *") + WORDY * 2 + game() + game("1. e5 *")
    with pytest.raises(Refusal) as refused:
        await archive.import_pgn(ANN, io.BytesIO(text.encode()), reports.append)
    assert (refused.value.reason, refused.value.facts) == (
        "import-full",
        {"most": 1, "game": 5, "line": 17, "kept": 3},
    )
    assert [remark.game for report in reports for remark in report.remarks] == [3]
    with pytest.raises(Refusal, check=lambda refusal: refusal.facts["kept"] == 0):
        await archive.import_pgn(ANN, io.BytesIO(OTHER.encode()))
    assert (await archive.import_pgn(ANN, io.BytesIO(WORDY.encode()))).already_there == 1  # which takes no room
    assert len(await exported(store)) == 3
    await store.games.delete(*await store.archive.oldest("ann", ["chess"], after=0, most=1))
    assert (await archive.import_pgn(ANN, io.BytesIO(OTHER.encode()))).imported == 1


async def test_play_counts_and_goes_on_but_no_game_begins_until_one_is_deleted(start_local, db):
    server = await start_local(db, shelves=load_shelves(None), limits=Limits(max_storage=1))
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("start sokoban", "a", *["ws" * 32_000 + "r"] * 17, "adjourn")
    await bob.do("challenge ann")
    for line in "start", "seek 5+0", "accept bob":
        refused = await ann.ask(line)
        assert refused.code == "not-allowed" and "1 MiB" in refused.last
    await bob.do("start")
    await ann.do("load 1", "w", "end", "delete 1", "start")


async def test_measuring_in_small_reads_finds_what_the_import_counted(store, monkeypatch):
    for name, most in {"FEW_GAMES": 2, "GAMES_A_WALK": 5, "STEPS_A_READ": 7}.items():
        monkeypatch.setattr(sizes, name, most)
    await store_text(store, (game(White="Zoë 😀") + game("*") * 3 + game("Nf3 Nf6 Ng1 Ng8 " * 6 + "*")) * 3)
    counted = await store.sizes.total("ann")
    await store.database.write(lambda: query("DELETE FROM sizes"))
    assert await store.sizes.total("ann") == counted > 15 * sizes.GAME_BYTES
    assert await store.sizes.ceiling("ann") is None


async def test_each_step_is_measured_once_and_is_under_the_ceiling_until_then(either):
    ann, dao = await either.login("ann"), either.app.store.sizes
    assert await dao.ceiling("ann") == await dao.total("ann") == 0
    await ann.do("start", "e4")
    assert await dao.ceiling("ann") > (before := await dao.total("ann")) == await dao.ceiling("ann")
    await ann.do("e5", "end")
    assert await dao.ceiling("ann") > await dao.total("ann") == before + 2 * sizes.STEP_BYTES + len("e7e5end")


async def test_an_id_with_much_room_is_seldom_measured(store, monkeypatch):
    await store_text(store, game() * (sizes.FEW_GAMES + 1))
    bound, total, asked = StorageBound(store.sizes, Limits.max_storage), store.sizes.total, []
    monkeypatch.setattr(store.sizes, "total", lambda user_id: asked.append(user_id) or total(user_id))
    for _ in range(200):
        await bound.admit_game("ann")
    assert len(asked) == 2


async def test_games_of_the_first_release_count_and_a_copy_keeps_the_sizes(db, tmp_path):
    await FORMAT_1.load(db)
    games = {row[0] for row in FORMAT_1.rows["seats"] if row[1] == "ann"}
    steps = [row[2] for row in FORMAT_1.rows["steps"] if row[0] in games]
    texts = [row[column] for row in FORMAT_1.rows["games"] if row[0] in games for column in (3, 4, 6)]
    expected = sizes.size_of(texts, steps) + (len(games) - 1) * sizes.GAME_BYTES
    with await opened(db) as store:
        assert await store.sizes.total("ann") == expected
    await copy(db, target := str(tmp_path / "copy.db"))
    with await opened(target) as store:
        assert await store.sizes.ceiling("ann") == expected
