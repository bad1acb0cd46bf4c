"""The home page: its lists, the search, uploads, and the ways to begin."""

import os
import re

import pytest
from playwright.async_api import expect

from infra.sql import StorageError
from server.decoding import COMMON_ENCODINGS
from tests.club.table import as_json, play, sit_down
from tests.web.pages.tab import PHONE, UPRIGHT

pytestmark = pytest.mark.asyncio(loop_scope="session")

SMALL_PHONE = PHONE | {"viewport": UPRIGHT}


def pgn(numbers, event="Open"):
    """Game N is played in the year 1500 + N, and White wins the odd ones."""
    return "".join(
        f'[White "White {n}"]\n[Black "Black {n}"]\n[Event "{event}"]\n[Date "{1500 + n}.05.17"]\n\n'
        f"1. e4 {'1-0' if n % 2 else '1/2-1/2'}\n\n"
        for n in numbers
    )


async def upload(tab, text, encoding="utf-8"):
    await tab.choose_file("#upload", "a.pgn", text.encode(encoding))


async def unfold(tab, *counts):
    for count in counts:
        await tab.press("Show more", "#finished")
        await expect(tab["#finished li"]).to_have_count(count)


async def listed(tab, *titles):
    await expect(tab["#finished li strong"]).to_have_text([*titles])


async def test_games_are_searched_on_the_server_and_back_returns_to_the_search(browse, site):
    lines, bob = await sit_down(site)
    await play(lines, bob, "f3 e5 g4 Qh4#")
    await lines.do('save the "first" @7 one')
    began_ms = (await as_json(lines, "games all"))["games"][0]["started_ms"]
    ann = await browse("/", "ann", timezone_id="Pacific/Kiritimati", **SMALL_PHONE)
    await upload(ann, pgn(range(429), "<b>Open</b>"))
    await ann.says("#upload-report", "Imported 429 games.")
    await ann.says("#finished li >> nth=0", "<b>Open</b> · imported · May 17, 1928")
    field = ann["#search"].get_by_label
    # The browser's day is 14 hours ahead of the server's.
    day = await ann.page.evaluate("ms => new Date(ms).toLocaleDateString('sv')", began_ms)
    for values, titles in [
        ({"Opponent": "BOB"}, ['the "first" @7 one']),
        ({"Name or event": '"first" @7'}, ['the "first" @7 one']),
        ({"From": day, "To": day}, ['the "first" @7 one']),
        ({"From": "1502-05-17", "To": "1503-05-17"}, ["White 3 – Black 3", "White 2 – Black 2"]),
    ]:
        for label, value in values.items():
            await field(label, exact=True).fill(value)
        await listed(ann, *titles)
        await ann.press("Clear")
        await expect(ann["#finished li"]).to_have_count(8)
    await field("Result").select_option(label="I lost")
    await ann.says("#finished-title", "1 game found")
    await ann.says("#finished li", "Lost")
    await field("Opponent").fill("nobody")
    await ann.says("#finished", "None of your games matches")
    await field("Opponent").fill("black 1")
    await field("Result").select_option(label="Drawn")
    await ann.says("#finished-title", "55 games found")
    await unfold(ann, 48, 55)
    await expect(ann["#finished a"].nth(48)).to_be_focused()  # which scrolls, once the list has been read again
    assert await ann.fits_its_screen()

    last = ann["#finished a"].last
    await last.scroll_into_view_if_needed()
    place = await last.bounding_box()
    await last.click()
    await ann.says("#near", "White 10")
    await ann.page.go_back()
    await expect(last).to_be_focused()
    await expect(field("Opponent")).to_have_value("black 1")
    await expect(ann["#finished li"]).to_have_count(55)
    assert (await last.bounding_box())["y"] == pytest.approx(place["y"], abs=1)


async def test_an_unfolded_list_loses_no_game_to_an_upload_or_to_back(browse):
    ann = await browse("/", "ann")
    await upload(ann, pgn(range(250)))
    await ann.says("#upload-report", "Imported 250 games.")
    await unfold(ann, 48, 88, 128, 168, 208)
    await upload(ann, pgn(range(250, 280)))
    await ann.says("#upload-report", "Imported 30 games.")
    await unfold(ann, 248, 280)
    everything = [f"White {n} – Black {n}" for n in reversed(range(280))]
    await listed(ann, *everything)
    await ann["#finished a"].last.click()
    await ann.says("#near", "White 0")
    await ann.page.go_back()
    await listed(ann, *everything)
    await expect(ann["#finished a"].last).to_be_in_viewport()
    await ann.page.goto("/?from=1502-01-01&to=1503-12-31")
    await listed(ann, "White 3 – Black 3", "White 2 – Black 2")


async def test_an_interrupted_import_says_what_it_stored_and_a_second_try_stores_the_rest(browse, site, monkeypatch):
    add, batches = site.app.store.archive.add, []

    async def fail_the_second(owner, games, *more):
        batches.append(len(games))
        if len(batches) == 2:
            raise StorageError("the disk is away")
        return await add(owner, games, *more)

    monkeypatch.setattr(site.app.store.archive, "add", fail_the_second)
    ann = await browse("/", "ann", **SMALL_PHONE)
    ann.expected_error = "503"
    await upload(ann, pgn(range(100)) + "1. e4 e4 1-0\n")
    await ann.says("#upload-report", "The import stopped after")
    await ann.says("#upload-report", f"Imported {batches[0]} games.")
    await expect(ann["#upload-report"]).to_be_in_viewport(ratio=1)
    await ann.says("#finished li >> nth=0", f"White {batches[0] - 1} ")
    await ann.press("Send it again")
    await ann.says("#upload-report", f"Imported {100 - batches[0]} games. {batches[0]} games were already there")
    await ann.says("#upload-report", "game 101 is skipped")
    await expect(ann["#upload-report"]).to_be_in_viewport(ratio=1)
    assert len((await as_json(await site.login("ann"), "games all"))["games"]) == 100


