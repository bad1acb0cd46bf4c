"""Imports and exports, on both stores and beside a running server."""

import io
import subprocess

import chess.pgn
import pytest

from infra.sql import query
from server.console import views
from server.games.chess.game import ChessGame
from server.games.chess.match import ChessMatch
from server.games.interface import Origin
from server.games.refusal import Refusal
from server.play.archive import MOST_REMARKS, ImportInterrupted
from server.play.reasons import Reason
from server.store.users import User
from tests.pgn.files import ANN, archive_of, exported, game, read_one, store_text
from tests.programs import require

LONG = "Nf3 Nf6 Ng1 Ng8 " * 300 + "*"


async def test_games_come_back_whole_and_in_order(store):
    texts = [game(Event=f"Round {n}") for n in range(230)]
    texts += [game(LONG), game("*"), game("1. e4 {'); DROP TABLE games; -- 😀 %s ? \\} *", White='O\'Hara \\"%\\"')]
    summary = await store_text(store, "".join(texts))
    assert (summary.imported, summary.skipped, summary.remarks) == (233, 0, [])
    assert await exported(store) == [read_one(text).pgn + "\n\n" for text in texts]
    assert await exported(store, "bob") == []


async def test_every_skipped_game_is_reported_and_the_summary_stays_small(store):
    text, reports = game("1. e4") * 150 + (game("1. e5 *") + game()) * 150, []
    summary = await store_text(store, text, reports.append)
    skipped = [remark.game for report in reports for remark in report.remarks if remark.skipped]
    assert skipped == list(range(151, 451, 2))
    assert (reports[-1].bytes_read, summary.imported, summary.skipped) == (len(text), 300, 150)
    assert [remark.game for remark in summary.remarks] == skipped[:MOST_REMARKS]
    assert summary.more_remarks == 300 - MOST_REMARKS


