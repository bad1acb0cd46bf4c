"""Due dates on the pages, a pupil's record, and the reports for parents."""

import re
from datetime import UTC, datetime

import pytest
from playwright.async_api import expect

from tests.classes.school import School
from tests.support.lines import eventually
from tests.support.programs import PASSWORD
from tests.teaching.packs import EPD, put
from tests.web.pages.tab import PHONE

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

DAY_MS = 86_400_000
SEOUL = {"timezone_id": "Asia/Seoul", "locale": "en-GB"}


async def test_a_teacher_dates_a_classs_homework_and_late_work_shows_everywhere(browse, site):
    school = await School.open(site)
    await put(site, "week", EPD)
    await school.kim.do("assign Starter ann")
    ann, kim = await browse("/", "ann", **SEOUL), await browse("/homework?pack=week", **SEOUL)
    await kim.log_in("kim", PASSWORD)
    await kim.press("Assign…")
    await kim["#naming [name=due]"].fill("2099-01-15")
    await kim.press("Assign", "#naming")
    await expect(ann["#homework li"].first).to_contain_text("week0 of 2 solved · due 15 Jan 2099")
    due_ms = (await school.ann.do("homework"))["homework"][0]["due_ms"]
    assert due_ms == 1000 * datetime(2099, 1, 15, 15, tzinfo=UTC).timestamp()

    await school.kim.do("unassign week bob")
    await kim.press("Change the date…")
    await kim["#dating [name=due]"].fill("2020-06-30")
    await kim.press("Save")
    await ann.says("#homework", "Overdue")
    await school.ann.do("homework week", "Ra8")
    await expect(kim["#grid tbody tr"]).to_have_text(["ann10Overdue✓"])
    await expect(kim["#grid .mark.late"]).to_have_count(1)
    await kim.press("Assign to 7a")
    await expect(kim["#grid tbody tr"]).to_have_text(["ann10Overdue✓", "bob00Overdue"])

    await kim.page.goto("/player?id=ann")
    await kim.says("#homework", "1 of 2 solved · due 30 Jun 2020 · 1 solved late")
    await kim.says("#calendar", "●")
    await kim.page.get_by_role("link", name="Report for parents").click()
    await kim.says(".sheet", "2 packs: 0 done (0 late), 1 overdue.")
    await ann.page.goto("/player?id=bob")
    await ann.says("#name", "bob")
    await expect(ann["#homework"]).to_be_hidden()


async def test_a_touch_on_a_page_makes_a_day_here(browse, site):
    tab = await browse("/", "ann", prepare=lambda page: page.clock.install())
    await tab.page.clock.run_for(5000)
    await eventually(lambda: site.app.days_here.moments("ann"))


async def test_each_report_fits_one_page_and_names_no_other_pupil(browse, site):
    school = await School.open(site)
    await school.kim.do(f"name ann {'Wilhelmina ' * 9}", "pair ann bob rated", "result 1 1-0")
    for number in range(25):
        await put(site, name := f"{number}{'W' * 58}", EPD)
        await school.kim.do(f"assign {name} group:7a due 2020-09-{number + 1:02}")
    for day in range(0, 400, 7):
        await site.app.store.days_here.add(["ann", "bob"], (18_000 + day) * DAY_MS)
        await site.app.store.days_here.add(["ann"], (18_001 + day) * DAY_MS)
    kim = await browse("/room", **PHONE)
    await kim.log_in("kim", PASSWORD)
    await kim.page.get_by_role("link", name="Reports for parents").click()
    await expect(kim[".sheet h2"]).to_have_text(["bob", re.compile("Wilhelmina")])
    await kim.says(".sheet >> nth=1", "And 7 more packs, with 0 of 14 exercises solved.")
    assert "bob" not in await kim[".sheet"].last.inner_html() and await kim.fits_its_screen()
    for paper in "A4", "Letter":
        assert len(re.findall(rb"/Type /Page\b", await kim.page.pdf(format=paper))) == 2
    async with kim.page.expect_download() as download:
        await kim["#marks"].click()
    assert (await download.value).suggested_filename == "marks-7a.csv"
    for language in "ko", "es":
        await kim["#menu summary"].click()
        await kim[f"#menu [lang={language}]"].click()
        await expect(kim[f":root:lang({language}) .sheet"]).to_have_count(2)
        assert await kim.fits_its_screen()
        for paper in "A4", "Letter":
            assert len(re.findall(rb"/Type /Page\b", await kim.page.pdf(format=paper))) == 2
