from infra.sql import query
from tests.support.programs import organiser, programs, teacher


class School:
    """Kim teaches 7a (Ann, bob), and Lee teaches 8b (cy)."""

    @classmethod
    async def at(cls, site, visit):
        school = cls()
        school.site, school._visit, school.head = site, visit, await organiser(site, "head")
        school.ann, _, _ = await programs(site, "Ann bob cy")
        school.kim, school.lee = await teacher(site, "kim"), await teacher(site, "lee")
        await school.head.do("group 7a add ann bob", "group 7a share kim", "group 8b add cy", "group 8b share lee")
        return school

    async def open(self, group="7a"):
        return (await (self.lee if group == "8b" else self.kim).do(f"code open {group}"))["code"]

    async def tablet(self, code=None, user_id=None, site=None):
        """A new browser, logged in if it has an id."""
        tablet = await self._visit(site or self.site)
        if user_id:
            assert (await tablet.post("/join", code=code, id=user_id)).status == 200
        return tablet

    async def offered(self, code):
        """The ids on the list, or else the status."""
        answer = await (await self.tablet()).get(f"/join?code={code}")
        return [each["id"] for each in answer["people"]] if answer.status == 200 else answer.status

    async def move_back(self, table, column, ms):
        await self.site.app.store.database.write(lambda: query(f"UPDATE {table} SET {column} = {column} - ?", ms))


async def is_in(tablet):
    return (await tablet.get("/")).status == 200
