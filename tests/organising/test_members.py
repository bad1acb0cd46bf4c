"""Groups, names, passwords, suspensions and removal, and what others see of a player."""

import pytest

from infra.sql import query
from server.store.migrations import latest_version
from server.store.tables import tables_at
from server.store.users import FOR_GOOD_MS, STAFF
from tests.club.table import play
from tests.organising.lesson import FOOLS_MATE, paired
from tests.support.programs import Program, organiser, programs


async def sizes(teacher):
    return {each["name"]: each["members"] for each in (await teacher.do("groups"))["groups"]}


async def test_groups_are_changed_whole_or_not_at_all(either):
    teacher, _ = await organiser(either), await programs(either, "ann bob cy")
    await teacher.do('group "Ré ""4"" b" add ann bob', 'group "RÉ ""4"" B" add ann cy', "group chess add ann")
    assert await teacher.refused("group chess add bob nobody") == "no-such-id"
    assert await teacher.refused("group chess remove ann bob") == "not-in-group"
    assert await teacher.refused(f"group {'x' * 61} add ann") == "group-name-length"
    assert {await teacher.refused(f"group {rest}") for rest in ("", "chess", "chess add", "a b add c")} == {"usage"}
    assert await sizes(teacher) == {"chess": 1, 'Ré "4" b': 3}
    await teacher.do('group team add group:"ré ""4"" b"', "group team remove group:chess", "group chess delete")
    assert await sizes(teacher) == {'Ré "4" b': 3, "team": 2}


@pytest.mark.parametrize("public", [False, True])
async def test_real_names_are_for_organisers_unless_a_setting_says_so(start_local, public):
    teacher, ann, bob = await paired(await start_local(flags={"real_names": public}), "rated")
    await play(ann, bob, FOOLS_MATE)
    await teacher.do("name ann Ann   Lee", "group 4b add ann bob", "mute ann")
    for line in ("who", "top", "ladder 4b", "player ann"):
        assert "Ann Lee" in str(await teacher.do(line)) and ("Ann Lee" in str(await bob.do(line))) == public
    page = await bob.do("player ann")
    assert (page["groups"], page["muted"]) == ([], None)
    assert (await teacher.do("name ann", "player ann"))["real_name"] is None


async def test_a_players_page_and_a_groups_ladder(either):
    teacher, ann, bob = await paired(either, "rated")
    [eve] = await programs(either, "eve")
    await play(ann, bob, FOOLS_MATE)
    await ann.do("start", "e4")
    await teacher.do("pair bob ann", "group 4b add ann")
    page = await eve.do("player ann")
    assert (page["rating"], page["record"]) == (1338, {"won": 0, "drawn": 0, "lost": 1})
    assert [(game["side"], game["result"]) for game in page["games"]] == [("black", None), ("white", "0-1")]
    assert [(each["before"], each["after"]) for each in page["rating_history"]] == [(1500, 1338)]
    assert len((await eve.do(f"player ann before {page['games'][0]['game']}"))["games"]) == 1
    assert (await eve.do("player"))["rating"] == 1500 and await eve.refused("player nobody") == "no-such-id"
    assert [each["name"] for each in (await ann.do("ladder group:4b"))["ladder"]] == ["ann"]
    assert await eve.refused("ladder 4b") == "no-such-group"


async def test_a_suspension_ends_logins_and_keeps_the_record(either):
    teacher, ann, bob = await paired(either, "rated")
    await play(ann, bob, FOOLS_MATE)
    await bob.do("challenge ann", "password", "secret")
    await teacher.do("suspend bob 7d", "suspend ann")
    assert (await bob.hear("logout"))["why"] == {"reason": "suspended"}
    for lines, reason in [(["ann"], "suspended"), (["bob", "secret"], "suspended"), (["bob", "x"], "password-wrong")]:
        assert (await Program.log_in(either, *lines)).welcome["error"]["reason"] == reason
    await teacher.do("unsuspend bob")
    bob = await Program.log_in(either, "bob", "secret")
    assert bob.welcome["result"] == "0-1" and (await bob.do("lobby"))["sent"] == []


async def test_a_suspension_that_another_server_stored_is_named_as_one(either):
    ann, bob = await programs(either, "ann bob")
    await either.app.store.people.suspend(["ann"], FOR_GOOD_MS, [])
    await either.app.store.people.replace_passwords({"bob": "a hash"}, [], STAFF)
    assert (await ann.hear("logout"))["why"] == {"reason": "suspended"}
    assert (await bob.hear("logout"))["why"] == {"reason": "account-changed"}


async def test_a_new_password_ends_logins_and_works(either):
    teacher, ann, _ = await paired(either)
    [login] = (await teacher.do("reset-password ann"))["logins"]
    await ann.hear("logout")
    assert (await Program.log_in(either, "ann", login["password"])).welcome["game"] == 1
    assert login["password"] not in str(await teacher.do("log"))


async def test_a_removal_leaves_the_id_only_in_opponents_games_and_its_own_entry(either):
    teacher, ann, bob = await paired(either, "rated")
    await ann.do("say hello", "report 1 look", "block bob")
    await bob.do("block ann")
    await play(ann, bob, FOOLS_MATE)
    await teacher.do("group 4b add ann teacher", "name ann Ann Lee", "mute ann", "reports close 1")
    assert (await teacher.do("remove group:4b"))["removed"] == ["ann"]
    await ann.hear("logout")
    holding, database = [], either.app.store.database
    for table in tables_at(latest_version()):
        rows = await database.read(lambda table=table: query(f"SELECT * FROM `{table}`"))
        holding += [table for row in rows if "ann" in str(row).lower()]
    assert sorted(holding) == ["audit_log", "game_facts", "games", "removed_ids"]
    await teacher.do("result 1 1-0")
    assert (await bob.do("player"))["rating"] == 1338
