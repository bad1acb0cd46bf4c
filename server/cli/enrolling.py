"""Adding members from the shell: class lists and bare ids, in the order given."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

import click

from server.class_list.reading import ClassList
from server.cli.class_lists import groups_made, who_is_who
from server.cli.passwords import doubting, note, print_password
from server.games.refusal import Refusal
from server.games.text import counted
from server.play.organising.class_importer import MEMBERS_A_BATCH, Planner, admit, new_member
from server.play.organising.list_groups import TypedGroups
from server.play.organising.matching import Answers
from server.play.people.passwords import first_password, hash_password
from server.store.members import NewMember
from server.store.paging import batched
from server.store.settings import NewIds
from server.store.store import Store
from server.store.users import User

_CLOSED = "closed to new ids: only those that exist can log in. An organiser's `new-ids open` opens it"


class Listed(NamedTuple):
    name: str
    found: ClassList


Source = Listed | Sequence[User]


class Step(NamedTuple):
    members: Sequence[NewMember]
    named: Sequence[bool]  # for each, whether the id is not what the list says, so that its name must go with it
    remarks: Sequence[str] = ()
    left_out: int = 0
    in_doubt: Sequence[int] = ()  # lines


async def show(store: Store, sources: Sequence[Source], typed: TypedGroups, answers: Answers) -> None:
    steps = await _rehearse(store, sources, typed, answers)
    for step in steps:
        for remark in step.remarks:
            note(remark)
        for each in step.members:
            details = (
                each.user.name,
                each.real_name,
                each.group and each.group.name,
                each.rating,
                *(group.name for group in each.more_groups),
            )
            click.echo("\t".join(str(detail or "") for detail in details).rstrip())
    note("nothing is stored; without --preview these are added")
    if _has_list(sources) and await store.members.new_ids() is None:
        note(f"the server will then be {_CLOSED}")
    _fail_if_left_out(steps)


async def enrol(store: Store, sources: Sequence[Source], typed: TypedGroups, answers: Answers) -> None:
    steps = await _rehearse(store, sources, typed, answers)  # so that a slip in the last source changes nothing
    for at, source in enumerate(sources):
        step = await _plan(store, source, typed, answers, ()) if at else steps[at]
        for remark in step.remarks:
            note(remark)
        overtaken = 0
        for some in batched([*zip(step.members, step.named, strict=True)], MEMBERS_A_BATCH):
            overtaken += await _add_batch(store, some, is_class_list=isinstance(source, Listed))
        steps[at] = step._replace(left_out=step.left_out + overtaken)
    is_closed = _has_list(sources) and await store.members.new_ids() is NewIds.CLOSED
    if is_closed and (ids := [each.name async for each in store.members.everyone() if not each.has_password]):
        note(f"anyone can still log in as these ids, which have no password: {' '.join(ids)}")
        note("`adjourn user remove ID...` removes them, and `adjourn user add ID...` gives them passwords")
    _fail_if_left_out(steps)


async def _rehearse(store: Store, sources: Sequence[Source], typed: TypedGroups, answers: Answers) -> list[Step]:
    steps: list[Step] = []
    for source in sources:
        steps.append(await _plan(store, source, typed, answers, [each for step in steps for each in step.members]))
    return steps


async def _plan(store: Store, source: Source, typed: TypedGroups, answers: Answers, ahead: Sequence[NewMember]) -> Step:
    planner = Planner(store.members, store.people, store.groups)
    if isinstance(source, Listed):
        plan = await planner.plan(source.found, typed, answers, ahead)
        settled = [each for each in plan.rows if not each.match.doubt]
        as_listed = [each.person.name if source.found.names_are_ids else each.person.id for each in settled]
        named = [each.member.user.name != listed for each, listed in zip(settled, as_listed, strict=True)]
        in_doubt = [each.person.row.line for each in plan.rows if each.match.doubt]
        left_out = len(source.found.problems) + len(plan.unfit) + len(in_doubt)
        remarks = [f"{source.name}: {each}" for each in (*groups_made(plan), *who_is_who(plan))]
        return Step(plan.members, named, remarks, left_out, in_doubt)

    # A bare id means whoever holds it.
    group, *more = [name for names in typed.checked() for name in names] or [""]
    holders, members, remarks = await store.members.holders([each.id for each in source]), dict[str, NewMember](), []
    for user in source:
        if user.id in members:
            remarks.append(f"{user.name} is given twice, and gets one account")
            continue
        if (holder := holders.get(user.id)) and not holder.member:
            remarks.append(f"{user.name} was taken by someone who logged in, and who is made a member")
        members[user.id] = new_member(
            user.name, "", group, None, account=holder.version if holder else None, more_groups=more
        )
    await planner.require_room([*ahead, *members.values()])
    return Step([*members.values()], [False] * len(members), remarks)


async def _add_batch(store: Store, batch: Sequence[tuple[NewMember, bool]], *, is_class_list: bool) -> int:
    """Returns how many are left out, because their ids have changed hands since the plan.

    Passwords are printed before they are stored, so an interruption voids at most a batch of them.
    """
    passwords = [first_password() for _ in batch]
    hashes = [await asyncio.to_thread(hash_password, password) for password in passwords]
    holders = await store.members.holders([each.user.id for each, _ in batch])
    admitted: list[tuple[NewMember, str | None]] = []
    try:
        for (each, is_named), password, password_hash in zip(batch, passwords, hashes, strict=True):
            name, holder = each.user.name, holders.get(each.user.id)
            if not each.may_have(holder):
                note(f"{name} is left out, since someone has just taken, changed or given up that id")
            elif holder and holder.has_password:
                note(f"{name} is a member, and keeps their password; `adjourn user reset-password` replaces it")
                admitted.append((each, None))
            else:
                print_password(each.user, password, each.real_name if is_named else None)
                admitted.append((each, password_hash))
                if holder:
                    note(f"{name} was already here without a password, and keeps their games")
    finally:  # those that were printed must work, even if the next could not be
        await _store(store, admitted, is_class_list)
    return len(batch) - len(admitted)


async def _store(store: Store, admitted: Sequence[tuple[NewMember, str | None]], is_class_list: bool) -> None:
    printed = [each.user for each, password_hash in admitted if password_hash]
    try:
        with doubting(printed):
            given, closed = await admit(store.members, admitted, None, is_class_list=is_class_list)
    except Refusal:
        if printed:
            note(f"the passwords printed from {printed[0].name} on are void")
        raise
    if closed:
        note(f"the server is now {_CLOSED}")
    if late := ", ".join(each.name for each in printed if each.id not in given):
        raise click.ClickException(f"{late} got a password just now, so what was printed is void; add the list again")


def _has_list(sources: Sequence[Source]) -> bool:
    return any(isinstance(each, Listed) for each in sources)


def _fail_if_left_out(steps: Sequence[Step]) -> None:
    left_out, lines = sum(step.left_out for step in steps), [line for step in steps for line in step.in_doubt]
    if lines:
        note(
            f"to say who is who, add that list again by itself, with --same {lines[0]} if line {lines[0]} is the same "
            f"person, or --new {lines[0]} if it is someone else. `--same rest` or `--new rest` answers for all"
        )
    if left_out:
        advice = "" if left_out == len(lines) else "; mend the list and add it again"
        raise click.ClickException(f"{counted(left_out, 'row')} could not be used{advice}")
