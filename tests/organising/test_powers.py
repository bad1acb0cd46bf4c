"""Who has an organiser's powers, and what the log keeps of their use."""

import inspect

import pytest

from server.games.actions import Rule
from server.games.match.terms import Terms
from server.games.refusal import Refusal
from server.play.organising.matching import NO_ANSWERS
from server.play.people.accounts import read_user
from server.play.people.finder import People
from server.play.reasons import Reason
from server.store.audit import Deed, LogEntry
from server.store.settings import NewIds
from server.store.users import FOR_GOOD_MS, Role
from tests.organising.lesson import paired
from tests.support.programs import PASSWORD, Program, organiser, programs

ANN, BOB = read_user("ann"), read_user("bob")
# Every power of the core, with arguments that would work.
POWERS = {
    "member_editor": {
        "groups": (),
        "member": (ANN,),
        "add_to_group": ("5a", People([ANN])),
        "remove_from_group": ("4b", People([ANN])),
        "delete_group": ("4b", None, False),
        "set_real_name": (ANN, "Ann Lee"),
        "reset_passwords": (People([ANN]),),
        "remove": (People([ANN]),),
    },
    "room_monitor": {"look": ("4b", False), "boards": (None, False)},
    "settings_editor": {"show": (), "choose": ({"new_ids": NewIds.OPEN},)},
    "backups": {"show": (), "back_up": (True,), "open_last": (), "places": ("",), "choose_second_folder": ("", None)},
    "class_importer": {"read": (None,), "preview": (None, None, NO_ANSWERS), "add": ([],), "without_password": ()},
    "leavers": {"downloads": (People([ANN]),), "removed": (), "forget": (People([ANN]),)},
    "matchmaker": {"pair": (ANN, BOB, Terms()), "pair_all": ("4b", Terms())},
    "simuls": {"seat": (People([ANN]), None), "next_game": (), "look": (), "end": ()},
    "mistakes": {"begin": ("Ours", People([ANN])), "own": (), "cancel": ("Ours",), "forget_ended": ()},
    "bell": {"end_lesson": (None,)},
    "staff": {
        "listing": (),
        "add": (ANN, ""),
        "remove": (ANN,),
        "share": ("4b", ANN),
        "unshare": ("4b", ANN),
        "rename": ("4b", "5b"),
        "set_simple": ("4b", True),
        "set_language": ("4b", "ko"),
    },
    "arbiter": {
        "leftovers": (None,),
        "void_leftovers": (None, None),
        "powers": (1,),
        "pause": (None,),
        "resume": (1,),
        "rule": (1, Rule("1-0")),
        "correct_clock": (1, 0, 60),
    },
    "moderation": {
        "announce": ("hello",),
        "mute": (ANN, None),
        "unmute": (ANN,),
        "suspend": (ANN, None),
        "unsuspend": (ANN,),
        "reports": (1,),
        "close_reports": (1,),
        "log": (None,),
    },
}


@pytest.mark.parametrize("who", ["a player", "suspended", "demoted", "given a new password"])
async def test_the_core_refuses_every_power_to_anyone_else(server, who):
    teacher, _, _ = await paired(server, "")
    await teacher.do("group 4b add ann bob")
    app, name = server.app, "bob" if who == "a player" else "teacher"
    with app.presence.request(await app.accounts.find(name), "") as actor:
        if who == "suspended":
            entry = LogEntry(None, Deed.SUSPEND)
            await app.store.people.set_in_profile(name, "suspended_until_ms", FOR_GOOD_MS, entry)
        elif who == "demoted":
            await app.store.people.set_role(name, Role.PLAYER)
        elif who == "given a new password":
            await app.store.members.replace_password(name, "another")
        logged = await app.store.audit.newest(before=99, most=99)
        for service, calls in POWERS.items():
            methods = inspect.getmembers(getattr(app, service), inspect.iscoroutinefunction)
            assert {n for n, method in methods if n[0] != "_" and "actor" in inspect.signature(method).parameters} == {
                *calls
            }
            for method, arguments in calls.items():
                actor.role = Role.ORGANISER
                with pytest.raises(Refusal) as denied:
                    await getattr(getattr(app, service), method)(actor, *arguments)
                assert Reason.ORGANISERS_ONLY.matches(denied.value), method
        assert await app.store.audit.newest(before=99, most=99) == logged


async def test_the_commands_are_refused_and_hidden_the_moment_that_the_role_is_gone(server):
    teacher, ann, _ = await paired(server)
    commands = [name for name, command in server.console.table.commands.items() if command.is_restricted]
    assert (teacher.welcome["role"], ann.welcome["role"]) == ("organiser", "player")
    assert "lesson" in (await teacher.do("help"))["topics"]
    await server.app.store.people.set_role("teacher", Role.PLAYER)
    for each in (teacher, ann):
        assert {await each.refused(line) for line in ("pause all", *commands)} == {"organisers-only"}
        assert "lesson" not in (await each.do("help"))["topics"]


async def test_an_organisers_help_fits_a_screen(server):
    teacher = await organiser(server)
    overview = await teacher.do("help")
    for topic in ["", "commands", *overview["topics"], *(usage.split()[0] for usage in overview["usages"])]:
        lines = (await teacher.do(f"help {topic}"))["lines"]
        assert len(lines) <= 21 and max(map(len, lines)) <= 79, topic


async def test_one_organiser_can_do_nothing_to_another(either):
    teacher, _ = await organiser(either), await organiser(either, "head")
    await programs(either, "ann")
    await teacher.do("group staff add head ann")
    for line in ("suspend head", "mute head", "reset-password ann head", "remove head", "suspend teacher"):
        assert await teacher.refused(line) == "is-organiser"
    assert [each["id"] for each in (await teacher.do("reset-password group:staff"))["logins"]] == ["ann"]
    assert (await Program.log_in(either, "head", PASSWORD)).welcome["role"] == "organiser"
    people = either.app.store.people  # the role is checked again with the change, in case it was given meanwhile
    assert not await people.suspend(["head"], FOR_GOOD_MS, [])
    assert not await people.replace_passwords({"head": ""}, [], [Role.ORGANISER])


async def test_the_log_tells_who_did_what_to_whom_and_forgets_the_removed(either):
    teacher, _, _ = await paired(either)
    await teacher.do("group 4b add ann", "pause group:4b", "resume 1", "clock 1 black +30", "result 1 0-1")
    await teacher.do("result 1 0-1", "pause all", "mute ann 120m", "suspend bob", "announce Well played @3")
    await teacher.refused("mute nobody")
    log = (await teacher.do("log"))["log"]
    assert [(each["deed"], each["subject"], each["game"], each["detail"]) for each in reversed(log)] == [
        ("pair", None, 1, ""),
        ("group-add", "ann", None, "4b"),
        ("pause", None, None, "group:4b"),
        ("resume", None, 1, ""),
        ("clock", None, 1, "black +30"),
        ("result", None, 1, "0-1"),
        ("mute", "ann", None, "2h"),
        ("suspend", "bob", None, ""),
        ("announce", None, None, "Well played @3"),
    ]
    assert {each["organiser"] for each in log} == {"teacher"}
    assert (await teacher.do(f"log before {log[1]['number']}"))["log"] == log[2:]
    assert "ann" not in [each["subject"] for each in (await teacher.do("remove ann", "log"))["log"]]
