"""Who is who in a class list, and what adding it stores."""

import hashlib

import pytest

from infra.sql import query
from server.class_list.groups import GroupOptions
from server.games.refusal import Refusal
from server.play.organising.class_importer import Planner, admit, new_member
from server.play.organising.list_groups import TypedGroups
from server.play.organising.matching import Answers
from server.play.reasons import Reason
from server.store.settings import NewIds
from server.store.users import User
from tests.accounts.test_class_lists import read


class School:
    def __init__(self, store):
        self.store = store
        self.planner = Planner(store.members, store.people, store.groups)

    async def plan(self, rows, group="", same="", new="", also=(), **options):
        listed = read(rows.replace(", ", "\n"), groups=GroupOptions(**options))
        return await self.planner.plan(listed, TypedGroups(group.split("+"), also), Answers.read(same, new))

    async def admit(self, members, *, is_class_list=True):
        return await admit(
            self.store.members, [(each, "a hash") for each in members], None, is_class_list=is_class_list
        )

    async def see(self, *arguments, **answers):
        """A new id, `=ID` for an account that exists, or `?` and the doubt."""
        return _shown(await self.plan(*arguments, **answers))

    async def add(self, *arguments, **answers):
        plan = await self.plan(*arguments, **answers)
        await self.admit(plan.members)
        return _shown(plan)

    async def holder(self, user_id):
        return (await self.store.members.holders([user_id])).get(user_id)

    async def log_in(self, name):
        await self.store.users.add(User(name.lower(), name))


def _shown(plan):
    return " ".join(
        f"?{match.doubt.name.lower()}" if match.doubt else "=" * bool(match.holder) + member.user.name
        for member, _, match in plan.rows
    )


@pytest.fixture
def school(store):
    return School(store)


async def test_an_id_that_someone_took_first_is_a_clash_until_the_teacher_says_whose_it_is(school):
    await school.log_in("s1002")
    rows = "username;name;rating, s1001;Bob Roy;900, s1002;Ann Lee;1200"
    assert await school.add(rows, "7b") == "s1001 ?clash"
    squatter = await school.holder("s1002")
    assert (squatter.real_name, squatter.groups, squatter.member) == (None, (), False)
    assert not await school.store.database.read(lambda: query("SELECT 1 FROM ratings WHERE user_id = 's1002'"))
    assert await school.see(rows, "7b", same="3") == await school.see(rows, "7b", same="rest") == "=s1001 =s1002"
    assert await school.add(rows, "7b", new="3") == "=s1001 Ann.L"
    for answer in "", "3", "rest":
        assert await school.add(rows, "7b", new=answer) == "=s1001 =Ann.L"
    assert await school.see(rows + ", s1003;Cy Do;", "8b") == "=s1001 =Ann.L s1003"
    assert await school.see("id, s1002", new="rest") == "s1002-2"


async def test_a_made_id_passes_over_one_that_is_taken_and_offers_its_holder(school):
    await school.log_in("ann.l")
    [row] = (await school.plan("Name, Ann Lee")).rows
    assert (row.member.user.name, [each.user.id for each in row.match.candidates]) == ("Ann.L2", ["ann.l"])
    assert await school.see("Name, Ann Lee", same="2") == "=ann.l"


async def test_an_id_that_changes_hands_after_the_preview_gets_nothing(school):
    async def refused(plan):
        with pytest.raises(Refusal) as raised:
            await school.admit(plan.members)
        return raised.value.facts["ids"]

    plan = await school.plan(rows := "username;name, ann;Ann Lee, bob;Bob Roy", "7b")
    await school.log_in("bob")
    assert await refused(plan) == ["bob"]
    assert await school.holder("ann") is None and await school.store.members.new_ids() is None

    plan = await school.plan(rows, "7b", same="3")
    await school.store.members.remove("bob")
    assert await refused(plan) == ["bob"]
    await school.log_in("bob")
    assert await refused(plan) == ["bob"] and (await school.holder("bob")).real_name is None

    one, other = [await school.plan("Name, Cy Do", group) for group in ("7a", "9c")]  # two teachers at once
    await school.admit(one.members)
    await school.admit(one.members)
    assert await refused(other) == ["Cy.D"]


