"""Whose language a route is answered in, and what a page brings of it."""

import json
import re

import pytest

from tests.support.programs import programs
from tests.support.translated import HANGUL, in_language
from tests.web.site import HTML, PageSocket


def language_of(page):
    return re.search('<html lang="(.*?)">', page.text)[1]


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("ko-KR,ko;q=0.9,en-US;q=0.8", "ko"),
        ("ca, es-419;q=0.8, en;q=0.7", "es"),
        ("en;q=0.2,ko;q=0.9", "ko"),
        ("ko;q=0,fr", "en"),
        ("*", "en"),
        ("q=;;,," + "a-" * 3000, "en"),
    ],
)
async def test_a_page_is_in_the_language_that_the_browser_wants_most(site, visit, header, code):
    assert language_of(await (await visit(site)).get("/chess", HTML | {"Accept-Language": header})) == code


async def test_the_id_comes_before_the_browsers_choice_and_that_before_its_settings(site, visit):
    caller, korean = await visit(site), {"Accept-Language": "ko"}
    assert (await caller.get("/status", korean))["error"]["message"] == in_language("ko", "Log in first.")
    caller.session.cookie_jar.update_cookies({"adjourn-language": "es"})
    assert language_of(await caller.get("/", HTML | korean)) == "es"
    assert language_of(await caller.get("/nowhere", HTML | korean)) == "es"
    await (await programs(site, "ann"))[0].do("language ko")
    assert HANGUL.search((await caller.post("/login", id="ann"))["lines"][0])
    assert {language_of(await caller.get(path, HTML)) for path in ("/", "/chess", "/room", "/status")} == {"ko"}
    assert HANGUL.search((await caller.post("/load", game="9"))["error"]["message"])
    assert HANGUL.search((await caller.connect()).greeting["lines"][0])
    assert (await PageSocket.open(caller, "game=0&language=en")).greeting["language"] == "ko"


async def test_a_page_brings_only_its_own_scripts_sentences_in_only_its_own_language(site, visit):
    async def sentences(path, code):
        page = await (await visit(site)).get(path, HTML | {"Accept-Language": code})
        return json.loads(re.search('id="words">(.*?)</script>', page.text)[1])["sentences"]

    chess, sokoban = await sentences("/chess", "es"), await sentences("/sokoban", "es")
    assert chess["Resign"] == [in_language("es", "Resign")] and "Resign" not in sokoban
    assert "Nothing to redo." in sokoban and "Nothing to redo." not in chess
    assert not HANGUL.search(str(chess)) and await sentences("/chess", "en") == {}