async def test_a_file_is_read_no_further_ahead_than_it_is_stored(store):
    text, reports = game(f"1. e4 {{{'x ' * 5000}}} *") * 100, []
    await store_text(store, text, reports.append)
    assert max(report.bytes_read - report.summary.imported * len(text) // 100 for report in reports) < 700_000


@pytest.mark.parametrize("text", ["", "Dear all,\nsee you on Friday.\n"])
async def test_a_file_with_no_game_is_refused_and_adds_no_user(store, text):
    with pytest.raises(Refusal, check=Reason.NO_PGN.matches):
        await store_text(store, text)
    assert await store.users.find("ann") is None


async def test_a_failed_write_leaves_no_part_of_a_game_and_says_how_far_it_came(store):
    await store.database.write(lambda: query("ALTER TABLE steps RENAME COLUMN at_ms TO away"))
    with pytest.raises(ImportInterrupted, check=lambda error: error.games == 0):
        await store_text(store, game())
    await store.database.write(lambda: query("ALTER TABLE steps RENAME COLUMN away TO at_ms"))
    assert await exported(store) == []


@pytest.mark.parametrize("id_is_taken_again", [False, True])
async def test_an_import_stores_nothing_once_its_user_is_removed(store, id_is_taken_again):
    await store.users.add(ANN)

    async def remove_after_the_first_commit():
        if reports:
            await store.members.remove("ann")
            if id_is_taken_again:
                await store.users.add(ANN)

    reports, file = [], io.BytesIO(game().encode() * 500)
    with pytest.raises(Refusal, check=Reason.ACCOUNT_CHANGED.matches):
        await archive_of(store).import_pgn(ANN, file, reports.append, remove_after_the_first_commit)
    assert len(reports) == 1
    assert bool(await store.users.find("ann")) is id_is_taken_again
    assert not await store.database.read(lambda: query("SELECT 1 FROM games"))


async def test_an_imported_game_can_be_looked_through_and_deleted_but_not_played(either):
    ann = await either.login("ann")
    await ann.do("start", "d4")
    front = await ann.status("game")
    await store_text(either.app.store, game("1. e4 {best} e5 *", White="Zoë", Date="1999.??.??"))
    [number] = await either.app.store.archive.oldest("ann", ["chess"], after=int(front), most=9)
    ann = await either.login("ann")
    assert await ann.status("game") == front
    assert "Zoë" not in (await ann.do("games")).text
    assert "Zoë - ?, Club, imported, 2 steps, 1999" in (await ann.do("games all")).text
    loaded = await ann.do(f"load {number}")
    assert (loaded.board[3], loaded.result) == ("....P...", "*")
    assert (await ann.do("position 1")).board[3:5] == ["........", "....p..."]
    assert "1. e4 e5" in (await ann.do("history")).text
    assert "1. e4 { best } 1... e5 *" in (await ann.do("pgn")).text
    assert (await ann.status("step"), await ann.status("white player")) == ("2", "Zoë")
    assert [(await ann.ask(line)).code for line in ("Nf3", "move g1 f3", "draw")] == ["no-game"] * 3
    assert (await (await either.login("bob")).ask(f"load {number}")).code == "no-game"
    await ann.do(f"delete {number}")
    assert len(await exported(either.app.store)) == 1


async def test_an_export_of_several_ids_has_each_game_once_and_in_order(server):
    ann, bob, store = await server.login("ann"), await server.login("bob"), server.app.store
    await ann.do("challenge bob white")
    await bob.do("accept")
    for user, count in (ANN, 201), (User("bob", "bob"), 2), (ANN, 1):
        await store_text(store, game(Event=f"{user.id} {count}") * count, user=user)
    events = [text.split('"')[1] async for text in archive_of(store).export_pgn("bob", "ann")]
    assert events == ["Adjourn game", *["ann 201"] * 201, "bob 2", "bob 2", "ann 1"]


async def test_a_damaged_game_is_named_and_the_export_goes_on(store):
    await store_text(store, game() * 2)
    [first] = await store.archive.oldest("ann", ["chess"], after=0, most=1)
    await store.database.write(lambda: query("UPDATE steps SET step = 'a1a8' WHERE game = ?", first))
    damaged, whole = await exported(store)
    assert (damaged.reason, damaged.facts) == ("step-damaged", {"game": first, "step": 1})
    assert read_one(views.exported(damaged) + whole).moves == "1. e4 e5 2. Nf3 1-0"


async def test_pgn_extract_reads_the_games_played_here(server, tmp_path):
    ann, bob = await server.login("ann"), await server.login("bob")
    await ann.do("start standard", "f3", "e5", "g4", "Qh4", "start standard", "end")
    await ann.do("start race a,b 1", "start standard fen 4k3/P7/8/8/8/8/8/R3K3 b Q - 0 9", "Kf7", "a8=Q", "adjourn")
    await ann.do("start 960 fen rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 w KQkq - 0 1", "O-O", "O-O-O", "end")
    await ann.do("start 960", "a3", "end", "challenge bob 90+30 white rated")
    await bob.do("accept")
    for player, move in [(ann, "e4"), (bob, "e5"), (ann, "Nf3"), (bob, "resign")]:
        await player.do(move)
    games = await exported(server.app.store)
    (tmp_path / "ann.pgn").write_text("".join(games))
    command = [require("pgn-extract"), "--quiet", "-s", tmp_path / "ann.pgn"]
    extracted = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (extracted.stderr, extracted.stdout.count("[Event "), len(games)) == ("", 6, 6)

    assert await exported(server.app.store, "bob") == games[-1:]
    rated = chess.pgn.read_game(io.StringIO(games[-1]))
    tags = [rated.headers[name] for name in ("White", "Black", "Result", "TimeControl", "WhiteElo", "Termination")]
    assert tags == ["ann", "bob", "1-0", "5400+30", "1500", "normal"]
    first, second, third = [node.clock() for node in rated.mainline()]
    assert first == second == 5400 < third <= 5430

    await store_text(server.app.store, "".join(games), user=User("cy", "cy"))
    assert await exported(server.app.store, "cy") == games


@pytest.mark.parametrize(
    ("fen", "steps", "termination", "ending"),
    [
        (None, [], "unterminated", "*"),
        (None, ["abort"], "abandoned", "moved. } *"),
        (None, ["e2e4", "forfeit 1"], "abandoned", "left the game. } 1-0"),
        (None, ["e2e4", "e7e5", "g1f3 @58349", "flag"], "time forfeit", "0:00:58.3] } { White wins on time. } 1-0"),
        (
            None,
            ["e2e4", "e7e5", "g1f3 @5000", "takeback 0", "agree"],
            "normal",
            "0:01:00] } { Draw by agreement. } 1/2-1/2",
        ),
        ("7k/7q/8/8/8/8/8/K7 b - - 0 1", ["flag"], "time forfeit", "1/2-1/2"),
        (None, ["end"], "adjudication", "1/2-1/2"),
    ],
)
def test_how_a_game_between_two_ended(fen, steps, termination, ending):
    more = {"computer": {"side": 1, "level": 1}} if "end" in steps else {}
    setup = ChessMatch.setup_for(ChessMatch.read_terms(f"1+0 fen {fen}" if fen else "1+0"), "", None, **more)
    match = ChessGame.begin(Origin(setup.facts, ["ann", "bob"], 0))
    for step in steps:
        match.replay(step)
    assert f'[Termination "{termination}"]' in match.pgn_lines()
    assert " ".join(match.pgn_lines()).endswith(ending)
