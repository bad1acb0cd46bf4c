"""A page can send any values of the right types. None may fail a handler, or give a player an organiser's power."""

import dataclasses
import types
import typing
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from random import Random

import msgspec
import pytest

from server.play.people.limits import Limits
from tests.support.programs import PASSWORD, organiser, programs
from tests.web.site import PageSocket

TEXTS = [
    "",
    "ann",
    "bob",
    "teacher",
    "7b",
    "chess",
    "puzzle",
    "mini",
    "pawns",
    "promote",
    "learn",
    "Learn",
    "Starter",
    "e2e4",
    "1-0",
    "0",
    "{x}%s'\"\\",
    "é" * 300,
    "🙂",
]
NUMBERS = [0, 1, 1, 1, 2, 3, -1, 60, 2**31, 2**53]
# These would end the login.
LEFT_OUT = ("set-password", "check-password")


def value_of(hint, chance):
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Annotated:
        return value_of(parts[0], chance)
    if origin in (typing.Union, types.UnionType):
        return value_of(chance.choice(parts), chance)
    if origin is typing.Literal:
        return chance.choice(parts)
    if origin is tuple and ... not in parts:
        return [value_of(each, chance) for each in parts]
    if origin:
        items = [value_of(parts[-1 if issubclass(origin, Mapping) else 0], chance) for _ in range(chance.randrange(4))]
        return {chance.choice(TEXTS): each for each in items} if issubclass(origin, Mapping) else items
    if issubclass(hint, Enum):
        return chance.choice([*hint]).value
    if issubclass(hint, msgspec.Struct) or dataclasses.is_dataclass(hint):
        return fields_of(hint, chance)
    plain = {str: TEXTS, int: NUMBERS, float: [0.5, -1.0, 1e15], bool: [True, False], Decimal: ["5", "NaN", "1e9999"]}
    return chance.choice(plain.get(hint, [None]))


def fields_of(cls, chance):
    hints = typing.get_type_hints(cls)
    if dataclasses.is_dataclass(cls):
        wanted = [
            each for each in dataclasses.fields(cls) if each.default is dataclasses.MISSING or chance.random() < 0.4
        ]
        return {each.name: value_of(hints[each.name], chance) for each in wanted}
    wanted = [each for each in msgspec.structs.fields(cls) if each.required or chance.random() < 0.5]
    tag = {config.tag_field: config.tag} if (config := cls.__struct_config__).tag else {}
    return tag | {each.encode_name: value_of(hints[each.name], chance) for each in wanted}


@pytest.mark.parametrize("user", ["ann", "teacher"])
async def test_no_values_fail_a_handler(start_site, visit, db, user):
    site = await start_site(db, limits=Limits(rate_limit=0))
    teacher, _ = await organiser(site), await programs(site, "ann bob")
    await teacher.do("group 7b add ann bob", "pair ann bob 10+0", "tournament new Cup swiss 3")
    logged = await teacher.do("log")
    page = await PageSocket.open(await visit(site, user, PASSWORD * (user == "teacher")))
    requests = [each for each in site.console.edge.handlers.table if each.__struct_config__.tag not in LEFT_OUT]
    chance, answers = Random(1), []
    for _ in range(12):
        for request in requests:
            answer = await page.send(message := fields_of(request, chance))
            assert answer.get("error", {}).get("code") != "storage", message
            answers.append("reply" in answer)
    assert 0.1 < sum(answers) / len(answers) < 0.9
    assert ((await teacher.do("log"))["lines"] == logged["lines"]) == (user == "ann")
