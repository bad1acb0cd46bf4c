"""Adding a class: first a plan of who gets which id, which stores nothing, and then the accounts, a few at a time."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from server.class_list.groups import distinct
from server.class_list.names import ids_for, ids_like
from server.class_list.reading import MOST_GROUPS, RATINGS, ClassList, Person, Unused
from server.games.refusal import Refusal
from server.games.text import fold
from server.play.organising.list_groups import Grouped, TypedGroups, group_people, not_theirs, too_large
from server.play.organising.matching import NO_ANSWERS, Answers, Doubt, Entry, Match, Matcher, first_choice, is_plainly
from server.play.people.accounts import Accounts, read_user
from server.play.people.actor import Actor
from server.play.people.finder import LONGEST_REAL_NAME, read_group, tidy
from server.play.people.passwords import first_password
from server.play.people.reach import Reach
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.groups import LARGEST_GROUP, ClassNotTheirs, Group, GroupDao
from server.store.members import (
    Admitted,
    ClassNeeded,
    GroupFull,
    Holder,
    IdsChanged,
    MemberDao,
    NewMember,
    NoLongerTeacher,
    NotTaught,
)
from server.store.people import PeopleDao
from server.store.settings import NewIds
from server.store.users import Role

LONGEST_UPLOADED_LIST = 5000  # people
MEMBERS_A_BATCH = 20

_LONGEST_STAMP = 64


class Planned(NamedTuple):
    member: NewMember  # not to be added while its match is in doubt
    person: Person
    match: Match


class Plan(NamedTuple):
    rows: list[Planned]
    unfit: list[Unused]
    new_groups: list[str]
    teachers: dict[str, list[str]]  # of the other groups, who will see whoever joins: names by the group's name
    unused_groups: list[str]
    closes: bool  # whether adding it will close the server to new ids

    @property
    def members(self) -> list[NewMember]:
        return [each.member for each in self.rows if not each.match.doubt]


def new_member(
    user_id: str,
    real_name: str,
    group: str,
    rating: int | None,
    listed_as: str = "",
    account: int | None = None,
    more_groups: Sequence[str] = (),
) -> NewMember:
    if rating is not None and rating not in RATINGS:
        raise Reason.RATING_RANGE.refusal(least=RATINGS[0], most=RATINGS[-1])
    if len(name := tidy(real_name)) > LONGEST_REAL_NAME:
        raise Reason.REAL_NAME_LENGTH.refusal(most=LONGEST_REAL_NAME)
    if bool(group) + len(more_groups) > MOST_GROUPS:
        raise Reason.TOO_MANY_GROUPS.refusal(most=MOST_GROUPS)
    joins, more = read_group(group) if group else None, distinct(map(tidy, more_groups), but=tidy(group))
    stamp = listed_as[:_LONGEST_STAMP] or None
    return NewMember(read_user(user_id), name or None, joins, rating, stamp, account, (*map(read_group, more),))


class Planner:
    """It grants nothing: the operator uses it from the shell, and `ClassImporter` for staff."""

    def __init__(self, members: MemberDao, people: PeopleDao, groups: GroupDao) -> None:
        self._members = members
        self._people = people
        self._groups = groups

    async def plan(
        self,
        listed: ClassList,
        typed: TypedGroups,
        answers: Answers = NO_ANSWERS,
        ahead: Sequence[NewMember] = (),
        reach: Reach | None = None,
    ) -> Plan:
        """Those `ahead` count as added. With a teacher's `reach`, it knows of no other people and classes."""
        own = reach if reach and reach.teacher else None
        grouped = await asyncio.to_thread(group_people, listed.people, typed, needs_class=own is not None)
        stored = await self._members.stored_groups([each.key for each in grouped.groups.values()])
        if own and (others := [each for key, each in stored.items() if not own.has_class(key)]):
            raise not_theirs(others)
        grouped = grouped.respelled(stored)
        entries = await asyncio.to_thread(lambda: [_entry(each, grouped) for each in grouped.people])
        if strays := sorted(answers.by_line.keys() - {each.line for each in entries}):
            raise Reason.STRAY_ANSWER.refusal(line=strays[0])
        chosen = [fold(answer.id) for answer in answers.by_line.values() if _is_id(answer.id)]
        holders, hidden = await self._holders({*map(first_choice, entries), *chosen}, own)
        holders |= {each.user.id: _as_added(each, holders.get(each.user.id)) for each in ahead}
        matches = await asyncio.to_thread(lambda: Matcher(entries, holders, hidden).match(answers))
        ids = await self._give_ids(entries, matches, answers, {*holders, *hidden})
        rows = await asyncio.to_thread(lambda: [*map(_planned, ids, grouped.people, matches, repeat(grouped))])
        new_groups = [each.name for each in dict.fromkeys(grouped.groups.values()) if each.key not in stored]
        shares = await self._groups.shares()
        teachers = {
            group.name: names
            for key, group in stored.items()
            if (names := [s.teacher.name for s in shares.get(key, ()) if not (own and own.teacher == s.teacher.id)])
        }
        plan = Plan(rows, grouped.unfit, new_groups, teachers, grouped.unused, await self._members.new_ids() is None)
        await self.require_room([*ahead, *plan.members])
        return plan

    async def require_room(self, members: Sequence[NewMember]) -> None:
        groups, joining = dict[str, Group](), defaultdict[str, set[str]](set)
        for member in members:
            for group in member.groups:
                groups[group.key] = group
                joining[group.key].add(member.user.id)
        stored = await self._members.stored_groups([*groups])
        for key, user_ids in joining.items():
            if len(user_ids.union(await self._groups.member_ids(key) if key in stored else ())) > LARGEST_GROUP:
                raise too_large(groups[key])

    async def _holders(self, wanted: set[str], own: Reach | None) -> tuple[dict[str, Holder], set[str]]:
        """The accounts that a row may be, and the `wanted` ids that are held by people whom a teacher may not see."""
        if own is None:
            return await self._members.known_people() | await self._members.holders([*wanted]), set()
        found = await self._members.holders([*wanted.union(own.pupil_ids or ())])
        taught = {
            key: each._replace(groups=tuple(own.own_among(each.groups)))
            for key, each in found.items()
            if own.teaches(key)
        }
        return taught, found.keys() - taught.keys()

    async def _give_ids(
        self, entries: Sequence[Entry], matches: list[Match], answers: Answers, held: set[str]
    ) -> list[str]:
        """An id that an answer asks for, and cannot have, puts that row's match in doubt."""
        ids, asked = [], {}
        for row, (entry, match) in enumerate(zip(entries, matches, strict=True)):
            answer = answers.by_line.get(entry.line)
            if answer and answer.id and not (answer.is_same or match.holder or match.doubt):
                asked[row] = answer.id
            keeps_own = entry.id and (match.doubt or not (row in asked or fold(entry.id) in held))
            ids.append(match.holder.user.name if match.holder else entry.id if keeps_own and entry.id else "")
        taken = {*held, *map(fold, ids)}
        for row, user_id in asked.items():
            if not _is_id(user_id) or fold(user_id) in taken:
                matches[row] = matches[row]._replace(doubt=Doubt.ID_TAKEN if _is_id(user_id) else Doubt.BAD_ID)
            else:
                ids[row] = user_id
                taken.add(fold(user_id))
        await self._make_ids(entries, ids, taken | {*map(fold, await self._members.removed_names())})
        return ids

    async def _make_ids(self, entries: Sequence[Entry], ids: list[str], taken: set[str]) -> None:
        """Fills the gaps. Rows with the same first choice draw from one series, passing over the ids that are taken."""
        waiting: defaultdict[str, list[int]] = defaultdict(list)
        for row, entry in enumerate(entries):
            if not ids[row]:
                waiting[fold(next(_series(entry)))].append(row)
        series = {stem: _series(entries[rows[0]]) for stem, rows in waiting.items()}
        while tries := [
            (stem, each)
            for stem, rows in waiting.items()
            for each in islice((each for each in series[stem] if fold(each) not in taken), len(rows))
        ]:
            taken |= (await self._people.find([fold(each) for _, each in tries])).keys()
            for stem, each in tries:
                if fold(each) not in taken:
                    taken.add(fold(each))
                    ids[waiting[stem].pop(0)] = each


