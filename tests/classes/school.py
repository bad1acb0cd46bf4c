from tests.support.programs import organiser, programs, teacher


class School:
    """Kim teaches 7a, with Ann and Bob. Lee teaches 8b, with Cy and Dee. The head is an organiser."""

    @classmethod
    async def open(cls, server):
        self = cls()
        self.server, self.head = server, await organiser(server, "head")
        self.kim, self.lee = await teacher(server, "kim"), await teacher(server, "lee")
        self.ann, self.bob, self.cy, self.dee = await programs(server, "ann bob cy dee")
        await self.head.do("group 7a add ann bob", "group 7a share kim", "group 8b add cy dee", "group 8b share lee")
        return self
