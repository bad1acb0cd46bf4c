"""A page, as its user works it."""

import re

from playwright.async_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
LAPTOP, UPRIGHT, SIDEWAYS = ({"width": w, "height": h} for w, h in [(1366, 657), (375, 553), (720, 340)])

# Whether an element lies wholly in the window, with nothing over its middle or its corners.
_IS_IN_VIEW = """each => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    const points = [[(left + right) / 2, (top + bottom) / 2]];
    for (const x of [left + 4, right - 4]) for (const y of [top + 4, bottom - 4]) points.push([x, y]);
    const fits = left >= 0 && top >= 0 && right <= innerWidth + 0.5 && bottom <= innerHeight + 0.5;
    return fits && points.every((point) => each.contains(document.elementFromPoint(...point)));
}"""


class Tab:
    def __init__(self, page):
        self.page = page
        self.expected_error = None  # Chromium itself reports refused requests and connections
        self._errors = []
        page.on("console", lambda message: message.type == "error" and self._errors.append(message.text))
        page.on("pageerror", lambda error: self._errors.append(error.stack or error.message))

    def unexpected_errors(self):
        return [error for error in self._errors if not (self.expected_error and self.expected_error in error)]

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def square(self, name):
        return self[f"[data-square={name}]:not(.goal *)"]

    async def log_in(self, user_id, password=""):
        await self.page.get_by_label("User id").fill(user_id)
        await self["#login [name=password]"].fill(password)
        await self.press("Log in")

    async def tap_code(self, code):
        """On the page `/join`."""
        for digit in code.replace(" ", ""):
            await self.press(digit)

    async def join(self, code, name):
        """Log in by the class's code, from the page `/join`. `name` is the real one, or else the id."""
        await self.tap_code(code)
        await self.press(name)
        await self.press("Yes, it is me")
        await expect(self["#log-out"]).not_to_have_attribute("hidden", "")

    async def press(self, name, within="body"):
        await self[within].get_by_role("button", name=name, exact=True).click()

    async def choose_file(self, control, name, data):
        await self.give_file(control, {"name": name, "mimeType": "text/plain", "buffer": data})

    async def give_file(self, control, file):
        """By a click, which waits for the page to show. A hidden input would take a file before anything listens."""
        async with self.page.expect_file_chooser() as opening:
            await self[control].click()
        await (await opening.value).set_files(file)

    async def upload_pack(self, data, name, themes=""):
        await self.press("Add a pack…")
        await self.choose_file("[name=file]", "file.txt", data)
        await self["#uploading [name=name]"].fill(name)
        await self["[name=theme]"].fill(themes)
        await self.press("Add")

    async def keys(self, *keys):
        for key in keys:
            await self.page.keyboard.press(key)

    async def says(self, selector, text):
        await expect(self[selector]).to_contain_text(text)

    async def shows(self, square, label):
        """As a screen reader would name the square."""
        await expect(self.square(square)).to_have_attribute("aria-label", re.compile(f"^{square}, {label}"))

    async def click_move(self, move):
        await self.square(move[:2]).click()
        await self.square(move[2:]).click()

    async def play(self, *moves):
        for move in moves:
            await self.click_move(move)
            await self.shows(move[2:], r"\w+ \w+, last move")

    async def stop_clock(self):
        """It can only stop ahead of now. Far ahead, a page that awaits a reply would take its line for dead."""
        await self.page.clock.pause_at(await self.page.evaluate("Date.now() / 1000 + 5"))

    async def middle_of(self, selector):
        box = await self[selector].bounding_box()
        return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}

    async def swipe(self, start, end):
        """With a finger, which Playwright itself can only tap with."""
        device = await self.page.context.new_cdp_session(self.page)
        for kind, points in [("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])]:
            await device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    async def fits_its_screen(self):
        return await self["html"].evaluate("root => root.scrollWidth") <= self.page.viewport_size["width"]

    async def sees(self, *selectors):
        """Each is wholly in view, with no scrolling and nothing over it."""
        for selector in selectors:
            for each in await self[selector].all() or [self[selector]]:
                await expect(each).to_be_visible()
                assert await each.evaluate(_IS_IN_VIEW), (selector, self.page.viewport_size)

    async def is_titled(self, pattern):
        await expect(self.page).to_have_title(re.compile(pattern))
