"""Importing what an id holds already."""

import asyncio
import contextlib
import io
import json

import pytest

from infra.sql import query
from server.games.refusal import Refusal
from server.play.reasons import Reason
from server.store import earlier_games
from server.store.archive import WholeGame
from server.store.game_facts import Facts, StoredResult
from server.store.settings import close_unless_chosen
from server.store.users import User
from tests.pgn.files import ANN, archive_of, exported, game, read_one, store_text


def counts(summary):
    return summary.imported, summary.already_there, summary.corrected


async def whites(store):
    return [read_one(text).tags["White"] for text in await exported(store)]


async def test_only_what_is_missing_is_stored_and_equal_games_are_all_kept(store, monkeypatch):
    for name, most in {"GAMES_A_WALK": 2, "GAMES_A_READ": 2, "STEPS_A_READ": 7}.items():
        monkeypatch.setattr(earlier_games, name, most)
    text = game() * 3 + game("*") + game("Nf3 Nf6 Ng1 Ng8 " * 4)
    assert counts(await store_text(store, text)) == (5, 0, 0)
    again = await store_text(store, text.replace("\n", "\r\n").encode("utf-16"))
    assert (counts(again), again.remarks) == ((0, 5, 0), [])
    assert counts(await store_text(store, game() + text)) == (1, 5, 0)
    assert counts(await store_text(store, "".join(await exported(store)))) == (0, 6, 0)
    assert counts(await store_text(store, text, user=User("bob", "bob"))) == (5, 0, 0)
    await store.games.delete(*await store.archive.oldest("ann", ["chess"], after=0, most=1))
    assert counts(await store_text(store, game() * 4)) == (1, 3, 0)


async def test_any_difference_makes_another_game(store):
    await store_text(store, game(White="Иванов"))
    others = [game(moves, White="Иванов") for moves in ("1. e4 e6 2. Nf3 1-0", "1. e4 {!} e5 2. Nf3 1-0")]
    others += [game(White="Иванов", Round="2"), game(White="Петров")]
    assert counts(await store_text(store, "".join(others).encode("cp1251"), encoding="cp1251")) == (4, 0, 0)
    await store_text(store, game(White="Ren"))
    assert counts(await store_text(store, game(White="René").encode("cp1252"))) == (1, 0, 0)


async def test_an_interrupted_import_goes_on_where_it_stopped(store):
    await store.users.add(ANN)

    async def stop_after_the_first_commit():
        if reports:
            raise ConnectionError

    text, reports = "".join(game(White=number % 7) for number in range(250)), []
    with contextlib.suppress(ConnectionError):
        await archive_of(store).import_pgn(ANN, io.BytesIO(text.encode()), reports.append, stop_after_the_first_commit)
    assert 0 < (kept := reports[-1].summary.imported) < 250
    assert counts(await store_text(store, text)) == (250 - kept, kept, 0)
    assert await whites(store) == [str(number % 7) for number in range(250)]


async def test_a_game_as_the_first_release_stored_it_is_recognised(store):
    tags = {"Event": "Club", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "Šastný", "Black": "?"}
    imported = {"tags": tags | {"Result": "*"}, "plies": 1, "notes": {"1": "$1 { best }"}}
    facts = {"rules": "standard", "fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"}
    setup = json.dumps(facts | {"imported": imported}, ensure_ascii=False)
    owner = (await store.users.add(ANN)).key
    row = WholeGame(
        "chess",
        1,
        "Šastný - ?, Club, imported",
        setup,
        '["Šastný", "?"]',
        StoredResult("*", ""),
        ["e2e4"],
        Facts.imported(tags),
    )
    await store.archive.add(owner, [row], {}, 0)
    data = game("1. e4! {best} *", White="Šťastný").encode("cp1250")
    assert counts(await store_text(store, data)) == (0, 1, 0)
    assert counts(await store_text(store, data, encoding="cp1250")) == (0, 0, 1)
    assert await whites(store) == ["Šťastný"]


async def test_naming_the_encoding_corrects_the_games_that_were_misread_and_no_others(store):
    data = game(White="Zoë").encode() + game("1. e4 {ход} *", White="Петров").encode("cp1251") + game().encode()
    guessed = await store_text(store, data)
    assert guessed.guess == ("cp1252", 6, "Ïåòðîâ")
    assert (await store_text(store, data)).guess == guessed.guess
    for encoding in "cp1250", "utf-8", "cp1251":
        named = await store_text(store, data, encoding=encoding)
        assert (counts(named), named.guess) == ((0, 2, 1), None)
    again = await store_text(store, data)
    assert (counts(again), again.guess) == ((0, 3, 0), None)
    assert await whites(store) == ["Zoë", "Петров", "?"]
    assert "{ ход }" in (await exported(store))[1]
    total = await store.sizes.total("ann")
    await store.database.write(lambda: query("DELETE FROM sizes"))
    assert await store.sizes.total("ann") == total


@pytest.mark.parametrize("damage", ["UPDATE games SET setup = '{'", "UPDATE steps SET step = 'a1a8' WHERE number = 1"])
async def test_a_damaged_game_is_stored_anew(store, damage):
    await store_text(store, game())
    await store.database.write(lambda: query(damage))
    assert counts(await store_text(store, game())) == (1, 0, 0)


async def test_imports_that_run_at_once_store_each_game_once(store):
    files = ["".join(game(Round=str(number)) for number in range(first, first + 500)) for first in (0, 0, 250)]
    summaries = await asyncio.gather(*(store_text(store, text) for text in files))
    assert [each.games for each in summaries] == [500] * 3 and sum(each.imported for each in summaries) == 750
    assert (await store.database.read(lambda: query("SELECT COUNT(*) FROM games")))[0][0] == 750


async def test_an_upload_makes_no_id_and_nor_does_an_import_on_a_closed_server(store):
    async def still_logged_in():
        pass

    with pytest.raises(Refusal, check=Reason.ACCOUNT_CHANGED.matches):
        await archive_of(store).import_pgn(ANN, io.BytesIO(game().encode()), None, still_logged_in)
    await store.database.write(lambda: close_unless_chosen(store.database.dialect))
    with pytest.raises(Refusal, check=Reason.NO_NEW_IDS.matches):
        await store_text(store, game())
    assert await store.users.find("ann") is None