async def test_a_login_that_is_another_pupils_is_a_clash(school):
    await school.add("username;name, jmoss;John Moss, alee;Ann Lee", "7a")
    await school.store.people.appoint(User("head", "head"), "a hash")
    rows = "username;name, jmoss;Jane Moss, alee;LEE Ann Marie, head;Hugh Ead"
    assert await school.see(rows, "9c") == "?clash =alee ?clash"
    assert await school.see(rows, "9c", new="2=alee,4=no good") == "?id_taken =alee ?bad_id"
    assert await school.see(rows, "9c", new="2=x,4=X") == "x =alee ?id_taken"
    assert await school.see(rows, "9c", same="2=alee,3=alee,4=nobody") == "=alee ?no_match ?no_match"
    assert await school.add(rows, "9c", new="2=jane,rest") == "jane =alee Hugh.E"
    assert await school.see(rows, "9c", new="2=jane") == await school.see(rows, "10c") == "=jane =alee =Hugh.E"
    with pytest.raises(Refusal, check=Reason.STRAY_ANSWER.matches):
        await school.see(rows, same="9")


async def test_a_made_id_is_never_one_that_was_used(school):
    removed = "INSERT INTO removed_ids (name) VALUES ('ZOË.M'), ('zoë.m2')"
    await school.store.database.write(lambda: query(removed))
    assert await school.see("Zoë Moss, Zoë May") == "Zoë.M3 Zoë.M4"


async def test_a_newcomer_with_a_classmates_name_is_asked_about(school):
    assert await school.add("Jack, Mia, Jack, Tom", "7b") == "Jack Mia Jack2 Tom"
    assert await school.see("Tom, Jack, Jack, Mia, Uma, Mia", "7b") == "=Tom =Jack =Jack2 =Mia Uma Mia2"
    assert await school.see("Tom, Jack, Mia", "7b") == "=Tom ?namesake =Mia"
    assert await school.see("Tom, Jack, Mia", "7b", same="2=Jack2") == "=Tom =Jack2 =Mia"
    assert await school.see("Mia, Uma", "7b") == "?namesake Uma"
    assert await school.add("Mia", "7b", same="1") == "=Mia"  # which was a slip
    assert await school.add("Mia", "7b", new="1") == "Mia2"
    assert await school.add("Mia", "7b", new="1") == await school.add("Mia", "7b") == "=Mia2"


async def test_a_namesake_in_another_class_is_someone_else(school):
    await school.add("Kit Dale, Lou Eng, Max Fry", "6a")
    await school.add("Ann Lee, Bob Roy, Cy Do", "7b")
    assert await school.see("Ann Lee, Bob Roy, Cy Do, Kit Dale", "7b") == "=Ann.L =Bob.R =Cy.D Kit.D2"
    assert await school.see("Ann Lee, Bob Roy, Cy Do, Kit Dale", "8b") == "=Ann.L =Bob.R =Cy.D Kit.D2"
    assert [await school.see("Kit Dale", group) for group in ("", "6a", "7a")] == ["?namesake", "?namesake", "Kit.D2"]
    assert await school.see("Kit Dale, Ann Lee, Uma Poe", "Club") == "=Kit.D =Ann.L Uma.P"
    await school.add("Jack, Ida, Eve", "4a")
    await school.add("Mia, Ned, Oli", "4b")
    assert await school.see("Jack, Mia, Pia", "5c") == "?namesake ?namesake Pia"
    assert await school.see("Jack, Ida, Eve, Mia", "5a") == "=Jack =Ida =Eve ?namesake"


async def test_namesakes_in_two_lists_with_no_group_are_not_joined(school):
    await school.add(first := "Mia Wong, Leo King, Ned Orr")
    assert await school.see(second := "Mia Wong, Uma Poe, Vic Orr") == "?namesake Uma.P Vic.O"
    assert await school.add(second, new="1") == "Mia.W2 Uma.P Vic.O"
    assert await school.see(second + ", Leo King") == "=Mia.W2 =Uma.P =Vic.O ?namesake"
    assert await school.see(first, "5a") == "=Mia.W =Leo.K =Ned.O"


