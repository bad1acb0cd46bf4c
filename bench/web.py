"""Moves over the WebSocket against lines, the size of a first visit, and the home page of an id with many games."""

import shutil
from pathlib import Path

import uvloop
from playwright.sync_api import Browser, BrowserContext, sync_playwright

from bench.games import random_games
from bench.load import HOST, PATIENCE_S, Player, measure
from bench.report import Target, print_table, print_targets, ratios, spread
from bench.sockets import AdjournSocketPlayer
from harness.processes import Adjourn

_CONNECTIONS = 200
_ROUNDS = 7
_WARM_UP_S, _ROUND_S = 0.5, 1.0
_MANY_GAMES = 20_000
_A_GAME = '[Event "Club night"]\n[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Nf3 Nc6 1/2-1/2\n\n'
# The ladder is the last list that the page asks for.
_HOME_IS_DRAWN = """async () => {
    while (!document.querySelector("#ladder p:not([hidden])")) await new Promise((wake) => setTimeout(wake, 1));
    return performance.now();
}"""


def run(folder: Path) -> None:
    with Adjourn(folder, str(folder / "web.db"), "--rate-limit", "0") as server:
        lines, sockets = _move_rates(server)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            first_visit_kb = _first_visit_bytes(_new_profile(browser, server)) / 1000
            new_ms, old_ms = _home_page_ms(browser, server)
    rows = [
        (f"moves/s over lines, {_CONNECTIONS} connections", spread(lines, ",.0f")),
        (f"moves/s over WebSocket, {_CONNECTIONS} connections", spread(sockets, ",.0f")),
        ("home page of a new id, ms", spread(new_ms, ".0f")),
        (f"home page of an id with {_MANY_GAMES:,} games, ms", spread(old_ms, ".0f")),
    ]
    print_table(f"On SQLite, medians of {_ROUNDS} interleaved rounds", ("what", "measured"), rows)
    print_targets(
        Target("WebSocket moves, as a share of those over lines", ratios(sockets, lines), "at least", 0.3),
        Target("KB of a first visit to the chess page", [first_visit_kb], "at most", 100),
        Target("home page's time with many games, against a new id's", ratios(old_ms, new_ms), "at most", 1.5),
    )


def _move_rates(server: Adjourn) -> tuple[list[float], list[float]]:
    def rate(port: int, prefix: str, kind: type[Player]) -> float:
        playing = measure(port, random_games(100), _CONNECTIONS, prefix, _WARM_UP_S, _ROUND_S, kind)
        return uvloop.run(playing).moves_a_second

    lines, sockets = [], []
    for turn in range(_ROUNDS):
        lines.append(rate(server.port, f"lines{turn}-", Player))
        sockets.append(rate(server.http_port, f"web{turn}-", AdjournSocketPlayer))
    return lines, sockets


def _new_profile(browser: Browser, server: Adjourn) -> BrowserContext:
    profile = browser.new_context(base_url=f"http://{HOST}:{server.http_port}")
    profile.set_default_timeout(PATIENCE_S * 1000)
    return profile


def _first_visit_bytes(profile: BrowserContext) -> int:
    """With an empty cache, up to a board with a game on it: headers, bodies and WebSocket messages."""
    profile.request.post("/login", form={"id": "visitor"})
    profile.request.post("/start")
    page, sizes = profile.new_page(), list[int]()
    network = profile.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.on("Network.webSocketFrameReceived", lambda event: sizes.append(len(event["response"]["payloadData"])))
    network.send("Network.enable")
    page.goto("/chess", wait_until="networkidle")
    page.get_by_text("White to move").wait_for()
    profile.close()
    return sum(sizes)


def _home_page_ms(browser: Browser, server: Adjourn) -> tuple[list[float], list[float]]:
    """From the start of navigation until every list is drawn, with the page's files in the cache."""
    new, old = _new_profile(browser, server), _new_profile(browser, server)
    new.request.post("/login", form={"id": "new"})
    old.request.post("/login", form={"id": "old"})
    upload = old.request.post("/pgn", data=_A_GAME * _MANY_GAMES, headers={"Accept": "application/json"})
    if upload.json().get("imported") != _MANY_GAMES:
        raise RuntimeError(f"the upload was answered with {upload.text()}")
    pages = {profile.new_page(): list[float]() for profile in (new, old)}
    for _ in range(1 + _ROUNDS):
        for page, times in pages.items():
            page.goto("/", wait_until="commit")
            times.append(page.evaluate(_HOME_IS_DRAWN))
            page.goto("about:blank")
    new_ms, old_ms = pages.values()
    return new_ms[1:], old_ms[1:]