async def test_a_guessed_encoding_is_named_and_another_can_be_chosen(browse):
    ann = await browse("/", "ann")
    await upload(ann, '[White "Петров"]\n[Black "Иванов"]\n\n1. e4 1-0\n', "cp1251")
    await ann.says("#upload-report", "read as Western European (Windows-1252). If “Ïåòðîâ")
    await expect(ann["#upload-report option"]).to_have_text([*map(str, COMMON_ENCODINGS.values())])
    await ann.page.get_by_label("Encoding").select_option(label="Cyrillic (Windows-1251)")
    await ann.press("Read it again")
    await ann.says("#upload-report", "Corrected the letters of 1 game")
    await listed(ann, "Петров – Иванов")


async def test_a_file_that_was_saved_again_is_not_taken_for_a_lost_connection(browse, tmp_path):
    (file := tmp_path / "games.pgn").write_text('[White "Петров"]\n[Black "Иванов"]\n\n1. e4 1-0\n', "cp1251")
    ann = await browse("/", "ann")
    ann.expected_error = "net::"
    await ann.give_file("#upload", file)
    await ann.page.get_by_label("Encoding").select_option(label="Cyrillic (Windows-1251)")
    os.utime(file, (0, 0))
    await ann.press("Read it again")
    await ann.says("#upload-report", "The file has changed or moved")


async def test_an_adjourned_game_is_neither_running_nor_ones_turn(browse, site):
    lines, bob = await sit_down(site, "5+3")
    await play(lines, bob, "e4 e5")
    await lines.do("adjourn")
    await bob.do("adjourn")
    ann = await browse("/", "ann")
    for card in ("#mine", "#running"):
        await expect(ann[f"{card} .badge"]).to_have_text("Adjourned")
    await expect(ann.page).to_have_title("Adjourn")
    await lines.do("challenge bob white")
    await bob.do("accept ann")
    await ann.page.wait_for_url("**/chess?game=2")
    await ann.page.go_back()
    await expect(ann["#mine .badge"]).to_have_text(["Your turn", "Adjourned"])
    await expect(ann.page).to_have_title(re.compile("^Your turn"))
    await expect(ann["#turn"]).to_have_text("Your turn against bob")
    await expect(ann["#turn"]).to_be_in_viewport(ratio=1)


async def test_a_challenge_is_in_view_at_the_foot_of_the_page_and_the_dialog_forgets_its_position(browse, site):
    bob, ann = await site.login("bob"), await browse("/", "ann", **SMALL_PHONE)
    await ann["#open-challenge"].click()
    await ann.page.get_by_label("Their id").fill("nobody")
    await ann.page.get_by_label("From a position").fill("4k3/8/8/8/8/8/R7/K7 w - - 0 1")
    await ann.press("Send challenge")
    await expect(ann["#challenge .problem"]).to_have_text('Nobody has the id "nobody".')
    await ann.press("Cancel", "#challenge")
    await ann.press("Challenge bob")
    await expect(ann.page.get_by_label("From a position")).to_be_empty()
    await ann.press("Cancel", "#challenge")
    await ann["#ladder"].scroll_into_view_if_needed()
    await bob.do("challenge ann 3+2")
    await expect(ann["#toasts"].get_by_role("button", name="Accept")).to_be_in_viewport(ratio=1)
    await expect(ann.page).to_have_title(re.compile("^You are challenged"))
    await ann.says("#challenges", "bob challenges you")
    assert "`" not in await ann["body"].inner_text()


async def test_home_lists_my_turn_first_and_takes_up_a_seek(browse, site):
    lines, bob = await site.login("ann"), await site.login("b" * 32)
    await lines.do(f"challenge {'b' * 32} white")
    await bob.do("accept", "seek 30+0")
    await lines.do("adjourn alone", *["start", "adjourn"] * 200, "start sokoban")
    ann = await browse("/", "ann", **PHONE)
    await expect(ann["#mine li"]).to_contain_text(["Your turn", "Sokoban", "Chess"])
    await ann.says("#running", "ann – bbb")
    assert await ann.fits_its_screen()
    await ann.press("Delete game 202")
    await ann.press("Delete", "#confirm")
    await expect(ann["#mine"]).not_to_contain_text("Sokoban")
    await ann.press("Seek 5+3, Blitz")
    await ann.press("Cancel", "#challenges")
    await expect(ann["#challenges"]).to_be_hidden()
    await ann.press("Play", "#seeks")
    await ann.says("#terms", "30+0")


async def test_an_uploads_tags_stay_text(browse):
    ann = await browse("/", "ann")
    await upload(ann, '[White "<img src=x>"]\n[Event "<b>Open</b>"]\n\n1. e4 1-0\n')
    await ann.says("#finished", "<img src=x>")
    await ann["#finished a"].click()
    await ann.says("#near", "<img src=x>")
    await ann.says("#terms", "<b>Open</b>")