async def test_a_list_goes_on_where_it_was_cut_short(school):
    await school.add("Mia, Ned, Oli", "4b")
    plan = await school.plan(rows := "Jack, Tom, Uma, Jack, Mia, Vic", "7b")
    await school.admit(plan.members[:3])
    assert await school.add(rows, "7b") == "=Jack =Tom =Uma Jack2 Mia2 Vic"
    assert await school.see(rows, "7b") == "=Jack =Tom =Uma =Jack2 =Mia2 =Vic"


async def test_a_class_that_moves_up_goes_on_where_it_was_cut_short(school):
    await school.add(rows := "Jack, Tom, Uma, Mia", "6b")
    await school.admit((await school.plan(rows, "7b")).members[:3])
    assert await school.see(rows, "7b") == "=Jack =Tom =Uma =Mia"


async def test_trying_again_does_not_answer_a_question(school):
    await school.add("Tom, Ida, Eve", "7b")
    assert await school.add("Tom, Ida, Ned, Oli, Pia", "7b") == "=Tom =Ida Ned Oli Pia"
    assert await school.add(rows := "Tom, Ida, Uma, Vic, Wes", "7b") == "?namesake ?namesake Uma Vic Wes"
    assert await school.add(rows, "7b") == "?namesake ?namesake =Uma =Vic =Wes"


async def test_a_class_is_known_again_in_another_kind_of_list(school):
    await school.add("username;name, alee;Ann Lee, broy;Bob Roy", "7b")
    assert await school.see("Surname;First name, Lee;Ann, Roy;Bob", "7b") == "=alee =broy"
    assert await school.see("username;name, s1;Ann Lee, s2;Bob Roy, s3;Cy Do", "7b") == "?namesake ?namesake s3"


async def test_people_whom_stored_format_7_listed_are_known_though_their_names_were_corrected(school):
    digests = {"Ann.L": hashlib.sha256(b"an lee").hexdigest(), "Bob.R": hashlib.sha256(b"bob roy").hexdigest()}
    await school.admit([new_member(user_id, "Corrected", "", None, digest) for user_id, digest in digests.items()])
    assert await school.see("An Lee, Bob Roy") == "=Ann.L =Bob.R"


async def test_only_the_first_list_closes_the_server(school):
    assert not (await school.admit([new_member("ann", "", "7b", None)], is_class_list=False)).closed
    plans = [await school.plan(rows) for rows in ("bob", "cy")]
    assert [(await school.admit(each.members)).closed for each in plans] == [True, False]
    assert await school.store.members.new_ids() is NewIds.CLOSED and not (await school.plan("di")).closes


async def test_a_name_or_a_group_that_is_too_long_is_named_and_not_cut(school):
    plan = await school.plan(f"Name;Class, {'A' * 101} Lee;7b, Bob Roy;{'7' * 61}, Cy Do;7b")
    assert (_shown(plan), [each.row.line for each in plan.unfit]) == ("Cy.D", [2, 3])


async def test_a_list_without_accents_finds_the_same_pupils(school):
    await school.add("Zoë Müller, Ann Lee, Bob Roy", "7b")
    assert await school.see("Zoe Muller, Ann Lee, Bob Roy", "7b") == "=Zoë.M =Ann.L =Bob.R"


async def test_a_few_first_names_join_nobody_to_another_class(school):
    await school.add("Jack, Amy, Oliver", "3a")
    assert await school.see("Jack, Amy, Mia", "4a") == "?namesake ?namesake Mia"
    await school.add("username;name, eve1;Eve", "8a")
    assert await school.see("username;name, eve1;Eve Other", "9a") == "?clash"


async def test_subheadings_and_a_korean_total_are_no_pupils(school):
    assert await school.see("Name;Age, Boys;, Bob Roy;9, Girls;, Ann Lee;9, 합계;2명") == "Bob.R Ann.L"