class ClassImporter:
    def __init__(self, planner: Planner, members: MemberDao, roles: Roles, accounts: Accounts) -> None:
        self._planner = planner
        self._members = members
        self._roles = roles
        self._accounts = accounts

    async def read(self, actor: Actor, read: Callable[[], ClassList]) -> ClassList:
        """`read` runs in another process."""
        await self._roles.reach(actor)
        listed = await actor.processes.run(read)
        if len(listed.people) > LONGEST_UPLOADED_LIST:
            raise Reason.TOO_MANY_PEOPLE.refusal(most=LONGEST_UPLOADED_LIST)
        return listed

    async def preview(self, actor: Actor, listed: ClassList, typed: TypedGroups, answers: Answers) -> Plan:
        return await self._planner.plan(listed, typed, answers, reach=await self._roles.reach(actor))

    async def add(self, actor: Actor, members: Sequence[NewMember]) -> tuple[list[tuple[NewMember, str | None]], bool]:
        """All of them or none, each with their first password, or None if they keep the one that they have.

        The second value says whether this has closed the server to new ids.
        """
        reach = await self._roles.reach(actor)
        members = [*dict.fromkeys(members)]
        if len(members) > MEMBERS_A_BATCH:
            raise Reason.TOO_MANY_PEOPLE.refusal(most=MEMBERS_A_BATCH)
        holders = await self._members.holders([each.user.id for each in members if reach.teaches(each.user.id)])
        if twice := [each for at, each in enumerate(members) if any(each.user.id == m.user.id for m in members[:at])]:
            raise _taken(IdsChanged([each.user for each in twice]))
        members = [_with_account(member, holders.get(member.user.id)) for member in members]
        passwords, hashed = {}, list[tuple[NewMember, str | None]]()
        for member in members:
            if (holder := holders.get(member.user.id)) and holder.has_password:
                hashed.append((member, None))
            else:
                passwords[member.user.id] = password = first_password()
                hashed.append((member, await self._accounts.hash_password(password, actor.address)))
        given, closed = await admit(
            self._members, hashed, actor.user.id, is_class_list=True, as_teacher=reach.teacher is not None
        )
        self._announce_joining(members, holders)
        self._accounts.announce_change(member.user.id for member in members)
        return [(member, passwords[member.user.id] if member.user.id in given else None) for member in members], closed

    async def without_password(self, actor: Actor) -> tuple[NewIds, list[Holder], int]:
        """The server's setting; as many such ids as one `remove` takes; and how many there are."""
        await self._roles.require_organiser(actor)
        return await self._members.new_ids() or NewIds.OPEN, *await self._members.without_password(LARGEST_GROUP)

    def _announce_joining(self, members: Sequence[NewMember], before: Mapping[str, Holder]) -> None:
        """Only those who had an account can be online to hear of their new homework."""
        joined: defaultdict[str, list[str]] = defaultdict(list)
        for member in members:
            if holder := before.get(member.user.id):
                for key in {each.key for each in member.groups} - {each.key for each in holder.groups}:
                    joined[key].append(member.user.id)
        for key, user_ids in joined.items():
            self._accounts.announce_joining(key, user_ids)


