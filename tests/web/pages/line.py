"""A page's WebSocket, which a test can drop or hold up."""

from playwright.async_api import expect


class Line:
    """Give `prepare` to `browse`."""

    def __init__(self):
        self.sent = []
        self.is_down, self._held = False, None

    async def prepare(self, page):
        await page.route_web_socket("**/ws*", self._stand_between)

    async def _stand_between(self, page_side):
        if self.is_down:
            return await page_side.close()
        self._ends = _, server_side = page_side, page_side.connect_to_server()
        page_side.on_message(lambda text: (self.sent.append(text), server_side.send(text)))
        server_side.on_message(lambda text: page_side.send(text) if self._held is None else self._held.append(text))
        return None

    def hold(self):
        """What the server sends waits for `release`."""
        self._held = []

    def release(self):
        held, self._held = self._held, None
        for text in held:
            self._ends[0].send(text)

    async def drop(self, tab):
        self.is_down = True
        for end in self._ends:
            await end.close()
        await tab.says("#line-state", "Reconnecting")

    async def mend(self, tab):
        self.is_down = False
        await expect(tab["#line-state"]).to_be_empty()