async def test_a_list_that_comes_again_with_more_groups_adds_only_those(school):
    await school.add(rows := "Name;Class;House, Jack;7b;Red, Jack;7b;Blue, Mia;7b;Red")
    plan = await school.plan(rows, "Club", also=["Oak", "7B"], group_columns="House")
    await school.admit(plan.members)
    assert (_shown(plan), plan.new_groups, plan.unused_groups) == (
        "=Jack =Jack2 =Mia",
        ["Red", "Oak", "Blue"],
        ["Club"],
    )
    assert [each.name for each in (await school.holder("jack2")).groups] == ["7b", "Blue", "Oak"]
    turned = "Name;Class;House, Mia;7b;Red, Jack;7b;{}, Jack;7b;{}, Uma;7b;Red"
    assert await school.see(turned.format("Blue", "Red"), group_columns="3") == "=Mia =Jack2 =Jack Uma"
    assert await school.see(turned.format("Gold", "Green"), group_columns="3") == "=Mia ?namesake ?namesake Uma"


async def test_a_whole_school_is_not_taken_for_a_class(school):
    await school.add("Kit Dale, Lou Eng, Jack Fry", "6a", also=["Oak"])
    await school.add(sixth := "Ann Lee, Bob Roy, Cy Do, Di Ek, Jack Fry", "6b", also=["Oak"])
    for typed, kit in ("6b+Oak", "Kit.D2"), ("7b+Oak", "Kit.D2"), ("Oak", "?namesake"), ("Oak+7b", "?namesake"):
        assert await school.see(f"{sixth}, Kit Dale", typed) == f"=Ann.L =Bob.R =Cy.D =Di.E =Jack.F2 {kit}", typed
    assert await school.see("Kit Dale, Uma Poe, Vic Orr", "5c+Oak") == "Kit.D2 Uma.P Vic.O"
    assert await school.see("Kit Dale, Uma Poe, Vic Orr", also=["Oak"]) == "?namesake Uma.P Vic.O"


async def test_first_names_from_all_over_a_school_join_nobody(school):
    await school.add("Jack, Ida, Eve", "4a+Oak")
    await school.add("Mia, Ned, Oli", "4b+Oak")
    assert await school.see("Jack, Mia, Pia", "Oak") == "?namesake ?namesake Pia"
    assert await school.see("Jack, Mia, Ida, Ned, Pia", "5c+Oak") == "?namesake ?namesake ?namesake ?namesake Pia"


async def test_too_many_groups_and_too_large_a_group_are_named(school):
    clubs = ["|".join(f"The club of number {number}" for number in range(count)) for count in (20, 21)]
    plan = await school.plan(f"Name\tGroups, Ann Lee\t{clubs[0]}, Bob Roy\t{clubs[1]}")
    assert [len(each.groups) for each in plan.members] == [20] and plan.unfit[0].fault == "many-groups"
    with pytest.raises(Refusal, match='"Oak" would be too large', check=Reason.GROUP_FULL.matches):
        await school.plan(
            ", ".join(["id;class", *(f"s{number};c{number % 9}" for number in range(1001))]), also=["Oak"]
        )


@pytest.mark.parametrize("stored", [1, 3])
async def test_a_list_with_several_groups_goes_on_where_it_was_cut_short(school, stored):
    await school.add("Mia, Ned, Oli", "6a+Oak")
    await school.add(rows := "Jack, Tom, Uma, Vic", "6b+Oak")
    await school.admit((await school.plan(rows := f"Pia, {rows}, Mia", "7b+Oak+Year 7")).members[:stored])
    assert (await school.see(rows, "7b+Oak+Year 7")) == "=Pia =Jack =Tom =Uma =Vic Mia2"


async def test_groups_stand_in_for_the_class_that_a_row_lacks(school):
    assert await school.add("Name;Groups, Jack;7a") == "Jack"
    assert await school.see("Name;Groups, Jack;7a") == "=Jack"
    assert await school.see("Name;Groups, Jack;9c") == "?namesake"
    await school.add("Ann Lee, Bob Roy", "7b")
    assert await school.see("id;Name;Groups, s1;Ann Lee;Art|7b, s2;Bob Roy;7b") == "?namesake ?namesake"