async def admit(
    dao: MemberDao,
    members: Sequence[tuple[NewMember, str | None]],
    by: str | None,
    *,
    is_class_list: bool,
    as_teacher: bool = False,
) -> Admitted:
    """As `MemberDao.admit`, with its failures as refusals."""
    try:
        return await dao.admit(members, by, is_class_list=is_class_list, as_teacher=as_teacher)
    except IdsChanged as error:
        raise _taken(error) from None
    except GroupFull as error:
        raise too_large(error.group) from None
    except ClassNotTheirs as error:
        raise not_theirs([error.group]) from None
    except NotTaught as error:
        raise Reason.NOT_THEIR_PUPIL.refusal(name=error.user.name) from None
    except ClassNeeded:
        raise Reason.CLASS_NEEDED.refusal() from None
    except NoLongerTeacher:
        raise Reason.ORGANISERS_ONLY.refusal() from None


def _taken(error: IdsChanged) -> Refusal:
    return Reason.ID_JUST_TAKEN.refusal(ids=[user.name for user in error.users])


def _with_account(member: NewMember, holder: Holder | None) -> NewMember:
    """A program may send people who were in no preview. They get the account that a preview would give them."""
    is_unplanned = member.listed_as is None and member.account is None
    if holder and is_unplanned and is_plainly(holder, member.real_name or "", member.group.key if member.group else ""):
        return member._replace(account=holder.version)
    return member


def _as_added(member: NewMember, holder: Holder | None) -> Holder:
    holder = holder or Holder(member.user, 0, True, True, Role.PLAYER, None, None, ())
    return holder._replace(
        member=True,
        real_name=holder.real_name or member.real_name,
        listed_as=member.listed_as or holder.listed_as,
        groups=tuple({group.key: group for group in (*member.groups, *holder.groups)}.values()),
    )


def _series(entry: Entry) -> Iterator[str]:
    return chain(ids_for(entry.short_name or entry.name), ids_like(entry.id or ""))


def _entry(person: Person, grouped: Grouped) -> Entry:
    key = group.key if (group := grouped.class_of(person)) else ""
    more_keys = tuple(each.key for each in grouped.more_of(person))
    return Entry(person.row.line, person.id, person.name, key, more_keys, person.short_name)


def _planned(user_id: str, person: Person, match: Match, grouped: Grouped) -> Planned:
    member = new_member(user_id, person.name, "", person.rating, match.listed_as, match.holder and match.holder.version)
    return Planned(member._replace(group=grouped.class_of(person), more_groups=grouped.more_of(person)), person, match)


def _is_id(text: str) -> bool:
    try:
        read_user(text)
    except Refusal:
        return False
    return True
