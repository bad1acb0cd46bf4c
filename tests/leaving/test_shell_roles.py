"""The shell's treatment of teachers."""

import asyncio

from tests.classes.school import School
from tests.support.programs import Program
from tests.support.servers import run_adjourn


async def test_the_shell_makes_lists_and_forgets_a_teacher(server):
    async def user(*arguments):
        return await asyncio.to_thread(run_adjourn, "user", *arguments, "--db", server.db)

    school = await School.open(server)
    name, password = (await user("role", "Ann", "Teacher")).stdout.split()
    await school.ann.hear("logout")
    assert (await Program.log_in(server, name, password)).welcome["role"] == "teacher"
    assert "teachers: ann, kim, lee" in (await user("list")).stderr
    assert "must make them a player first" in (await user("forget", "kim", "head")).stderr
    assert (await user("forget", "kim")).returncode == 0
    assert [each["name"] for each in (await school.head.do("groups"))["groups"]] == ["7a", "8b"]
