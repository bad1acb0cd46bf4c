"""What open pages cost: a first visit to the chess page, and many home pages while people come, seek and go.

Chromium opens the home page once, and each viewer then sends what that sent. A change is one id that logs in, seeks a
game and leaves, four times a second. The figure is the server's CPU time for each.
"""

import asyncio
import shutil
from collections.abc import Sequence
from pathlib import Path

import uvloop
from playwright.sync_api import Browser, BrowserContext, sync_playwright

from bench.load import HOST, PATIENCE_S, Tally, for_each
from bench.pages import Page
from bench.report import Target, print_table, print_targets, ratios, spread
from bench.tables import Seat
from harness.processes import Adjourn
from harness.stores import empty_store

_CHANGE_EVERY_S = 0.25


def run(folder: Path, kind: str, viewers: int, rounds: int, changes: int = 12) -> None:
    with empty_store(folder, kind) as store, store.serve() as server:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
            first_visit_kb = _first_visit_bytes(_logged_in(browser, server)) / 1000
            requests = _what_home_sends(_logged_in(browser, server))
        cpu_ms = {count: list[float]() for count in (1, viewers)}
        for _ in range(rounds):
            for count, figures in cpu_ms.items():
                figures.append(uvloop.run(_cpu_ms_a_change(server, requests, count, changes)))
    rows = [(f"{count:,}", spread(figures, ".1f")) for count, figures in cpu_ms.items()]
    print_table(f"On {kind}, medians of {rounds} interleaved rounds", ("home pages", "CPU ms a change"), rows)
    each = [ratio / viewers for ratio in ratios(cpu_ms[viewers], cpu_ms[1])]
    print_targets(
        Target(f"what each of {viewers} home pages costs / what one alone does", each, "at most", 0.05),
        Target("KB of a first visit to the chess page", [first_visit_kb], "at most", 100),
    )


def _logged_in(browser: Browser, server: Adjourn) -> BrowserContext:
    profile = browser.new_context(base_url=f"http://{HOST}:{server.http_port}")
    profile.set_default_timeout(PATIENCE_S * 1000)
    profile.request.post("/login", form={"id": "visitor"})
    return profile


def _first_visit_bytes(profile: BrowserContext) -> int:
    """With an empty cache, up to a board with a game on it: headers, bodies and WebSocket messages."""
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


def _what_home_sends(profile: BrowserContext) -> Sequence[str]:
    page, sent = profile.new_page(), list[str]()
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(str(frame))))
    page.goto("/", wait_until="networkidle")
    page.get_by_text("Nobody has a rating").wait_for()
    profile.close()
    return [each for each in sent if each]


async def _cpu_ms_a_change(server: Adjourn, requests: Sequence[str], viewers: int, changes: int) -> float:
    async def visit(number: int) -> Page:
        page = await Page.visit(server.http_port, f"viewer{number}", 0, Tally())
        await page.send_all(requests)
        return page

    pages = await for_each(viewers, visit, at_once=20)
    await asyncio.sleep(8 * _CHANGE_EVERY_S)  # until they have heard of each other
    before_s, received = server.cpu_s(), [page.received for page in pages]
    for number in range(changes):
        passer = await Seat.log_in(server.port, f"passer{number}")
        await passer.ask("seek 5+3")
        await asyncio.sleep(_CHANGE_EVERY_S)
        await passer.ask("cancel")
        passer.transport.close()
    cpu_s = server.cpu_s() - before_s
    if any(page.received == before for page, before in zip(pages, received, strict=True)):
        raise RuntimeError("a home page was told nothing")
    for page in pages:
        page.transport.close()
    return 1000 * cpu_s / changes
