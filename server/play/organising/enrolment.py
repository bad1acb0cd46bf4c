"""Adding a class: first a plan of who gets which id, which stores nothing, and then the accounts, a few at a time."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from server.class_list.names import ids_for
from server.class_list.reading import RATINGS, ClassList
from server.games.text import fold
from server.play.denials import Denial, Why
from server.play.people.accounts import Accounts, read_user
from server.play.people.actor import LONG, Actor
from server.play.people.passwords import first_password
from server.play.people.roles import Roles
from server.play.people.roster import LONGEST_REAL_NAME, read_group, tidy
from server.store.groups import LARGEST_GROUP, Group, GroupDao
from server.store.members import MemberDao, NewMember
from server.store.paging import batched
from server.store.people import PeopleDao
from server.store.users import User

LONGEST_UPLOADED_LIST = 5000  # people
MEMBERS_A_BATCH = 20

_A_READ = 500


class Planned(NamedTuple):
    member: NewMember
    line: int
    known: bool  # the id exists, and is taken to be this person's


def new_member(user_id: str, real_name: str, group: str, rating: int | None, listed_as: str = "") -> NewMember:
    if rating is not None and rating not in RATINGS:
        raise Denial(Why.RATING_RANGE, least=RATINGS[0], most=RATINGS[-1])
    name = tidy(real_name)[:LONGEST_REAL_NAME] or None
    return NewMember(read_user(user_id), name, read_group(group) if group else None, rating, listed_as[:64] or None)


class Planner:
    """It grants nothing: the operator uses it from the shell, and `Enrolment` for an organiser."""

    def __init__(self, members: MemberDao, people: PeopleDao, groups: GroupDao) -> None:
        self._members = members
        self._people = people
        self._groups = groups

    async def plan(self, listed: ClassList, group: str = "", reserved: Sequence[str] = ()) -> list[Planned]:
        """`group` is for those whose row names none. No id is made that is among the `reserved`."""
        people = [each._replace(group=each.group or group) for each in listed.people]
        digests = ["" if each.id else hashlib.sha256(fold(each.name).encode()).hexdigest() for each in people]
        if listed.column:
            ids = [each.id or "" for each in people]
        else:
            earlier = await self._earlier(digests, [fold(tidy(each.group)) for each in people])
            ids = await self._make_ids([each.name for each in people], earlier, reserved)
        members = [
            new_member(user_id, "" if listed.ids_are_names else each.name, each.group, each.rating, digest)
            for user_id, each, digest in zip(ids, people, digests, strict=True)
        ]
        await self.require_room(members)
        known = await self._people.find([member.user.id for member in members])
        return [Planned(m, each.row.line, m.user.id in known) for m, each in zip(members, people, strict=True)]

    async def require_room(self, members: Sequence[NewMember]) -> None:
        by_group: defaultdict[str, set[str]] = defaultdict(set)
        for member in members:
            if member.group:
                by_group[member.group.key].add(member.user.id)
        for key, user_ids in by_group.items():
            if len({*user_ids, *await self._groups.member_ids(key)}) > LARGEST_GROUP:
                raise Denial(Why.GROUP_FULL, most=LARGEST_GROUP)

    async def _earlier(self, digests: Sequence[str], group_keys: Sequence[str]) -> list[User | None]:
        """For each row, the id that an earlier list made for that person.

        Another class may have a namesake. So one who is not where the row puts them only counts if most of the list
        is known. A list of one says too little to move someone from one group to another.
        """
        namesakes: defaultdict[str, list[User]] = defaultdict(list)
        groups: dict[str, list[Group]] = {}
        for some in batched(sorted({*digests}), _A_READ):
            found = sorted(await self._members.listed_as(some), key=lambda each: (len(each[1].id), each[1].id))
            groups |= await self._groups.of([user.id for _, user in found])
            for digest, user in found:
                namesakes[digest].append(user)
        known = sum(min(rows, len(namesakes[digest])) for digest, rows in Counter(digests).items())
        is_known_list = 2 * known > len(digests)
        earlier: list[User | None] = [None] * len(digests)
        tests: list[Callable[[str, list[Group]], bool]] = [
            lambda key, theirs: any(group.key == key for group in theirs) or not (key or theirs),
            lambda key, theirs: is_known_list and (known > 1 or not (key and theirs)),
        ]
        for fits in tests:
            for row, (digest, key) in enumerate(zip(digests, group_keys, strict=True)):
                if not earlier[row] and (fitting := [u for u in namesakes[digest] if fits(key, groups[u.id])]):
                    earlier[row] = fitting[0]
                    namesakes[digest].remove(fitting[0])
        return earlier

    async def _make_ids(
        self, names: Sequence[str], earlier: Sequence[User | None], reserved: Sequence[str]
    ) -> list[str]:
        """Names with the same first choice draw from one series of ids, passing over those that are taken."""
        ids, taken = [user.name if user else "" for user in earlier], {*reserved}
        waiting: defaultdict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(names):
            if not ids[row]:
                waiting[fold(next(ids_for(name)))].append(row)
        series = {stem: ids_for(names[rows[0]]) for stem, rows in waiting.items()}
        while tries := [(stem, each) for stem, rows in waiting.items() for each in islice(series[stem], len(rows))]:
            taken |= (await self._people.find([fold(each) for _, each in tries])).keys()
            for stem, each in tries:
                if fold(each) not in taken:
                    taken.add(fold(each))
                    ids[waiting[stem].pop(0)] = each
        return ids


class Enrolment:
    def __init__(self, planner: Planner, members: MemberDao, roles: Roles, accounts: Accounts) -> None:
        self._planner = planner
        self._members = members
        self._roles = roles
        self._accounts = accounts

    async def preview(self, actor: Actor, read: Callable[[], ClassList], group: str) -> tuple[ClassList, list[Planned]]:
        await self._roles.require_organiser(actor)
        listed = await actor.runner_for(LONG).run(read)
        if len(listed.people) > LONGEST_UPLOADED_LIST:
            raise Denial(Why.TOO_MANY_PEOPLE, most=LONGEST_UPLOADED_LIST)
        return listed, await self._planner.plan(listed, group)

    async def add(self, actor: Actor, members: Sequence[NewMember]) -> list[tuple[NewMember, str | None]]:
        """All of them or none, each with their first password, or None if they keep the one that they have."""
        await self._roles.require_organiser(actor)
        members = [*{member.user.id: member for member in members}.values()]
        if len(members) > MEMBERS_A_BATCH:
            raise Denial(Why.TOO_MANY_PEOPLE, most=MEMBERS_A_BATCH)
        await self._planner.require_room(members)
        passwords, hashed = {}, list[tuple[NewMember, str | None]]()
        for member in members:
            if (account := await self._accounts.find(member.user.id)) and account.password_hash:
                hashed.append((member, None))
            else:
                passwords[member.user.id] = password = first_password()
                hashed.append((member, await self._accounts.hash_password(actor, password)))
        if (given := await self._members.admit(hashed, actor.user.id)) is None:
            raise Denial(Why.ID_JUST_TAKEN)
        return [(member, passwords[member.user.id] if member.user.id in given else None) for member in members]
