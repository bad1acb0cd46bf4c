"""A login for those who cannot type: a teacher opens a code for a class, and each child picks their own name."""

import re
import secrets
from collections.abc import Sequence

from infra.clock import calendar_ms
from server.play.people.accounts import Accounts
from server.play.people.actor import Actor
from server.play.people.browsers import CODE_LOGIN_MS, Browsers, new_token
from server.play.people.credentials import digest_of
from server.play.people.roles import Roles
from server.play.reasons import Reason
from server.store.audit import Deed, LogEntry
from server.store.class_codes import ClassCodeDao, NotJoined, Pupil, Roll
from server.store.class_codes import OpenCode as OpenCode
from server.store.code_attempts import Attempt, AttemptDao, Miss
from server.store.groups import Group, GroupDao
from server.store.users import User

CODE_MINUTES = 10

_CODES = range(100_000, 1_000_000)  # none begins with a zero, which a program or a child might drop
_CODE = re.compile(r"[0-9]{6}")
_KEY = re.compile(r"[0-9a-f]{20}")


class ClassCodes:
    def __init__(
        self,
        codes: ClassCodeDao,
        groups: GroupDao,
        attempts: AttemptDao,
        roles: Roles,
        accounts: Accounts,
        browsers: Browsers,
    ) -> None:
        self._codes = codes
        self._groups = groups
        self._attempts = attempts
        self._roles = roles
        self._accounts = accounts
        self._browsers = browsers

    async def open(self, actor: Actor, name: str, *, keep: bool) -> OpenCode:
        """A new code replaces the class's last, unless `keep` and that is still open. Whoever is in stays in."""
        group, opened = await self._group(actor, name), None
        log = _entry(actor, Deed.CODE_OPEN, group)
        while opened is None:
            digits, expires_ms = str(secrets.choice(_CODES)), calendar_ms() + CODE_MINUTES * 60_000
            new = OpenCode(group, digits, secrets.token_hex(10), expires_ms)
            opened = await self._codes.open(new, actor.user.id, log, keep=keep)
        self._accounts.announce_change()
        return opened

    async def close(self, actor: Actor, name: str) -> tuple[Group, bool]:
        """With whether it had an open code. Whoever is in stays in."""
        group = await self._group(actor, name)
        was_open = await self._codes.close(group.key, _entry(actor, Deed.CODE_CLOSE, group))
        self._accounts.announce_change()
        return group, was_open

    async def roll(self, actor: Actor, name: str) -> tuple[Group, Roll]:
        group = await self._group(actor, name)
        return group, await self._roll(group)

    async def free(self, actor: Actor, name: str, user: User) -> Pupil:
        """End the pupil's logins by code, and let their name be picked again."""
        group, roll = await self.roll(actor, name)
        if (pupil := next((each for each in roll.pupils if each.user.id == user.id), None)) is None:
            raise Reason.NOT_IN_GROUP.refusal(name=user.name, group=group.name)
        await self._browsers.dismiss(
            await self._codes.free(group.key, user.id, _entry(actor, Deed.CODE_FREE, group, user))
        )
        return pupil

    async def end_lesson(self, group_keys: Sequence[str] | None, teacher: str | None = None) -> int:
        """Close the codes of these classes, or of all, and end their members' logins by code. Returns how many.

        The caller has checked the right to.
        """
        digests = await self._codes.end_lesson(group_keys, teacher) if group_keys is None or group_keys else []
        await self._browsers.dismiss(digests)
        return len(digests)

    async def admit(self, typed: str, key: str) -> OpenCode:
        """The code that someone has given, with the key that their browser holds or their QR code had."""
        digits = "".join(typed.split())
        attempt = Attempt(digits if _CODE.fullmatch(digits) else "", key if _KEY.fullmatch(key) else "")
        if isinstance(found := await self._attempts.judge(attempt), OpenCode):
            return found
        raise Reason.CODE_WRONG.refusal() if found is Miss.WRONG else Reason.TOO_MANY_WRONG_CODES.refusal()

    async def pupils(self, code: OpenCode) -> Sequence[Pupil]:
        return (await self._roll(code.group)).pupils

    async def language(self, code: OpenCode) -> str | None:
        return (await self._groups.languages()).get(code.group.key)

    async def join(self, code: OpenCode, user_id: str, mark: str, earlier: str) -> tuple[Pupil, str]:
        """The pupil and their browser's new token, which ends its `earlier` one, whoever's that was.

        A login that the pupil has from an earlier code stands, or a classmate could throw them out of a game. The
        projector and the log show that there are two.
        """
        if self._accounts.members_only and user_id not in {each.user.id for each in await self.pupils(code)}:
            raise Reason.NAME_NOT_OFFERED.refusal()
        token, ends_ms = new_token(mark), calendar_ms() + CODE_LOGIN_MS
        log = LogEntry(None, Deed.CODE_AGAIN, user_id, groups=[code.group.key])
        joined = await self._codes.join(code, user_id, digest_of(token), ends_ms, digest_of(earlier), log)
        if isinstance(joined, NotJoined):
            raise Reason.CODE_WRONG.refusal() if joined is NotJoined.CODE_GONE else Reason.NAME_NOT_OFFERED.refusal()
        await self._browsers.dismiss([digest_of(earlier)] if earlier else [])
        return joined, token

    async def _group(self, actor: Actor, name: str) -> Group:
        return await (await self._roles.reach(actor)).group(name)

    async def _roll(self, group: Group) -> Roll:
        roll = await self._codes.roll(group.key)
        return roll._replace(pupils=[each for each in roll.pupils if each.is_member or not self._accounts.members_only])


def _entry(actor: Actor, deed: Deed, group: Group, about: User | None = None) -> LogEntry:
    return LogEntry(actor.user.id, deed, about.id if about else None, detail=group.name, groups=[group.key])
